#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/plan/plan.hpp"
#include "tools/compare/frames.hpp"

namespace gsplay::inspection {

/// False for a scene with an error. Throws `Refusal` for a piglit file that must not link.
bool has_frame(const Loaded& loaded, const SceneRef& ref);

/// The frame that is being looked into.
struct InspectedFrame {
    Session& session;
    std::shared_ptr<const Plan> plan;
    FrameInput input{};  ///< As `Session::draw_frame` takes it.
    Conventions conventions{};
    /// Hears of each frame that is drawn, so that a long search is not taken for a driver that hangs.
    std::function<void()> on_progress{};

    void note_progress() const {
        if (on_progress) on_progress();
    }
    /// Gives the renderers the inspected frame's own plan again, after experiments.
    void restore() const;
    [[nodiscard]] const Draw& draw(std::size_t index) const { return plan->draws.at(index); }
};

/// One of the frames that lead up to the inspected one, with an entry of `culled` for each draw.
Frame frame_of(const InspectedFrame& inspected, int index);

/// Whether a draw samples a target or reads captured vertices.
bool reads_earlier_work(const Draw& draw);

/// A copy of the inspected frame's plan, to change and draw. Uniforms and culling stay those of the original.
class Experiment {
public:
    explicit Experiment(const InspectedFrame& inspected);

    Plan plan;
    Conventions conventions;

    /// Puts a draw into the pass of one of the inspected frame's draws, just before it. Returns its index.
    std::size_t insert_before(std::size_t original, Draw draw);
    /// Leaves out the inspected frame's own draws, unless the inserted ones read what those leave.
    void keep_only_inserted();

    /// Throws `Refusal` where the renderer refuses the plan.
    void load(Api api) const;
    /// Loads the plan into one renderer and draws the inspected frame from a fresh start. None where the
    /// renderer refuses it.
    std::optional<FrameStats> run(Api api, Diagnostics& diagnostics, const DrawOptions& options = {}) const;
    [[nodiscard]] Frame frame_at(int index) const;

private:
    const InspectedFrame& inspected_;
    std::vector<std::optional<std::size_t>> originals_;  ///< For each draw of `plan`.
    bool only_inserted_ = false;
};

/// Draws an experiment and reads it back. Throws `Refusal` where the renderer refuses it.
FrameOutput output_of(const InspectedFrame& inspected, const Experiment& experiment, Api api,
                      const ComparedImages& images, std::optional<std::size_t> last_draw = {});

/// The index in `Plan::steps` of the pass that has a draw.
std::size_t step_of(const Plan& plan, std::size_t draw);
const Pass& pass_of(const Plan& plan, std::size_t draw);

/// A plan has a draw for each object and mesh part of a scene's draw. Both are counted from 1.
struct DrawNumber {
    std::size_t draw = 0;
    std::size_t part = 0;
};

/// By index in `Plan::draws`.
std::vector<DrawNumber> draw_numbers(const Plan& plan);

/// The indices in `Plan::draws` of the draw that `--draw` names. Throws `Refusal` where there is none.
std::vector<std::size_t> parts_of_draw(const Plan& plan, std::size_t number);

/// A plan in which Vulkan too runs the OpenGL shaders.
std::shared_ptr<const Plan> without_ports(Plan plan);

const Bindings& bindings_on(Api api, const Draw& draw);
/// With the call that this API makes.
Draw draw_on(Api api, const Draw& draw);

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
