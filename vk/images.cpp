// OpenGL converts texels on their way into a texture, and makes up for formats that the GPU lacks. Vulkan
// takes the bytes as the GPU keeps them, so the program does both.

#include "vk/images.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <tuple>

#include "common/image/image.hpp"

namespace gsplay::vulkan {
namespace {

Format kept_format(Format format, const Features& features) {
    if (!is_depth(format) || info(format).bits[0] != 24 || features.depth24) return with_alpha(format);
    return has_stencil(format) ? Format::depth32f_stencil8 : Format::depth32f;
}

/// The packed formats that every device can sample have their channels in another order than OpenGL's.
void reorder_bits(Format format, std::span<std::uint8_t> texels, bool to_opengl) {
    for (std::size_t at = 0; has_other_bit_order(format) && at < texels.size(); at += texel_bytes(format)) {
        std::uint8_t* const texel = &texels[at];
        if (format == Format::depth24) {
            const auto word = load_channel<std::uint32_t>(texel);
            store_channel(to_opengl ? word << 8 : word >> 8, texel);
            continue;
        }
        const auto word = load_channel<std::uint16_t>(texel);
        store_channel<std::uint16_t>(format == Format::rgb5_a1
                                         ? std::rotl(word, to_opengl ? 1 : -1)
                                         : (word & 0x0f0f) | (std::rotl(word, 8) & 0xf0f0),
                                     texel);
    }
}

/// Appends the colours or the depth of a level.
void append_main_aspect(const std::vector<std::uint8_t>& level, Format format, Format packed,
                        std::vector<std::uint8_t>& bytes) {
    const std::size_t start = bytes.size();
    const std::size_t from = texel_bytes(format);
    const std::size_t to = texel_bytes(packed);
    const std::size_t count = level.size() / from;
    if (packed == format) {
        bytes.insert(bytes.end(), level.begin(), level.end());
    } else {
        bytes.resize(start + count * to);
        for (std::size_t texel = 0; is_depth(format) && texel < count; ++texel)
            store_texel(packed, load_texel(format, &level[texel * from]), &bytes[start + texel * to]);
        std::array<std::uint8_t, 16> opaque{};
        store_texel(packed, {0, 0, 0, 1}, opaque.data());
        for (std::size_t texel = 0; !is_depth(format) && texel < count; ++texel) {
            std::memcpy(opaque.data(), &level[texel * from], from);
            std::memcpy(&bytes[start + texel * to], opaque.data(), to);
        }
    }
    reorder_bits(packed, std::span(bytes).subspan(start), false);
}

/// The slices of a 3D image lie along z, and are no layers.
struct Placed {
    vk::ImageSubresourceLayers layers;
    std::array<vk::Offset3D, 2> corners;
};

Placed place_region(const Region& region, const StoredImage& image) {
    const bool solid = image.shape.kind == TextureKind::d3;
    const int height = image.shape.level(region.level).height;
    const auto row = [&](int y) { return image.top_first ? height - y : y; };
    const Box& box = region.box;
    return {{.aspectMask = aspects_of(image.shape.format),
             .mipLevel = u32(region.level),
             .baseArrayLayer = u32(solid ? 0 : region.layer),
             .layerCount = u32(solid ? 1 : region.layers)},
            {{{.x = box.x, .y = row(box.y), .z = solid ? region.layer : 0},
              {.x = box.x + box.width,
               .y = row(box.y + box.height),
               .z = solid ? region.layer + region.layers : 1}}}};
}

/// The one of Vulkan's own borders that has this colour, for floats.
std::optional<vk::BorderColor> standard_border(const std::array<double, 4>& color) {
    if (color == std::array<double, 4>{}) return vk::BorderColor::eFloatTransparentBlack;
    if (color == std::array<double, 4>{0, 0, 0, 1}) return vk::BorderColor::eFloatOpaqueBlack;
    if (color == std::array<double, 4>{1, 1, 1, 1}) return vk::BorderColor::eFloatOpaqueWhite;
    return std::nullopt;
}

vk::BorderColor border_of(const Sampling& sampling, Format format) {
    using enum vk::BorderColor;
    if (has_custom_border(sampling)) return is_integer(format) ? eIntCustomEXT : eFloatCustomEXT;
    // One that is never reached is left as plain as can be.
    const bool is_moot = !sampling.reaches_border() && sampling.view.swizzle != TextureView().swizzle;
    const vk::BorderColor color =
        is_moot ? eFloatTransparentBlack : standard_border(sampling.border).value_or(eFloatTransparentBlack);
    if (!is_integer(format)) return color;
    return color == eFloatOpaqueBlack   ? eIntOpaqueBlack
           : color == eFloatOpaqueWhite ? eIntOpaqueWhite
                                        : eIntTransparentBlack;
}

}  // namespace

vk::Format image_format(Format format, const Features& features) {
    return to_vulkan(kept_format(format, features));
}

vk::ImageAspectFlags main_aspect(Format format) {
    return is_depth(format) ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor;
}

vk::ImageAspectFlags aspects_of(Format format) {
    return has_stencil(format) ? main_aspect(format) | vk::ImageAspectFlagBits::eStencil
                               : main_aspect(format);
}

vk::Extent3D extent_of(const TextureShape& shape) {
    return {.width = u32(shape.width),
            .height = u32(shape.height),
            .depth = u32(shape.kind == TextureKind::d3 ? shape.layers : 1)};
}

Format downloaded_format(Format format, const Features& features) {
    const Format kept = kept_format(format, features);
    if (kept == Format::depth24_stencil8) return Format::depth24;
    return kept == Format::depth32f_stencil8 ? Format::depth32f : kept;
}

bool has_other_bit_order(Format format) {
    return format == Format::rgba4 || format == Format::rgb5_a1 || format == Format::depth24;
}

void to_opengl_bit_order(Format format, std::vector<std::uint8_t>& texels) {
    reorder_bits(format, texels, true);
}

PackedTexels pack_texels(const Texture& texture, const Features& features) {
    const Format format = texture.shape.format;
    PackedTexels packed;
    for (int level = 0; level < std::ssize(texture.levels); ++level) {
        const auto begin = [&](vk::ImageAspectFlags aspect) {
            if (is_depth(format)) packed.bytes.resize((packed.bytes.size() + 3) / 4 * 4);
            const Placed all = place_region(whole_region(texture.shape, level), {texture.shape});
            packed.regions.push_back({.bufferOffset = packed.bytes.size(),
                                      .imageSubresource = all.layers,
                                      .imageExtent = extent_of(texture.shape.level(level))});
            packed.regions.back().imageSubresource.aspectMask = aspect;
        };
        const std::vector<std::uint8_t>& texels = texture.levels[level];
        begin(main_aspect(format));
        append_main_aspect(texels, format, downloaded_format(format, features), packed.bytes);
        if (!has_stencil(format)) continue;
        begin(vk::ImageAspectFlagBits::eStencil);
        for (std::size_t at = format == Format::depth24_stencil8 ? 0 : 4; at < texels.size();
             at += texel_bytes(format))
            packed.bytes.push_back(texels[at]);
    }
    return packed;
}

vk::ComponentMapping components_of(const TextureView& view) {
    if (view.swizzle == TextureView().swizzle) return {};
    return {.r = to_vulkan(view.swizzle[0]),
            .g = to_vulkan(view.swizzle[1]),
            .b = to_vulkan(view.swizzle[2]),
            .a = to_vulkan(view.swizzle[3])};
}

vk::ImageViewCreateInfo describe_view(const TextureShape& shape, int levels, const TextureView& view,
                                      const Features& features) {
    return {
        .viewType = to_vulkan(shape.kind),
        .format = image_format(shape.format, features),
        .components = components_of(view),
        .subresourceRange = {.aspectMask = main_aspect(shape.format),
                             .baseMipLevel = u32(view.base_level),
                             .levelCount = u32(std::min(view.max_level, levels - 1) - view.base_level + 1),
                             .layerCount = VK_REMAINING_ARRAY_LAYERS}};
}

bool has_custom_border(const Sampling& sampling) {
    return sampling.reaches_border() && !standard_border(sampling.border);
}

bool has_swizzled_border(const Sampling& sampling) {
    return sampling.reaches_border() && sampling.view.swizzle != TextureView().swizzle &&
           standard_border(sampling.border).value_or(vk::BorderColor::eFloatOpaqueBlack) ==
               vk::BorderColor::eFloatOpaqueBlack;
}

vk::SamplerCreateInfo describe_sampler(const Sampling& sampling, Format format, const Features& features) {
    const auto filter = [](Filter each) {
        return each == Filter::linear ? vk::Filter::eLinear : vk::Filter::eNearest;
    };
    // Vulkan has no filter without mipmaps. Its spec gives this clamp as the equal of OpenGL's.
    const float most_lod = sampling.mip_filter ? VK_LOD_CLAMP_NONE : 0.25F;
    return {.flags = sampling.seamless ? vk::SamplerCreateFlags()
                                       : vk::SamplerCreateFlagBits::eNonSeamlessCubeMapEXT,
            .magFilter = filter(sampling.filter),
            .minFilter = filter(sampling.min_filter.value_or(sampling.filter)),
            .mipmapMode = sampling.mip_filter == Filter::linear ? vk::SamplerMipmapMode::eLinear
                                                                : vk::SamplerMipmapMode::eNearest,
            .addressModeU = to_vulkan(sampling.wrap[0]),
            .addressModeV = to_vulkan(sampling.wrap[1]),
            .addressModeW = to_vulkan(sampling.wrap[2]),
            // OpenGL holds these two to the device's limits by itself.
            .mipLodBias = std::clamp(sampling.lod_bias, -features.most_lod_bias, features.most_lod_bias),
            .anisotropyEnable = sampling.anisotropy > 1,
            .maxAnisotropy = std::min(sampling.anisotropy, features.most_anisotropy),
            .compareEnable = sampling.compare.has_value(),
            .compareOp = to_vulkan(sampling.compare.value_or(Comparison::never)),
            .minLod = std::clamp(sampling.min_lod, 0.0F, most_lod),
            .maxLod = std::clamp(sampling.max_lod, 0.0F, most_lod),
            .borderColor = border_of(sampling, format)};
}

vk::ImageCopy describe_copy(const CopiedPart& part, const StoredImage& from, const StoredImage& to) {
    const Placed source = place_region(part.from, from);
    const Placed destination = place_region(part.to, to);
    const auto first_corner = [](const Placed& placed) {
        return vk::Offset3D(placed.corners[0]).setY(std::min(placed.corners[0].y, placed.corners[1].y));
    };
    const bool solid = from.shape.kind == TextureKind::d3 || to.shape.kind == TextureKind::d3;
    return {.srcSubresource = source.layers,
            .srcOffset = first_corner(source),
            .dstSubresource = destination.layers,
            .dstOffset = first_corner(destination),
            .extent = {.width = u32(part.to.box.width),
                       .height = u32(part.to.box.height),
                       .depth = u32(solid ? part.to.layers : 1)}};
}

std::vector<vk::ImageCopy> row_by_row(const vk::ImageCopy& copy) {
    std::vector<vk::ImageCopy> rows(copy.extent.height, copy);
    for (int y = 0; y < std::ssize(rows); ++y) {
        rows[y].srcOffset.y += y;
        rows[y].dstOffset.y += static_cast<int>(rows.size()) - 1 - y;
        rows[y].extent.height = 1;
    }
    return rows;
}

vk::ImageBlit describe_blit(const CopiedPart& part, const StoredImage& from, const StoredImage& to) {
    Placed source = place_region(part.from, from);
    Placed destination = place_region(part.to, to);
    if (to.top_first && !is_1d(to.shape.kind)) {
        std::swap(source.corners[0].y, source.corners[1].y);
        std::swap(destination.corners[0].y, destination.corners[1].y);
    }
    // A 1D image's one row cannot be mirrored.
    for (const auto& [placed, image] : {std::pair{&source, &from}, std::pair{&destination, &to}})
        if (is_1d(image->shape.kind)) std::tie(placed->corners[0].y, placed->corners[1].y) = std::pair{0, 1};
    return {.srcSubresource = source.layers,
            .srcOffsets = source.corners,
            .dstSubresource = destination.layers,
            .dstOffsets = destination.corners};
}

vk::Filter filter_of(const CopiedPart& part) {
    return part.way == CopiedPart::Way::nearest ? vk::Filter::eNearest : vk::Filter::eLinear;
}

}  // namespace gsplay::vulkan
