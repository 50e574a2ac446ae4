#pragma once

#include <optional>
#include <vector>

#include "glsl/spirv/slots.hpp"
#include "glsl/spirv/unit.hpp"

namespace gsplay::glsl {

/// Refuses, by name, what a stage uses that a scene cannot feed, and code that is past the limits.
void check_features(const Unit& unit, bool ported);

/// Refuses stages that do not fit together. Qualifiers that differ are left for the OpenGL driver to judge,
/// since drivers differ on them.
void check_link(const Units& units, bool ported);

/// A sentence for a message.
std::string list_of_outputs(const std::vector<Slot>& outputs);

/// The output that feeds an input in OpenGL: the one at its location where both have one, else that of its
/// name.
const Slot* output_feeding(const Slot& input, const std::vector<Slot>& outputs);

}  // namespace gsplay::glsl
