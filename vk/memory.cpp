#include "vk/memory.hpp"

#include <algorithm>

#include "vk/frames.hpp"

namespace gsplay::vulkan {
namespace {

using Property = vk::MemoryPropertyFlagBits;

vk::raii::DeviceMemory allocate(const Device& device, const vk::MemoryRequirements& needs,
                                vk::MemoryPropertyFlags required, vk::MemoryPropertyFlags preferred) {
    const vk::PhysicalDeviceMemoryProperties memory = device.physical.getMemoryProperties();
    for (const vk::MemoryPropertyFlags wanted : {required | preferred, required})
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type)
            if ((needs.memoryTypeBits >> type & 1) != 0 &&
                (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
                return device.handle.allocateMemory({needs.size, type});
    throw MachineError("the Vulkan device has no memory of a kind that every device must have");
}

constexpr vk::AccessFlags any_access = vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite;

}  // namespace

Buffer::Buffer(Device& device, vk::DeviceSize bytes, vk::BufferUsageFlags usage, Access access)
    : handle(device.handle.createBuffer({{}, std::max<vk::DeviceSize>(bytes, 4), usage})), size(bytes) {
    vk::MemoryPropertyFlags preferred = Property::eDeviceLocal;
    if (access == Access::download) preferred = Property::eHostCached;
    // Memory that is both on the device and mapped can be scarce, and uniforms gain most from it.
    if (access == Access::upload && !(usage & vk::BufferUsageFlagBits::eUniformBuffer)) preferred = {};
    const vk::MemoryPropertyFlags required = access == Access::device
                                                 ? vk::MemoryPropertyFlags{}
                                                 : Property::eHostVisible | Property::eHostCoherent;
    memory = allocate(device, handle.getMemoryRequirements(), required, preferred);
    handle.bindMemory(*memory, 0);
    if (access != Access::device) mapped = static_cast<std::uint8_t*>(memory.mapMemory(0, VK_WHOLE_SIZE));
}

DeviceImage::DeviceImage(Device& device, const vk::ImageCreateInfo& info)
    : handle(device.handle.createImage(info)) {
    memory = allocate(device, handle.getMemoryRequirements(), {}, Property::eDeviceLocal);
    handle.bindMemory(*memory, 0);
}

void run_once(Device& device, const std::function<void(const vk::raii::CommandBuffer&)>& record) {
    Frames once(device, 1);
    const vk::raii::CommandBuffer& commands = once.begin();
    full_barrier(commands);
    record(commands);
    full_barrier(commands);
    once.submit();
    once.wait();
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
        commands.copyBuffer(*staging.handle, *buffer.handle, vk::BufferCopy(0, 0, bytes.size()));
    });
    return buffer;
}

void transition(const vk::raii::CommandBuffer& commands, vk::Image image, vk::ImageAspectFlags aspects,
                vk::ImageLayout from, vk::ImageLayout to) {
    const vk::ImageMemoryBarrier barrier(vk::AccessFlagBits::eMemoryWrite, any_access, from, to,
                                         VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, image,
                                         {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS});
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands, vk::PipelineStageFlagBits::eAllCommands,
                             {}, {}, {}, barrier);
}

void full_barrier(const vk::raii::CommandBuffer& commands) {
    commands.pipelineBarrier(
        vk::PipelineStageFlagBits::eAllCommands,
        vk::PipelineStageFlagBits::eAllCommands | vk::PipelineStageFlagBits::eHost, {},
        vk::MemoryBarrier(vk::AccessFlagBits::eMemoryWrite, any_access | vk::AccessFlagBits::eHostRead), {},
        {});
}

}  // namespace gsplay::vulkan
