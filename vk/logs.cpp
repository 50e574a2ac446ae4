#include "vk/logs.hpp"

#include <algorithm>

#include "common/plan/uniform_blocks.hpp"
#include "glsl/trace/log_layout.hpp"

namespace gsplay::vulkan {

vk::DescriptorBufferInfo Logs::add(Device& device, std::size_t draw,
                                   std::shared_ptr<const glsl::LogLayout> layout) {
    constexpr vk::DeviceSize least_buffer = 1 << 20;
    const vk::DeviceSize bytes = layout->words * sizeof(std::uint32_t);
    vk::DeviceSize start =
        round_up(used_, std::max<vk::DeviceSize>(device.limits.minStorageBufferOffsetAlignment, 16));
    if (buffers_.empty() || start + bytes > buffers_.back().size) {
        buffers_.emplace_back(device, std::max(bytes, least_buffer), vk::BufferUsageFlagBits::eStorageBuffer,
                              Access::upload);
        start = 0;
    }
    used_ = start + bytes;
    const std::span words(reinterpret_cast<std::uint32_t*>(buffers_.back().mapped + start), layout->words);
    std::ranges::fill(words, 0);
    logs_[draw] = {std::move(layout), words};
    return {.buffer = *buffers_.back().handle, .offset = start, .range = bytes};
}

}  // namespace gsplay::vulkan
