#pragma once

#include "tools/json.hpp"
#include "vk/state.hpp"

/// Vulkan's structures as JSON, by the names of their own members and constants.
namespace gsplay::inspection {

/// "VK_COMPARE_OP_LESS_OR_EQUAL" from "VK_COMPARE_OP" and Vulkan-Hpp's "LessOrEqual".
std::string constant_name(std::string_view prefix, std::string_view value);

template <typename Enum>
std::string constant(std::string_view prefix, Enum value) {
    return constant_name(prefix, vk::to_string(value));
}

Json pipeline_json(const vulkan::PipelineDescription& pipeline, const vk::Viewport& viewport);
Json sampler_json(const vk::SamplerCreateInfo& sampler);

}  // namespace gsplay::inspection
