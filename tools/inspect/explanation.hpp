#pragma once

#include "tools/inspect/divergence.hpp"
#include "tools/inspect/faults.hpp"

namespace gsplay::inspection {

/// Why the two pictures of a frame differ, or what keeps them the same.
struct Explanation {
    Verdict verdict = Verdict::error;  ///< `different`, `blank`, `close` or `identical`, as in `compare`.
    FrameDifference difference{};
    /// Where they are not identical. For close pictures it traces the first difference of any size.
    std::optional<Divergence> divergence{};
    /// Where the first difference is a small part of the whole: the later draw that brings most of it.
    std::optional<Divergence> main_divergence{};
    std::vector<Dependence> dependences{};  ///< Where they match.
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
