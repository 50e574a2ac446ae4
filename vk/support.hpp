#pragma once

#include "vk/state.hpp"

namespace gsplay::vulkan {

/// An optional feature that a draw uses.
struct Need {
    std::string_view feature;  ///< Empty where an extension has none to switch on.
    std::string_view purpose;  ///< "its line width"
    bool offered = false;
    std::string_view extension{};  ///< The one that brings the feature, if it is not in Vulkan 1.2.
};

/// Throws `Refusal` for a shader that needs what we never switch on.
std::vector<Need> needs_of(const Features& features, const Draw& draw, const Route& route,
                           const PipelineDescription& pipeline);

/// Throws `Refusal`, naming the feature or limit, where a device could not make a draw's pipeline, or would
/// draw a wrong picture with it.
void check_support(const Features& features, const vk::PhysicalDeviceLimits& limits, const Draw& draw,
                   const Route& route, const PipelineDescription& pipeline);

/// The same for a pass whose attachments have this shape.
void check_viewports(const vk::PhysicalDeviceLimits& limits, const Draw& draw, const Viewports& all);
void check_framebuffer(const vk::PhysicalDeviceLimits& limits, const Pass& pass, const TextureShape& shape);

/// The same for the blocks and samplers that each stage sees.
void check_bindings(const vk::PhysicalDeviceLimits& limits, const SetBindings& sets);

}  // namespace gsplay::vulkan
