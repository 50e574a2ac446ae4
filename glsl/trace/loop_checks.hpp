#pragma once

#include "glsl/trace/fault_log.hpp"

namespace gsplay::glsl::checks {

/// Mesa's software drivers give all the loops of an invocation 65,535 laps between them, and after that each
/// loop runs once. So each invocation ends with a loop of two laps: if that is cut short, its longest loop
/// was too.
void add_loop_checks(Spirv& module, bool locate, FaultLog& log);

}  // namespace gsplay::glsl::checks
