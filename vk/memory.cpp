// glBufferData finds memory and copies into it. A Vulkan buffer or image has none until the program picks a
// memory type, allocates and binds. The CPU may not see the fastest type, so data gets there through a
// staging buffer and a copy command.

#include "vk/memory.hpp"

#include <algorithm>

namespace gsplay::vulkan {
namespace {

using Property = vk::MemoryPropertyFlagBits;

/// A heap may be full, and the next type, though slower, still has room.
vk::raii::DeviceMemory allocate(const Device& device, const vk::MemoryRequirements& needs,
                                vk::MemoryPropertyFlags required, vk::MemoryPropertyFlags preferred) {
    for (const std::uint32_t type :
         memory_types(device.physical.getMemoryProperties(), needs, required, preferred)) {
        try {
            return device.handle.allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = type});
        } catch (const vk::OutOfDeviceMemoryError&) {
            continue;
        } catch (const vk::OutOfHostMemoryError&) {
            continue;
        }
    }
    throw vk::OutOfDeviceMemoryError("no memory type has room");
}

}  // namespace

std::vector<std::uint32_t> memory_types(const vk::PhysicalDeviceMemoryProperties& memory,
                                        const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags required,
                                        vk::MemoryPropertyFlags preferred) {
    // The other properties, such as protection, are for features that are not switched on.
    constexpr vk::MemoryPropertyFlags ordinary =
        Property::eDeviceLocal | Property::eHostVisible | Property::eHostCoherent | Property::eHostCached;
    const auto has = [&](std::uint32_t type, vk::MemoryPropertyFlags flags) {
        return (memory.memoryTypes[type].propertyFlags & flags) == flags;
    };
    std::vector<std::uint32_t> types;
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        const auto [flags, heap] = memory.memoryTypes[type];
        if ((needs.memoryTypeBits >> type & 1) != 0 && has(type, required) && (flags & ordinary) == flags &&
            needs.size <= memory.memoryHeaps[heap].size)
            types.push_back(type);
    }
    std::stable_partition(types.begin(), types.end(),
                          [&](std::uint32_t type) { return has(type, preferred); });
    return types;
}

Buffer::Buffer(Device& device, vk::DeviceSize bytes, vk::BufferUsageFlags usage, Access access)
    : handle(device.handle.createBuffer({.size = std::max<vk::DeviceSize>(bytes, 4), .usage = usage})),
      size(bytes) {
    vk::MemoryPropertyFlags preferred = Property::eDeviceLocal;
    if (access == Access::download) preferred = Property::eHostCached;
    // Memory that is both on the device and mapped can be scarce, and uniforms gain most from it.
    if (access == Access::upload && !(usage & vk::BufferUsageFlagBits::eUniformBuffer)) preferred = {};
    vk::MemoryPropertyFlags required;
    if (access != Access::device) required |= Property::eHostVisible;
    if (access == Access::upload) required |= Property::eHostCoherent;
    memory = allocate(device, handle.getMemoryRequirements(), required, preferred);
    handle.bindMemory(*memory, 0);
    if (access != Access::device) mapped = static_cast<std::uint8_t*>(memory.mapMemory(0, VK_WHOLE_SIZE));
}

const std::uint8_t* Buffer::read(const Device& device) const {
    device.handle.invalidateMappedMemoryRanges(
        vk::MappedMemoryRange{.memory = *memory, .size = VK_WHOLE_SIZE});
    return mapped;
}

DeviceImage::DeviceImage(Device& device, const vk::ImageCreateInfo& info)
    : handle(device.handle.createImage(info)) {
    memory = allocate(device, handle.getMemoryRequirements(), {}, Property::eDeviceLocal);
    handle.bindMemory(*memory, 0);
}

Buffer upload(Device& device, std::span<const std::byte> bytes, vk::BufferUsageFlags usage) {
    // A software device has only one memory, so a staging copy would gain nothing.
    const bool direct = device.info.software || bytes.empty();
    Buffer staging(device, bytes.size(), direct ? usage : vk::BufferUsageFlagBits::eTransferSrc,
                   Access::upload);
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(staging.mapped));
    if (direct) return staging;
    Buffer buffer(device, bytes.size(), usage | vk::BufferUsageFlagBits::eTransferDst, Access::device);
    run_once(device, [&](const vk::raii::CommandBuffer& commands) {
        commands.copyBuffer(*staging.handle, *buffer.handle, vk::BufferCopy{.size = bytes.size()});
    });
    return buffer;
}

}  // namespace gsplay::vulkan
