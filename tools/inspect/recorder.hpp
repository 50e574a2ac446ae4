#pragma once

#include "tools/inspect/emitted.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// A point of a draw's pipeline at which to record vertices.
struct CaptureRequest {
    std::size_t draw = 0;
    /// It ends at the stage to record. A lone vertex stage runs on points: one for each index but those that
    /// restart, instance after instance.
    ProgramSource source{};
    Primitive kind = Primitive::points;  ///< What that stage puts out.
    std::vector<Column> columns{};
    std::optional<std::uint64_t> vertices{};  ///< How many will come, where that is known.
    std::uint64_t most = 0;                   ///< How many to keep.
};

struct Recording {
    /// It lacks the columns that the device would not record, but `gl_Position`, which is then zero.
    Primitives primitives{};
    bool recorded = false;
    bool complete = false;   ///< All that came is there.
    Diagnostics refusals{};  ///< Why it, or a column, is missing.
};

/// A request with `gl_Position` and every other output that a stage writes, keeping up to `most_words`.
CaptureRequest request_after(Stage stage, std::size_t draw, const Program& program, std::uint64_t most_words);

/// How many points a lone vertex stage runs on for each instance. None for a draw from a feedback buffer.
std::optional<std::uint64_t> points_in(const Draw& draw);

/// Records all the requests, in as few frames as it can. The inspected frame's plan is not loaded again.
std::vector<Recording> record(const InspectedFrame& inspected, Api api,
                              const std::vector<CaptureRequest>& requests);

}  // namespace gsplay::inspection
