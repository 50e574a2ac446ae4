// glTexImage makes, fills and keeps a texture in one. Vulkan splits it into an image, a view that says how
// shaders see it, and a sampler. An image is always in some layout, which the program must change between
// filling and sampling.

#include "vk/texture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "vk/state.hpp"

namespace gsplay::vulkan {
namespace {

constexpr vk::ImageUsageFlags texture_usage =
    vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst;

std::uint32_t array_layers(const TextureShape& shape) {
    return shape.kind == TextureKind::d3 ? 1 : shape.layers;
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

vk::Extent3D extent_of(const TextureShape& shape) {
    return {.width = u32(shape.width),
            .height = u32(shape.height),
            .depth = u32(shape.kind == TextureKind::d3 ? shape.layers : 1)};
}

vk::ImageAspectFlags main_aspect(Format format) {
    return is_depth(format) ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor;
}

vk::ImageAspectFlags aspects_of(Format format) {
    return format == Format::depth32f_stencil8 ? main_aspect(format) | vk::ImageAspectFlagBits::eStencil
                                               : main_aspect(format);
}

DeviceImage make_image(Device& device, const TextureShape& shape, std::uint32_t levels, int samples,
                       vk::ImageUsageFlags usage) {
    vk::ImageCreateInfo info{.imageType = vk::ImageType::e2D,
                             .format = to_vulkan(shape.format),
                             .extent = extent_of(shape),
                             .mipLevels = levels,
                             .arrayLayers = array_layers(shape),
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

vk::raii::ImageView make_sampled_view(const Device& device, vk::Image image, const TextureShape& shape) {
    return make_view(device, image, to_vulkan(shape.kind), to_vulkan(shape.format),
                     main_aspect(shape.format));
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
        buffer = upload(device, std::as_bytes(std::span(texture.levels.front())),
                        vk::BufferUsageFlagBits::eUniformTexelBuffer);
        buffer_view = device.handle.createBufferView(
            {.buffer = *buffer.handle, .format = format, .range = VK_WHOLE_SIZE});
        return;
    }
    image = make_image(device, shape, u32(texture.levels.size()), 1, texture_usage);
    view = make_sampled_view(device, *image.handle, shape);

    std::vector<vk::DeviceSize> offsets;
    vk::DeviceSize bytes = 0;
    for (const auto& level : texture.levels) offsets.push_back(std::exchange(bytes, bytes + level.size()));
    const Buffer staging(device, bytes, vk::BufferUsageFlagBits::eTransferSrc, Access::upload);
    for (std::size_t level = 0; level < offsets.size(); ++level)
        std::ranges::copy(texture.levels[level], staging.mapped + offsets[level]);
    run_once(device, [&](const vk::raii::CommandBuffer& commands) { fill(commands, staging, offsets); });
}

void DeviceTexture::fill(const vk::raii::CommandBuffer& commands, const Buffer& staging,
                         const std::vector<vk::DeviceSize>& offsets) const {
    const vk::ImageAspectFlags aspect = main_aspect(shape.format);
    std::vector<vk::BufferImageCopy> copies(offsets.size());
    for (std::uint32_t level = 0; level < offsets.size(); ++level)
        copies[level] = {
            .bufferOffset = offsets[level],
            .imageSubresource = {.aspectMask = aspect, .mipLevel = level, .layerCount = array_layers(shape)},
            .imageExtent = extent_of(shape.level(static_cast<int>(level)))};
    constexpr auto filling = vk::ImageLayout::eTransferDstOptimal;
    transition(commands, *image.handle, aspect, vk::ImageLayout::eUndefined, filling);
    commands.copyBufferToImage(*staging.handle, *image.handle, filling, copies);
    transition(commands, *image.handle, aspect, filling, layout);
}

vk::raii::Sampler make_sampler(const Device& device, const Sampling& sampling, Format format) {
    if ((sampling.filter == Filter::linear || sampling.mip_filter == Filter::linear) && !sampling.compare)
        device.require(to_vulkan(format), vk::FormatFeatureFlagBits::eSampledImageFilterLinear, "filter",
                       "Use the nearest filter.");
    return device.handle.createSampler(describe_sampler(sampling, format));
}

}  // namespace gsplay::vulkan
