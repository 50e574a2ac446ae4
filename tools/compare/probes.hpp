#pragma once

#include "common/image/image.hpp"
#include "common/plan/plan.hpp"

namespace gsplay {

/// Checks a probe against the picture of its target. A failure is an error with the id "probe-failed", which
/// gives the first wrong pixel and both colours.
std::optional<Diagnostic> check_probe(const Probe& probe, const ImageView& picture);

}  // namespace gsplay
