#include "tools/port/images.hpp"

#include <bit>

#include "tools/port/pipeline_state.hpp"

namespace gsplay::port {
namespace {

Json subresource_json(const vk::ImageSubresourceLayers& layers) {
    return {{"mipLevel", layers.mipLevel},
            {"baseArrayLayer", layers.baseArrayLayer},
            {"layerCount", layers.layerCount}};
}

Json offset_json(const vk::Offset3D& offset) {
    return {offset.x, offset.y, offset.z};
}

Json extent_json(const vk::Extent3D& extent) {
    return {extent.width, extent.height, extent.depth};
}

Json sampler_json(const vk::SamplerCreateInfo& sampler) {
    const auto mode = [](vk::SamplerAddressMode each) { return constant("VK_SAMPLER_ADDRESS_MODE", each); };
    Json json = Json::object();
    if (sampler.flags) json["flags"] = "VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT";
    json.update({{"magFilter", constant("VK_FILTER", sampler.magFilter)},
                 {"minFilter", constant("VK_FILTER", sampler.minFilter)},
                 {"mipmapMode", constant("VK_SAMPLER_MIPMAP_MODE", sampler.mipmapMode)}});
    if (sampler.addressModeU == sampler.addressModeV && sampler.addressModeU == sampler.addressModeW)
        json["addressMode"] = mode(sampler.addressModeU);
    else
        json.update({{"addressModeU", mode(sampler.addressModeU)},
                     {"addressModeV", mode(sampler.addressModeV)},
                     {"addressModeW", mode(sampler.addressModeW)}});
    if (sampler.mipLodBias != 0) json["mipLodBias"] = number_json(Scalar::real, sampler.mipLodBias);
    if (sampler.anisotropyEnable)
        json.update({{"anisotropyEnable", true},
                     {"maxAnisotropy", number_json(Scalar::real, sampler.maxAnisotropy)}});
    json["compareEnable"] = sampler.compareEnable == VK_TRUE;
    if (sampler.compareEnable) json["compareOp"] = constant("VK_COMPARE_OP", sampler.compareOp);
    if (sampler.minLod != 0) json["minLod"] = number_json(Scalar::real, sampler.minLod);
    json.update({{"maxLod", number_json(Scalar::real, sampler.maxLod)},
                 {"borderColor", constant("VK_BORDER_COLOR", sampler.borderColor)}});
    return json;
}

Json border_json(const Sampling& sampling, Format format) {
    const std::array<std::uint32_t, 4> words = border_words(sampling, format);
    if (scalar_of(format) == Scalar::unsigned_integer) return {{"uint32", words}};
    if (scalar_of(format) == Scalar::integer)
        return {{"int32", std::bit_cast<std::array<std::int32_t, 4>>(words)}};
    Json floats;
    for (const double channel : sampling.border) floats.push_back(number_json(Scalar::real, channel));
    return {{"float32", floats}};
}

}  // namespace

Json format_json(Format format, const vulkan::Features& features) {
    const vk::Format stored = vulkan::image_format(format, features);
    // The one name that parts two channels.
    return stored == vk::Format::eX8D24UnormPack32 ? "VK_FORMAT_X8_D24_UNORM_PACK32"
                                                   : constant("VK_FORMAT", stored);
}

Json image_json(const TextureShape& shape, int levels, int samples, const vulkan::Features& features) {
    return {{"format", format_json(shape.format, features)},
            {"viewType", constant("VK_IMAGE_VIEW_TYPE", vulkan::to_vulkan(shape.kind))},
            {"extent", extent_json(vulkan::extent_of(shape))},
            {"mipLevels", levels},
            {"arrayLayers", shape.kind == TextureKind::d3 ? 1 : shape.layers},
            {"samples", samples}};
}

Json regions_json(const std::vector<vk::BufferImageCopy>& regions) {
    Json list;
    for (const vk::BufferImageCopy& region : regions) {
        const auto aspect =
            static_cast<vk::ImageAspectFlagBits>(VkImageAspectFlags(region.imageSubresource.aspectMask));
        Json layers{{"aspectMask", constant("VK_IMAGE_ASPECT", aspect) + "_BIT"}};
        layers.update(subresource_json(region.imageSubresource));
        list.push_back({{"bufferOffset", region.bufferOffset},
                        {"imageSubresource", layers},
                        {"imageExtent", extent_json(region.imageExtent)}});
    }
    return list;
}

Json sampling_json(const Sampling& sampling, const TextureShape& shape, int levels,
                   const vulkan::Features& features) {
    Json json{{"sampler", sampler_json(vulkan::describe_sampler(sampling, shape.format, features))}};
    const vk::ImageViewCreateInfo view = vulkan::describe_view(shape, levels, sampling.view, features);
    if (view.components != vk::ComponentMapping())
        for (const vk::ComponentSwizzle each :
             {view.components.r, view.components.g, view.components.b, view.components.a})
            json["view"]["components"].push_back(constant("VK_COMPONENT_SWIZZLE", each));
    if (view.subresourceRange.levelCount != vulkan::u32(levels)) {
        json["view"]["baseMipLevel"] = view.subresourceRange.baseMipLevel;
        json["view"]["levelCount"] = view.subresourceRange.levelCount;
    }
    if (vulkan::has_custom_border(sampling))
        json["view"]["customBorderColor"] = border_json(sampling, shape.format);
    if (vulkan::has_swizzled_border(sampling)) json["view"]["borderColorSwizzle"] = true;
    return json;
}

Json copied_part_json(const CopiedPart& part, const vulkan::StoredImage& from,
                      const vulkan::StoredImage& to) {
    if (part.way != CopiedPart::Way::bits) {
        const vk::ImageBlit blit = vulkan::describe_blit(part, from, to);
        return {{"region",
                 {{"srcSubresource", subresource_json(blit.srcSubresource)},
                  {"srcOffsets", {offset_json(blit.srcOffsets[0]), offset_json(blit.srcOffsets[1])}},
                  {"dstSubresource", subresource_json(blit.dstSubresource)},
                  {"dstOffsets", {offset_json(blit.dstOffsets[0]), offset_json(blit.dstOffsets[1])}}}},
                {"filter", constant("VK_FILTER", vulkan::filter_of(part))}};
    }
    const vk::ImageCopy copy = vulkan::describe_copy(part, from, to);
    Json json{{"region",
               {{"srcSubresource", subresource_json(copy.srcSubresource)},
                {"srcOffset", offset_json(copy.srcOffset)},
                {"dstSubresource", subresource_json(copy.dstSubresource)},
                {"dstOffset", offset_json(copy.dstOffset)},
                {"extent", extent_json(copy.extent)}}}};
    if (from.top_first != to.top_first) json["flip"] = true;
    return json;
}

}  // namespace gsplay::port
