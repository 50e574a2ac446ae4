#pragma once

#include "tools/inspect/emitted.hpp"

namespace gsplay::inspection {

/// How the clip space that an API takes from a draw stands to OpenGL's.
struct ClipSpace {
    bool y_down = false;
    bool z_from_zero = false;

    [[nodiscard]] glm::vec4 from_opengl(glm::vec4 position) const;
    bool operator==(const ClipSpace&) const = default;
};

ClipSpace clip_space_of(Api api, const Draw& draw, Conventions allowed);

/// Adds to `emitted.notices` what keeps its outputs out of the picture: positions that are no numbers, and
/// primitives that are all clipped, culled or without area. `emitted.outputs` begins at the first.
void add_visibility_notices(const Draw& draw, ClipSpace space, EmittedDraw& emitted);

}  // namespace gsplay::inspection
