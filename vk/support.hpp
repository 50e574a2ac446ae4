#pragma once

#include "vk/pipeline.hpp"

namespace gsplay::vulkan {

/// Throws `Refusal`, naming the feature or limit, where a device could not make a draw's pipeline, or would
/// draw a wrong picture with it.
void check_support(const Features& features, const vk::PhysicalDeviceLimits& limits, const Draw& draw,
                   const PipelineKey& key);

/// The same for a pass whose attachments have this shape.
void check_framebuffer(const vk::PhysicalDeviceLimits& limits, const Pass& pass, const TextureShape& shape);

/// The same for the blocks and samplers that each stage sees.
void check_bindings(const vk::PhysicalDeviceLimits& limits,
                    const std::vector<std::vector<vk::DescriptorSetLayoutBinding>>& sets);

}  // namespace gsplay::vulkan
