#pragma once

#include "common/scene/planning/plan_builder.hpp"

namespace gsplay::planning {

/// Turns the scene's targets into the plan's, and its draws into passes with the clears, resolves and copies
/// around them. Throws `Refusal`.
class Passes {
public:
    explicit Passes(PlanBuilder& builder);

    /// The plan's target that a sampler of the draw reads.
    std::size_t sampled(const scene::DrawEntry& draw, const scene::TextureSetting& texture,
                        const Sampler& sampler);
    /// Starts a pass for an entry where the one before will not do.
    void begin(const scene::DrawEntry& entry);
    void add(std::size_t draw);
    void finish();

private:
    /// The plan's targets that stand for one of the scene's.
    struct Images {
        std::size_t drawn = 0;
        std::size_t resolved = 0;            ///< The same, unless it is multisampled colour.
        std::optional<std::size_t> depth{};  ///< For draws that need one and name none.
        std::optional<std::size_t> previous{};
        bool ever_drawn = false;
        bool begun = false;
        bool depth_begun = false;
    };

    std::size_t add_target(Target target, const Location& where);
    void add_depth_targets();
    void clear_at_first_use(const scene::DrawEntry& entry, Pass& pass);
    void end_pass();

    PlanBuilder& builder_;
    const std::vector<scene::TargetEntry>& targets_;
    std::vector<Images> images_;
    const scene::DrawEntry* open_ = nullptr;  ///< The entry that began the pass at the end of the steps.
    std::size_t bytes_ = 0;
};

/// Throws `Refusal` where a fragment output's numbers are not of its target's kind.
void check_outputs(const scene::Description& scene, const scene::DrawEntry& draw,
                   const ProgramInterface& program);

}  // namespace gsplay::planning
