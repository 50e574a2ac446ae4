#pragma once

#include <optional>

#include "glsl/spirv/unit.hpp"
#include "glsl/text/preprocessor.hpp"

namespace gsplay::glsl {

/// What the meaning of a shader depends on, apart from its text.
struct OpenGlDriver {
    DriverMacros limits{};  ///< Such as `gl_MaxDrawBuffers`.
    int mesa_release = 0;   ///< 0 for any other driver, and with none.
};

/// Compiles the OpenGL GLSL files of one stage. The SPIR-V is not yet Vulkan's. Errors that glslang finds go
/// to `diagnostics`; others are thrown as a `Refusal`.
std::optional<Unit> read_opengl_stage(const std::vector<ShaderSource>& files, const OpenGlDriver& driver,
                                      Diagnostics& diagnostics);

/// The same for Vulkan GLSL or SPIR-V, which is validated.
std::optional<Unit> read_ported_stage(const std::vector<ShaderSource>& files, Diagnostics& diagnostics);

}  // namespace gsplay::glsl
