#include "common/assets/texture/texture_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "common/assets/texture/texture.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/text.hpp"
#include "common/image/pixels.hpp"
#include "common/image/reading.hpp"

namespace gsplay {
namespace {

/// `fits_bytes` says that every value is one of the 256 that a byte holds.
Format format_for(const Sampler& sampler, const TextureSource& source, bool fits_bytes) {
    const bool srgb = source.srgb;
    if (source.format) return *source.format;
    if (sampler.shadow) return Format::depth32f;
    if (sampler.scalar == Scalar::integer) return Format::rgba32i;
    if (sampler.scalar == Scalar::unsigned_integer) return Format::rgba32ui;
    if (!fits_bytes || (srgb && sampler.kind == TextureKind::buffer)) return Format::rgba32f;
    return srgb ? Format::srgb8_alpha8 : Format::rgba8;
}

void check_format_fits(Format format, const Sampler& sampler, const Location& where) {
    const auto require = [&](bool holds, std::string_view why) {
        if (!holds)
            refuse("wrong-texture", where,
                   fmt::format("{} cannot have the format {}: {}", sampler.name, name_of(format), why));
    };
    const FormatInfo& layout = info(format);
    const TextureKind kind = sampler.kind;
    require(scalar_of(format) == sampler.scalar, "the sampler reads " + name_of(ValueType{sampler.scalar}));
    require(!sampler.shadow || is_depth(format), "a shadow sampler reads depth");
    require(!is_depth(format) || kind != TextureKind::d3, "a 3D texture holds no depth");
    require(
        !is_compressed(format) || kind == TextureKind::d2 || kind == TextureKind::d2_array || is_cube(kind),
        "only 2D textures, cubes and their arrays are compressed");
    require(kind != TextureKind::buffer ||
                (layout.packing == Packing::plain && !is_depth(format) && !is_srgb(format) &&
                 layout.encoding != Encoding::snorm && (layout.channels() != 3 || layout.bits[0] == 32)),
            "OpenGL has no such buffer texture");
}

/// The shape that a stack of pictures has for a sampler. The texels keep their order.
TextureShape shape_for(const Sampler& sampler, Format format, glm::ivec3 size, const Location& where) {
    const auto require = [&](bool holds, std::string_view need) {
        if (!holds)
            refuse("wrong-texture", where,
                   fmt::format("{} needs {}, and gets {} of {}x{} texels", sampler.name, need,
                               size.z == 1 ? "one layer" : fmt::format("{} layers", size.z), size.x, size.y));
    };
    const TextureKind kind = sampler.kind;
    const bool too_wide = kind != TextureKind::buffer && size.x > limits::picture_side;
    if (too_wide || size.y > limits::picture_side || size.z > limits::texture_layers ||
        image_bytes(format, size.x, size.y, size.z) > limits::texture_bytes)
        refuse("past-limit", where,
               fmt::format("a texture may have {} texels along a side, {} layers and {} bytes",
                           limits::picture_side, limits::texture_layers, limits::texture_bytes));
    if (kind == TextureKind::buffer) return {kind, format, size.x * size.y * size.z};
    if (kind == TextureKind::d1_array) return {kind, format, size.x, 1, size.y * size.z};

    if (kind == TextureKind::d1) require(size.y == 1 && size.z == 1, "one row");
    if (kind == TextureKind::d2 || kind == TextureKind::rectangle) require(size.z == 1, "one layer");
    if (kind == TextureKind::cube) require(size.z == 6 && size.x == size.y, "six square faces");
    if (kind == TextureKind::cube_array)
        require(size.z % 6 == 0 && size.x == size.y, "square faces in sixes");
    return {kind, format, size.x, size.y, size.z};
}

Texture blank_texture(const TextureShape& shape) {
    Texture texture{shape};
    texture.levels.emplace_back(shape.bytes());
    return texture;
}

/// Stores a value as it was written in a file, which for `srgb` is not yet linear.
void store_written(const TextureSource& source, Format format, glm::dvec4 value, std::uint8_t* bytes) {
    if (is_srgb(format) && source.tint == TextureSource().tint)
        return store_texel(without_srgb(format), value, bytes);
    if ((source.srgb || is_srgb(format)) && !is_integer(format) && !is_depth(format))
        value = glm::convertSRGBToLinear(value);
    const auto& tint = source.tint;
    store_texel(format, value * glm::dvec4(tint[0], tint[1], tint[2], tint[3]), bytes);
}

Texture texture_from_texels(const TextureSource& source, const Sampler& sampler, const Location& where) {
    const auto count = static_cast<int>(source.texels.size());
    glm::ivec3 size = is_cube(sampler.kind) ? glm::ivec3(1, 1, count) : glm::ivec3(count, 1, 1);
    if (source.size) size = {(*source.size)[0], (*source.size)[1], (*source.size)[2]};
    if (size.x < 1 || size.y < 1 || size.z < 1 || static_cast<double>(size.x) * size.y * size.z != count)
        refuse("wrong-texture", where,
               fmt::format("{} texels do not fill a size of {}x{}x{}", count, size.x, size.y, size.z));
    if (is_cube(sampler.kind) && size.z == 1) size.z = 6;

    const auto is_byte = [](double v) {
        return v >= 0 && v <= 1 && std::abs(v * 255 - std::round(v * 255)) < 1e-3;
    };
    const bool fits_bytes = std::ranges::all_of(
        source.texels, [&](const auto& texel) { return std::ranges::all_of(texel, is_byte); });
    Texture texture = blank_texture(shape_for(sampler, format_for(sampler, source, fits_bytes), size, where));
    const std::size_t bytes = texel_bytes(texture.shape.format);
    for (std::size_t index = 0; index < texture.levels[0].size() / bytes; ++index) {
        const auto& texel = source.texels[index % source.texels.size()];
        store_written(source, texture.shape.format, {texel[0], texel[1], texel[2], texel[3]},
                      &texture.levels[0][index * bytes]);
    }
    return texture;
}

TextureSource checkerboard_for(const Sampler& sampler, TextureSource source) {
    const bool solid = sampler.kind == TextureKind::d3;
    const int side = solid ? 32 : 64;
    const int height = sampler.kind == TextureKind::d1 ? 1 : side;
    const double scale = sampler.scalar == Scalar::real ? 1 / 255.0 : 1;
    source.size = {side, height, solid ? side : 1};
    for (int z = 0; z < (*source.size)[2]; ++z)
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < side; ++x) {
                const double grey =
                    ((x * 8 / side + y * 8 / side + z * 8 / side) % 2 == 0 ? 90 : 230) * scale;
                source.texels.push_back({grey, grey, grey, 255 * scale});
            }
    return source;
}

/// Whether the format's channels are the very numbers that the picture has.
bool takes_as_it_is(const Image& picture, const TextureSource& source, Format format) {
    const FormatInfo& layout = info(format);
    const int bits = picture.type == ChannelType::u8 ? 8 : picture.type == ChannelType::u16 ? 16 : 0;
    return layout.packing == Packing::plain && layout.bits[0] == bits &&
           source.tint == TextureSource().tint &&
           (layout.encoding == Encoding::uint || is_srgb(format) ||
            (layout.encoding == Encoding::unorm && !source.srgb));
}

void copy_picture(const Image& picture, const TextureSource& source, const TextureShape& shape,
                  std::uint8_t* texels) {
    const std::size_t bytes = texel_bytes(shape.format);
    const bool as_it_is = takes_as_it_is(picture, source, shape.format);
    const bool fits = as_it_is && picture.pixel_bytes() == bytes && picture.channels != 2;
    const Image rgba = fits ? Image() : converted(picture.view(), 4, picture.type);
    const Image& pixels = fits ? picture : rgba;
    const bool flipped = source.flip.value_or(!is_cube(shape.kind));
    const ImageView rows = flipped ? ImageView::bottom_first(pixels, pixels.bytes.data()) : pixels.view();
    const bool counts = is_integer(shape.format) && picture.type != ChannelType::f32;
    const double scale = !counts ? 1 : picture.type == ChannelType::u8 ? 255 : 65535;
    const std::size_t step = rows.pixel_bytes();

    for (int y = 0; y < rows.height; ++y, texels += bytes * rows.width) {
        if (as_it_is && step == bytes) {
            std::memcpy(texels, rows.row(y), rows.row_bytes());
        } else if (as_it_is) {
            for (int x = 0; x < rows.width; ++x)
                std::memcpy(texels + x * bytes, rows.row(y) + x * step, bytes);
        } else {
            for (int x = 0; x < rows.width; ++x) {
                const std::array<double, 4> value = channels_at(rows, {x, y});
                const double second = is_depth(shape.format) ? 0 : value[1];
                store_written(source, shape.format, glm::dvec4(value[0], second, value[2], value[3]) * scale,
                              texels + x * bytes);
            }
        }
    }
}

using FileList = std::vector<std::filesystem::path>;

bool is_raw(const TextureSource& source, const std::filesystem::path& file) {
    return source.size && !is_picture_file(file);
}

Image picture_in(const std::filesystem::path& file, const Location& where) {
    return decode_picture(read_file(file, limits::image_file_bytes, where), {file});
}

/// One level, from a file for each layer or one for all. `first` is the first file's picture, if that is
/// read.
std::vector<std::uint8_t> read_level(const TextureSource& source, const FileList& files,
                                     const TextureShape& shape, std::optional<Image> first,
                                     const Location& where) {
    const std::size_t parts = std::max<std::size_t>(files.size(), 1);
    const bool is_flat = shape.kind == TextureKind::buffer || shape.kind == TextureKind::d1_array;
    if (!is_flat && parts > 1 && parts != static_cast<std::size_t>(shape.layers))
        refuse("wrong-texture", where, fmt::format("there are {} files for {} layers", parts, shape.layers));
    const std::size_t bytes = shape.bytes() / parts;
    std::vector<std::uint8_t> texels;
    for (std::size_t part = 0; part < parts; ++part) {
        const std::string name = files.empty() ? "the picture" : files[part].string();
        if (!files.empty() && is_raw(source, files[part])) {
            const std::string raw = read_file(files[part], limits::image_file_bytes, where);
            if (raw.size() != bytes || bytes * parts != shape.bytes())
                refuse("wrong-texture", where,
                       fmt::format("{} has {} bytes, and {}x{}x{} texels of {} take {}", name, raw.size(),
                                   shape.width, shape.height, shape.layers / static_cast<int>(parts),
                                   name_of(shape.format), bytes));
            texels.resize(shape.bytes());
            std::memcpy(&texels[part * bytes], raw.data(), bytes);
            continue;
        }
        if (is_compressed(shape.format))
            refuse("wrong-texture", where,
                   fmt::format("{} is a picture, and a compressed format takes raw blocks", name));
        const Image picture = part == 0 && first ? std::move(*first) : picture_in(files[part], where);
        const std::size_t faces = parts == 1 && is_cube(shape.kind) ? shape.layers : 1;
        const std::size_t own = image_bytes(shape.format, picture.width, picture.height, 1);
        if (own * parts * faces != shape.bytes() ||
            (shape.kind != TextureKind::buffer && picture.width != shape.width) ||
            (!is_flat && picture.height != shape.height))
            refuse("wrong-texture", where,
                   fmt::format("{} is {}x{}, and its place in the texture takes {}x{}x{}", name,
                               picture.width, picture.height, shape.width, shape.height,
                               shape.layers / static_cast<int>(parts * faces)));
        texels.resize(shape.bytes());
        for (std::size_t face = 0; face < faces; ++face)
            copy_picture(picture, source, shape, &texels[(part + face) * own]);
    }
    return texels;
}

Texture texture_from_files(const TextureSource& source, const Sampler& sampler, const Location& where) {
    const auto count = static_cast<int>(std::max<std::size_t>(source.files.size(), 1));
    std::optional<Image> first;
    if (source.files.empty())
        first = decode_picture(*source.embedded, where);
    else if (!is_raw(source, source.files[0]))
        first = picture_in(source.files[0], where);
    glm::ivec3 size = source.size ? glm::ivec3((*source.size)[0], (*source.size)[1], (*source.size)[2])
                                  : glm::ivec3(first->width, first->height, 1);
    if (size.z == 1 && !(source.size && sampler.kind == TextureKind::d1_array))
        size.z = count == 1 && is_cube(sampler.kind) ? 6 : count;

    const Format format = format_for(sampler, source, first && first->type == ChannelType::u8);
    Texture texture{shape_for(sampler, format, size, where)};
    if (std::ssize(source.further_levels) >= texture.shape.most_levels())
        refuse("wrong-texture", where,
               fmt::format("there are {} levels, and a texture of this kind and size has at most {}",
                           source.further_levels.size() + 1, texture.shape.most_levels()));
    texture.levels.push_back(read_level(source, source.files, texture.shape, std::move(first), where));
    for (const FileList& files : source.further_levels)
        texture.levels.push_back(read_level(
            source, files, texture.shape.level(static_cast<int>(texture.levels.size())), {}, where));
    return texture;
}

}  // namespace

std::vector<std::filesystem::path> TextureSource::all_files() const {
    FileList all = files;
    for (const FileList& level : further_levels) all.insert(all.end(), level.begin(), level.end());
    return all;
}

bool is_picture_file(const std::filesystem::path& file) {
    return is_among(lower_case_extension(file),
                    ".png .jpg .jpeg .bmp .tga .gif .psd .hdr .pic .ppm .pgm .pnm .pbm");
}

Texture make_texture(const TextureSource& source, const Sampler& sampler, const Location& where) {
    if (sampler.multisampled)
        refuse("wrong-texture", where,
               fmt::format("{} is multisampled, so it can read only a target with samples", sampler.name));
    const bool has_files = !source.files.empty() || source.embedded;
    if (source.format) check_format_fits(*source.format, sampler, where);
    if (source.format && is_compressed(*source.format) && (!has_files || source.mipmaps))
        refuse("wrong-texture", where,
               "a compressed format takes raw blocks, with a file for each of its levels");
    for (const std::filesystem::path& file : source.all_files())
        if (is_raw(source, file) && !source.format)
            refuse("wrong-texture", where,
                   fmt::format("{} holds raw texels, which need a 'format'", file.string()));
    Texture texture =
        has_files ? texture_from_files(source, sampler, where)
                  : texture_from_texels(source.texels.empty() ? checkerboard_for(sampler, source) : source,
                                        sampler, where);
    if (source.mipmaps && sampler.kind != TextureKind::rectangle && sampler.kind != TextureKind::buffer)
        add_mipmaps(texture);
    return texture;
}

}  // namespace gsplay
