#pragma once

#include "common/scene/planning/step_writer.hpp"

namespace gsplay::planning {

/// Turns the scene's targets into the plan's, and its draws and steps into passes with the clears, resolves
/// and copies around them. Throws `Refusal`.
class Passes {
public:
    Passes(PlanBuilder& builder, const Inspect& inspect);

    /// Plans the scene's steps up to an entry, and starts a pass for it where the one before will not do.
    void begin(std::size_t entry, const ProgramInterface& program);
    /// The plan's target that a sampler of that entry reads.
    std::size_t sampled(const DrawItem& item, const scene::TextureSetting& texture, const Sampler& sampler);
    void add(std::size_t draw);
    void finish();

private:
    /// One of the scene's targets, or a depth buffer that draws are given, with the plan's that stand for it.
    struct Images : scene::TargetEntry {
        std::size_t drawn = 0;
        std::size_t resolved = 0;            ///< The same, unless it is multisampled colour.
        std::optional<std::size_t> depth{};  ///< In `images_`, for draws that need one and name none.
        std::optional<std::size_t> previous{};
        bool ever_written = false;
        bool begun = false;
        /// Copies of it as it now stands, for a draw that cannot sample the target itself.
        std::set<std::size_t> snapshots{};
    };

    void add_images(const scene::TargetEntry& entry);
    void add_depth_targets();
    [[nodiscard]] scene::Attachments with_depth(scene::Attachments into) const;
    [[nodiscard]] scene::Surface planned(const scene::Surface& surface) const;
    scene::Attachments planned(const scene::Attachments& into, const ProgramInterface* program = nullptr);

    [[nodiscard]] scene::Clears own_clears(std::size_t target) const;
    void begin_target(std::size_t target);
    void begin_pass(const scene::Attachments& into, const scene::Attachments& planned_into,
                    scene::Clears clears);
    void note_background(const scene::Attachments& into, const scene::ClearColor& color);
    void check_readable(const DrawItem& item, const scene::TextureSetting& texture, const Sampler& sampler,
                        std::size_t target);
    std::size_t snapshot(Images& images, std::size_t of, Format format);

    void plan_steps_before(std::size_t entry);
    void plan_step(const scene::StepEntry& step, const scene::Clears& clears);
    void plan_step(const scene::StepEntry& step, const scene::Blit& blit);
    void plan_step(const scene::StepEntry& step, const scene::Upload& upload);
    void plan_step(const scene::StepEntry& step, const scene::Mipmaps& mipmaps);
    void upload(const scene::Upload& upload);

    PlanBuilder& builder_;
    StepWriter steps_;
    std::vector<Images> images_;  ///< The scene's targets come first.
    std::map<std::shared_ptr<const Texture>, std::size_t> uploaded_;
    bool has_started_ = false;
    std::size_t next_step_ = 0;
    std::vector<scene::Surface> written_;  ///< By the entry that was begun last.
};

/// Throws `Refusal` where a fragment output's numbers are not of its target's kind.
void check_outputs(const scene::Description& scene, const scene::DrawEntry& draw,
                   const ProgramInterface& program);

}  // namespace gsplay::planning
