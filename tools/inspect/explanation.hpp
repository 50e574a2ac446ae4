#pragma once

#include "tools/compare/verdict.hpp"
#include "tools/inspect/divergence.hpp"

namespace gsplay::inspection {

/// Why the two pictures of a frame differ, or what keeps them the same.
struct Explanation {
    Verdict verdict = Verdict::error;  ///< `different`, `blank`, `close` or `identical`, as in `compare`.
    FrameDifference gap{};
    /// Where they are not identical. For close pictures it traces the first difference of any size.
    std::optional<Divergence> divergence{};
    /// Where the first difference is a small part of the whole: the later draw that brings most of it.
    std::optional<Divergence> growth{};
    std::vector<Dependence> dependences{};  ///< Where they match.
    Diagnostics cautions{};                 ///< Likewise.
    Diagnostics blank_reasons{};
    /// What `--validate` said of the frame itself. It is not asked about experiments, which break rules.
    Diagnostics validation{};
};

/// Leaves the subject's plan loaded. Throws `MachineError` unless both APIs are open.
Explanation explain(const Subject& subject, Alpha screen_alpha = Alpha::ignore,
                    std::optional<Tolerance> tolerance = {});

std::string explanation_text(const std::string& scene, const Plan& plan, const Explanation& explanation);
std::string explanation_json(const std::string& scene, const Plan& plan, const Explanation& explanation);

}  // namespace gsplay::inspection
