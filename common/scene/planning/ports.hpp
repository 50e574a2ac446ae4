#pragma once

#include "common/scene/planning/buffers.hpp"
#include "common/scene/planning/passes.hpp"

/// The Vulkan side of draws with `vk_shaders` or a `[vulkan]` table. All throw `Refusal`.
namespace gsplay::planning {

/// The port's outputs that stand for those which the original records.
std::vector<std::string> ported_outputs(const KnownProgram& port, const KnownProgram& original,
                                        const Location& where);

/// The tables that apply to an entry, its own first. The scene's is for the draws with `vk_shaders`, or for
/// all where none has any.
std::vector<const scene::VulkanTable*> vulkan_tables(const scene::Description& scene,
                                                     const scene::DrawEntry& entry, bool scene_has_ports);

struct PortedDraw {
    const KnownProgram& original;
    const KnownProgram& port;  ///< The original again, for a draw with a table alone.
    const Draw& draw;          ///< The original's.
    std::vector<const scene::VulkanTable*> tables{};
};

Port plan_port(PlanBuilder& builder, DrawItem item, const PortedDraw& ported,
               const std::vector<BufferLayout>& buffers, Passes& passes);

}  // namespace gsplay::planning
