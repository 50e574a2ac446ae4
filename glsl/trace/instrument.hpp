#pragma once

#include "glsl/trace/log.hpp"

namespace gsplay::glsl {

/// Adds the code for one use to a program's stages. `bind_log` follows, after glsl/passes. Throws `Refusal`.
LogLayout instrument(Units& units, const Instrumentation& how, bool ported);

}  // namespace gsplay::glsl
