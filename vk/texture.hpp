#pragma once

#include "common/assets/texture/texture.hpp"
#include "common/plan/state.hpp"
#include "vk/memory.hpp"

namespace gsplay::vulkan {

vk::ImageAspectFlags aspects_of(Format format);
/// The one aspect that is sampled and read back: colour or depth.
vk::ImageAspectFlags main_aspect(Format format);
vk::Extent3D extent_of(const TextureShape& shape);

/// Throws `Refusal` where the device has no such image.
DeviceImage make_image(Device& device, const TextureShape& shape, std::uint32_t levels, int samples,
                       vk::ImageUsageFlags usage);
/// A view of all levels and layers.
vk::raii::ImageView make_view(const Device& device, vk::Image image, vk::ImageViewType type,
                              vk::Format format, vk::ImageAspectFlags aspects);
vk::raii::ImageView make_sampled_view(const Device& device, vk::Image image, const TextureShape& shape);

/// An image, or for a buffer texture a buffer, with its view.
struct DeviceTexture {
    static constexpr vk::ImageLayout layout = vk::ImageLayout::eShaderReadOnlyOptimal;

    DeviceTexture(Device& device, const Texture& texture);
    /// An image of one level, which is not to be sampled before `fill`.
    DeviceTexture(Device& device, const TextureShape& shape);

    /// Replaces the texels with those in `staging`, where each level starts at its offset.
    void fill(const vk::raii::CommandBuffer& commands, const Buffer& staging,
              const std::vector<vk::DeviceSize>& offsets = {0}) const;

    TextureShape shape;
    DeviceImage image;
    vk::raii::ImageView view{nullptr};
    Buffer buffer;
    vk::raii::BufferView buffer_view{nullptr};
};

/// Throws `Refusal` where the device cannot filter the format.
vk::raii::Sampler make_sampler(const Device& device, const Sampling& sampling, Format format);

}  // namespace gsplay::vulkan
