#pragma once

#include "app/window/state/controls.hpp"
#include "tools/inspect/trace.hpp"

namespace gsplay::window {

/// What is traced: one input primitive of a draw, in one of its stages.
struct Subject {
    Stage stage = Stage::geometry;
    std::size_t draw = 0;  ///< Index in `Plan::draws`.
    std::uint64_t primitive = 0;
    std::uint32_t invocation = 0;
    int corner = 0;                      ///< The primitive's vertex, for the vertex stage,
    std::optional<glm::uvec2> vertex{};  ///< or in its place `gl_VertexID` and `gl_InstanceID`.
    Location line{};                     ///< Where to start, if not at the first step.

    // For the fragment stage, where the trace then says which draw and primitive it is.
    glm::ivec2 pixel{};
    std::uint32_t layer = 0;
    std::vector<std::size_t> draws{};  ///< As in `TraceRequest`.
    std::optional<std::size_t> hit{};
};

/// The invocation that a subject stands for.
inspection::TraceRequest request_for(const Plan& plan, const Subject& subject);

/// A vertex that a geometry shader emits.
struct StripVertex {
    std::optional<glm::vec4> position{};
    std::size_t step = 0;
    int place = 0;  ///< In its strip, from 0.
    bool dropped = false;
    double viewport = 0;
};

std::vector<StripVertex> strips_of(const inspection::Trace& trace);

/// What is known once a step has run. It points into the trace.
struct Moment {
    struct Variable {
        const inspection::TracedValue* value = nullptr;
        std::size_t step = 0;  ///< The last that set it.
    };
    std::vector<Variable> locals{};  ///< Of the function that the step is in.
    std::vector<Variable> globals{};
    std::vector<std::string> calls{};  ///< From `main` inwards.
    /// The steps of each line's last run, but for lines of a function that has been called again since.
    std::map<std::pair<std::filesystem::path, int>, std::vector<std::size_t>> last_runs{};
    int emitted = 0;
};

Moment moment_of(const inspection::Trace& trace, std::size_t step);

/// A trace, and the step of it that the user is at.
class Stepper {
public:
    /// It is traced with the next frame.
    void begin(Subject chosen);
    void end();
    /// The same subject is traced again, and stays at its step.
    void outdate();
    [[nodiscard]] bool is_current(const Plan& plan, const FrameInput& input) const;
    /// This loads other plans into the session. True if the subject is a new one.
    bool run(Session& session, const std::shared_ptr<const Plan>& plan, const FrameInput& input,
             Conventions conventions);

    /// Null before the first `run`, and where there is a `failure`.
    [[nodiscard]] const inspection::Trace* trace() const { return trace_ ? &*trace_ : nullptr; }
    [[nodiscard]] const std::string& failure() const { return failure_; }
    [[nodiscard]] const std::vector<StripVertex>& strips() const { return strips_; }
    [[nodiscard]] const std::set<std::pair<std::filesystem::path, int>>& lines_run() const {
        return lines_run_;
    }
    /// Null where there are no steps.
    [[nodiscard]] const inspection::TraceStep* step() const;
    [[nodiscard]] std::size_t at() const { return at_; }
    [[nodiscard]] const Moment& moment() const { return moment_; }

    /// To the nearest step that there is.
    void go_to(std::int64_t step);
    /// To the next step, forwards or back, of which something holds. False, and it stays, where there is
    /// none.
    bool seek(int direction, const std::function<bool(const inspection::TraceStep&)>& wanted);

    void seek_first(const std::function<bool(const inspection::TraceStep&)>& wanted);

    std::optional<Subject> subject;

private:
    std::optional<inspection::Trace> trace_;
    std::optional<FrameInput> traced_for_;
    std::string failure_;
    std::vector<StripVertex> strips_;
    std::set<std::pair<std::filesystem::path, int>> lines_run_;
    std::size_t at_ = 0;
    Moment moment_;
    bool is_new_ = false;
};

}  // namespace gsplay::window
