#pragma once

#include <optional>
#include <vector>

#include "common/plan/plan.hpp"
#include "tools/session.hpp"

namespace gsplay::inspection {

/// False for a scene with an error. Throws `Refusal` for a piglit file that must not link.
bool has_frame(const Loaded& loaded, const SceneRef& ref);

/// The frame that is being looked into.
struct Subject {
    Session& session;
    std::shared_ptr<const Plan> plan;
    FrameInput input{};  ///< As `Session::draw_frame` takes it.
    Conventions conventions{};

    /// Gives the renderers the subject's own plan again, after experiments.
    void restore() const;
    [[nodiscard]] const Draw& draw(std::size_t index) const { return plan->draws.at(index); }
};

/// A copy of the subject's plan, to change and draw. Uniforms and culling stay those of the original.
class Experiment {
public:
    explicit Experiment(const Subject& subject);

    Plan plan;
    Conventions conventions;

    /// Puts a draw into the pass of one of the subject's draws, just before it. Returns its index.
    std::size_t insert_before(std::size_t original, Draw draw);
    /// Leaves out the subject's own draws, unless the inserted ones read what those leave.
    void keep_only_inserted();

    /// Loads the plan into one renderer and draws the subject's frame from a fresh start. None where the
    /// renderer refuses it.
    std::optional<FrameStats> run(Api api, Diagnostics& diagnostics, const DrawOptions& options = {}) const;
    [[nodiscard]] Frame frame_at(int index) const;

private:
    const Subject& subject_;
    std::vector<std::optional<std::size_t>> originals_;  ///< For each draw of `plan`.
    bool only_inserted_ = false;
};

/// The index in `Plan::steps` of the pass that has a draw.
std::size_t step_of(const Plan& plan, std::size_t draw);
const Pass& pass_of(const Plan& plan, std::size_t draw);

const Bindings& bindings_on(Api api, const Draw& draw);

/// Makes variants of draws that run other shaders. Equal sources share one `Program`.
class Variants {
public:
    Variants(Session& session, Api api) : session_(session), api_(api) {}

    /// The draw with another program, which takes no uniform, input or sampler that the draw lacks. Only
    /// this API can run it. None where it does not compile.
    std::optional<Draw> of(const Draw& draw, const ProgramSource& source, Diagnostics& diagnostics);

private:
    Session& session_;
    Api api_;
    std::vector<std::shared_ptr<const Program>> programs_;
};

}  // namespace gsplay::inspection
