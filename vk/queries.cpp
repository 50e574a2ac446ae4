// OpenGL's queries are single objects. Vulkan's come in pools, must be reset by a command before each use,
// and count time in ticks whose length and number of bits depend on the device.

#include "vk/queries.hpp"

namespace gsplay::vulkan {

std::uint64_t result_of(const vk::raii::QueryPool& pool, std::size_t query) {
    return pool
        .getResult<std::uint64_t>(query, 1, sizeof(std::uint64_t),
                                  vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait)
        .second;
}

std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t bits) {
    return (end - start) & (UINT64_MAX >> (64 - bits));
}

void Queries::prepare(const vk::raii::CommandBuffer& commands, Pool& pool,
                      const vk::QueryPoolCreateInfo& info) const {
    if (pool.size < info.queryCount) pool = {device_->handle.createQueryPool(info), info.queryCount};
    commands.resetQueryPool(*pool.handle, 0, info.queryCount);
}

void Queries::begin_frame(const vk::raii::CommandBuffer& commands, const DrawOptions& options,
                          std::size_t draws) {
    options_ = options;
    options_.count_primitives &= device_->features.core.pipelineStatisticsQuery == VK_TRUE;
    options_.timed &= device_->features.timestamp_bits > 0;
    drawn_.assign(draws, false);
    const auto count = u32(std::max<std::size_t>(draws, 1));
    if (options_.count_samples)
        prepare(commands, samples_, {.queryType = vk::QueryType::eOcclusion, .queryCount = count});
    if (options_.count_primitives)
        prepare(commands, primitives_,
                {.queryType = vk::QueryType::ePipelineStatistics,
                 .queryCount = count,
                 .pipelineStatistics = vk::QueryPipelineStatisticFlagBits::eClippingInvocations});
    if (options_.timed) {
        prepare(commands, times_, {.queryType = vk::QueryType::eTimestamp, .queryCount = 2});
        commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *times_.handle, 0);
    }
}

void Queries::begin_draw(const vk::raii::CommandBuffer& commands, std::size_t draw) {
    drawn_[draw] = true;
    // Without `precise`, a driver may give any count for a draw that left samples.
    const vk::QueryControlFlags precise(
        device_->features.core.occlusionQueryPrecise ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
    if (options_.count_samples) commands.beginQuery(*samples_.handle, draw, precise);
    if (options_.count_primitives) commands.beginQuery(*primitives_.handle, draw, {});
}

void Queries::end_draw(const vk::raii::CommandBuffer& commands, std::size_t draw) const {
    if (options_.count_samples) commands.endQuery(*samples_.handle, draw);
    if (options_.count_primitives) commands.endQuery(*primitives_.handle, draw);
}

void Queries::end_frame(const vk::raii::CommandBuffer& commands) const {
    if (options_.timed) commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *times_.handle, 1);
}

FrameStats Queries::results() const {
    FrameStats stats;
    for (std::size_t draw = 0; draw < drawn_.size(); ++draw) {
        if (options_.count_samples)
            stats.samples.push_back(drawn_[draw] ? result_of(samples_.handle, draw) : 0);
        if (options_.count_primitives)
            stats.primitives.push_back(drawn_[draw] ? result_of(primitives_.handle, draw) : 0);
    }
    if (options_.timed)
        stats.gpu_seconds =
            static_cast<double>(ticks_between(result_of(times_.handle, 0), result_of(times_.handle, 1),
                                              device_->features.timestamp_bits)) *
            device_->limits.timestampPeriod * 1e-9;
    return stats;
}

}  // namespace gsplay::vulkan
