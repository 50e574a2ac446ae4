// Render passes and pipelines: all that Vulkan wants to know before a frame, and OpenGL learns during one.
#pragma once

#include "description.hpp"
#include "device.hpp"

/// Its images go in and come out in `resting_layout`.
Owned<VkRenderPass> make_render_pass(const Device& device, const Pass& pass);

struct DevicePipeline {
    /// With no `pass`, it runs the program's compute shader.
    DevicePipeline(const Device& device, const Pipeline& pipeline, VkRenderPass pass,
                   VkSampleCountFlagBits samples);

    std::vector<Owned<VkDescriptorSetLayout>> set_layouts;
    Owned<VkPipelineLayout> layout;
    Owned<VkPipeline> handle;
};
