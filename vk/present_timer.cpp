// OpenGL's swap is one call, which may wait for anything. Vulkan's has parts that can be timed: the CPU's by
// its own clock, and the device's by timestamps, on a clock that starts anywhere.

#include "vk/present_timer.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "vk/queries.hpp"

namespace gsplay::vulkan {
namespace {

constexpr std::uint32_t stamps_of_a_frame = 3;
constexpr auto after_all_commands = vk::PipelineStageFlagBits::eBottomOfPipe;

double cpu_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

void PresentTimer::set(const Pacing& pacing) {
    if (pacing.timed && !pacing_.timed && has_clock()) match_clocks();
    pacing_ = pacing;
    if (!pacing.timed)
        for (auto& [index, frame] : in_flight_) frame.times.reset();
}

vk::raii::QueryPool PresentTimer::make_stamps() const {
    return device_.handle.createQueryPool(
        {.queryType = vk::QueryType::eTimestamp, .queryCount = stamps_of_a_frame});
}

double PresentTimer::seconds_since_origin(const vk::raii::QueryPool& stamps, std::uint32_t query) const {
    const std::uint64_t ticks =
        ticks_between(origin_ticks_, result_of(stamps, query), device_.features.timestamp_bits);
    return static_cast<double>(ticks) * device_.limits.timestampPeriod * 1e-9;
}

/// An idle device writes a timestamp about halfway between its submission and its fence.
void PresentTimer::match_clocks() {
    const vk::raii::QueryPool stamps = make_stamps();
    run_once(device_,
             [&](const vk::raii::CommandBuffer& commands) { commands.resetQueryPool(*stamps, 0, 1); });
    double submitted = 0;
    run_once(device_, [&](const vk::raii::CommandBuffer& commands) {
        commands.writeTimestamp(after_all_commands, *stamps, 0);
        submitted = cpu_seconds();
    });
    origin_seconds_ = (submitted + cpu_seconds()) / 2;
    origin_ticks_ = result_of(stamps, 0);
}

void PresentTimer::begin(PresentStep step) {
    const double now = cpu_seconds();
    if (step_) current_[*step_].to = now;
    step_ = step;
    current_[step].from = now;
}

void PresentTimer::after_fence(std::size_t frame_in_flight) {
    const double signalled_by = current_[PresentStep::fence].to = cpu_seconds();
    step_.reset();
    InFlight& frame = in_flight_[frame_in_flight];
    if (!frame.times) return;
    PresentTimes& times = ended_.emplace_back(*std::exchange(frame.times, {}));
    if (!has_clock()) return;

    const double start = seconds_since_origin(frame.stamps, 0);
    const double load = seconds_since_origin(frame.stamps, 1) - start;
    const double end = seconds_since_origin(frame.stamps, 2);
    // The clocks drift apart, but no work starts before its submission or ends after its fence.
    origin_seconds_ =
        std::max(std::min(origin_seconds_, signalled_by - end), times[PresentStep::submit].from - start);
    times[PresentStep::device] = {origin_seconds_ + start, origin_seconds_ + end};
    if (frame.load_bytes > 0 && load > 0)
        fill_rate_ += std::min(frame.load_bytes / load - fill_rate_, 4 * fill_rate_) / 4;
}

void PresentTimer::before_drawing(const vk::raii::CommandBuffer& commands, std::size_t frame_in_flight,
                                  std::size_t image) {
    current_.frame_in_flight = frame_in_flight;
    current_.image = image;
    if (!pacing_.timed) return;
    std::this_thread::sleep_for(std::chrono::duration<double>(pacing_.cpu_load));
    if (!has_clock()) return;
    InFlight& frame = in_flight_[frame_in_flight];
    if (!*frame.stamps) frame.stamps = make_stamps();
    commands.resetQueryPool(*frame.stamps, 0, stamps_of_a_frame);
    commands.writeTimestamp(after_all_commands, *frame.stamps, 0);
    add_device_load(commands, frame);
    commands.writeTimestamp(after_all_commands, *frame.stamps, 1);
}

/// Fills a buffer that nothing reads, as often as takes the time at the rate of the last frames.
void PresentTimer::add_device_load(const vk::raii::CommandBuffer& commands, InFlight& frame) {
    constexpr vk::DeviceSize scratch_bytes = 32 << 20;
    frame.load_bytes = pacing_.device_load * fill_rate_;
    for (auto left = static_cast<vk::DeviceSize>(frame.load_bytes / 4) * 4; left > 0;) {
        if (scratch_.size == 0)
            scratch_ = Buffer(device_, scratch_bytes, vk::BufferUsageFlagBits::eTransferDst, Access::device);
        const vk::DeviceSize bytes = std::min(left, scratch_bytes);
        full_barrier(commands);
        commands.fillBuffer(*scratch_.handle, 0, bytes, 1);
        left -= bytes;
    }
}

void PresentTimer::after_drawing(const vk::raii::CommandBuffer& commands) {
    if (pacing_.timed && has_clock())
        commands.writeTimestamp(after_all_commands, *in_flight_[current_.frame_in_flight].stamps, 2);
}

void PresentTimer::end_frame() {
    current_[PresentStep::present].to = cpu_seconds();
    step_.reset();
    if (pacing_.timed) in_flight_[current_.frame_in_flight].times = current_;
    ++current_.number;
}

}  // namespace gsplay::vulkan
