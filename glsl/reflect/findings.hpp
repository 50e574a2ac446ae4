#pragma once

#include "glsl/unit.hpp"

namespace gsplay::glsl {

/// What is undefined in a program's source, or known to vary between drivers. Where it cannot tell, it is
/// silent.
std::vector<ProgramInterface::Finding> findings_in(const Units& units);

}  // namespace gsplay::glsl
