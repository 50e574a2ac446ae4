#pragma once

#include "tools/capture/targets.hpp"

namespace gsplay::capture {

/// What a draw's `textures` gives one sampler. `target` is the name under which it reads a target.
Value texture_value(const RecordedFrame& frame, const Targets& targets, TexelFiles& files,
                    const RecordedSampler& sampler, const std::string& target, bool seamless);

}  // namespace gsplay::capture
