#pragma once

#include "capture/recording.hpp"

namespace gsplay::capture {

/// The fixed-function state of a draw whose `mode` and `target` are known.
void read_state(Context& context, const ProgramAccess& access, RecordedDraw& draw);

/// That of viewport 0, which clears and blits follow.
std::optional<Box> current_scissor();
std::array<bool, 4> color_mask_of(GLuint draw_buffer);
/// That of front faces, which clears follow.
int stencil_write_mask();

}  // namespace gsplay::capture
