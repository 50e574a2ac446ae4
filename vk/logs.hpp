#pragma once

#include <map>

#include "vk/memory.hpp"
#include "vk/renderer.hpp"

namespace gsplay::vulkan {

/// The logs of a plan's instrumented draws, in memory that the CPU has mapped. Small ones share a buffer.
class Logs {
public:
    /// Makes one of zeros, and returns what its descriptor takes.
    vk::DescriptorBufferInfo add(Device& device, std::size_t draw,
                                 std::shared_ptr<const glsl::LogLayout> layout);
    [[nodiscard]] bool empty() const { return logs_.empty(); }
    [[nodiscard]] const Log& of(std::size_t draw) const { return logs_.at(draw); }

private:
    std::vector<Buffer> buffers_;
    vk::DeviceSize used_ = 0;  ///< Of the last buffer.
    std::map<std::size_t, Log> logs_;
};

}  // namespace gsplay::vulkan
