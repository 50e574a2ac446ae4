#include "tools/capture/textures.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

namespace gsplay::capture {
namespace {

bool is_cube(Enum kind) {
    return kind == GL_TEXTURE_CUBE_MAP || kind == GL_TEXTURE_CUBE_MAP_ARRAY_ARB;
}

/// OpenGL reads (0, 0, 0, 1) from an incomplete texture, and zeros from a buffer texture with no buffer.
Value incomplete_texture(const RecordedSampler& sampler) {
    if (sampler.kind == GL_TEXTURE_2D_MULTISAMPLE || sampler.kind == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        throw Unwritable("a multisampled sampler with no texture");
    const std::array color{0, 0, 0, sampler.kind == GL_TEXTURE_BUFFER ? 0 : 1};
    Value table;
    table.set("texels", scene::list_value(std::vector(is_cube(sampler.kind) ? 6 : 1, list_of(color, whole))));
    if (is_cube(sampler.kind)) table.set("size", size_value(sampler.kind, {1, 1, 6}));
    return table;
}

/// The filter within one level.
Enum without_mipmaps(Enum filter) {
    return filter == GL_LINEAR || filter == GL_LINEAR_MIPMAP_NEAREST || filter == GL_LINEAR_MIPMAP_LINEAR
               ? GL_LINEAR
               : GL_NEAREST;
}

void write_texels(const RecordedImage& image, const ImageUse& use, const RecordedSampler& sampler,
                  TexelFiles& files, Value& table) {
    const std::string& label = image.label.empty() ? use.sampler_name : image.label;
    Value levels = scene::list_value({});
    for (int level = 0; level <= sampler.max_level; ++level)
        levels.items.push_back(files.of(image, image.levels[level], image.size_of(level),
                                        level > 0 ? fmt::format("{:.24} level {}", label, level) : label));
    if (levels.items.size() == 1)
        table.set("source", std::move(levels.items.front()));
    else
        table.set("levels", std::move(levels));

    if (image.format != Format::rgba8 || !TexelFiles::are_pictures(image))
        table.set("format", word(info(image.format).name));
    if (!TexelFiles::are_pictures(image)) table.set("size", size_value(image.kind, image.size));
}

void write_wrap(const RecordedSampler& sampler, bool is_target, Value& table) {
    const bool is_row = sampler.kind == GL_TEXTURE_1D || sampler.kind == GL_TEXTURE_1D_ARRAY;
    std::vector<Enum> wraps(sampler.wrap.begin(),
                            sampler.wrap.begin() + (is_row                          ? 1
                                                    : sampler.kind == GL_TEXTURE_3D ? 3
                                                                                    : 2));
    constexpr Enum legacy_clamp = 0x2900;
    for (Enum& wrap : wraps) {
        if (wrap != legacy_clamp) continue;
        if (sampler.mag_filter != GL_NEAREST || without_mipmaps(sampler.min_filter) != GL_NEAREST)
            throw Unwritable("the compatibility profile's GL_CLAMP");
        wrap = GL_CLAMP_TO_EDGE;
    }
    const Enum usual = is_target || is_cube(sampler.kind) || sampler.kind == GL_TEXTURE_RECTANGLE
                           ? GL_CLAMP_TO_EDGE
                           : GL_REPEAT;
    if (std::ranges::count(wraps, usual) != std::ssize(wraps))
        table.set("wrap", one_if_alike(list_of(wraps, [](Enum wrap) { return word_of(wrap, "wrap mode"); })));
    if (std::ranges::count(wraps, GL_CLAMP_TO_BORDER) > 0 && sampler.border != std::array<double, 4>{})
        table.set("border", list_of(sampler.border, [&](double number) {
                      return sampler.scalar == GL_FLOAT ? real(static_cast<float>(number))
                                                        : scene::number_value(number);
                  }));
}

void write_filters(const RecordedImage& image, const RecordedSampler& sampler, Value& table) {
    const Enum usual =
        is_integer(image.format) || (is_depth(image.format) && !sampler.shadow) ? GL_NEAREST : GL_LINEAR;
    if (sampler.mag_filter != usual) table.set("filter", word_of(sampler.mag_filter, "filter"));
    if (sampler.min_filter != sampler.mag_filter)
        table.set("min_filter", word_of(sampler.min_filter, "filter"));
    if (sampler.anisotropy > 1) table.set("anisotropy", real(std::min(sampler.anisotropy, 16.0F)));
    if (sampler.lod_bias != 0) table.set("lod_bias", real(sampler.lod_bias));
    if (sampler.min_lod != RecordedSampler().min_lod) table.set("min_lod", real(sampler.min_lod));
    if (sampler.max_lod != RecordedSampler().max_lod) table.set("max_lod", real(sampler.max_lod));
    if (sampler.shadow && sampler.compare != GL_LEQUAL)
        table.set("compare", word_of(sampler.compare, "comparison"));
}

}  // namespace

Value texture_value(const RecordedFrame& frame, const Targets& targets, TexelFiles& files,
                    const RecordedSampler& recorded, const std::string& target, bool seamless) {
    Value table = recorded.image == none ? incomplete_texture(recorded) : Value();
    if (is_cube(recorded.kind) && !seamless) table.set("seamless", flag(false));
    if (recorded.image == none) return table;

    const RecordedImage& image = frame.images[recorded.image];
    const ImageUse& use = targets.use_of(recorded.image);
    RecordedSampler sampler = recorded;
    if (sampler.max_level == 0) sampler.min_filter = without_mipmaps(sampler.min_filter);
    if (use.is_target) {
        table.set("source", word("@" + target));
        if (sampler.max_level + 1 < std::ssize(image.levels))
            table.set("max_level", whole(sampler.max_level));
    } else {
        write_texels(image, use, sampler, files, table);
    }
    if (!sampler.decodes_srgb) table.set("srgb_decode", flag(false));
    if (sampler.base_level > 0) table.set("base_level", whole(sampler.base_level));
    if (sampler.swizzle != RecordedSampler().swizzle) table.set("swizzle", word({sampler.swizzle.data(), 4}));
    if (image.kind != GL_TEXTURE_BUFFER && image.kind != GL_TEXTURE_2D_MULTISAMPLE) {
        write_filters(image, sampler, table);
        write_wrap(sampler, use.is_target, table);
    }
    return shortened(std::move(table), "source");
}

}  // namespace gsplay::capture
