#pragma once

#include "tools/compare/vertex_lists.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// The first thing that a stage puts out differently on the two APIs.
struct OutputFault {
    Stage stage = Stage::vertex;
    std::string text{};  ///< Says all of the below in a sentence.
    std::optional<std::uint64_t> input_primitive{};
    std::optional<std::uint64_t> primitive{};  ///< Among those that the input made, where that is known.
    /// The primitive's corner; for the vertex stage, the place in the order of drawing.
    std::optional<std::uint64_t> vertex{};
    std::optional<Mismatch> values{};
    /// Where a port makes its primitives in its own way: which of those it is, through all instances.
    std::optional<std::uint64_t> port_primitive{};
    std::optional<std::uint64_t> port_input{};  ///< The input of its geometry shader that made that one.
};

struct OutputComparison {
    /// In the first stage that differs, and only where the difference lasts until the rasteriser: a port may
    /// move work between stages.
    std::optional<OutputFault> fault{};
    /// Apart from the rest, since it may be meant: y is not where the viewport wants it.
    std::optional<OutputFault> flip_fault{};
    /// Apart from the rest, since a picture need not show it: z is not where Vulkan's depth range wants it.
    std::optional<OutputFault> depth_fault{};
    /// Where there is no fault: the first value that differs by rounding, in the first stage that has one.
    std::optional<OutputFault> rounding{};
    /// The fault is in the number or outline of primitives that a port makes in its own way. It may be
    /// another way to cut the same shape.
    bool may_be_recut = false;
    std::optional<OutputFault> recut{};  ///< Such a fault, once it is known to cover the same pixels.
    bool whole = true;                   ///< All of the output was captured and compared.
};

/// Whether a port draws from the top row down and samples a target, which it then finds upside down. It makes
/// up for that by leaving y as it is, or by reading at 1 - t.
bool samples_upturned_target(const Draw& draw);

/// Captures what a draw's stages before the rasteriser put out on both APIs, and compares it.
OutputComparison compare_stage_outputs(const InspectedFrame& inspected, std::size_t draw,
                                       double rounding = stage_rounding);

/// Whether every draw hands the rasteriser the same vertices on both APIs, but for rounding. False where
/// that cannot be shown, or would take long. Leaves the inspected frame's plan loaded.
bool vertices_agree(const InspectedFrame& inspected);

}  // namespace gsplay::inspection
