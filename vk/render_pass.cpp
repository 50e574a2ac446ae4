#include "vk/render_pass.hpp"

#include "vk/support.hpp"
#include "vk/texture.hpp"

namespace gsplay::vulkan {
namespace {

vk::raii::RenderPass make_render_pass(const Device& device, const std::vector<Target*>& attachments,
                                      const Pass& clears) {
    const auto load_op = [](bool cleared) {
        return cleared ? vk::AttachmentLoadOp::eClear : vk::AttachmentLoadOp::eLoad;
    };
    std::vector<vk::AttachmentDescription> descriptions;
    std::vector<vk::AttachmentReference> colors;
    std::optional<vk::AttachmentReference> depth;
    for (const Target* target : attachments) {
        const auto index = static_cast<std::uint32_t>(descriptions.size());
        const bool deep = is_depth(target->shape.format);
        descriptions.emplace_back(
            vk::AttachmentDescriptionFlags{}, format_of(target->shape.format),
            static_cast<vk::SampleCountFlagBits>(target->samples),
            load_op(deep ? clears.clear_depth.has_value() : clears.clear_color.has_value()),
            vk::AttachmentStoreOp::eStore, load_op(deep && clears.clear_stencil),
            vk::AttachmentStoreOp::eStore, Target::layout, Target::layout);
        if (deep)
            depth.emplace(index, vk::ImageLayout::eDepthStencilAttachmentOptimal);
        else
            colors.emplace_back(index, vk::ImageLayout::eColorAttachmentOptimal);
    }
    const vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, {}, colors, {},
                                         depth ? &*depth : nullptr);

    // These order the changes of layout on the way in and out.
    using Stage = vk::PipelineStageFlagBits;
    const vk::AccessFlags writes = vk::AccessFlagBits::eMemoryWrite;
    const vk::AccessFlags all = writes | vk::AccessFlagBits::eMemoryRead;
    const std::array dependencies{
        vk::SubpassDependency(VK_SUBPASS_EXTERNAL, 0, Stage::eAllCommands, Stage::eAllGraphics, writes, all),
        vk::SubpassDependency(0, VK_SUBPASS_EXTERNAL, Stage::eAllGraphics, Stage::eAllCommands, writes, all)};
    return device.handle.createRenderPass({{}, descriptions, subpass, dependencies});
}

vk::ClearValue clear_value(const Pass& pass, Format format) {
    if (is_depth(format))
        return vk::ClearDepthStencilValue(pass.clear_depth.value_or(1), pass.clear_stencil.value_or(0));
    const std::array<float, 4> color = pass.clear_color.value_or(std::array<float, 4>{});
    return is_integer(format) ? vk::ClearColorValue(integer_clear(color))
                              : vk::ClearColorValue(exact_clear(color, format));
}

}  // namespace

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
    extent = vk::Extent2D(shape.width, shape.height);
    clearing_ = make_render_pass(device, attachments, pass);
    resuming_ = make_render_pass(device, attachments, Pass{});
    framebuffer_ = device.handle.createFramebuffer(
        {{}, *clearing_, views, extent.width, extent.height, static_cast<std::uint32_t>(shape.layers)});
}

void RenderPass::begin(const vk::raii::CommandBuffer& commands, bool clear) const {
    commands.beginRenderPass({clear ? *clearing_ : *resuming_, *framebuffer_, {{}, extent}, clear_values_},
                             vk::SubpassContents::eInline);
}

}  // namespace gsplay::vulkan
