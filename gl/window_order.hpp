#pragma once

#include "common/plan/plan.hpp"

/// Mesa keeps a window's top row first and a texture's bottom row first. The two round positions differently
/// and have mirrored samples, so a few pixels at edges differ. `Plan::as_window` asks for a window's order,
/// which GL_MESA_framebuffer_flip_y gives to any framebuffer. Draws, blits and reads follow it, and samplers
/// do not.
namespace gsplay::gl {

/// For each target: whether it is the picture, or is drawn or resolved with it. None is where the plan does
/// not ask, the driver cannot, or one of them is sampled.
std::vector<bool> targets_in_window_order(const Plan& plan);

/// Of the bound framebuffer.
void set_window_order(bool on);

}  // namespace gsplay::gl
