#pragma once

#include <unordered_set>

#include "glsl/spirv/slots.hpp"
#include "glsl/trace/log.hpp"

// The passes that record the invocation that `LogLayout::chosen` names.
namespace gsplay::glsl {

/// A recorded invocation leaves only what cannot be read off the code, in the order in which it comes about:
/// its inputs, then the results in `recorded`, each index that is no constant, and each way that a branch
/// goes. `Replay` walks the code with these. Every word is costly for a software driver to compile.
struct StepSites {
    Unit unit;  ///< As it was before the pass.
    bool every_value = false;
    std::vector<Id> derived_constants{};  ///< What a port computes from specialisation constants.
    std::vector<Slot> inputs{};           ///< Those that are read.
    std::vector<Slot> outputs{};          ///< Those that are written.
    std::unordered_set<Id> recorded{};

    // Places in the log.
    std::uint32_t started = 0;  ///< Not 0 once the invocation has run.
    std::uint32_t corners = 0;  ///< A geometry shader's `StageLog::vertex_at`, for each of `corner_count`.
    std::uint32_t corner_count = 0;
    std::uint32_t last_outputs = 0;  ///< `outputs` as a vertex or fragment shader ends.
};

/// Whether the stage's own code is all that writes to a variable there, so that a replay knows what it holds.
bool is_replayed(spv::StorageClass storage);
/// Whether an instruction only moves values about.
bool only_moves(const Instruction& instruction);
bool is_discard(const Instruction& instruction);
/// The pointer through which `modf` or `frexp` gives its second result, or 0.
Id second_result_of(const Instruction& instruction);
/// The ways to the parts of a slot that the log has, as `Slot::path` takes them.
std::vector<std::vector<std::uint32_t>> elements_of(const Slot& slot);

void record_steps(StageLog& log, LogLayout& layout, std::uint32_t room, bool every_value);

/// What a record of `record_fragments` has.
struct FragmentRecord {
    std::uint32_t instance = 0;
    std::uint32_t primitive = 0;
    std::uint32_t invocation = 0;
    std::uint32_t emitted = 0;
    float depth = 0;
    std::uint32_t discarded = 0;
};

/// In place of the chosen `Coordinate::instance`: any primitive.
inline constexpr std::uint32_t any_primitive = UINT32_MAX;

/// Records each fragment that the chosen primitive has at the chosen pixel, and discards all others.
void record_fragments(StageLog& log, LogLayout& layout);

}  // namespace gsplay::glsl
