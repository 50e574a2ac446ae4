#pragma once

#include <set>

#include "common/plan/plan.hpp"
#include "glsl/compiler.hpp"
#include "tools/json.hpp"

namespace gsplay::inspection {

/// What a draw asks of a Vulkan device beyond version 1.2.
struct DeviceNeeds {
    std::set<std::string> extensions{};
    std::set<std::string> features{};
};

/// The state under which Vulkan draws as OpenGL does, by the names of Vulkan's own members and constants.
/// Adds what that state needs to `needs`.
Json pipeline_state(const Plan& plan, std::size_t draw, const glsl::Compiled& compiled,
                    Conventions conventions, DeviceNeeds& needs);

Json sampler_state(const Sampling& sampling);

std::string_view vulkan_name(Format format);

}  // namespace gsplay::inspection
