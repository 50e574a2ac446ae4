#pragma once

#include "glsl/spirv/slots.hpp"
#include "glsl/spirv/unit.hpp"

namespace gsplay::glsl {

/// What a program declares, without the findings. Throws `Refusal` where stages disagree on a uniform.
ProgramInterface interface_of(const Units& units, bool ported);

Declaration declaration_of(const Unit& unit, const Slot& slot);

/// The user's own inputs or outputs, in order of declaration.
std::vector<Slot> declared_slots(const Unit& unit, spv::StorageClass storage);

}  // namespace gsplay::glsl
