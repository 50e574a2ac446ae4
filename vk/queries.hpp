#pragma once

#include "vk/device.hpp"

namespace gsplay::vulkan {

/// Waits for it.
std::uint64_t result_of(const vk::raii::QueryPool& pool, std::size_t query);

/// From one reading of a clock to a later one. Its `bits` may have wrapped round between them.
std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t bits);

/// The counts and the time that `DrawOptions` ask for, in one frame in flight.
class Queries {
public:
    explicit Queries(const Device& device) : device_(&device) {}

    void begin_frame(const vk::raii::CommandBuffer& commands, const DrawOptions& options, std::size_t draws);
    void begin_draw(const vk::raii::CommandBuffer& commands, std::size_t draw);
    void end_draw(const vk::raii::CommandBuffer& commands, std::size_t draw) const;
    void end_frame(const vk::raii::CommandBuffer& commands) const;

    /// For a frame that has finished.
    [[nodiscard]] FrameStats results() const;

private:
    struct Pool {
        vk::raii::QueryPool handle{nullptr};
        std::uint32_t size = 0;
    };
    void prepare(const vk::raii::CommandBuffer& commands, Pool& pool,
                 const vk::QueryPoolCreateInfo& info) const;

    const Device* device_;
    DrawOptions options_;
    std::vector<bool> drawn_;
    Pool samples_;
    Pool primitives_;
    Pool times_;
};

}  // namespace gsplay::vulkan
