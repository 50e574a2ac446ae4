#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glsl/spirv/unit.hpp"

// What the words in the log of a checked draw stand for. A *site* is a place in a shader where a fault can
// start. An invocation goes by its *key*: for a fragment `y << 16 | x`, and otherwise
// `instance * stride + (vertex or primitive) * invocations + invocation`.
namespace gsplay::glsl {

/// The first group makes an undefined value, and the second a NaN or an infinity: those count only once they
/// reach an output. The rest are faults as they happen.
enum class FaultKind {
    unwritten,
    unwritten_input,
    no_return,
    index,
    division,

    operation,
    stored,
    input,

    unwritten_output,
    unwritten_depth,
    dropped_vertex,
    short_strip,
    zero_w,
    layer,
    varying_index,
    cut_loop
};

struct FaultSite {
    FaultKind kind = FaultKind::unwritten;
    std::string name{};               ///< As in the shader, with "{}" for each index that `values` has.
    std::vector<ValueType> values{};  ///< What the evidence holds after its first word.
    std::uint32_t size = 0;           ///< The length of what is indexed, or the components of what is read.
    std::optional<std::uint32_t> fed_by{};  ///< The sink through which the stage before may have caused it.
    Declaration at{};
    std::size_t stage = 0;    ///< Index in `FaultSites::stages`.
    std::uint32_t place = 0;  ///< Of its `SiteWord`s.
};

/// A key is stored inverted, so that the largest word is the first invocation's and 0 is nobody's.
enum SiteWord : std::uint32_t {
    reached_key,
    reached_sinks,  ///< A bit for each sink.
    passed_key,     ///< The same for the outputs that only the next stage takes.
    passed_sinks,
    site_words,
    highest_index = site_words,  ///< Only a `varying_index` has these two.
    inverted_lowest_index
};

/// Where a bad value does harm. Lower numbers are the stage's outputs.
enum Sink : std::uint32_t { output_sinks = 29, branch_sink = output_sinks, write_sink, no_sink };

/// The words that start at `FaultSites::header`. The CPU sets `stride` and those that are watched.
enum HeaderWord : std::uint32_t {
    suspect_word,  ///< All that a run without `FaultChecks::locate` writes.
    zero_word,     ///< A constant that the driver's compiler cannot know.
    stride_word,
    watched_place_word,
    watched_key_word,
    witnessed_word,
    /// From the first time that the watched site went wrong in the watched invocation: a detail, such as the
    /// index or a bit for each component, and then `FaultSite::values`.
    evidence_word
};
inline constexpr std::uint32_t evidence_words = 12;

struct CheckedStage {
    Stage stage = Stage::vertex;
    std::shared_ptr<const StageText> text{};
    std::uint32_t invocations = 1;
    std::vector<std::string> outputs{};  ///< By sink.
};

struct FaultSites {
    std::uint32_t header = 0;
    std::vector<CheckedStage> stages{};
    std::vector<FaultSite> sites{};
};

}  // namespace gsplay::glsl
