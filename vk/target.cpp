// OpenGL draws into a texture and reads it back with glReadPixels. A Vulkan image must declare each such use
// when it is made, and the CPU cannot read it: a command copies it to a buffer, and a fence says when that is
// done.

#include "vk/target.hpp"

#include <algorithm>

#include "common/plan/renderer.hpp"
#include "vk/texture.hpp"

namespace gsplay::vulkan {
namespace {

constexpr vk::ImageUsageFlags copy_usage =
    vk::ImageUsageFlagBits::eTransferSrc | vk::ImageUsageFlagBits::eTransferDst;

vk::ImageUsageFlags target_usage(const gsplay::Target& target) {
    const vk::ImageUsageFlags attached = is_depth(target.shape.format)
                                             ? vk::ImageUsageFlagBits::eDepthStencilAttachment
                                             : vk::ImageUsageFlagBits::eColorAttachment;
    return copy_usage | vk::ImageUsageFlagBits::eSampled |
           (target.is_attachable() ? attached : vk::ImageUsageFlags());
}

/// A pass sees a cube as six layers.
vk::ImageViewType attached_type(const TextureShape& shape) {
    if (is_1d(shape.kind)) return to_vulkan(shape.kind);
    return shape.layers > 1 ? vk::ImageViewType::e2DArray : vk::ImageViewType::e2D;
}

/// Every level, in another row order or the same.
std::vector<vk::ImageCopy> whole_copy(const gsplay::Target& target, bool turned = false) {
    std::vector<vk::ImageCopy> regions;
    for (int level = 0; level < target.levels; ++level) {
        const Region all = whole_region(target.shape, level);
        const vk::ImageCopy copy = describe_copy({all, all}, {target.shape}, {target.shape});
        const std::vector<vk::ImageCopy> parts = turned ? row_by_row(copy) : std::vector{copy};
        regions.insert(regions.end(), parts.begin(), parts.end());
    }
    return regions;
}

}  // namespace

/// `vkCmdResolveImage` takes only colours. Depth and stencil are resolved at the end of a render pass, here
/// of one that draws nothing.
struct Target::DepthResolve {
    DepthResolve(const Device& device, const std::shared_ptr<const Target>& from, const Target& to)
        : source(from) {
        std::array<vk::AttachmentDescription2, 2> attachments;
        attachments.fill({.format = to.format, .initialLayout = layout, .finalLayout = layout});
        attachments[0].samples = static_cast<vk::SampleCountFlagBits>(from->samples);
        const vk::AttachmentReference2 samples{.attachment = 0, .layout = layout};
        const vk::AttachmentReference2 resolved{.attachment = 1, .layout = layout};
        const vk::SubpassDescriptionDepthStencilResolve resolve{
            .depthResolveMode = vk::ResolveModeFlagBits::eSampleZero,
            .stencilResolveMode = vk::ResolveModeFlagBits::eSampleZero,
            .pDepthStencilResolveAttachment = &resolved};
        const vk::SubpassDescription2 subpass{.pNext = &resolve, .pDepthStencilAttachment = &samples};
        pass = device.handle.createRenderPass2(
            vk::RenderPassCreateInfo2{}.setAttachments(attachments).setSubpasses(subpass));
        const std::array views{from->attachment_view(), to.attachment_view()};
        framebuffer = device.handle.createFramebuffer(vk::FramebufferCreateInfo{
            .renderPass = *pass, .width = u32(to.shape.width), .height = u32(to.shape.height), .layers = 1}
                                                          .setAttachments(views));
    }

    std::weak_ptr<const Target> source;
    vk::raii::RenderPass pass{nullptr};
    vk::raii::Framebuffer framebuffer{nullptr};
};

struct Target::Readback {
    Readback(Device& device, vk::DeviceSize bytes)
        : buffer(device, bytes, vk::BufferUsageFlagBits::eTransferDst, Access::download), copy(device, 1) {}

    Buffer buffer;
    Frames copy;
    bool top_first = false;
    std::vector<std::uint8_t> reordered;
    Image converted;
};

Target::Target(Device& device, const gsplay::Target& description)
    : description(description),
      shape(description.shape),
      samples(description.samples),
      format(image_format(shape.format, device.features)),
      device_(device),
      image_(make_image(device, shape, description.levels, samples, target_usage(description))),
      sampled_view_(make_sampled_view(device, image(), shape, description.levels)) {
    if (description.is_attachable())
        attachment_view_ = make_view(device, image(), attached_type(shape), format, aspects_of(shape.format));
    if (description.texels) upload_texels(device, image(), *description.texels, layout);
}

void Target::clear(const vk::raii::CommandBuffer& commands) {
    if (description.texels) return;
    const vk::ImageSubresourceRange all{.aspectMask = aspects_of(shape.format),
                                        .levelCount = u32(description.levels),
                                        .layerCount = u32(shape.kind == TextureKind::d3 ? 1 : shape.layers)};
    const std::array<float, 4> zero = exact_clear({}, shape.format);
    transition(commands, image(), all.aspectMask, vk::ImageLayout::eUndefined, layout);
    if (is_depth(shape.format))
        commands.clearDepthStencilImage(image(), layout, {.depth = 1}, all);
    else
        commands.clearColorImage(
            image(), layout,
            is_integer(shape.format) ? vk::ClearColorValue(integer_clear(zero)) : vk::ClearColorValue(zero),
            all);
    top_first = false;
}

void Target::set_row_order(const vk::raii::CommandBuffer& commands, bool wanted_top_first) {
    if (std::exchange(top_first, wanted_top_first) == wanted_top_first) return;
    if (!*spare_.handle)
        spare_ = make_image(device_, shape, description.levels, samples, target_usage(description));
    full_barrier(commands);
    transition(commands, *spare_.handle, aspects_of(shape.format), vk::ImageLayout::eUndefined, layout);
    commands.copyImage(image(), layout, *spare_.handle, layout, whole_copy(description));
    full_barrier(commands);
    commands.copyImage(*spare_.handle, layout, image(), layout, whole_copy(description, true));
    full_barrier(commands);
}

void Target::prepare_copy(const std::shared_ptr<const Target>& source,
                          const std::optional<CopiedPart>& part) {
    if (part && part->way != CopiedPart::Way::bits) {
        device_.require(source->format, vk::FormatFeatureFlagBits::eBlitSrc, "scale, mirror or convert");
        if (shape.format != Format::r11f_g11f_b10f || !device_.features.workarounds.unlisted_features)
            device_.require(format, vk::FormatFeatureFlagBits::eBlitDst, "scale, mirror or convert into");
        if (part->way != CopiedPart::Way::nearest)
            device_.require(source->format, vk::FormatFeatureFlagBits::eSampledImageFilterLinear, "filter");
    }
    std::erase_if(depth_resolves_, [](const auto& each) { return each->source.expired(); });
    if (is_depth(shape.format) && source->samples > samples &&
        std::ranges::none_of(depth_resolves_,
                             [&](const auto& each) { return each->source.lock() == source; }))
        depth_resolves_.push_back(std::make_shared<DepthResolve>(device_, source, *this));
}

void Target::copy_from(const vk::raii::CommandBuffer& commands, const Target& source,
                       const std::optional<CopiedPart>& part) {
    const StoredImage from{source.shape, source.top_first};
    const StoredImage to{shape, top_first};
    if (part && part->way != CopiedPart::Way::bits)
        return commands.blitImage(source.image(), layout, image(), layout, describe_blit(*part, from, to),
                                  filter_of(*part));
    if (part) {
        const vk::ImageCopy copy = describe_copy(*part, from, to);
        return commands.copyImage(source.image(), layout, image(), layout,
                                  from.top_first != to.top_first ? row_by_row(copy) : std::vector{copy});
    }
    top_first = source.top_first;
    const std::vector<vk::ImageCopy> whole = whole_copy(description);
    if (source.samples == samples) return commands.copyImage(source.image(), layout, image(), layout, whole);
    if (!is_depth(shape.format))
        return commands.resolveImage(source.image(), layout, image(), layout,
                                     vk::ImageResolve{.srcSubresource = whole[0].srcSubresource,
                                                      .dstSubresource = whole[0].dstSubresource,
                                                      .extent = whole[0].extent});
    const DepthResolve& resolve = **std::ranges::find_if(
        depth_resolves_, [&](const auto& each) { return each->source.lock().get() == &source; });
    commands.beginRenderPass(
        {.renderPass = *resolve.pass,
         .framebuffer = *resolve.framebuffer,
         .renderArea = {.extent = {.width = u32(shape.width), .height = u32(shape.height)}}},
        vk::SubpassContents::eInline);
    commands.endRenderPass();
}

void Target::start_read() {
    const vk::DeviceSize bytes = image_bytes(downloaded_format(shape.format, device_.features), shape.width,
                                             shape.height, shape.layers);
    if (!readback_) readback_ = std::make_shared<Readback>(device_, bytes);
    readback_->top_first = top_first;
    const vk::BufferImageCopy layers{
        .imageSubresource = {.aspectMask = main_aspect(shape.format),
                             .layerCount = u32(shape.kind == TextureKind::d3 ? 1 : shape.layers)},
        .imageExtent = extent_of(shape)};
    const vk::raii::CommandBuffer& commands = readback_->copy.begin();
    commands.copyImageToBuffer(image(), layout, *readback_->buffer.handle, layers);
    full_barrier(commands);
    readback_->copy.submit();
}

ImageView Target::finish_read() {
    if (!readback_) throw std::logic_error("finish_read before start_read");
    readback_->copy.wait();
    const std::uint8_t* texels = readback_->buffer.read(device_);
    const Format downloaded = downloaded_format(shape.format, device_.features);
    const bool stacks_upside_down = readback_->top_first && shape.layers > 1;
    if (stacks_upside_down || has_other_bit_order(downloaded)) {
        std::vector<std::uint8_t>& bytes = readback_->reordered;
        const std::size_t layer_bytes = image_bytes(downloaded, shape.width, shape.height, 1);
        bytes.resize(layer_bytes * shape.layers);
        for (int layer = 0; layer < shape.layers; ++layer)
            std::copy_n(texels + layer * layer_bytes, layer_bytes,
                        &bytes[(stacks_upside_down ? shape.layers - 1 - layer : layer) * layer_bytes]);
        to_opengl_bit_order(downloaded, bytes);
        texels = bytes.data();
    }
    const void* pixels = readback_pixels(shape, downloaded, texels, readback_->converted);
    return (readback_->top_first ? ImageView::top_first : ImageView::bottom_first)(readback_layout(shape),
                                                                                   pixels);
}

}  // namespace gsplay::vulkan
