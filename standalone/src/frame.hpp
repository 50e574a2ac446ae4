// What a frame in flight keeps to itself, so that the host can record the next while the device draws this
// one.
#pragma once

#include <span>

#include "memory.hpp"

class Frame {
public:
    explicit Frame(const Device& device);

    /// Waits until the device is done with this frame's last turn, takes back what that used, and starts to
    /// record.
    VkCommandBuffer begin();
    /// A copy of a uniform block, which lasts until the next `begin`.
    VkDescriptorBufferInfo store(std::span<const std::byte> block);
    /// A set to fill, which lasts as long.
    VkDescriptorSet allocate(VkDescriptorSetLayout layout);

    Commands commands;
    Owned<VkSemaphore> acquired;  ///< Signalled when the window's image may be written.

private:
    const Device& device_;
    // Both lists grow until they hold a whole frame.
    std::vector<DeviceBuffer> uniforms_;
    size_t uniforms_in_use_ = 0;
    VkDeviceSize offset_ = 0;
    std::vector<Owned<VkDescriptorPool>> pools_;
    size_t pool_in_use_ = 0;
};
