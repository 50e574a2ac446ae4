#pragma once

#include "glsl/trace/shadow_code.hpp"

// No shadow crosses between stages. A stage puts out *poison* for an undefined component instead: a number so
// large that interpolation leaves it known, and finite, so that it is not taken for a NaN. A flat input thus
// counts as undefined only if the provoking vertex left it so, and no output is added.
namespace gsplay::glsl::checks {

/// 0 for a type that has none.
Id poison_for(ShadowCode& code, const Piece& piece);
/// One piece of a value, with poison wherever its shadow says that it is undefined.
Id poisoned(ShadowCode& code, Id value, Id shadow, const Piece& piece);
/// For each component. The type must have a poison.
Id is_poison(ShadowCode& code, Id value, const Piece& piece);

}  // namespace gsplay::glsl::checks
