#pragma once

#include "tools/inspect/dependence.hpp"
#include "tools/inspect/port_line.hpp"
#include "tools/inspect/stage_outputs.hpp"

namespace gsplay::inspection {

enum class Phase { vertex_output, tessellation_output, geometry_output, coverage, shading };

/// "vertex output", "coverage" and so on.
std::string_view name_of(Phase phase);

/// The part of an image where two frames differ most. Pixels count from the top left.
struct Region {
    ComparedImage image{};
    glm::ivec2 corner{};
    glm::ivec2 size{};
    std::size_t differing = 0;  ///< Beyond the tolerance, in the region.
    glm::ivec2 pixel{};         ///< Its worst.
    std::vector<double> gl{};   ///< That pixel's channels: 0 to 255 in an 8-bit target.
    std::vector<double> vk{};
};

/// Where the two APIs first part.
struct Divergence {
    int frame = 0;  ///< Earlier than the inspected frame's only in a plan with history.
    std::size_t draw = 0;
    Phase phase = Phase::shading;
    std::string detail{};
    std::optional<OutputFault> output{};
    std::optional<OutputFault> rounding{};  ///< Where the vertices, though they agree, first round apart.
    std::optional<OutputFault> recut{};     ///< As in `OutputComparison`.
    std::optional<Region> region{};         ///< As the draw that first shows the difference leaves it.
    std::size_t faults = 0;  ///< Pixels and captured vertices beyond the tolerance at that point.
    std::vector<MissingConvention> missing_conventions{};
    Diagnostics suspects{};  ///< What the source of that stage has that is known to vary.
    std::optional<PortLine> line{};
};

/// Traces a frame that differs in those images and has a draw. The inspected frame's plan is not loaded
/// again.
Divergence find_divergence(const InspectedFrame& inspected, const ComparedImages& images);

}  // namespace gsplay::inspection
