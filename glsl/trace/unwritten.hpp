#pragma once

#include <set>

#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl::checks {

/// The variables that some path through the code may read before it writes them. Putting a vertex or a
/// fragment out reads `outputs`.
std::set<Id> perhaps_unwritten(const Spirv& module, const Pointers& pointers,
                               const std::vector<Slot>& outputs);

}  // namespace gsplay::glsl::checks
