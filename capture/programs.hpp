#pragma once

#include "capture/recording.hpp"

namespace gsplay::capture {

/// The program in use, which is described once for each link. Null where there is none and nothing is drawn.
const ProgramAccess* current_program(Recording& recording);

/// Its loose uniforms and its blocks.
void read_uniforms(Recording& recording, const ProgramAccess& access, RecordedDraw& draw);

}  // namespace gsplay::capture
