#pragma once

#include <span>

#include "vk/frames.hpp"

namespace gsplay::vulkan {

enum class Access {
    device,    ///< Only the GPU touches it.
    upload,    ///< Mapped and coherent, for the CPU to write.
    download,  ///< Mapped, and cached where possible, for the CPU to `read`.
};

/// The memory types, of those whose bit is in `needs`, that have what is `required` and a heap that is large
/// enough. Those with what is `preferred` come first.
std::vector<std::uint32_t> memory_types(const vk::PhysicalDeviceMemoryProperties& memory,
                                        const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags required,
                                        vk::MemoryPropertyFlags preferred);

struct Buffer {
    Buffer() = default;
    Buffer(Device& device, vk::DeviceSize bytes, vk::BufferUsageFlags usage, Access access);

    /// What finished commands wrote to a `download` buffer. Cached memory may hold older bytes until then.
    [[nodiscard]] const std::uint8_t* read(const Device& device) const;

    vk::raii::DeviceMemory memory{nullptr};
    vk::raii::Buffer handle{nullptr};
    vk::DeviceSize size = 0;
    std::uint8_t* mapped = nullptr;
};

struct DeviceImage {
    DeviceImage() = default;
    DeviceImage(Device& device, const vk::ImageCreateInfo& info);

    vk::raii::DeviceMemory memory{nullptr};
    vk::raii::Image handle{nullptr};
};

/// A device-local buffer that holds `bytes`.
Buffer upload(Device& device, std::span<const std::byte> bytes, vk::BufferUsageFlags usage);

}  // namespace gsplay::vulkan
