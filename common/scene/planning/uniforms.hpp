#pragma once

#include "common/scene/planning/scope.hpp"

namespace gsplay::planning {

/// For a port: the original's slot for each of its uniforms, or null, and how many of the draw's levels of
/// settings are the port's own, which win over those slots.
struct OriginalSlots {
    std::vector<const UniformSlot*> slots{};
    std::vector<std::string> names{};  ///< The original's name for each, or its own.
    std::size_t own_levels = 0;
};

struct BoundUniforms {
    std::vector<UniformSlot> slots{};
    unsigned follows = Formula::nothing;  ///< What those that are read depend on.
};

/// Gives each of the program's uniforms its words, and its rule where it changes. Equal uniforms of different
/// draws share their words. Throws `Refusal`.
BoundUniforms bind_uniforms(PlanBuilder& builder, const DrawItem& item, const KnownProgram& program,
                            Scope& scope, const OriginalSlots* original = nullptr);

}  // namespace gsplay::planning
