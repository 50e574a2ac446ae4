#pragma once

#include "glsl/spirv/unit.hpp"

namespace gsplay::glsl {

std::vector<SpecialisationConstant> constants_of(const Spirv& module);

/// Makes `ProgramSource::constants` the defaults of a port's constants, and puts in `ProgramSource::view`.
/// That is what `VkSpecializationInfo` would do, early enough for the lengths of arrays to follow.
void specialise_port(Spirv& module, const ProgramSource& source);

}  // namespace gsplay::glsl
