#pragma once

#include "common/image/difference.hpp"

/// What of a plan's pictures a verdict looks at.
namespace gsplay {

/// The screen comes first.
std::vector<std::size_t> compared_targets(const Plan& plan);

/// By index in `Plan::targets`. A named target holds data, so its alpha counts wherever it is defined.
std::vector<Alpha> alpha_of_targets(const Plan& plan, Alpha on_screen);

/// Whether pictures with nothing but the clear colour mean that something is amiss.
bool should_draw_something(const Plan& plan);

}  // namespace gsplay
