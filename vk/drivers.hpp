#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>
#include <vector>

#include "glsl/compiler.hpp"

/// All that depends on who made a driver, and not on what it says that it offers.
namespace gsplay::vulkan {

/// The order of arithmetic of the OpenGL driver that a `DeviceInfo::driver` names. For a Vulkan driver's, it
/// is that of the same maker's OpenGL driver.
glsl::Arithmetic arithmetic_of(std::string_view driver);

struct Workaround {
    std::string_view name;
    std::vector<VkDriverId> drivers;
    bool glsl::Workarounds::*pass;
    std::string_view reason;
};

/// Those in force on a driver.
std::vector<Workaround> workarounds_for(VkDriverId driver);

}  // namespace gsplay::vulkan
