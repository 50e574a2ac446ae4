#include "tools/capture/targets.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

namespace gsplay::capture {
namespace {

/// The colour of which an image's bytes are all made, where a clear can say it exactly.
std::optional<std::vector<double>> only_color(std::string_view texels, Format format) {
    const FormatInfo& described = info(format);
    if (is_depth(format) ||
        texels.substr(described.bytes) != texels.substr(0, texels.size() - described.bytes))
        return std::nullopt;
    std::vector<double> color{0, 0, 0, described.channels() < 4 ? 1.0 : 0.0};
    if (texels.substr(0, described.bytes).find_first_not_of('\0') == std::string_view::npos) return color;
    if (described.encoding != Encoding::unorm || described.packing != Packing::plain ||
        described.bits[0] != 8)
        return std::nullopt;
    for (int channel = 0; channel < described.channels(); ++channel)
        color[channel] = static_cast<unsigned char>(texels[channel]) / 255.0;
    return color;
}

void write_clear(const std::vector<double>& color, Format format, Value& table) {
    Value clear = clear_value(color, format);
    if (fingerprint(clear) != fingerprint(list_of(std::array{0, 0, 0}, whole)))
        table.set("clear", std::move(clear));
}

}  // namespace

Value clear_value(const std::vector<double>& color, Format format) {
    const Encoding encoding = info(format).encoding;
    Value list = list_of(color, [&](double number) {
        if (is_integer(format)) return scene::number_value(number);
        const double lowest = encoding == Encoding::snorm ? -1 : 0;
        return real(
            static_cast<float>(encoding == Encoding::real ? number : std::clamp(number, lowest, 1.0)));
    });
    if (list.items.back().number == 1 || info(format).channels() < 4) list.items.pop_back();
    return list;
}

Targets::Targets(const RecordedFrame& frame, TexelFiles& files)
    : frame_(frame), files_(files), uses_(image_uses(frame)), names_(uses_.size()) {
    for (const char* reserved : {"screen", "previous", "material", "checker"}) taken_.unique(reserved, "");
    if (window_is_picture()) {
        names_[frame.window] = "screen";
        if (frame.window_depth != none) names_[frame.window_depth] = "screen.depth";
    }
    for (std::size_t index = 0; index < uses_.size(); ++index) {
        const RecordedImage& image = frame.images[index];
        first_clears_.insert(uses_[index].first_clears.begin(), uses_[index].first_clears.end());
        if (!uses_[index].is_target || !names_[index].empty()) continue;
        using enum RecordedImage::Role;
        names_[index] = taken_.unique(
            image.label,
            image.role == window
                ? (is_depth(image.format) ? "window_depth" : "window")
                : fmt::format("{}{}", image.role == texture ? "texture" : "renderbuffer", image.name));
    }
}

bool Targets::window_is_picture() const {
    const Format format = without_srgb(frame_.images[frame_.window].format);
    return format == Format::rgba8 || format == Format::rgb8;
}

Value Targets::place(const Attachment& attachment) const {
    if (!attachment) return flag(false);
    Value table;
    table.set("name", word(names_[attachment.image]));
    if (attachment.level > 0) table.set("level", whole(attachment.level));
    if (attachment.layer != none) table.set("layer", whole(attachment.layer));
    return shortened(std::move(table), "name");
}

const std::string& Targets::twin_of(Index image) {
    const auto [twin, is_new] = twins_.try_emplace(image);
    if (is_new) twin->second = taken_.unique(names_[image] + "_copy", "copy");
    return twin->second;
}

Value Targets::shape_of(const RecordedImage& image) const {
    Value table;
    const bool is_plain = image.kind == GL_TEXTURE_2D || image.kind == GL_TEXTURE_2D_MULTISAMPLE;
    const bool is_one_row = image.kind == GL_TEXTURE_1D || image.kind == GL_TEXTURE_1D_ARRAY;
    if (!is_plain) table.set("kind", word_of(image.kind, "kind of target"));
    if (image.format != Format::rgba8) table.set("format", word(info(image.format).name));
    // Without a size of its own, it would follow --size, and the viewports would not.
    table.set("size", list_of(std::array{image.size.width, is_one_row ? 1 : image.size.height}, whole));
    const int layers = is_one_row ? image.size.height : image.size.depth;
    if (layers > 1 && image.kind != GL_TEXTURE_CUBE_MAP) table.set("layers", whole(layers));
    if (image.levels.size() > 1) table.set("levels", whole(std::ssize(image.levels)));
    if (image.samples > 1) table.set("samples", whole(image.samples));
    return table;
}

void Targets::write_contents(Index index, Value& table) {
    const RecordedImage& image = frame_.images[index];
    for (const std::size_t step : uses_[index].first_clears) {
        const auto& clear = std::get<RecordedClear>(frame_.steps[step].action);
        if (!clear.color.empty()) write_clear(clear.color, image.format, table);
        if (clear.depth.value_or(1) != 1) table.set("clear", real(clear.depth.value_or(1)));
    }
    Value parts = scene::list_value({});
    for (const int level : uses_[index].levels_read_first) {
        const Index blob = image.levels[level];
        if (blob == none) continue;
        if (const auto color = image.levels.size() == 1 && uses_[index].is_drawn_first
                                   ? only_color(frame_.blobs[blob], image.format)
                                   : std::nullopt)
            return write_clear(*color, image.format, table);
        Value& part = parts.items.emplace_back();
        part.set("source",
                 files_.of(image, blob, image.size_of(level),
                           level > 0 ? fmt::format("{} level {}", names_[index], level) : names_[index]));
        if (level > 0) part.set("level", whole(level));
    }
    if (!parts.items.empty())
        table.set("initial", parts.items.size() == 1 ? shortened(parts.items.front(), "source") : parts);
}

void Targets::write(Value& root) {
    const RecordedImage& window = frame_.images[frame_.window];
    root.set("size", size_value(GL_TEXTURE_2D, window.size));
    if (window_is_picture()) {
        if (window.format != Format::rgba8) root.set("color_format", word(info(window.format).name));
        if (window.samples > 1) root.set("samples", whole(window.samples));
        write_contents(frame_.window, root);
    }
    Value targets;
    for (Index index = 0; index < std::ssize(uses_); ++index) {
        if (!uses_[index].is_target || names_[index] == "screen") continue;
        const RecordedImage& image = frame_.images[index];
        const bool is_pictures = names_[index] == "screen.depth";
        Value table = is_pictures ? Value() : shape_of(image);
        if (is_pictures) table.set("format", word(info(image.format).name));
        write_contents(index, table);
        (is_pictures ? root : targets).set(is_pictures ? "depth_buffer" : names_[index], std::move(table));
    }
    for (const auto& [image, name] : twins_)
        targets.set(name, shape_of(frame_.images[image])).set("compare", flag(false));
    if (!targets.items.empty()) root.set("targets", std::move(targets));
}

}  // namespace gsplay::capture
