#pragma once

#include "tools/compare/result.hpp"
#include "tools/course/lessons.hpp"
#include "tools/session.hpp"

/// Holds one scene, the answer, to what another draws on the same device.
namespace gsplay::course {

/// Nothing here comes from the answer.
struct Goal {
    std::shared_ptr<const Plan> plan;
    Tolerance tolerance{};
    /// Other arithmetic, or a line drawn from its other end, moves a few of the pixels along edges.
    bool forgives_edges = true;
    std::vector<FrameInput> moments{};  ///< As `Session::draw_frame` takes them.
    /// Where Vulkan runs the goal's own port, it must run the answer's, with no more conventions.
    bool needs_ports = false;
};

/// The start, and for scenes that move some later times.
std::vector<FrameInput> telling_moments(const Plan& goal, const Plan& answer);

Goal goal_of(Session& session, const Lesson& lesson, const Plan& answer, const SceneOptions& options);

struct Mark {
    Verdict verdict = Verdict::identical;  ///< Or `close`, `different` or `blank`.
    std::string reason{};                  ///< In a learner's words.
    /// Of the frame that decided. The pictures are empty where none was compared.
    FrameInput moment{};
    Difference difference{};
    Image goal{};
    Image answer{};
    std::size_t drawn = 0;
};

/// Compares the screens and the captured vertices, in whatever order those come, on each open API. Leaves the
/// answer loaded. Throws `Refusal` where a renderer refuses either plan.
Mark mark(Session& session, const std::shared_ptr<const Plan>& answer, const Goal& goal,
          Conventions conventions = {});

}  // namespace gsplay::course
