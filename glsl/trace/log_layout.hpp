#pragma once

#include <cstdint>
#include <memory>

// A log is a storage buffer of words, one for each instrumented draw. It starts as zeros, and has:
//
//   word 0            how many words of records were asked for, which may be more than there is room for
//   up to `records`   the words that passes have reserved, which the CPU may set before the draw
//   the rest          records, in no particular order between invocations
namespace gsplay::glsl {

/// What the numbers in the records of each use stand for. Each is defined beside the pass that makes it.
struct StepSites;
struct FaultSites;

struct LogLayout {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t records = 1;
    std::uint32_t words = 1;  ///< Of the whole log.
    /// Where the CPU names the one invocation to record: a word for each `Coordinate`.
    std::uint32_t chosen = 0;
    std::shared_ptr<const StepSites> steps{};
    std::shared_ptr<const FaultSites> faults{};
};

/// The numbers that tell one invocation from another. One that a stage lacks is 0.
enum class Coordinate {
    instance,
    vertex,      ///< `gl_VertexID`, in the vertex stage.
    primitive,   ///< The input primitive or patch within its instance, in any later stage.
    invocation,  ///< `gl_InvocationID`. A fragment has that of the geometry shader.
    emitted,     ///< How many vertices that invocation has emitted, or had before the provoking one.
    x,           ///< A fragment's pixel.
    y,           ///< As Vulkan counts rows: see `inspection::row_from_top`.
    layer        ///< A fragment's `gl_Layer`.
};

inline constexpr std::uint32_t coordinate_count = 8;

}  // namespace gsplay::glsl
