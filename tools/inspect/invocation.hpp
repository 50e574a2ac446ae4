#pragma once

#include "glsl/trace/steps.hpp"
#include "tools/inspect/logged.hpp"
#include "tools/inspect/trace.hpp"

/// Finds single invocations, and records them.
namespace gsplay::inspection {

struct Invocation {
    std::size_t draw = 0;
    Stage stage = Stage::vertex;
    std::array<std::uint32_t, glsl::coordinate_count> coordinates{};

    std::uint32_t& operator[](glsl::Coordinate which) {
        return coordinates.at(static_cast<std::size_t>(which));
    }
};

/// Its log, for `glsl::Replay`, or none where it did not run. Throws `Refusal` where the device cannot
/// record.
std::optional<DrawLog> record_invocation(const InspectedFrame& inspected, const Invocation& invocation,
                                         Instrumentation::Use use);

/// The geometry shader's first invocation for an input primitive, counted through all instances.
Invocation invocation_for_input(const InspectedFrame& inspected, std::size_t draw, std::uint64_t primitive);

struct FoundFragment {
    PixelHit hit{};
    Invocation invocation{};
};

/// The primitives of some draws into one target that reach a pixel, in the order of drawing. Throws
/// `Refusal`.
std::vector<FoundFragment> find_fragments(const InspectedFrame& inspected,
                                          const std::vector<std::size_t>& draws, glm::ivec2 pixel,
                                          std::uint32_t layer);

}  // namespace gsplay::inspection
