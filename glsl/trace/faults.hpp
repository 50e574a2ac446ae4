#pragma once

#include "glsl/trace/log.hpp"

namespace gsplay::glsl {

/// Adds the checks for run-time faults to every stage, and sets `layout.faults`. docs/mistakes.md says how
/// they work.
void check_faults(std::vector<StageLog>& stages, LogLayout& layout, const FaultChecks& checks);

}  // namespace gsplay::glsl
