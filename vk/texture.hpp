#pragma once

#include "common/assets/texture/texture.hpp"
#include "common/plan/state.hpp"
#include "vk/images.hpp"
#include "vk/memory.hpp"

namespace gsplay::vulkan {

/// Throws `Refusal` where the device has no such image.
DeviceImage make_image(Device& device, const TextureShape& shape, std::uint32_t levels, int samples,
                       vk::ImageUsageFlags usage);
/// A view of all levels and layers.
vk::raii::ImageView make_view(const Device& device, vk::Image image, vk::ImageViewType type,
                              vk::Format format, vk::ImageAspectFlags aspects);
vk::raii::ImageView make_sampled_view(const Device& device, vk::Image image, const TextureShape& shape,
                                      int levels = 1, const TextureView& view = {});
/// Fills all levels, and waits.
void upload_texels(Device& device, vk::Image image, const Texture& texture, vk::ImageLayout final_layout);

/// An image, or for a buffer texture a buffer, with its view.
struct DeviceTexture {
    static constexpr vk::ImageLayout layout = vk::ImageLayout::eShaderReadOnlyOptimal;

    DeviceTexture(Device& device, const Texture& texture);
    /// An image of one level, which is not to be sampled before `fill`.
    DeviceTexture(Device& device, const TextureShape& shape);

    /// Replaces the texels with those in `staging`.
    void fill(const vk::raii::CommandBuffer& commands, const Buffer& staging) const;

    TextureShape shape;
    DeviceImage image;
    vk::raii::ImageView view{nullptr};
    Buffer buffer;
    vk::raii::BufferView buffer_view{nullptr};
};

/// Throws `Refusal` where the device cannot filter the format.
vk::raii::Sampler make_sampler(const Device& device, const Sampling& sampling, Format format);

}  // namespace gsplay::vulkan
