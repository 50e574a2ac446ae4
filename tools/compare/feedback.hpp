#pragma once

#include "tools/session.hpp"

namespace gsplay::inspection {

/// How the feedback buffers of the two APIs stand to each other.
struct FeedbackComparison {
    std::size_t vertices = 0;          ///< That OpenGL captured, in all buffers.
    std::size_t differing = 0;         ///< Vertices with any value that is not the same.
    std::size_t beyond_tolerance = 0;  ///< Vertices that one API lacks, or that differ by more than rounding.
    /// A warning with the id "captures-differ" for each buffer that has such a vertex, naming the first.
    Diagnostics notes{};
};

/// The words of each feedback buffer of a plan.
using Captures = std::vector<std::vector<std::uint32_t>>;

Captures read_captures(Renderer& renderer, const Plan& plan);
FeedbackComparison compare_captures(const Plan& plan, const Captures& gl, const Captures& vk);

/// Compares what the frame that both APIs have just drawn captured. It loads and draws nothing. `plan` is the
/// loaded one; one with no feedback buffer gives all zeros.
FeedbackComparison compare_feedback(Session& session, const Plan& plan);

}  // namespace gsplay::inspection
