#pragma once

#include "common/scene/piglit/script.hpp"

namespace gsplay::piglit {

/// Follows the commands as piglit's shader_runner does, and records what it would draw and probe. A script
/// with no draw gets one of no vertices, so that both APIs link its program. Throws `Refusal`.
Plan run_script(const Script& script, const std::shared_ptr<const Program>& program);

}  // namespace gsplay::piglit
