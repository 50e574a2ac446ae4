#pragma once

#include <set>

#include "glsl/spirv/code.hpp"

namespace gsplay::glsl::checks {

/// The values that depend on an input of the stage, and so may differ between the invocations of a draw.
std::set<Id> perhaps_varying(const Spirv& module, const Pointers& pointers);

}  // namespace gsplay::glsl::checks
