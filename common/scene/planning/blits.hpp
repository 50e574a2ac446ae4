#pragma once

#include "common/scene/planning/step_writer.hpp"

namespace gsplay::planning {

/// `glBlitFramebuffer` between two of the plan's targets, as steps that Vulkan has too. There a blit takes no
/// scissor and no samples, and may not reach outside its images.
void write_blit(StepWriter& steps, const scene::Blit& blit, const scene::Surface& to,
                std::optional<Box> scissor = {}, bool converts_srgb = true);

}  // namespace gsplay::planning
