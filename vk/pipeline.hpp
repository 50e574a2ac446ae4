#pragma once

#include "vk/mesh.hpp"

namespace gsplay::vulkan {

/// All that a pipeline is made of. OpenGL has a program, and takes the rest as state at each draw.
struct PipelineKey {
    std::shared_ptr<const glsl::Compiled> program;
    VertexLayout vertices{};
    DrawState state{};
    Conventions conventions{};
    Primitive rasterised = Primitive::triangles;
    std::vector<Format> colors{};
    std::optional<Format> depth{};
    int samples = 1;

    bool operator==(const PipelineKey&) const = default;
};

struct PipelineKeyHash {
    std::size_t operator()(const PipelineKey& key) const;
};

vk::DescriptorType descriptor_type(const glsl::SamplerLayout& sampler);

struct Pipeline {
    /// It serves every render pass whose attachments are as the key says.
    Pipeline(const Device& device, const PipelineKey& key, vk::RenderPass pass);

    std::vector<vk::raii::DescriptorSetLayout> set_layouts;
    vk::raii::PipelineLayout layout{nullptr};
    vk::ShaderStageFlags stages;
    vk::raii::Pipeline handle{nullptr};
};

}  // namespace gsplay::vulkan
