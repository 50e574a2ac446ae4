#pragma once

#include "common/shader/program.hpp"

namespace gsplay::gl {

/// llvmpipe writes past its memory when a geometry shader ends more strips than `max_vertices` could make
/// primitives. There, a program that may do so gets a copy which starts no strip without room for a
/// primitive. That changes no picture. Any other program is drawn as it is.
std::optional<ProgramSource> without_surplus_strips(const Program& program);

}  // namespace gsplay::gl
