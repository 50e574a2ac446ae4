#pragma once

#include "common/scene/planning/passes.hpp"

namespace gsplay::planning {

/// A sampler with the names under which the scene may give it a texture: a port's has the original's too.
struct WantedSampler {
    const Sampler& sampler;
    std::string_view other_name{};
};

/// Gives a texture to each sampler that is read. Throws `Refusal`.
std::vector<TextureBinding> bind_textures(PlanBuilder& builder, const DrawItem& item,
                                          const std::vector<WantedSampler>& samplers, Passes& passes);

}  // namespace gsplay::planning
