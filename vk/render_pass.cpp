// OpenGL binds a framebuffer object and clears it at any time. A Vulkan render pass says beforehand what the
// attachments are, and whether each is cleared or kept, so that a tiled GPU need not load them. Its
// framebuffer names the images.

#include "vk/render_pass.hpp"

#include <algorithm>

#include "vk/support.hpp"
#include "vk/texture.hpp"

namespace gsplay::vulkan {
namespace {

std::vector<vk::AttachmentDescription> describe_attachments(const std::vector<Target*>& targets,
                                                            const Pass& clears) {
    const auto load_op = [](bool cleared) {
        return cleared ? vk::AttachmentLoadOp::eClear : vk::AttachmentLoadOp::eLoad;
    };
    std::vector<vk::AttachmentDescription> attachments;
    for (const Target* target : targets) {
        const bool deep = is_depth(target->shape.format);
        attachments.push_back(
            {.format = target->format,
             .samples = static_cast<vk::SampleCountFlagBits>(target->samples),
             .loadOp = load_op(deep ? clears.clear_depth.has_value() : clears.clear_color.has_value()),
             .storeOp = vk::AttachmentStoreOp::eStore,
             .stencilLoadOp = load_op(deep && clears.clear_stencil),
             .stencilStoreOp = vk::AttachmentStoreOp::eStore,
             .initialLayout = Target::layout,
             .finalLayout = Target::layout});
    }
    return attachments;
}

vk::ClearValue clear_value(const Pass& pass, Format format) {
    if (is_depth(format))
        return vk::ClearDepthStencilValue{.depth = pass.clear_depth.value_or(1),
                                          .stencil = pass.clear_stencil.value_or(0)};
    const std::array<float, 4> color = pass.clear_color.value_or(std::array<float, 4>{});
    return is_integer(format) ? vk::ClearColorValue(integer_clear(exact_clear(color, format)))
                              : vk::ClearColorValue(exact_clear(color, format));
}

}  // namespace

vk::raii::RenderPass make_render_pass(const Device& device,
                                      const std::vector<vk::AttachmentDescription>& attachments,
                                      bool last_is_depth, std::uint32_t views) {
    std::vector<vk::AttachmentReference> colors;
    while (colors.size() < attachments.size() - (last_is_depth ? 1 : 0))
        colors.push_back(
            {.attachment = u32(colors.size()), .layout = vk::ImageLayout::eColorAttachmentOptimal});
    const vk::AttachmentReference depth{.attachment = u32(colors.size()),
                                        .layout = vk::ImageLayout::eDepthStencilAttachmentOptimal};
    const auto subpass = vk::SubpassDescription{.pDepthStencilAttachment = last_is_depth ? &depth : nullptr}
                             .setColorAttachments(colors);

    // These order the changes of layout on the way in and out.
    using enum vk::PipelineStageFlagBits;
    constexpr auto writes = vk::AccessFlagBits::eMemoryWrite;
    const std::array<vk::SubpassDependency, 2> dependencies{{{.srcSubpass = VK_SUBPASS_EXTERNAL,
                                                              .dstSubpass = 0,
                                                              .srcStageMask = eAllCommands,
                                                              .dstStageMask = eAllGraphics,
                                                              .srcAccessMask = writes,
                                                              .dstAccessMask = any_access},
                                                             {.srcSubpass = 0,
                                                              .dstSubpass = VK_SUBPASS_EXTERNAL,
                                                              .srcStageMask = eAllGraphics,
                                                              .dstStageMask = eAllCommands,
                                                              .srcAccessMask = writes,
                                                              .dstAccessMask = any_access}}};
    const auto view_mask = static_cast<std::uint32_t>((std::uint64_t{1} << views) - 1);
    const vk::RenderPassMultiviewCreateInfo multiview{.subpassCount = 1, .pViewMasks = &view_mask};
    return device.handle.createRenderPass(vk::RenderPassCreateInfo{.pNext = views > 0 ? &multiview : nullptr}
                                              .setAttachments(attachments)
                                              .setSubpasses(subpass)
                                              .setDependencies(dependencies));
}

RenderPass::RenderPass(const Device& device, const Pass& pass,
                       const std::vector<std::shared_ptr<Target>>& targets) {
    for (const std::size_t color : pass.colors) attachments.push_back(targets[color].get());
    if (pass.depth) attachments.push_back(targets[*pass.depth].get());
    std::vector<vk::ImageView> views;
    for (const Target* target : attachments) {
        views.push_back(target->attachment_view());
        clear_values_.push_back(clear_value(pass, target->shape.format));
    }
    const TextureShape& shape = attachments.front()->shape;
    check_framebuffer(device.limits, pass, shape);
    extent = vk::Extent2D{.width = u32(shape.width), .height = u32(shape.height)};
    clearing_ = make_render_pass(device, describe_attachments(attachments, pass), pass.depth.has_value());
    resuming_ = make_render_pass(device, describe_attachments(attachments, {}), pass.depth.has_value());
    framebuffer_ = device.handle.createFramebuffer(vk::FramebufferCreateInfo{
        .renderPass = *clearing_, .width = extent.width, .height = extent.height, .layers = u32(shape.layers)}
                                                       .setAttachments(views));
}

vk::RenderPass RenderPass::with_views(const Device& device, std::uint32_t views) {
    if (!by_views_.contains(views)) {
        std::vector<vk::ImageView> images(attachments.size());
        std::ranges::transform(attachments, images.begin(), &Target::attachment_view);
        vk::raii::RenderPass pass = make_render_pass(device, describe_attachments(attachments, {}),
                                                     is_depth(attachments.back()->shape.format), views);
        vk::raii::Framebuffer framebuffer = device.handle.createFramebuffer(vk::FramebufferCreateInfo{
            .renderPass = *pass, .width = extent.width, .height = extent.height, .layers = 1}
                                                                                .setAttachments(images));
        by_views_.try_emplace(views, std::move(pass), std::move(framebuffer));
    }
    return *by_views_.at(views).first;
}

void RenderPass::resume_with_views(const vk::raii::CommandBuffer& commands, std::uint32_t views) const {
    const auto& [pass, framebuffer] = by_views_.at(views);
    commands.beginRenderPass(
        {.renderPass = *pass, .framebuffer = *framebuffer, .renderArea = {.extent = extent}},
        vk::SubpassContents::eInline);
}

void RenderPass::add_layer_framebuffers(const Device& device) {
    for (auto layer = u32(layer_framebuffers_.size()); layer < u32(attachments.front()->shape.layers);
         ++layer) {
        std::vector<vk::ImageView> views;
        for (const Target* target : attachments) {
            layer_views_.push_back(device.handle.createImageView(
                {.image = target->image(),
                 .viewType = is_1d(target->shape.kind) ? vk::ImageViewType::e1D : vk::ImageViewType::e2D,
                 .format = target->format,
                 .subresourceRange = {.aspectMask = aspects_of(target->shape.format),
                                      .levelCount = 1,
                                      .baseArrayLayer = layer,
                                      .layerCount = 1}}));
            views.push_back(*layer_views_.back());
        }
        layer_framebuffers_.push_back(device.handle.createFramebuffer(vk::FramebufferCreateInfo{
            .renderPass = *resuming_, .width = extent.width, .height = extent.height, .layers = 1}
                                                                          .setAttachments(views)));
    }
}

void RenderPass::resume_in_layer(const vk::raii::CommandBuffer& commands, std::uint32_t layer) const {
    commands.beginRenderPass({.renderPass = *resuming_,
                              .framebuffer = *layer_framebuffers_.at(layer),
                              .renderArea = {.extent = extent}},
                             vk::SubpassContents::eInline);
}

void RenderPass::begin(const vk::raii::CommandBuffer& commands, bool clear) const {
    vk::RenderPassBeginInfo info{.renderPass = clear ? *clearing_ : *resuming_,
                                 .framebuffer = *framebuffer_,
                                 .renderArea = {.extent = extent}};
    commands.beginRenderPass(info.setClearValues(clear_values_), vk::SubpassContents::eInline);
}

}  // namespace gsplay::vulkan
