#pragma once

#include "tools/inspect/faults.hpp"

namespace gsplay::inspection {

/// Why a frame leaves only the clear colour: warnings, the likeliest cause first, at least one for a plan
/// that has draws. It draws changed copies of the plan on OpenGL, or on Vulkan where only that is open, and
/// leaves `plan` loaded under `conventions` with its targets in no particular state, so read pictures first.
/// Where one of the frame's `faults` is the cause, that is the reason given.
Diagnostics why_blank(Session& session, const std::shared_ptr<const Plan>& plan, const FrameInput& input,
                      Conventions conventions = {}, const Faults& faults = {});

/// A warning for each draw that left no sample on either API. A draw of several objects or meshes is several
/// draws of the plan at one place, and some of those may well be hidden. The warning is for a place where
/// none shows. A frame with many places gets no warning.
Diagnostics warn_of_unseen_draws(const Plan& plan, const Frame& frame,
                                 const std::array<FrameStats, 2>& stats);

}  // namespace gsplay::inspection
