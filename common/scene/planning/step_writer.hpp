#pragma once

#include <map>
#include <tuple>

#include "common/scene/planning/plan_builder.hpp"

namespace gsplay::planning {

/// Writes the steps of a plan. The targets that its surfaces name are the plan's. Throws `Refusal`.
///
/// A pass of a plan takes whole targets of one size. So a level, a layer, a part of a larger target or an
/// sRGB target that is written as it is stored is drawn in a working copy, which is copied back when the pass
/// ends. Renderers and tools then know only whole targets, and a draw may sample the rest of its target.
class StepWriter {
public:
    StepWriter(PlanBuilder& builder, const Inspect& inspect) : builder_(builder), inspect_(inspect) {}

    /// What the next messages, and the next built-in draws, are about.
    void work_for(std::string name, Location where);

    std::size_t add_target(Target target);
    /// The same one for as long as the arguments are the same. Its contents do not last.
    std::size_t working_copy(const std::string& name, const TextureShape& shape, int samples = 1,
                             int levels = 1);
    [[nodiscard]] Target target(std::size_t index) const { return builder_.plan.targets[index]; }
    [[nodiscard]] TextureShape area_of(const scene::Attachments& into) const;
    /// Whether a pass into `into` has the target itself among its attachments, and no working copy.
    [[nodiscard]] bool attaches_itself(const scene::Attachments& into, const scene::Surface& surface) const;
    /// Has the copy made whenever its source has been written.
    void keep_up(const Copy& copy);

    /// Goes on in the open pass, or begins one. `into` has no gaps.
    void begin(const scene::Attachments& into, const scene::Clears& clears = {});
    /// Puts the draw into the open pass.
    void add(std::size_t draw);
    void end();
    [[nodiscard]] std::optional<scene::Attachments> open() const { return open_; }
    [[nodiscard]] bool pass_has_written() const;

    /// Ends the pass first.
    void copy(Copy copy);

    /// `glClear`, within the scissor and the masks of `state`.
    void clear(const scene::Attachments& into, const scene::Clears& clears, const DrawState& state = {});
    /// Adds a draw that fills the pass with these values: the colours, and the depth where there is one.
    void fill(const scene::ClearColor& color, std::optional<float> depth, const DrawState& state);
    /// Adds a draw that gives each pixel the colour or depth that it has in `source`, which is of the pass's
    /// size. With `bit`, it covers only the pixels whose red, as a byte, has that bit.
    void draw_from(std::size_t source, const DrawState& state, std::uint32_t bit = 0);

    /// Gives each built-in draw the row order of the scene's own Vulkan port, so that no target is turned
    /// over.
    void finish();

private:
    [[nodiscard]] Pass& pass() const { return std::get<Pass>(builder_.plan.steps.back()); }
    std::size_t attach(const scene::Attachments& into, const scene::Surface& surface, std::size_t slot,
                       bool cleared);
    void written(std::size_t target, bool ends_pass);
    void add_built_in(const std::string& name, const std::string& fragment_code,
                      const std::map<std::string, std::vector<double>>& uniforms,
                      std::vector<TextureBinding> textures, const DrawState& state);

    PlanBuilder& builder_;
    const Inspect& inspect_;
    std::string name_;
    Location where_;
    std::size_t bytes_ = 0;
    std::map<std::tuple<std::string, TextureKind, Format, int, int, int, int, int>, std::size_t>
        working_copies_;
    std::map<std::size_t, Copy> kept_up_;  ///< By source.
    std::optional<scene::Attachments> open_;
    std::vector<Copy> copies_back_;
    std::map<std::string, std::shared_ptr<const Program>> programs_;  ///< By name.
};

}  // namespace gsplay::planning
