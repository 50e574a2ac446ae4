#pragma once

#include "common/image/difference.hpp"
#include "tools/compare/feedback.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// What a frame left behind on one API.
struct Outcome {
    std::map<std::size_t, Image> targets{};
    Captures captures{};
};

/// What to look at, and how closely.
struct Scrutiny {
    std::vector<std::size_t> targets{};
    Tolerance tolerance{};
    std::vector<Alpha> alphas{};  ///< By index in `Plan::targets`.
};

/// The targets and the tolerance that `compare` uses.
Scrutiny scrutiny_of(const Plan& plan, Alpha screen_alpha);

/// Draws an experiment and reads it back. Throws `Refusal` where the renderer refuses it.
Outcome outcome_of(const Subject& subject, const Experiment& experiment, Api api, const Scrutiny& scrutiny,
                   std::optional<std::size_t> last_draw = {});

/// How far two outcomes are apart. Pixels are summed over the targets.
struct Gap {
    std::size_t differing = 0;
    std::size_t beyond_tolerance = 0;
    std::optional<std::size_t> failing_target{};  ///< The first that is not within the tolerance.
    FeedbackComparison captures{};

    [[nodiscard]] bool fails() const { return failing_target || captures.beyond_tolerance > 0; }
    [[nodiscard]] std::size_t faults() const { return beyond_tolerance + captures.beyond_tolerance; }
};

Gap gap_between(const Plan& plan, const Outcome& a, const Outcome& b, const Scrutiny& scrutiny);

/// The part of a target where two outcomes differ most. Pixels count from the top left.
struct Region {
    std::size_t target = 0;
    glm::ivec2 corner{};
    glm::ivec2 size{};
    std::size_t differing = 0;  ///< Beyond the tolerance, in the region.
    glm::ivec2 pixel{};         ///< Its worst.
    std::vector<double> gl{};   ///< That pixel's channels: 0 to 255 in an 8-bit target.
    std::vector<double> vk{};
};

Region worst_region(std::size_t target, const Outcome& gl, const Outcome& vk, const Scrutiny& scrutiny);

}  // namespace gsplay::inspection
