#include "vk/texture.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gsplay::vulkan {
namespace {

vk::Extent3D extent_of(const TextureShape& shape) {
    return {static_cast<std::uint32_t>(shape.width), static_cast<std::uint32_t>(shape.height),
            static_cast<std::uint32_t>(shape.kind == TextureKind::d3 ? shape.layers : 1)};
}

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

vk::Format format_of(Format format) {
    using enum vk::Format;
    constexpr std::array formats{eR8G8B8A8Unorm,      eR8G8B8A8Srgb, eR16G16B16A16Sfloat,
                                 eR32G32B32A32Sfloat, eR32Sfloat,    eR32G32B32A32Sint,
                                 eR32G32B32A32Uint,   eD32Sfloat,    eD32SfloatS8Uint};
    return formats.at(static_cast<std::size_t>(format));
}

vk::ImageAspectFlags main_aspect(Format format) {
    return is_depth(format) ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor;
}

vk::ImageAspectFlags aspects_of(Format format) {
    return format == Format::depth32f_stencil8 ? main_aspect(format) | vk::ImageAspectFlagBits::eStencil
                                               : main_aspect(format);
}

vk::CompareOp compare_op(Comparison comparison) {
    using enum vk::CompareOp;
    constexpr std::array ops{eNever,   eLess,     eEqual,          eLessOrEqual,
                             eGreater, eNotEqual, eGreaterOrEqual, eAlways};
    return ops.at(static_cast<std::size_t>(comparison));
}

DeviceImage make_image(Device& device, const TextureShape& shape, std::uint32_t levels, int samples,
                       vk::ImageUsageFlags usage) {
    vk::ImageCreateInfo info({}, vk::ImageType::e2D, format_of(shape.format), extent_of(shape), levels,
                             array_layers(shape), static_cast<vk::SampleCountFlagBits>(samples),
                             vk::ImageTiling::eOptimal, usage);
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

vk::raii::ImageView make_sampled_view(const Device& device, vk::Image image, const TextureShape& shape) {
    // Vulkan has no rectangle textures: the shader scales its coordinates for a 2D one.
    using enum vk::ImageViewType;
    constexpr std::array types{e1D, e2D, e3D, eCube, e2D, e1DArray, e2DArray, eCubeArray};
    return device.handle.createImageView(
        {{},
         image,
         types.at(static_cast<std::size_t>(shape.kind)),
         format_of(shape.format),
         {},
         {main_aspect(shape.format), 0, VK_REMAINING_MIP_LEVELS, 0, array_layers(shape)}});
}

DeviceTexture::DeviceTexture(Device& device, const Texture& texture) {
    const TextureShape& shape = texture.shape;
    if (shape.kind == TextureKind::buffer) {
        if (static_cast<std::uint32_t>(shape.width) > device.limits.maxTexelBufferElements)
            refuse(device_lacks, {}, "a buffer texture is past the Vulkan device's maxTexelBufferElements");
        if (!(device.physical.getFormatProperties(format_of(shape.format)).bufferFeatures &
              vk::FormatFeatureFlagBits::eUniformTexelBuffer))
            refuse(device_lacks, {},
                   "the Vulkan device has no buffer textures of " + vk::to_string(format_of(shape.format)));
        buffer = upload(device, std::as_bytes(std::span(texture.levels.front())),
                        vk::BufferUsageFlagBits::eUniformTexelBuffer);
        buffer_view =
            device.handle.createBufferView({{}, *buffer.handle, format_of(shape.format), 0, VK_WHOLE_SIZE});
        return;
    }
    const auto levels = static_cast<std::uint32_t>(texture.levels.size());
    image = make_image(device, shape, levels, 1,
                       vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst);
    view = make_sampled_view(device, *image.handle, shape);

    const vk::ImageAspectFlags aspect = main_aspect(shape.format);
    std::vector<vk::BufferImageCopy> copies;
    vk::DeviceSize bytes = 0;
    for (std::uint32_t level = 0; level < levels; bytes += texture.levels[level++].size())
        copies.emplace_back(bytes, 0, 0, vk::ImageSubresourceLayers(aspect, level, 0, array_layers(shape)),
                            vk::Offset3D{}, extent_of(shape.level(static_cast<int>(level))));
    const Buffer staging(device, bytes, vk::BufferUsageFlagBits::eTransferSrc, Access::upload);
    for (std::uint32_t level = 0; level < levels; ++level)
        std::ranges::copy(texture.levels[level], staging.mapped + copies[level].bufferOffset);
    run_once(device, [&](const vk::raii::CommandBuffer& commands) {
        transition(commands, *image.handle, aspect, vk::ImageLayout::eUndefined,
                   vk::ImageLayout::eTransferDstOptimal);
        commands.copyBufferToImage(*staging.handle, *image.handle, vk::ImageLayout::eTransferDstOptimal,
                                   copies);
        transition(commands, *image.handle, aspect, vk::ImageLayout::eTransferDstOptimal, layout);
    });
}

vk::raii::Sampler make_sampler(const Device& device, const Sampling& sampling, Format format) {
    using enum vk::BorderColor;
    using Address = vk::SamplerAddressMode;
    constexpr std::array wraps{Address::eRepeat, Address::eMirroredRepeat, Address::eClampToEdge,
                               Address::eClampToBorder};
    constexpr std::array borders{eFloatTransparentBlack, eFloatOpaqueBlack, eFloatOpaqueWhite,
                                 eIntTransparentBlack,   eIntOpaqueBlack,   eIntOpaqueWhite};
    const bool filtered = sampling.filter == Filter::linear || sampling.mip_filter == Filter::linear;
    if (filtered && !sampling.compare &&
        !(device.physical.getFormatProperties(format_of(format)).optimalTilingFeatures &
          vk::FormatFeatureFlagBits::eSampledImageFilterLinear))
        refuse(device_lacks, {}, "the Vulkan device cannot filter " + vk::to_string(format_of(format)),
               "Use the nearest filter.");

    vk::SamplerCreateInfo info;
    info.magFilter = info.minFilter =
        sampling.filter == Filter::linear ? vk::Filter::eLinear : vk::Filter::eNearest;
    info.mipmapMode = sampling.mip_filter == Filter::linear ? vk::SamplerMipmapMode::eLinear
                                                            : vk::SamplerMipmapMode::eNearest;
    // Vulkan has no filter without mipmaps. Its spec gives this clamp as the equal of OpenGL's.
    info.maxLod = sampling.mip_filter ? VK_LOD_CLAMP_NONE : 0.25F;
    info.addressModeU = info.addressModeV = info.addressModeW =
        wraps.at(static_cast<std::size_t>(sampling.wrap));
    info.borderColor = borders.at(static_cast<std::size_t>(sampling.border) + (is_integer(format) ? 3 : 0));
    info.compareEnable = sampling.compare.has_value();
    info.compareOp = compare_op(sampling.compare.value_or(Comparison::never));
    return device.handle.createSampler(info);
}

}  // namespace gsplay::vulkan
