#pragma once

#include "tools/inspect/recorder.hpp"

namespace gsplay::inspection {

/// What a geometry stage did with each input primitive. Transform feedback keeps the order of the input, so
/// these counts say which of the primitives that the unchanged stage emits came from which input.
struct EmitCounts {
    /// How often something went wrong, and the first input primitive for which it did.
    struct FaultCount {
        std::uint64_t count = 0;
        std::uint64_t first = 0;

        void add(std::uint64_t more, std::uint64_t input) {
            if (count == 0) first = input;
            count += more;
        }
    };

    /// Input primitive `i` made the output primitives from `starts[i]` up to `starts[i + 1]`.
    std::vector<std::uint64_t> starts{0};
    FaultCount dropped_vertices{};
    FaultCount short_strips{};
    int most_asked = 0;  ///< The most vertices that one invocation tried to emit.
    bool complete = false;

    [[nodiscard]] std::uint64_t inputs() const { return starts.size() - 1; }
    [[nodiscard]] std::uint64_t outputs() const { return starts.back(); }
};

/// The request that counts. None where the stage has no text, or no room for one primitive.
std::optional<CaptureRequest> counting_request(std::size_t draw, const Program& program,
                                               std::optional<std::uint64_t> inputs);

EmitCounts read_emit_counts(const Recording& recording, const GeometryLayout& layout);

/// Warns of vertices past `max_vertices`, strips too short to draw, and a stage that emits nothing.
void add_emit_notices(const EmitCounts& counts, const Draw& draw, const GeometryLayout& layout,
                      Diagnostics& notices);

}  // namespace gsplay::inspection
