#include "tools/port/resources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/port/pipeline_state.hpp"

namespace gsplay::port {
namespace {

Json image_json(const TextureShape& shape, std::size_t levels, int samples) {
    const bool is_volume = shape.kind == TextureKind::d3;
    return {{"format", constant("VK_FORMAT", vulkan::to_vulkan(shape.format))},
            {"viewType", constant("VK_IMAGE_VIEW_TYPE", vulkan::to_vulkan(shape.kind))},
            {"extent", {shape.width, shape.height, is_volume ? shape.layers : 1}},
            {"mipLevels", levels},
            {"arrayLayers", is_volume ? 1 : shape.layers},
            {"samples", samples}};
}

std::string free_key(const Json& object, std::string_view wish) {
    std::string key(wish);
    for (int number = 2; object.contains(key); ++number) key = fmt::format("{} {}", wish, number);
    return key;
}

}  // namespace

std::string bytes_of(std::span<const std::uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

std::string Resources::file(std::string bytes, std::string_view wish) {
    const auto [known, is_new] = files_by_bytes_.try_emplace(std::move(bytes));
    if (is_new) files_[known->second = "data/" + file_names_.take(wish) + ".bin"] = known->first;
    return known->second;
}

std::string Resources::buffer(const Words& words, std::string_view wish) {
    std::string& name = shared_[words];
    if (!name.empty()) return name;
    const std::string path = file(bytes_of(*words), wish);
    std::string& known = buffers_by_file_[path];
    if (known.empty()) {
        known = buffer_names_.take(wish);
        buffers[known] = {{"file", path}};
    }
    return name = known;
}

std::string Resources::written_buffer(const Words& words, std::string_view wish) {
    std::string& name = shared_[words];
    if (name.empty()) {
        name = buffer_names_.take(wish);
        if (std::ranges::count(*words, 0) == std::ssize(*words))
            buffers[name] = {{"size", words->size() * sizeof(std::uint32_t)}};
        else
            buffers[name] = {{"file", file(bytes_of(*words), wish)}};
    }
    return name;
}

std::string Resources::captured(std::size_t buffer) {
    const FeedbackBuffer& planned = plan_.buffers[buffer];
    std::string& name = planned_[&planned];
    if (!name.empty()) return name;
    Json& json = buffers[name = buffer_names_.take(planned.name)];
    if (planned.initial) json["file"] = file(bytes_of(*planned.initial), name);
    json.update({{"stride", planned.stride * sizeof(std::uint32_t)}, {"capacity", planned.capacity}});
    return name;
}

std::string Resources::texture(const std::shared_ptr<const Texture>& texels, std::string_view wish) {
    std::string& name = shared_[texels];
    if (!name.empty()) return name;
    std::string bytes;
    for (const std::vector<std::uint8_t>& level : texels->levels) bytes.append(level.begin(), level.end());
    Json json{{"file", file(std::move(bytes), wish)}};
    if (texels->shape.kind == TextureKind::buffer) {
        json["format"] = constant("VK_FORMAT", vulkan::to_vulkan(texels->shape.format));
        buffers[name = buffer_names_.take(wish)] = std::move(json);
    } else {
        json.update(image_json(texels->shape, texels->levels.size(), 1));
        name = free_key(images, wish);
        images[name] = std::move(json);
    }
    return name;
}

std::string Resources::target(std::size_t target) {
    const Target& planned = plan_.targets[target];
    std::string& name = planned_[&planned];
    if (name.empty()) {
        name = free_key(images, planned.name);
        images[name] = image_json(planned.shape, 1, planned.samples);
    }
    return name;
}

}  // namespace gsplay::port
