#include <algorithm>

#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

std::vector<std::filesystem::path> read_texture_files(const Value& value, Description& scene) {
    if (one_or_more(value).empty()) refuse_kind(value, "a file, or a list of files");
    std::vector<std::filesystem::path> files;
    for (const Value& file : one_or_more(value))
        files.push_back(read_path(file, FileReference::Kind::asset, scene));
    return files;
}

void read_texture_source(const Value& value, TextureSetting& texture, Description& scene) {
    if (value.is(Value::Kind::text) && read_texture_reference(value.text, texture)) {
        // The picture's depth buffer becomes a target when it is first named.
        if (texture.target == screen_depth_name) read_surface(text_value(texture.target), scene);
        return;
    }
    texture.kind = TextureSetting::Kind::texels;
    texture.source.files = read_texture_files(value, scene);
}

void read_texture_levels(const Value& levels, TextureSetting& texture, Description& scene) {
    if (as_list(levels).empty()) refuse_kind(levels, "a list of levels");
    texture.kind = TextureSetting::Kind::texels;
    texture.source.files = read_texture_files(levels.items[0], scene);
    for (const Value& level : std::span(levels.items).subspan(1))
        texture.source.further_levels.push_back(read_texture_files(level, scene));
}

/// Channels that are left out read as OpenGL has them: (0, 0, 0, 1).
std::array<double, 4> read_texel(const Value& value) {
    const std::span<const Value> channels = one_or_more(value);
    if (channels.empty() || channels.size() > 4) refuse_kind(value, "a texel of 1 to 4 numbers");
    std::array<double, 4> texel{0, 0, 0, 1};
    for (std::size_t i = 0; i < channels.size(); ++i) {
        as_real(channels[i]);
        texel.at(i) = channels[i].number;
    }
    return texel;
}

void read_texture_size(const Value& table, TextureSource& source) {
    const Value* size = table.find("size");
    if (size == nullptr) return;
    const std::span<const Value> sides = one_or_more(*size);
    if (sides.empty() || sides.size() > 3) refuse_kind(*size, "[width, height] or [width, height, layers]");
    const std::array<std::size_t, 3> most{sides.size() == 1 ? limits::buffer_texels : limits::picture_side,
                                          limits::picture_side, limits::texture_layers};
    std::array<int, 3>& extent = source.size.emplace(std::array{1, 1, 1});
    for (std::size_t i = 0; i < sides.size(); ++i)
        extent.at(i) = static_cast<int>(as_count(sides[i], 1, most.at(i)));
    if (!source.files.empty()) return;

    const std::size_t count = required(table, "texels").items.size();
    const std::size_t layer = static_cast<std::size_t>(extent[0]) * extent[1];
    if (sides.size() < 3) extent[2] = static_cast<int>(std::max<std::size_t>(count / layer, 1));
    if (layer * extent[2] != count)
        refuse("wrong-shape", size->where(),
               fmt::format("this size takes {} texels, and there are {}", layer * extent[2], count));
}

Filter as_filter(const Value& word) {
    return as_enum<Filter>(word, words::filter);
}

std::array<Wrap, 3> read_wraps(const Value& value) {
    const std::span<const Value> axes = one_or_more(value);
    if (axes.empty() || axes.size() > 3) refuse_kind(value, "a wrap mode, or a list of those for s, t and r");
    std::array<Wrap, 3> wraps{};
    for (std::size_t axis = 0; axis < wraps.size(); ++axis)
        wraps.at(axis) = as_enum<Wrap>(axes[std::min(axis, axes.size() - 1)], words::wrap);
    return wraps;
}

std::array<double, 4> read_border(const Value& value) {
    constexpr std::array<std::array<double, 4>, 3> named{{{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}}};
    return value.is(Value::Kind::list) ? read_exact_color(value) : named.at(as_word(value, words::border));
}

std::array<Swizzle, 4> read_swizzle(const Value& value) {
    constexpr std::string_view letters = "rgba01";
    const std::string text = lower_case(as_text(value));
    if (text.size() != 4 || text.find_first_not_of(letters) != std::string::npos)
        refuse("bad-value", value.where(), "a swizzle is four of r, g, b, a, 0 and 1, such as \"rrr1\"");
    std::array<Swizzle, 4> swizzle{};
    std::ranges::transform(text, swizzle.begin(),
                           [&](char letter) { return static_cast<Swizzle>(letters.find(letter)); });
    return swizzle;
}

void read_filters(const Value& table, TextureSetting& texture) {
    std::optional<Filter>& between_levels = texture.sampling.mip_filter;
    read_key(table, "filter", texture.filter, as_filter);
    texture.min_filter = texture.filter;
    if (const Value* mipmaps = table.find("mipmaps"); mipmaps != nullptr && !mipmaps->is_false()) {
        texture.asks_for_mipmaps = true;
        between_levels =
            mipmaps->is(Value::Kind::boolean) ? texture.filter.value_or(Filter::linear) : as_filter(*mipmaps);
    }
    read_key(table, "mag_filter", texture.filter, as_filter);
    if (const Value* word = table.find("min_filter")) {
        const std::size_t index = as_word(*word, words::min_filter);
        texture.min_filter = static_cast<Filter>(index % 2);
        if (index >= 2) between_levels = static_cast<Filter>(index / 2 - 1);
    }
}

void read_sampling(const Value& table, TextureSetting& texture) {
    const auto as_level = [](const Value& level) { return static_cast<int>(as_whole(level, 0, INT32_MAX)); };
    Sampling& sampling = texture.sampling;
    read_filters(table, texture);
    read_key(table, "wrap", texture.wrap, read_wraps);
    read_key(table, "border", sampling.border, read_border);
    read_key(table, "swizzle", sampling.view.swizzle, read_swizzle);
    read_key(table, "base_level", sampling.view.base_level, as_level);
    read_key(table, "max_level", sampling.view.max_level, as_level);
    read_key(table, "lod_bias", sampling.lod_bias, as_real);
    read_key(table, "min_lod", sampling.min_lod, as_real);
    read_key(table, "max_lod", sampling.max_lod, as_real);
    read_key(table, "anisotropy", sampling.anisotropy, as_real);
    read_key(table, "seamless", sampling.seamless, as_flag);
    read_key(table, "srgb_decode", texture.srgb_decode, as_flag);
    if (const Value* test = table.find("compare"))
        texture.compare = as_enum<Comparison>(*test, words::comparison);
    if (sampling.anisotropy < 1 || sampling.anisotropy > 16)
        refuse("bad-value", required(table, "anisotropy").where(), "'anisotropy' goes from 1 to 16");
    if (sampling.min_lod > sampling.max_lod)
        refuse("bad-value", table.where(), "'min_lod' is above 'max_lod'");
    if (sampling.view.base_level > sampling.view.max_level)
        refuse("bad-value", table.where(), "'base_level' is above 'max_level'");
}

}  // namespace

Format read_format(const Value& value) {
    constexpr std::array others{Format::depth32f, Format::depth32f_stencil8, Format::depth24_stencil8};
    Value word = value;
    if (lower_case(word.text).ends_with("_ext")) word.text.resize(word.text.size() - 4);
    const std::size_t index = as_word(word, words::format);
    return index < format_table.size() ? static_cast<Format>(index) : others.at(index - format_table.size());
}

TextureSetting read_texture(const Value& value, std::string name, Description& scene) {
    TextureSetting texture{std::move(name), value.where()};
    if (!value.is(Value::Kind::table)) {
        read_texture_source(value, texture, scene);
        return texture;
    }
    const Value* given = nullptr;
    for (const char* key : {"source", "file", "levels", "texels"}) {
        const Value* own = value.find(key);
        if (own != nullptr && given != nullptr)
            refuse("conflicting-keys", own->where(),
                   fmt::format("'{}' and '{}' both say what the texture holds: give one", given->key, key));
        if (own != nullptr) given = own;
    }
    TextureSource& source = texture.source;
    if (given != nullptr && given->key == "texels") {
        if (as_list(*given).empty()) refuse_kind(*given, "a list of texels");
        texture.kind = TextureSetting::Kind::texels;
        for (const Value& texel : given->items) source.texels.push_back(read_texel(texel));
    } else if (given != nullptr) {
        (given->key == "levels" ? read_texture_levels : read_texture_source)(*given, texture, scene);
    }
    read_texture_size(value, source);
    read_key(value, "format", source.format, read_format);
    read_key(value, "srgb", source.srgb, as_flag);
    read_key(value, "flip", source.flip, as_flag);
    read_sampling(value, texture);
    source.mipmaps =
        texture.sampling.mip_filter && texture.sampling.view.max_level > 0 && value.find("levels") == nullptr;
    return texture;
}

}  // namespace gsplay::scene
