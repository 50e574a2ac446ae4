#pragma once

#include "glsl/trace/fault_log.hpp"

namespace gsplay::glsl::checks {

/// A driver drops the code after a loop that it proves endless, and with it all that is logged as the
/// invocation ends. So each loop also ends once the invocation has made more laps than any real shader does.
/// That adds returns, where glslang has already dropped the code. A `.spv` file is left as it is.
void give_loops_exits(Unit& unit);

/// Mesa's software drivers give all the loops of an invocation 65,535 laps between them, and after that each
/// loop runs once. So each invocation ends with a loop of two laps: if that is cut short, its longest loop
/// was too.
void add_loop_checks(Spirv& module, bool locate, FaultLog& log);

}  // namespace gsplay::glsl::checks
