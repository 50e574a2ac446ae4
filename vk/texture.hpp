#pragma once

#include "common/assets/texture/texture.hpp"
#include "common/plan/state.hpp"
#include "vk/memory.hpp"

namespace gsplay::vulkan {

vk::Format format_of(Format format);
vk::ImageAspectFlags aspects_of(Format format);
/// The one aspect that is sampled and read back: colour or depth.
vk::ImageAspectFlags main_aspect(Format format);
vk::CompareOp compare_op(Comparison comparison);

/// Throws `Refusal` where the device has no such image.
DeviceImage make_image(Device& device, const TextureShape& shape, std::uint32_t levels, int samples,
                       vk::ImageUsageFlags usage);
vk::raii::ImageView make_sampled_view(const Device& device, vk::Image image, const TextureShape& shape);

/// An image, or for a buffer texture a buffer, with its view.
struct DeviceTexture {
    static constexpr vk::ImageLayout layout = vk::ImageLayout::eShaderReadOnlyOptimal;

    DeviceTexture(Device& device, const Texture& texture);

    DeviceImage image;
    vk::raii::ImageView view{nullptr};
    Buffer buffer;
    vk::raii::BufferView buffer_view{nullptr};
};

/// Throws `Refusal` where the device cannot filter the format.
vk::raii::Sampler make_sampler(const Device& device, const Sampling& sampling, Format format);

}  // namespace gsplay::vulkan
