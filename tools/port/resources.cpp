#include "tools/port/resources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/port/images.hpp"
#include "tools/port/pipeline_state.hpp"

namespace gsplay::port {
namespace {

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

Json Resources::filled_image_json(const Texture& texels, std::string_view wish) {
    const vulkan::PackedTexels packed = vulkan::pack_texels(texels, features_);
    const Format format = texels.shape.format;
    Json json{{"file", file({packed.bytes.begin(), packed.bytes.end()}, wish)}};
    if (texels.shape.kind == TextureKind::buffer) {
        json["format"] = format_json(format, features_);
        return json;
    }
    json.update(image_json(texels.shape, static_cast<int>(texels.levels.size()), 1, features_));
    if (is_compressed(format) || (is_depth(format) && packed.regions.size() > 1))
        json["regions"] = regions_json(packed.regions);
    return json;
}

std::string Resources::texture(const std::shared_ptr<const Texture>& texels, std::string_view wish) {
    std::string& name = shared_[texels];
    if (!name.empty()) return name;
    Json json = filled_image_json(*texels, wish);
    if (texels->shape.kind == TextureKind::buffer) {
        buffers[name = buffer_names_.take(wish)] = std::move(json);
    } else {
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
        images[name] = planned.texels ? filled_image_json(*planned.texels, name)
                                      : image_json(planned.shape, planned.levels, planned.samples, features_);
    }
    return name;
}

}  // namespace gsplay::port
