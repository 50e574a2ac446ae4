#include "app/window/present.hpp"

#include <fmt/core.h>

#include <cstring>

#include "app/window/display.hpp"
#include "tools/json.hpp"
#include "vk/swapchain.hpp"

namespace gsplay::window {
namespace {

constexpr glm::ivec2 presented_size(800, 600);

/// Picture 0 at its own size, with its pixel `corner` at the window's top left.
Canvas canvas_from(glm::ivec2 corner, glm::ivec2 picture, glm::ivec2 window) {
    Canvas canvas{.size = window, .indices = {0, 1, 2, 2, 1, 3}};
    for (const glm::vec2 uv : {glm::vec2(0, 0), glm::vec2(1, 0), glm::vec2(0, 1), glm::vec2(1, 1)})
        canvas.vertices.push_back({uv * glm::vec2(picture) - glm::vec2(corner), uv});
    canvas.batches.push_back({.clip_to = window, .index_count = 6});
    return canvas;
}

void paste(const Image& part, glm::ivec2 corner, Image& whole) {
    const std::size_t bytes = std::min(part.width, whole.width - corner.x) * whole.pixel_bytes();
    for (int y = 0; y < std::min(part.height, whole.height - corner.y); ++y)
        std::memcpy(whole.row(corner.y + y) + corner.x * whole.pixel_bytes(), part.view().row(y), bytes);
}

Json extent_json(vk::Extent2D extent) {
    return extent.width == UINT32_MAX ? Json() : Json{extent.width, extent.height};
}

template <class Bit>
Json flags_json(vk::Flags<Bit> flags) {
    Json names = Json::array();
    for (VkFlags bit = 1; bit != 0; bit <<= 1)
        if (flags & static_cast<Bit>(bit)) names.push_back(vk::to_string(static_cast<Bit>(bit)));
    return names;
}

Json format_json(vk::SurfaceFormatKHR format) {
    return {{"format", vk::to_string(format.format)}, {"color_space", vk::to_string(format.colorSpace)}};
}

std::string mode_name(vk::PresentModeKHR mode) {
    const std::optional<PresentMode> named = vulkan::from_vulkan(mode);
    return named ? std::string(name_of(*named)) : vk::to_string(mode);
}

Json offer_json(const vulkan::SurfaceOffer& offer, const Pacing& pacing, const PresenterStatus& made) {
    const vk::SurfaceCapabilitiesKHR& can = offer.capabilities;
    Json json;
    json["capabilities"] = {{"min_image_count", can.minImageCount},
                            {"max_image_count", can.maxImageCount},
                            {"current_extent", extent_json(can.currentExtent)},
                            {"min_extent", extent_json(can.minImageExtent)},
                            {"max_extent", extent_json(can.maxImageExtent)},
                            {"current_transform", vk::to_string(can.currentTransform)},
                            {"transforms", flags_json(can.supportedTransforms)},
                            {"composite_alpha", flags_json(can.supportedCompositeAlpha)},
                            {"usage", flags_json(can.supportedUsageFlags)}};
    for (const vk::SurfaceFormatKHR format : offer.formats) json["formats"].push_back(format_json(format));
    for (const vk::PresentModeKHR mode : offer.present_modes)
        json["present_modes"].push_back(mode_name(mode));
    json["chosen"] = format_json(vulkan::choose_format(offer.formats));
    json["chosen"].update(
        {{"present_mode", mode_name(vulkan::choose_present_mode(offer.present_modes, pacing))},
         {"images_asked_for", made.images_asked},
         {"image_count", made.images},
         {"extent", extent_json(vulkan::choose_extent(can, presented_size))},
         {"transform", vk::to_string(vulkan::choose_transform(can))},
         {"composite_alpha", vk::to_string(vulkan::choose_alpha(can))}});
    return json;
}

std::string surface_value_text(const Json& value) {
    if (value.is_null()) return "left to the swapchain";
    if (value.is_string()) return value.get<std::string>();
    if (value.is_number()) return value.dump();
    const char* separator = value.is_object() ? " in " : !value.empty() && value[0].is_number() ? "x" : ", ";
    std::string text;
    for (const Json& part : value) text += (text.empty() ? "" : separator) + surface_value_text(part);
    return text;
}

std::string surface_lines(const Json& entries, int indent) {
    std::string text;
    for (const auto& entry : entries.items()) {
        std::string label = entry.key();
        std::ranges::replace(label, '_', ' ');
        const Json& value = entry.value();
        const bool unlimited = entry.key() == "max_image_count" && value == 0;
        text += fmt::format("{:{}}{}:", "", indent, label);
        text += value.is_object() ? "\n" + surface_lines(value, indent + 2)
                                  : " " + (unlimited ? "no limit" : surface_value_text(value)) + "\n";
    }
    return text;
}

}  // namespace

PresentedSession::PresentedSession(const Options& options) : windowing_(options.device) {
    SessionOptions wanted{
        .device = options.device, .gl = options.api != Api::vk, .vk = options.api != Api::gl};
    for (const Api api : {Api::vk, Api::gl}) {
        if (options.api && options.api != api) continue;
        Display& display = displays_.try_emplace(api, windowing_, api, presented_size, options).first->second;
        screens_.try_emplace(api, display, options).first->second.share_with(wanted);
        display.window.show();
    }
    session_.emplace(wanted);
}

/// A window manager may resize a new window, and a frame presented meanwhile proves nothing.
Image PresentedSession::present(Api api, glm::ivec2 corner, glm::ivec2 picture) {
    for (int attempt = 0; attempt < 50; ++attempt) {
        windowing_.handle_events(attempt < 2 ? 0 : 0.05);
        const WindowShape shape = displays_.at(api).window.shape();
        Image copy;
        if (shape.visible() &&
            screens_.at(api).presenter().present(canvas_from(corner, picture, shape.framebuffer), &copy))
            return copy;
    }
    throw MachineError("the window for --present stays minimised, or keeps changing its size");
}

Image PresentedSession::read_screen(Api api, const Plan& plan) {
    static_cast<void>(session().require(api));
    const TextureShape& shape = plan.targets[plan.screen].shape;
    Image whole(ImageLayout{shape.width, shape.height});
    screens_.at(api).show_target(0, session(), plan.screen);
    for (glm::ivec2 corner(0); corner.y < whole.height;) {
        int rows = whole.height;
        for (corner.x = 0; corner.x < whole.width;) {
            const Image part = present(api, corner, {whole.width, whole.height});
            paste(part, corner, whole);
            corner.x += part.width;
            rows = std::min(rows, part.height);
        }
        corner.y += rows;
    }
    screens_.at(api).presenter().forget(0);
    return whole;
}

nlohmann::ordered_json describe_surface(const Options& options) {
    try {
        const WindowSystem windowing(options.device);
        const Display display(windowing, Api::vk, presented_size, options);
        Json description{{"device", display.vulkan_device().name}};
        description.update(
            offer_json(display.surface_offer(), pacing_of(options), display.swapchain_status()));
        return description;
    } catch (const std::runtime_error& error) {
        return {{"unavailable", error.what()}};
    }
}

std::string surface_text(const nlohmann::ordered_json& description) {
    return surface_lines(description, 2);
}

}  // namespace gsplay::window
