#pragma once

#include "common/plan/plan.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

GLenum comparison_of(Comparison comparison);
GLenum mode_of(Topology topology);

/// Throws `Refusal` where the draw's state is more than the device offers.
void check_state(const Draw& draw);
/// Sets all of the state, for a draw into all of `target`. Vulkan bakes most of the same into a pipeline.
void apply_state(const DrawState& state, const Box& target);

/// Sets the state that no `DrawState` covers, and all that another user of the context may have changed.
void enter_frame();
void leave_frame();

}  // namespace gsplay::gl
