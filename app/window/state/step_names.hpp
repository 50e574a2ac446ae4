#pragma once

#include <set>

#include "common/plan/plan.hpp"

/// A plan's targets and steps in the scene's own words.
namespace gsplay::window {

std::string image_name(const Plan& plan, std::size_t target, bool stencil = false);
/// The targets that stand in for a level, a layer or a part of another during a pass.
std::set<std::size_t> working_copies(const Plan& plan);
/// Indices in `Plan::steps`: all but the copies to and from those.
std::vector<std::size_t> scenes_own_steps(const Plan& plan);
/// "Pass into shadow +X", "Copy a → b".
std::string step_text(const Plan& plan, std::size_t step);

}  // namespace gsplay::window
