#pragma once

#include "common/shader/program.hpp"
#include "glsl/text/outline.hpp"
#include "glsl/text/preprocessor.hpp"

// Extensions that drivers have, and that glslang lacks or turns into SPIR-V for one vendor alone.
namespace gsplay::glsl {

/// The extension under which glslang has the same features.
std::string glslang_extension(const std::string& name);

/// Gives the functions and variables of a shader's extensions the names that glslang knows. Returns GLSL that
/// defines those that it does not know at all, to go ahead of the shader's own.
std::string supply_extensions(Preprocessed& shader, std::size_t file, Stage stage, const Outline& outline);

}  // namespace gsplay::glsl
