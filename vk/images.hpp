#pragma once

#include "common/plan/plan.hpp"
#include "vk/enums.hpp"
#include "vk/features.hpp"

/// How a plan's textures, samplers and copies are put to Vulkan, as plain data, which both the renderer and
/// `export` read.
namespace gsplay::vulkan {

/// With no format for 24 bits of depth, the device keeps them as floats.
vk::Format image_format(Format format, const Features& features);
vk::ImageAspectFlags aspects_of(Format format);
/// The one aspect that is sampled and read back: colour or depth.
vk::ImageAspectFlags main_aspect(Format format);
vk::Extent3D extent_of(const TextureShape& shape);

/// Texels as `vkCmdCopyBufferToImage` takes them: level after level, each with its stencil after its depth.
struct PackedTexels {
    std::vector<std::uint8_t> bytes{};
    std::vector<vk::BufferImageCopy> regions{};
};

PackedTexels pack_texels(const Texture& texture, const Features& features);

/// What a copy of an image's main aspect holds, once `to_opengl_bit_order` has gone over it.
Format downloaded_format(Format format, const Features& features);
bool has_other_bit_order(Format format);
void to_opengl_bit_order(Format format, std::vector<std::uint8_t>& texels);

vk::ComponentMapping components_of(const TextureView& view);
/// But for the image itself.
vk::ImageViewCreateInfo describe_view(const TextureShape& shape, int levels, const TextureView& view,
                                      const Features& features);

/// Vulkan itself has three borders, and leaves open what a swizzle makes of opaque black.
bool has_custom_border(const Sampling& sampling);
bool has_swizzled_border(const Sampling& sampling);
/// After `fitted_sampling`. No `pNext` is set.
vk::SamplerCreateInfo describe_sampler(const Sampling& sampling, Format format, const Features& features);

struct StoredImage {
    TextureShape shape{};
    bool top_first = false;
};

/// Between images of unlike row orders, it must then be made `row_by_row`.
vk::ImageCopy describe_copy(const CopiedPart& part, const StoredImage& from, const StoredImage& to);
/// The same copy upside down. A blit takes neither multisampled images nor every format.
std::vector<vk::ImageCopy> row_by_row(const vk::ImageCopy& copy);
vk::ImageBlit describe_blit(const CopiedPart& part, const StoredImage& from, const StoredImage& to);
vk::Filter filter_of(const CopiedPart& part);

}  // namespace gsplay::vulkan
