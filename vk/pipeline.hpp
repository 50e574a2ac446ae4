#pragma once

#include "vk/device.hpp"
#include "vk/state.hpp"

namespace gsplay::vulkan {

struct PipelineHash {
    std::size_t operator()(const PipelineDescription& description) const;
};

struct Pipeline {
    /// It serves every render pass whose attachments are as described. Throws `Refusal`.
    Pipeline(const Device& device, const PipelineDescription& description, vk::RenderPass pass);

    std::vector<vk::raii::DescriptorSetLayout> owned_set_layouts;
    std::vector<vk::DescriptorSetLayout> set_layouts;  ///< The same, as the plain handles that calls take.
    vk::raii::DescriptorSetLayout route_set_layout{nullptr};  ///< Of lowered shaders, after those.
    vk::raii::PipelineLayout layout{nullptr};
    vk::ShaderStageFlags stages;
    vk::raii::Pipeline handle{nullptr};
    std::vector<vk::raii::Pipeline>
        kernels;  ///< The compute shaders that run before it, with the same layout.
};

/// Sets the two things that our pipelines leave open, so that one serves targets of any size.
void set_viewports(const vk::raii::CommandBuffer& commands, const Viewports& viewports);
/// The same, for all of a target.
void set_viewport_and_scissor(const vk::raii::CommandBuffer& commands, vk::Extent2D target);

}  // namespace gsplay::vulkan
