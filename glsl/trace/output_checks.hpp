#pragma once

#include "glsl/trace/value_checks.hpp"

namespace gsplay::glsl::checks {

/// What becomes of one of `StageFacts::outputs`.
struct OutputUse {
    bool passed = false;  ///< The next stage reads it.
    /// For each element, a bit for each component that does harm if it is bad, and one for each that does
    /// harm if it is unwritten. The last entry serves for further elements.
    struct Components {
        std::uint32_t used = 0;
        std::uint32_t needed = 0;
    };
    std::vector<Components> elements{{}};
};

/// Checks the outputs wherever they are taken, and what a geometry shader makes of its vertices. With
/// `hides_vertices`, a position of all zeros is meant.
void add_output_checks(Unit& unit, const StageFacts& facts, const std::vector<OutputUse>& uses,
                       const FaultChecks& checks, bool hides_vertices, ValueChecks& values, FaultLog& log);

/// Whether a stage's `gl_Position` may be a literal `vec4(0.0)`, which is a way to drop a vertex.
bool writes_zero_position(const Spirv& module, const StageFacts& facts);

}  // namespace gsplay::glsl::checks
