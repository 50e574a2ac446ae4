#pragma once

#include "tools/compare/readback.hpp"

namespace gsplay {

/// How the feedback buffers of two frames stand to each other.
struct CaptureDifference {
    std::size_t vertices = 0;          ///< That the first captured, in all buffers.
    std::size_t differing = 0;         ///< Vertices with any value that is not the same.
    std::size_t beyond_tolerance = 0;  ///< Vertices that one lacks, or that differ by more than rounding.
    /// A warning with the id "captures-differ" for each buffer that has such a vertex, naming the first.
    Diagnostics notes{};
};

CaptureDifference compare_captures(const Plan& plan, const Captures& gl, const Captures& vk);

}  // namespace gsplay
