#pragma once

#include "common/state.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

GLenum comparison_of(Comparison comparison);
GLenum mode_of(Topology topology);

/// Sets all of the state. Vulkan bakes the same into a pipeline.
void apply_state(const DrawState& state);

}  // namespace gsplay::gl
