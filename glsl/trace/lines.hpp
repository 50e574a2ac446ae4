#pragma once

#include "glsl/spirv/unit.hpp"

namespace gsplay::glsl {

/// glslang leaves some instructions on the line before theirs: the test of `if (name)` and `switch (name)`,
/// and what follows a `?:`, `&&` or `||` of several lines, whose last line may not have run.
void mend_lines(Unit& unit);

}  // namespace gsplay::glsl
