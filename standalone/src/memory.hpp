// Buffers and images. Each has an allocation of its own here; an engine with thousands shares a few large
// ones.
#pragma once

#include <string>

#include "description.hpp"
#include "device.hpp"

/// Where the shaders and the data are, with a separator at its end.
inline std::string program_folder;

/// The bytes of a file in `program_folder`.
std::vector<char> read_file(const char* name);

/// For a buffer that the host reads or writes.
inline constexpr VkMemoryPropertyFlags host_memory =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

struct DeviceBuffer {
    DeviceBuffer(const Device& device, VkDeviceSize bytes, VkBufferUsageFlags usage,
                 VkMemoryPropertyFlags kind);

    VkDeviceSize size;
    Owned<VkDeviceMemory> memory;
    Owned<VkBuffer> handle;
    Owned<VkBufferView> texels;
    char* mapped = nullptr;  ///< Only in `host_memory`.
};

/// Captured vertices are followed by a count of their bytes, which only the device needs to read.
DeviceBuffer load_buffer(const Device& device, const Buffer& buffer);

/// The layout that every image has between passes and copies.
inline constexpr VkImageLayout resting_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

VkImageAspectFlags aspects_of(VkFormat format);

/// Changes an image's layout, after all earlier work and before all later. An engine names narrower stages.
void transition(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects, VkImageLayout from,
                VkImageLayout to);

struct DeviceImage {
    DeviceImage(const Device& device, const Image& image, VkExtent2D window);

    void transition(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
        ::transition(commands, handle, layers.aspectMask, from, to);
    }

    /// A sampler reads depth without stencil.
    [[nodiscard]] Owned<VkImageView> make_view(const Device& device, const Image& image,
                                               const View& view) const;

    VkExtent3D extent;
    VkImageSubresourceLayers layers;  ///< All of the first level.
    Owned<VkDeviceMemory> memory;
    Owned<VkImage> handle;
    Owned<VkImageView> attachment_view;  ///< Only a target that a pass can draw into has one.
};

/// The pixels of an image with four bytes to each, row 0 first.
std::vector<char> download(const Device& device, const DeviceImage& image);
