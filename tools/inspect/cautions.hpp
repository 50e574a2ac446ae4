#pragma once

#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// Faults of a port that matching pictures hide: "dropped-vertices", which only OpenGL promises to drop, and
/// "depth-range" for a z that is not where Vulkan wants it. Each program is looked at in its first draw.
Diagnostics find_cautions(const Subject& subject);

}  // namespace gsplay::inspection
