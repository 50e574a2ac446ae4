#pragma once

#include <map>

#include "common/plan/presenter.hpp"
#include "vk/memory.hpp"

namespace gsplay::vulkan {

/// Times the steps of presented frames, and adds the loads that `Pacing` asks for. Unless that is `timed`, it
/// records no command.
class PresentTimer {
public:
    explicit PresentTimer(Device& device) : device_(device) {}

    void set(const Pacing& pacing);
    /// The CPU starts this step, which ends the one before.
    void begin(PresentStep step);
    /// The fence of this frame in flight was signalled, so the times of its last use can be read.
    void after_fence(std::size_t frame_in_flight);
    void before_drawing(const vk::raii::CommandBuffer& commands, std::size_t frame_in_flight,
                        std::size_t image);
    void after_drawing(const vk::raii::CommandBuffer& commands);
    void end_frame();
    /// For when their number changes. All must have ended.
    void forget_frames_in_flight() { in_flight_.clear(); }

    std::vector<PresentTimes> take() { return std::exchange(ended_, {}); }

private:
    struct InFlight {
        vk::raii::QueryPool stamps{
            nullptr};  ///< The start of the device's work, the load's end, and its end.
        std::optional<PresentTimes> times{};
        double load_bytes = 0;
    };

    [[nodiscard]] bool has_clock() const { return device_.features.timestamp_bits > 0; }
    [[nodiscard]] vk::raii::QueryPool make_stamps() const;
    [[nodiscard]] double seconds_since_origin(const vk::raii::QueryPool& stamps, std::uint32_t query) const;
    void match_clocks();
    void add_device_load(const vk::raii::CommandBuffer& commands, InFlight& frame);

    Device& device_;
    Pacing pacing_;
    PresentTimes current_;
    std::optional<PresentStep> step_;
    std::map<std::size_t, InFlight> in_flight_;
    std::vector<PresentTimes> ended_;
    std::uint64_t origin_ticks_ = 0;  ///< A reading of the device's clock,
    double origin_seconds_ = 0;       ///< and the CPU's at the same moment.
    Buffer scratch_;
    double fill_rate_ = 1e9;  ///< Bytes a second.
};

}  // namespace gsplay::vulkan
