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

bool has_faces(TextureKind kind) {
    return kind == TextureKind::cube || kind == TextureKind::cube_array;
}

/// `fits_bytes` says that every value is one of the 256 that a byte holds.
Format format_for(const Sampler& sampler, bool srgb, bool fits_bytes) {
    if (sampler.shadow) return Format::depth32f;
    if (sampler.scalar == Scalar::integer) return Format::rgba32i;
    if (sampler.scalar == Scalar::unsigned_integer) return Format::rgba32ui;
    if (!fits_bytes || (srgb && sampler.kind == TextureKind::buffer)) return Format::rgba32f;
    return srgb ? Format::srgb8_alpha8 : Format::rgba8;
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
    if (size.x > limits::picture_side || size.y > limits::picture_side || size.z > limits::texture_layers ||
        texel_bytes(format) * size.x * size.y * size.z > limits::texture_bytes)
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
    texture.levels.emplace_back(texel_bytes(shape.format) * shape.width * shape.height * shape.layers);
    return texture;
}

/// Stores a value as it was written in a file, which for `srgb` is not yet linear.
void store_written(const TextureSource& source, Format format, glm::dvec4 value, std::uint8_t* bytes) {
    if (source.srgb && !is_integer(format) && !is_depth(format)) value = glm::convertSRGBToLinear(value);
    const auto& tint = source.tint;
    store_texel(format, value * glm::dvec4(tint[0], tint[1], tint[2], tint[3]), bytes);
}

Texture texture_from_texels(const TextureSource& source, const Sampler& sampler, const Location& where) {
    const auto count = static_cast<int>(source.texels.size());
    glm::ivec3 size = has_faces(sampler.kind) ? glm::ivec3(1, 1, count) : glm::ivec3(count, 1, 1);
    if (source.size) size = {(*source.size)[0], (*source.size)[1], (*source.size)[2]};
    if (size.x < 1 || size.y < 1 || size.z < 1 || static_cast<double>(size.x) * size.y * size.z != count)
        refuse("wrong-texture", where,
               fmt::format("{} texels do not fill a size of {}x{}x{}", count, size.x, size.y, size.z));
    if (has_faces(sampler.kind) && size.z == 1) size.z = 6;

    const auto is_byte = [](double v) {
        return v >= 0 && v <= 1 && std::abs(v * 255 - std::round(v * 255)) < 1e-3;
    };
    const bool fits_bytes = std::ranges::all_of(
        source.texels, [&](const auto& texel) { return std::ranges::all_of(texel, is_byte); });
    Texture texture =
        blank_texture(shape_for(sampler, format_for(sampler, source.srgb, fits_bytes), size, where));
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

void copy_picture(const Image& picture, const TextureSource& source, const TextureShape& shape,
                  std::uint8_t* texels) {
    const std::size_t bytes = texel_bytes(shape.format);
    const bool as_it_is = (shape.format == Format::rgba8 || shape.format == Format::srgb8_alpha8) &&
                          source.tint == TextureSource().tint;
    const Image rgba = converted(picture.view(), 4, as_it_is ? ChannelType::u8 : picture.type);
    const bool flipped = source.flip.value_or(!has_faces(shape.kind));
    const ImageView rows = flipped ? ImageView::bottom_first(rgba, rgba.bytes.data()) : rgba.view();
    const bool counts = is_integer(shape.format) && picture.type != ChannelType::f32;
    const double scale = !counts ? 1 : picture.type == ChannelType::u8 ? 255 : 65535;

    for (int y = 0; y < rows.height; ++y, texels += bytes * rows.width) {
        if (as_it_is) std::memcpy(texels, rows.row(y), rows.row_bytes());
        for (int x = 0; !as_it_is && x < rows.width; ++x) {
            const std::array<double, 4> value = channels_at(rows, {x, y});
            store_written(source, shape.format, glm::dvec4(value[0], value[1], value[2], value[3]) * scale,
                          texels + x * bytes);
        }
    }
}

Texture texture_from_pictures(const TextureSource& source, const Sampler& sampler, const Location& where) {
    const auto picture_of = [&](std::size_t layer) {
        if (source.files.empty()) return decode_picture(*source.embedded, where);
        const std::filesystem::path& file = source.files[layer];
        return decode_picture(read_file(file, limits::image_file_bytes, where), {file});
    };
    Image picture = picture_of(0);
    const glm::ivec2 size{picture.width, picture.height};
    const std::size_t pictures = std::max<std::size_t>(source.files.size(), 1);
    const std::size_t layers = pictures == 1 && has_faces(sampler.kind) ? 6 : pictures;
    const Format format = format_for(sampler, source.srgb, picture.type == ChannelType::u8);

    Texture texture = blank_texture(shape_for(sampler, format, {size, layers}, where));
    for (std::size_t layer = 0; layer < layers; ++layer) {
        if (layer > 0 && pictures > 1) picture = picture_of(layer);
        if (size != glm::ivec2(picture.width, picture.height))
            refuse("wrong-texture", where,
                   fmt::format("{} is {}x{}, and {} is {}x{}", source.files[layer].string(), picture.width,
                               picture.height, source.files[0].string(), size.x, size.y));
        copy_picture(picture, source, texture.shape,
                     &texture.levels[0][texture.levels[0].size() / layers * layer]);
    }
    return texture;
}

}  // namespace

bool is_picture_file(const std::filesystem::path& file) {
    return is_among(lower_case_extension(file),
                    ".png .jpg .jpeg .bmp .tga .gif .psd .hdr .pic .ppm .pgm .pnm .pbm");
}

Texture make_texture(const TextureSource& source, const Sampler& sampler, const Location& where) {
    if (sampler.multisampled)
        refuse("wrong-texture", where,
               fmt::format("{} is multisampled, so it can read only a target with samples", sampler.name));
    Texture texture =
        !source.files.empty() || source.embedded
            ? texture_from_pictures(source, sampler, where)
            : texture_from_texels(source.texels.empty() ? checkerboard_for(sampler, source) : source, sampler,
                                  where);
    if (source.mipmaps && sampler.kind != TextureKind::rectangle && sampler.kind != TextureKind::buffer)
        add_mipmaps(texture);
    return texture;
}

}  // namespace gsplay
