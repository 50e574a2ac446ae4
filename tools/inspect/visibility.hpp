#pragma once

#include "tools/inspect/emitted.hpp"

namespace gsplay::inspection {

/// Adds to `emitted.notices` what keeps its outputs out of the picture: positions that are no numbers, and
/// primitives that are all clipped, culled or without area. `emitted.outputs` begins at the first.
/// Where the program never writes them, that is the only notice.
void add_visibility_notices(const Draw& draw, const ProgramInterface& program, ClipSpace space,
                            EmittedDraw& emitted);

}  // namespace gsplay::inspection
