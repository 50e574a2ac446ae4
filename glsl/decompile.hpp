#pragma once

#include <string>

#include "glsl/reflect/compiled.hpp"

namespace gsplay::glsl {

/// Readable Vulkan GLSL 450 with the user's names. Read back as a port, its uniforms, samplers and inputs
/// have the names that they had, though a `bool` uniform has become a `uint`. Throws `Refusal` where
/// SPIRV-Cross cannot express the module.
std::string to_vulkan_glsl(const Module& module);

}  // namespace gsplay::glsl
