#pragma once

#include <map>

#include "glsl/spirv/unit.hpp"
#include "glsl/trace/taint.hpp"

namespace gsplay::glsl::checks {

/// The variables that may be read unwritten and are declared in a loop's body, by the loop's merge block.
/// Each lap starts them afresh. SPIR-V declares all variables at the top, so only the text tells.
std::multimap<Id, Id> variables_of_laps(const Unit& unit, const StageFacts& facts, const Taint& taint);

}  // namespace gsplay::glsl::checks
