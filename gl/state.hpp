#pragma once

#include "common/plan/state.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

GLenum comparison_of(Comparison comparison);
GLenum mode_of(Topology topology);

/// Sets all of the state. Vulkan bakes the same into a pipeline.
void apply_state(const DrawState& state);

/// Sets the state that no `DrawState` covers, and all that another user of the context may have changed.
void enter_frame();
void leave_frame();

}  // namespace gsplay::gl
