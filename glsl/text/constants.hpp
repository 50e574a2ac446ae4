#pragma once

#include "glsl/text/outline.hpp"

namespace gsplay::glsl {

/// Replaces each constant expression with its value. glslang would work it out in double precision where
/// drivers use single, and cannot work out many built-in functions at all. What is not understood here, valid
/// or not, stays for glslang to judge.
Tokens fold_constants(const Tokens& tokens, const Outline& outline, bool rough_arcs);

}  // namespace gsplay::glsl
