#pragma once

#include "glsl/reflect/compiled.hpp"
#include "glsl/spirv/unit.hpp"

namespace gsplay::glsl {

/// The finished modules as words, with where everything in them stands. Throws `Refusal`.
Compiled layout_of(const Units& units, const ProgramInterface& interface);

}  // namespace gsplay::glsl
