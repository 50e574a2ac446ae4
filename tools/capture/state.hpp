#pragma once

#include "tools/capture/values.hpp"

namespace gsplay::capture {

/// Adds the keys of a draw's fixed-function state that are not the default, and that the draw can feel.
void write_state(const RecordedFrame& frame, const RecordedDraw& draw, Value& entry);

}  // namespace gsplay::capture
