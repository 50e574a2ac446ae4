#pragma once

#include "glsl/spirv/unit.hpp"

namespace gsplay::glsl {

/// What is undefined in a program's source, or known to vary between drivers. Where it cannot tell, it is
/// silent.
std::vector<ProgramInterface::Finding> findings_in(const Units& units);

/// For a store to a parameter whose struct holds a sampler.
ProgramInterface::Finding changed_parameter(const Unit& unit, const Instruction& store);

}  // namespace gsplay::glsl
