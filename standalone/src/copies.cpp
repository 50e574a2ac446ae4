// The renderer's work between passes: what OpenGL does with glBlitFramebuffer, glTexSubImage and
// glGenerateMipmap.
#include <algorithm>

#include "renderer.hpp"

/// Gives both images a layout for the transfer that `record` makes, and takes them back after it.
void Renderer::transfer(const Image& from, const Image& to,
                        const std::function<void(VkImageLayout, VkImageLayout)>& record) {
    const bool same = &from == &to;
    const VkImageLayout read = same ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout written = same ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    if (!same) image(from).transition(commands_, resting_layout, read);
    image(to).transition(commands_, resting_layout, written);
    record(read, written);
    if (!same) image(from).transition(commands_, read, resting_layout);
    image(to).transition(commands_, written, resting_layout);
}

void Renderer::copy(const Image& from, const Image& to) {
    const DeviceImage& source = image(from);
    if (from.samples != to.samples && source.layers.aspectMask != VK_IMAGE_ASPECT_COLOR_BIT)
        return resolve_depth(from, to);
    if (from.samples != to.samples)
        return transfer(from, to, [&](VkImageLayout read, VkImageLayout written) {
            const VkImageResolve all{source.layers, {}, source.layers, {}, source.extent};
            vkCmdResolveImage(commands_, source.handle, read, image(to).handle, written, 1, &all);
        });
    for (VkImageSubresourceLayers level = source.layers; level.mipLevel < from.mipLevels; ++level.mipLevel) {
        const auto halved = [&](uint32_t side) { return std::max(side >> level.mipLevel, 1U); };
        copy(from, to,
             {level,
              {},
              level,
              {},
              {halved(source.extent.width), halved(source.extent.height), halved(source.extent.depth)}});
    }
}

void Renderer::copy(const Image& from, const Image& to, VkImageCopy region, bool flip) {
    region.srcSubresource.aspectMask = region.dstSubresource.aspectMask = aspects_of(to.format);
    std::vector<VkImageCopy> parts(flip ? region.extent.height : 1, region);
    for (int32_t y = 0; flip && y < int32_t(parts.size()); ++y) {
        parts[y].srcOffset.y += y;
        parts[y].dstOffset.y += int32_t(parts.size()) - 1 - y;
        parts[y].extent.height = 1;
    }
    transfer(from, to, [&](VkImageLayout read, VkImageLayout written) {
        vkCmdCopyImage(commands_, image(from).handle, read, image(to).handle, written, uint32_t(parts.size()),
                       parts.data());
    });
}

void Renderer::blit(const Image& from, const Image& to, VkImageBlit region, VkFilter filter) {
    region.srcSubresource.aspectMask = region.dstSubresource.aspectMask = aspects_of(to.format);
    transfer(from, to, [&](VkImageLayout read, VkImageLayout written) {
        vkCmdBlitImage(commands_, image(from).handle, read, image(to).handle, written, 1, &region, filter);
    });
}

/// `vkCmdResolveImage` takes only colours. Depth and stencil are resolved at the end of a render pass, here
/// of one that draws nothing.
void Renderer::resolve_depth(const Image& from, const Image& to) {
    constexpr VkImageLayout attached = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const VkExtent2D extent{image(to).extent.width, image(to).extent.height};
    DevicePass& made = depth_resolves_[{&from, &to}];
    if (!made.handle) {
        const VkAttachmentDescription2 single{.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                              .format = to.format,
                                              .samples = to.samples,
                                              .initialLayout = attached,
                                              .finalLayout = attached};
        VkAttachmentDescription2 attachments[]{single, single};
        attachments[0].samples = from.samples;
        const VkAttachmentReference2 samples{
            .sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, .attachment = 0, .layout = attached};
        const VkAttachmentReference2 resolved{
            .sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, .attachment = 1, .layout = attached};
        const VkSubpassDescriptionDepthStencilResolve resolve{
            .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
            .depthResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
            .stencilResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
            .pDepthStencilResolveAttachment = &resolved};
        const VkSubpassDescription2 subpass{.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                            .pNext = &resolve,
                                            .pDepthStencilAttachment = &samples};
        made.handle = device_.make(vkCreateRenderPass2, vkDestroyRenderPass,
                                   {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                    .attachmentCount = 2,
                                    .pAttachments = attachments,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass});
        const VkImageView views[]{image(from).attachment_view, image(to).attachment_view};
        made.framebuffer = device_.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                        {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = made.handle,
                                         .attachmentCount = 2,
                                         .pAttachments = views,
                                         .width = extent.width,
                                         .height = extent.height,
                                         .layers = 1});
    }
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = made.handle,
                                     .framebuffer = made.framebuffer,
                                     .renderArea = {.extent = extent}};
    for (const Image* each : {&from, &to}) image(*each).transition(commands_, resting_layout, attached);
    vkCmdBeginRenderPass(commands_, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(commands_);
    for (const Image* each : {&from, &to}) image(*each).transition(commands_, attached, resting_layout);
}
