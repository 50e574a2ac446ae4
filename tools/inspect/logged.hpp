#pragma once

#include <functional>
#include <span>

#include "glsl/trace/log_layout.hpp"
#include "tools/inspect/experiment.hpp"

/// Runs draws instrumented, on Vulkan and in a copy of the plan. A draw that has a port runs the port.
namespace gsplay::inspection {

struct LogRequest {
    std::size_t draw = 0;  ///< Index in `Plan::draws`. Several requests for one draw run in their order.
    Instrumentation instrumentation{};
    /// Sets reserved words of the log before the draw.
    std::function<void(const glsl::LogLayout&, std::span<std::uint32_t>)> prepare{};
    /// Changes the instrumented copy of the draw.
    std::function<void(Draw&)> adjust{};
    bool even_if_culled = false;
};

struct DrawLog {
    /// Null where the draw did not run: it was culled, or `refusals` say why.
    std::shared_ptr<const glsl::LogLayout> layout{};
    /// The log from word 0 to the end of its records. Where one did not fit, zeros follow the last that did.
    std::vector<std::uint32_t> words{};
    bool overflowed = false;
    std::uint64_t samples = 0;  ///< As in `FrameStats`, if they were counted.
    Diagnostics refusals{};     ///< With the id `device_lacks` where shaders cannot store to a buffer.

    [[nodiscard]] std::span<const std::uint32_t> records() const {
        return layout ? std::span(words).subspan(layout->records) : std::span<const std::uint32_t>();
    }
};

/// Draws the inspected frame once, up to the last of these draws, with the instrumented copies in the place
/// of the originals. Earlier frames of a plan with history run unchanged. One log for each request, and a
/// draw that is refused does not stop the others. The inspected frame's plan is not loaded again. Throws
/// `MachineError` where Vulkan is not open.
std::vector<DrawLog> run_logged(const InspectedFrame& inspected, const std::vector<LogRequest>& requests,
                                bool count_samples = false);

/// A fragment's row from the top for its `Coordinate::y`, and the other way round.
int row_from_top(const InspectedFrame& inspected, std::size_t draw, int y);

/// How many input primitives each instance of a draw has on Vulkan. At most, for captured vertices.
std::uint64_t primitives_of_instance(const InspectedFrame& inspected, std::size_t draw);

/// An input primitive's number through all instances, as `emitted` and `trace` count.
std::uint64_t input_number(const InspectedFrame& inspected, std::size_t draw, std::uint32_t instance,
                           std::uint32_t primitive);

}  // namespace gsplay::inspection
