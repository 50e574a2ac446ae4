#pragma once

#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

struct Divergence;

/// The line of a port at which its values part from the original's, on the way to a wrong vertex or pixel.
struct PortLine {
    Location where{};  ///< Line 0 in a `.spv` file with no debug information.
    std::string text{};
    Location other{};    ///< The original's line, or the other of two declarations that disagree.
    std::string name{};  ///< Of the port's variable, if the values are one's.
    std::vector<double> port{};
    std::vector<double> original{};
    std::string invocation{};  ///< "vertex 3", "pixel (4, 0)". Empty where the source alone shows it.
};

/// Traces the divergence's worst pixel or first wrong vertex through both versions, on Vulkan. None for a
/// draw with no shaders of its own for Vulkan, for a fault that lies outside them, and on a device that
/// cannot trace. The inspected frame's plan is not loaded again.
std::optional<PortLine> find_port_line(const InspectedFrame& inspected, const Divergence& divergence);

/// A warning with the id "varying-locations" for each input of a port whose namesake in the stage before has
/// another location.
Diagnostics crossed_varyings(const Draw& draw);

}  // namespace gsplay::inspection
