// glTexImage makes, fills and keeps a texture in one. Vulkan splits it into an image, a view that says how
// shaders see it, and a sampler. An image is always in some layout, which the program must change between
// filling and sampling.

#include "vk/texture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gsplay::vulkan {
namespace {

constexpr vk::ImageUsageFlags texture_usage =
    vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst;

void copy_into_image(const vk::raii::CommandBuffer& commands, const Buffer& staging, vk::Image image,
                     Format format, const std::vector<vk::BufferImageCopy>& regions,
                     vk::ImageLayout final_layout) {
    constexpr auto filling = vk::ImageLayout::eTransferDstOptimal;
    transition(commands, image, aspects_of(format), vk::ImageLayout::eUndefined, filling);
    commands.copyBufferToImage(*staging.handle, image, filling, regions);
    transition(commands, image, aspects_of(format), filling, final_layout);
}

void check_image_fits(const Device& device, const vk::ImageCreateInfo& info) {
    vk::ImageFormatProperties most;
    try {
        most = device.physical.getImageFormatProperties(info.format, info.imageType, info.tiling, info.usage,
                                                        info.flags);
    } catch (const vk::FormatNotSupportedError&) {
        refuse(device_lacks, {},
               "the Vulkan device has no such image in the format " + vk::to_string(info.format));
    }
    if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
        info.extent.depth > most.maxExtent.depth || info.arrayLayers > most.maxArrayLayers)
        refuse(device_lacks, {},
               fmt::format("an image of {}x{}x{} is past the Vulkan device's limit of {}x{}x{}",
                           info.extent.width, info.extent.height, info.extent.depth * info.arrayLayers,
                           most.maxExtent.width, most.maxExtent.height,
                           std::max(most.maxExtent.depth, most.maxArrayLayers)));
    const auto samples = static_cast<std::uint32_t>(info.samples);
    if ((static_cast<std::uint32_t>(most.sampleCounts) & samples) != samples ||
        (samples & (samples - 1)) != 0)
        refuse(device_lacks, {}, fmt::format("the Vulkan device cannot draw with {} samples", samples),
               "Nearly every device offers 4.");
}

}  // namespace

DeviceImage make_image(Device& device, const TextureShape& shape, std::uint32_t levels, int samples,
                       vk::ImageUsageFlags usage) {
    vk::ImageCreateInfo info{.imageType = vk::ImageType::e2D,
                             .format = image_format(shape.format, device.features),
                             .extent = extent_of(shape),
                             .mipLevels = levels,
                             .arrayLayers = u32(shape.kind == TextureKind::d3 ? 1 : shape.layers),
                             .samples = static_cast<vk::SampleCountFlagBits>(samples),
                             .tiling = vk::ImageTiling::eOptimal,
                             .usage = usage};
    if (shape.kind == TextureKind::d1 || shape.kind == TextureKind::d1_array)
        info.imageType = vk::ImageType::e1D;
    if (shape.kind == TextureKind::d3) info.imageType = vk::ImageType::e3D;
    if (shape.kind == TextureKind::cube || shape.kind == TextureKind::cube_array)
        info.flags = vk::ImageCreateFlagBits::eCubeCompatible;
    if (shape.kind == TextureKind::cube_array && !device.features.core.imageCubeArray)
        refuse(device_lacks, {}, "the Vulkan device has no cube map arrays (imageCubeArray)");
    check_image_fits(device, info);
    return {device, info};
}

vk::raii::ImageView make_view(const Device& device, vk::Image image, vk::ImageViewType type,
                              vk::Format format, vk::ImageAspectFlags aspects) {
    return device.handle.createImageView({.image = image,
                                          .viewType = type,
                                          .format = format,
                                          .subresourceRange = {.aspectMask = aspects,
                                                               .levelCount = VK_REMAINING_MIP_LEVELS,
                                                               .layerCount = VK_REMAINING_ARRAY_LAYERS}});
}

vk::raii::ImageView make_sampled_view(const Device& device, vk::Image image, const TextureShape& shape,
                                      int levels, const TextureView& view) {
    return device.handle.createImageView(describe_view(shape, levels, view, device.features).setImage(image));
}

void upload_texels(Device& device, vk::Image image, const Texture& texture, vk::ImageLayout final_layout) {
    const PackedTexels packed = pack_texels(texture, device.features);
    const Buffer staging(device, packed.bytes.size(), vk::BufferUsageFlagBits::eTransferSrc, Access::upload);
    std::ranges::copy(packed.bytes, staging.mapped);
    run_once(device, [&](const vk::raii::CommandBuffer& commands) {
        copy_into_image(commands, staging, image, texture.shape.format, packed.regions, final_layout);
    });
}

DeviceTexture::DeviceTexture(Device& device, const TextureShape& shape)
    : shape(shape),
      image(make_image(device, shape, 1, 1, texture_usage)),
      view(make_sampled_view(device, *image.handle, shape)) {}

DeviceTexture::DeviceTexture(Device& device, const Texture& texture) : shape(texture.shape) {
    if (shape.kind == TextureKind::buffer) {
        const vk::Format format = to_vulkan(shape.format);
        if (u32(shape.width) > device.limits.maxTexelBufferElements)
            refuse(device_lacks, {}, "a buffer texture is past the Vulkan device's maxTexelBufferElements");
        if (!(device.physical.getFormatProperties(format).bufferFeatures &
              vk::FormatFeatureFlagBits::eUniformTexelBuffer))
            refuse(device_lacks, {}, "the Vulkan device has no buffer textures of " + vk::to_string(format));
        buffer = upload(
            device, std::as_bytes(std::span<const std::uint8_t>(pack_texels(texture, device.features).bytes)),
            vk::BufferUsageFlagBits::eUniformTexelBuffer);
        buffer_view = device.handle.createBufferView(
            {.buffer = *buffer.handle, .format = format, .range = VK_WHOLE_SIZE});
        return;
    }
    image = make_image(device, shape, u32(texture.levels.size()), 1, texture_usage);
    view = make_sampled_view(device, *image.handle, shape, static_cast<int>(texture.levels.size()));
    upload_texels(device, *image.handle, texture, layout);
}

void DeviceTexture::fill(const vk::raii::CommandBuffer& commands, const Buffer& staging) const {
    const vk::BufferImageCopy all{
        .imageSubresource = {.aspectMask = main_aspect(shape.format), .layerCount = 1},
        .imageExtent = extent_of(shape)};
    copy_into_image(commands, staging, *image.handle, shape.format, {all}, layout);
}

vk::raii::Sampler make_sampler(const Device& device, const Sampling& sampling, Format format) {
    const vk::Format stored = image_format(format, device.features);
    const bool filters = sampling.filter == Filter::linear || sampling.min_filter == Filter::linear ||
                         sampling.mip_filter == Filter::linear;
    if (filters && !sampling.compare && !(is_depth(format) && device.features.workarounds.unlisted_features))
        device.require(stored, vk::FormatFeatureFlagBits::eSampledImageFilterLinear, "filter",
                       "Use the nearest filter.");
    vk::SamplerCreateInfo info = describe_sampler(sampling, format, device.features);
    vk::SamplerCustomBorderColorCreateInfoEXT border{
        .customBorderColor = vk::ClearColorValue(border_words(sampling, format)), .format = stored};
    vk::SamplerBorderColorComponentMappingCreateInfoEXT swizzle{.components = components_of(sampling.view),
                                                                .srgb = is_srgb(format)};
    if (has_custom_border(sampling)) border.pNext = std::exchange(info.pNext, &border);
    if (has_swizzled_border(sampling)) swizzle.pNext = std::exchange(info.pNext, &swizzle);
    return device.handle.createSampler(info);
}

}  // namespace gsplay::vulkan
