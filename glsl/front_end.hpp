#pragma once

#include <optional>

#include "glsl/text/preprocessor.hpp"
#include "glsl/unit.hpp"

namespace gsplay::glsl {

/// Compiles the OpenGL GLSL files of one stage. The SPIR-V is not yet Vulkan's. Errors that glslang finds go
/// to `diagnostics`; others are thrown as a `Refusal`.
std::optional<Unit> read_opengl_stage(const std::vector<ShaderSource>& files,
                                      const DriverMacros& driver_limits, Diagnostics& diagnostics);

/// The same for Vulkan GLSL or SPIR-V, which is validated.
std::optional<Unit> read_ported_stage(const std::vector<ShaderSource>& files, Diagnostics& diagnostics);

}  // namespace gsplay::glsl
