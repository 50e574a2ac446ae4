#pragma once

#include "app/inspection/divergence.hpp"

namespace gsplay::inspection {

/// Why the two pictures of a frame differ, or what keeps them the same.
struct Explanation {
    std::string_view verdict{};  ///< "different", "blank", "close" or "identical", as in `compare`.
    Gap gap{};
    /// Where they are not identical. For close pictures it traces the first difference of any size.
    std::optional<Divergence> divergence{};
    std::vector<Dependence> dependences{};  ///< Where they match.
    Diagnostics blank_reasons{};
    /// What `--validate` said of the frame itself. It is not asked about experiments, which break rules.
    Diagnostics validation{};
};

/// Leaves the subject's plan loaded. Throws `MachineError` unless both APIs are open.
Explanation explain(const Subject& subject, Alpha screen_alpha = Alpha::ignore);

std::string explanation_text(const std::string& scene, const Plan& plan, const Explanation& explanation);
std::string explanation_json(const std::string& scene, const Plan& plan, const Explanation& explanation);

}  // namespace gsplay::inspection
