#pragma once

#include "tools/json.hpp"
#include "vk/state.hpp"

/// Vulkan's structures as JSON, by the names of their own members and constants.
namespace gsplay::port {

/// "VK_COMPARE_OP_LESS_OR_EQUAL" from "VK_COMPARE_OP" and Vulkan-Hpp's "LessOrEqual".
std::string constant_name(std::string_view prefix, std::string_view value);

template <typename Enum>
std::string constant(std::string_view prefix, Enum value) {
    return constant_name(prefix, vk::to_string(value));
}

/// A float has no more digits than it needs. What is not finite is null.
Json number_json(Scalar scalar, double value);
/// A list of the bits that are set.
Json stage_flags_json(vk::ShaderStageFlags stages);

// The keys of each object stand in the order of its structure's members, as C++ wants them.
Json pipeline_json(const vulkan::PipelineDescription& pipeline, const vulkan::Viewports& viewports);

}  // namespace gsplay::port
