#include "memory.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <stdexcept>

namespace {

Owned<VkDeviceMemory> allocate(const Device& device, const VkMemoryRequirements& needed,
                               VkMemoryPropertyFlags kind) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(device.physical, &offered);
    for (uint32_t type = 0; type < offered.memoryTypeCount; ++type)
        if ((needed.memoryTypeBits >> type & 1) && (offered.memoryTypes[type].propertyFlags & kind) == kind)
            return device.make(vkAllocateMemory, vkFreeMemory,
                               {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                .allocationSize = needed.size,
                                .memoryTypeIndex = type});
    throw std::runtime_error("the device has no memory of the kind needed");
}

/// The host cannot write to the device's fastest memory, so data goes by way of a buffer that it can.
DeviceBuffer staging_buffer(const Device& device, const std::vector<char>& bytes) {
    DeviceBuffer staging(device, bytes.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, host_memory);
    std::ranges::copy(bytes, staging.mapped);
    return staging;
}

VkImageType image_type(VkImageViewType view) {
    if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY) return VK_IMAGE_TYPE_1D;
    return view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

std::vector<VkBufferImageCopy> packed_levels(const Image& image, const DeviceImage& made,
                                             VkDeviceSize bytes) {
    std::vector<VkBufferImageCopy> copies;
    VkDeviceSize texels = 0;
    for (uint32_t level = 0; level < image.mipLevels; ++level) {
        const auto halved = [level](uint32_t side) { return std::max(side >> level, 1U); };
        const VkExtent3D extent{halved(made.extent.width), halved(made.extent.height),
                                halved(made.extent.depth)};
        copies.push_back({.bufferOffset = texels,
                          .imageSubresource = {made.layers.aspectMask, level, 0, image.arrayLayers},
                          .imageExtent = extent});
        texels += VkDeviceSize{extent.width} * extent.height * extent.depth * image.arrayLayers;
    }
    if (bytes % texels != 0) throw std::runtime_error(std::string(image.file) + " does not fit its image");
    for (VkBufferImageCopy& copy : copies) copy.bufferOffset *= bytes / texels;
    return copies;
}

void fill_texture(const Device& device, const Image& image, const DeviceImage& made) {
    const DeviceBuffer staging = staging_buffer(device, read_file(image.file));
    const std::vector<VkBufferImageCopy> copies =
        image.regions.empty() ? packed_levels(image, made, staging.size) : image.regions;
    run_once(device, [&](VkCommandBuffer commands) {
        made.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdCopyBufferToImage(commands, staging.handle, made.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                               uint32_t(copies.size()), copies.data());
        made.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, resting_layout);
    });
}

void wipe_target(const Device& device, const DeviceImage& made) {
    const VkImageSubresourceRange all{made.layers.aspectMask, 0, VK_REMAINING_MIP_LEVELS, 0,
                                      made.layers.layerCount};
    const VkClearColorValue zero{};
    const VkClearDepthStencilValue farthest{.depth = 1};
    run_once(device, [&](VkCommandBuffer commands) {
        made.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        if (all.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT)
            vkCmdClearColorImage(commands, made.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &zero, 1, &all);
        else
            vkCmdClearDepthStencilImage(commands, made.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                        &farthest, 1, &all);
        made.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, resting_layout);
    });
}

}  // namespace

std::vector<char> read_file(const char* name) {
    std::ifstream file(program_folder + name, std::ios::binary | std::ios::ate);
    std::vector<char> bytes(file ? size_t(file.tellg()) : 0);
    if (!file.seekg(0).read(bytes.data(), std::ssize(bytes)))
        throw std::runtime_error("cannot read " + program_folder + name);
    return bytes;
}

DeviceBuffer::DeviceBuffer(const Device& device, VkDeviceSize bytes, VkBufferUsageFlags usage,
                           VkMemoryPropertyFlags kind)
    : size(std::max<VkDeviceSize>(bytes, 1)),
      handle(device.make(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage})) {
    VkMemoryRequirements needed;
    vkGetBufferMemoryRequirements(device.handle, handle, &needed);
    memory = allocate(device, needed, kind);
    check(vkBindBufferMemory(device.handle, handle, memory, 0), "binding memory");
    if (kind == host_memory)
        check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&mapped)),
              "mapping memory");
}

DeviceBuffer load_buffer(const Device& device, const Buffer& buffer) {
    std::vector<char> bytes =
        buffer.file != nullptr ? read_file(buffer.file) : std::vector<char>(buffer.size);
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    if (buffer.capacity > 0) {
        usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                 VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
        const uint32_t room = buffer.capacity * buffer.stride;
        const uint32_t filled = std::min(uint32_t(bytes.size()), room);
        bytes.resize(room + sizeof filled);
        std::memcpy(&bytes[room], &filled, sizeof filled);
    }
    const DeviceBuffer staging = staging_buffer(device, bytes);
    DeviceBuffer made(device, staging.size, usage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    run_once(device, [&](VkCommandBuffer commands) {
        const VkBufferCopy all{.size = made.size};
        vkCmdCopyBuffer(commands, staging.handle, made.handle, 1, &all);
    });
    if (buffer.format != VK_FORMAT_UNDEFINED)
        made.texels = device.make(vkCreateBufferView, vkDestroyBufferView,
                                  {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = made.handle,
                                   .format = buffer.format,
                                   .range = VK_WHOLE_SIZE});
    return made;
}

VkImageAspectFlags aspects_of(VkFormat format) {
    if (format == VK_FORMAT_D32_SFLOAT_S8_UINT || format == VK_FORMAT_D24_UNORM_S8_UINT)
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D16_UNORM ||
                   format == VK_FORMAT_X8_D24_UNORM_PACK32
               ? VK_IMAGE_ASPECT_DEPTH_BIT
               : VK_IMAGE_ASPECT_COLOR_BIT;
}

void transition(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects, VkImageLayout from,
                VkImageLayout to) {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
}

DeviceImage::DeviceImage(const Device& device, const Image& image, VkExtent2D window)
    : extent(image.extent.width > 0 ? image.extent : VkExtent3D{window.width, window.height, 1}),
      layers{aspects_of(image.format), 0, 0, image.arrayLayers} {
    const bool is_target = image.file == nullptr;
    const bool is_color = layers.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .imageType = image_type(image.viewType),
                           .format = image.format,
                           .extent = extent,
                           .mipLevels = image.mipLevels,
                           .arrayLayers = image.arrayLayers,
                           .samples = image.samples,
                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    const bool is_attached = is_target && image.mipLevels == 1 && info.imageType != VK_IMAGE_TYPE_3D;
    if (is_attached)
        info.usage |=
            is_color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (image.viewType == VK_IMAGE_VIEW_TYPE_CUBE || image.viewType == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY)
        info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    handle = device.make(vkCreateImage, vkDestroyImage, info);
    VkMemoryRequirements needed;
    vkGetImageMemoryRequirements(device.handle, handle, &needed);
    memory = allocate(device, needed, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(device.handle, handle, memory, 0), "binding memory");

    // A pass sees a cube as six layers.
    if (is_attached)
        attachment_view =
            device.make(vkCreateImageView, vkDestroyImageView,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                         .image = handle,
                         .viewType = info.imageType == VK_IMAGE_TYPE_1D ? VK_IMAGE_VIEW_TYPE_1D_ARRAY
                                                                        : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                         .format = image.format,
                         .subresourceRange = {layers.aspectMask, 0, 1, 0, image.arrayLayers}});
    if (is_target)
        wipe_target(device, *this);
    else
        fill_texture(device, image, *this);
}

Owned<VkImageView> DeviceImage::make_view(const Device& device, const Image& image, const View& view) const {
    const VkImageAspectFlags aspect = layers.aspectMask & ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT};
    return device.make(
        vkCreateImageView, vkDestroyImageView,
        {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
         .image = handle,
         .viewType = image.viewType,
         .format = image.format,
         .components = view.components,
         .subresourceRange = {aspect, view.baseMipLevel, view.levelCount, 0, image.arrayLayers}});
}

std::vector<char> download(const Device& device, const DeviceImage& image) {
    const DeviceBuffer pixels(device, VkDeviceSize{4} * image.extent.width * image.extent.height,
                              VK_BUFFER_USAGE_TRANSFER_DST_BIT, host_memory);
    run_once(device, [&](VkCommandBuffer commands) {
        const VkBufferImageCopy all{.imageSubresource = image.layers, .imageExtent = image.extent};
        image.transition(commands, resting_layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.handle, 1,
                               &all);
        image.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, resting_layout);
    });
    return {pixels.mapped, pixels.mapped + pixels.size};
}
