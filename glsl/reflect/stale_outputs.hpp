#pragma once

#include <vector>

#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl {

/// An output that a geometry shader writes, but not again between two `EmitVertex` calls.
struct StaleOutput {
    Slot output;
    Instruction emit;  ///< The later of the two.
};

enum class Certainty {
    /// Unless it is plain that all of the output is written again on every path.
    possible,
    /// Takes a loop, or a choice of several branches, that writes the output to do so whichever way it runs.
    likely,
};

std::vector<StaleOutput> stale_outputs(const Spirv& module, Certainty certainty);

}  // namespace gsplay::glsl
