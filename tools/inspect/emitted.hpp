#pragma once

#include <optional>
#include <vector>

#include "tools/compare/vertices.hpp"
#include "tools/session.hpp"

/// Inspection draws changed copies of a plan. Each function that takes a `Session` and a `Plan` needs no plan
/// to be loaded, and leaves that plan loaded under the given conventions, with its targets and feedback
/// buffers in no particular state: rewind and draw again before reading or showing them.
namespace gsplay::inspection {

/// What one draw fed to its geometry stage and what came out. Without that stage, the two are the same.
struct EmittedDraw {
    std::size_t draw = 0;  ///< Index in `Plan::draws`.
    bool has_geometry_stage = false;
    bool captured = false;  ///< Otherwise a notice says why not.
    /// Of the whole draw, however few are listed. Input primitives are numbered from 0 through all instances.
    std::uint64_t primitives_in = 0;
    std::uint64_t primitives_out = 0;
    std::uint64_t first_input = 0;  ///< The number of the first primitive in `inputs`.
    Primitives inputs{};            ///< Empty unless `EmittedOptions::inputs` is set.
    Primitives outputs{};           ///< Strips appear as the separate primitives that they become.
    /// False for a geometry shader from a `.spv` file, which cannot be instrumented.
    bool grouped = false;
    /// If grouped: for each primitive of `outputs`, the number of the input that made it; never falling.
    std::vector<std::uint64_t> made_by{};
    bool cut = false;  ///< There is more than is listed.
    /// Warnings about what the picture cannot show. Their ids: "dropped-vertices", "short-strip",
    /// "nothing-emitted", "nan-position", "all-clipped", "all-culled", "no-area", "not-captured".
    Diagnostics notices{};
};

struct EmittedOptions {
    std::optional<std::size_t> draw{};         ///< Only this index in `Plan::draws`,
    std::size_t more_draws = 0;                ///< and this many after it.
    std::optional<std::uint64_t> primitive{};  ///< List only what this input primitive made.
    std::size_t max_vertices = 100'000;        ///< The most to list, for each draw and list.
    bool inputs = false;
    Conventions conventions{};
};

/// Captures each draw of a frame with transform feedback, from an instrumented copy of its program. A draw
/// that cannot be captured has the notice "not-captured". `input` is as `Session::draw_frame` takes it.
/// Throws `MachineError` where the API is not open.
std::vector<EmittedDraw> capture_emitted(Session& session, Api api, const std::shared_ptr<const Plan>& plan,
                                         const FrameInput& input, const EmittedOptions& options = {});

}  // namespace gsplay::inspection
