#pragma once

#include "tools/inspect/divergence.hpp"
#include "tools/inspect/faults.hpp"

namespace gsplay::inspection {

/// One of the draws that start a difference.
struct DifferingDraw {
    DrawChange change{};
    /// What it does when drawn alone. Only the first draw of each of the first few programs is looked into.
    std::optional<Divergence> divergence{};
    std::optional<std::size_t> like{};  ///< An earlier one in the list that has the same program.
};

/// Why the two pictures of a frame differ, or what keeps them the same.
struct Explanation {
    Verdict verdict = Verdict::error;  ///< `different`, `blank`, `close` or `identical`, as in `compare`.
    FrameDifference difference{};
    /// Where they are not identical. For close pictures it traces the first difference of any size.
    std::optional<Divergence> divergence{};
    /// Where the first difference is a small part of the whole: the later draw that brings most of it.
    std::optional<Divergence> main_divergence{};
    /// Where they are different: each draw that starts a difference, and the first that was not looked at.
    std::vector<DifferingDraw> differing_draws{};
    std::optional<std::size_t> unsearched{};
    std::vector<Dependence> dependences{};  ///< Where they match, or several draws have no port.
    /// Faults of a port that matching pictures hide: "dropped-vertices", which only OpenGL promises to drop,
    /// and "depth-range" for a z that is not where Vulkan wants it.
    Diagnostics hidden_faults{};
    Diagnostics blank_reasons{};
    /// What `--validate` said of the frame itself. It is not asked about experiments, which break rules.
    Diagnostics validation{};
};

/// Leaves the inspected frame's plan loaded. Throws `MachineError` unless both APIs are open.
Explanation explain(const InspectedFrame& inspected, Alpha screen_alpha = Alpha::ignore,
                    std::optional<Tolerance> tolerance = {});

/// Adds the frame's faults where they bear on it: as suspects, as hidden faults, or as the reasons for a
/// blank picture.
void blame_faults(const InspectedFrame& inspected, const Faults& faults, Explanation& explanation);

}  // namespace gsplay::inspection
