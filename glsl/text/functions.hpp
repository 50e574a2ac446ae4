#pragma once

#include "glsl/text/values.hpp"

// GLSL's built-in functions, for constant arguments.
namespace gsplay::glsl {

/// Works out a GLSL expression in which `x`, `y`, `z` and `w` are the arguments.
using Evaluate = std::function<Constant(std::string_view expression, const Constants& arguments)>;

/// Null for a function that GLSL lacks or that is never constant. `rough_arcs` approximates `asin` and
/// `acos` as Mesa 22 does.
Constant call_built_in(std::string_view name, Constants arguments, bool rough_arcs, const Evaluate& evaluate);

/// The expression in `x`, `y` and `z` that defines a function of scalars, such as `mid3`.
std::string_view formula_of(std::string_view name);

}  // namespace gsplay::glsl
