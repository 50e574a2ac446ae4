#pragma once

#include <glm/vec2.hpp>

#include "tools/inspect/experiment.hpp"

/// What goes wrong while a frame's shaders run. docs/mistakes.md lists the kinds.
namespace gsplay::inspection {

/// A warning at a shader's line, with the first invocation that it holds for, as `TraceRequest` names one.
struct Fault {
    Diagnostic warning{};
    std::size_t draw = 0;  ///< Index in `Plan::draws`.
    bool in_port = false;
    Stage stage = Stage::vertex;
    Stage harmed_stage = Stage::vertex;  ///< Whose output or branch the bad value reaches.
    std::uint32_t vertex = 0;
    std::uint32_t instance = 0;
    std::uint64_t primitive = 0;
    std::uint32_t invocation = 0;
    glm::ivec2 pixel{};
};

struct Faults {
    std::vector<Fault> found{};  ///< One for each kind and line, in the order of drawing.
    /// The warning "not-checked", where the device cannot run the checks on some draw.
    std::optional<Diagnostic> not_checked{};

    /// All of the above.
    [[nodiscard]] Diagnostics warnings() const;
};

/// Draws instrumented copies of the frame on Vulkan, and finds nothing where that is not open. Read pictures
/// first, and call `InspectedFrame::restore` before drawing the frame itself again.
Faults find_faults(const InspectedFrame& inspected);

}  // namespace gsplay::inspection
