#pragma once

#include <chrono>
#include <functional>

#include "common/plan/renderer.hpp"

namespace gsplay::bench {

template <typename Work>
double seconds_of(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// By nearest rank. `samples` is not empty.
double percentile(std::vector<double> samples, double percent);

struct Times {
    double median = 0;
    double p95 = 0;
};

/// In seconds.
struct FrameTiming {
    int frames = 0;
    Times cpu{};                 ///< To work out a frame's values and submit it to an idle device.
    std::optional<Times> gpu{};  ///< By timer queries, where the device has them.
    double frame = 0;            ///< From one frame to the next when nothing waits: the mean of a run.
    std::optional<std::uint64_t> primitives{};  ///< In the first frame.
};

struct Budget {
    std::optional<int> frames{};
    double seconds = 0.5;  ///< Where `frames` is not given. At least five frames are timed.
    double start_time = 0;
    /// Called before each frame, with how long the frames may take that the device has not been made to
    /// finish.
    std::function<void(double queued_seconds)> before_frame = [](double) {};
};

/// Times the plan that the renderer has loaded, after a warm-up.
FrameTiming time_frames(Renderer& renderer, const Plan& plan, const Budget& budget);

}  // namespace gsplay::bench
