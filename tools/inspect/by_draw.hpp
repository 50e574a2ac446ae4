#pragma once

#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// A draw after which the APIs differ in a way that earlier draws do not account for.
struct DrawChange {
    std::size_t draw = 0;
    std::size_t faults = 0;  ///< Pixels and captured vertices that it leaves beyond the tolerance.
    bool alone = false;      ///< It also differs with no other draw before it.
};

struct DrawChanges {
    std::vector<DrawChange> draws{};  ///< Rising.
    /// The search is bounded. Where it ran out, the first draw that was not looked at.
    std::optional<std::size_t> unsearched{};
};

/// Holds OpenGL's frame against an experiment on Vulkan that has the same draws. It halves the frame wherever
/// the differing pixels change, so it takes a few frames for each draw that it finds. One that only samples a
/// target that differs is not listed, and one that later draws cover may not be. The inspected frame's plan
/// is not loaded again. Throws `Refusal` where a renderer refuses the plan.
DrawChanges find_draw_changes(const InspectedFrame& inspected, const Experiment& on_vulkan,
                              const ComparedImages& images);

/// The inspected frame with only this draw, and with the uniforms that it has there.
InspectedFrame with_draw_alone(const InspectedFrame& inspected, std::size_t draw);

}  // namespace gsplay::inspection
