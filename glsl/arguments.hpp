#pragma once

#include <string>

namespace gsplay::glsl {

/// glslang copies each argument of a call to a variable, which SPIRV-Cross writes out: `float param = 0.2;`,
/// then `corner(param);`. This makes it `corner(0.2);` again, wherever that surely means the same.
std::string with_arguments_in_place(const std::string& text);

}  // namespace gsplay::glsl
