#include "tools/bench/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gsplay::bench {
namespace {

Times times_of(const std::vector<double>& samples) {
    return {percentile(samples, 50), percentile(samples, 95)};
}

}  // namespace

double percentile(std::vector<double> samples, double percent) {
    std::ranges::sort(samples);
    const auto rank =
        static_cast<std::size_t>(std::ceil(percent * static_cast<double>(samples.size()) / 100));
    return samples.at(std::max<std::size_t>(rank, 1) - 1);
}

FrameTiming time_frames(Renderer& renderer, const Plan& plan, const Budget& budget) {
    FrameInput input;
    input.time = budget.start_time;
    const auto draw = [&](const DrawOptions& options) {
        renderer.draw(evaluate(plan, input), options);
        ++input.index;
        input.time += input.time_step;
    };

    FrameTiming timing;
    budget.before_frame(0);
    draw({.count_primitives = true});
    if (const std::vector<std::uint64_t> counts = renderer.finish().primitives;
        counts.size() == plan.draws.size())
        timing.primitives = std::reduce(counts.begin(), counts.end());
    // Drivers compile on first use, and a GPU raises its clock under load.
    for (double spent = 0; spent < budget.seconds / 5;)
        spent += seconds_of([&] {
            budget.before_frame(0);
            draw({.timed = true});
            renderer.finish();
        });

    std::vector<double> cpu;
    std::vector<double> gpu;
    double waited = 0;
    for (; budget.frames ? timing.frames < *budget.frames : timing.frames < 5 || waited < budget.seconds;
         ++timing.frames)
        waited += seconds_of([&] {
            budget.before_frame(0);
            cpu.push_back(seconds_of([&] { draw({.timed = true}); }));
            if (const std::optional<double> seconds = renderer.finish().gpu_seconds) gpu.push_back(*seconds);
        });
    timing.cpu = times_of(cpu);
    if (!gpu.empty()) timing.gpu = times_of(gpu);

    timing.frame = seconds_of([&] {
                       for (int frame = 0; frame < timing.frames; ++frame) {
                           budget.before_frame(waited);
                           draw({});
                       }
                       renderer.finish();
                   }) /
                   timing.frames;
    return timing;
}

}  // namespace gsplay::bench
