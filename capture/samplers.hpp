#pragma once

#include "capture/recording.hpp"

namespace gsplay::capture {

/// The texture that each sampler of the program in use reads, and how.
void read_samplers(Recording& recording, const ProgramAccess& access, RecordedDraw& draw);

}  // namespace gsplay::capture
