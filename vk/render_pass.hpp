#pragma once

#include <map>

#include "vk/target.hpp"

namespace gsplay::vulkan {

/// One subpass that draws into all the attachments, after all earlier commands and before all later ones.
/// With `views`, each draw goes into that many layers.
vk::raii::RenderPass make_render_pass(const Device& device,
                                      const std::vector<vk::AttachmentDescription>& attachments,
                                      bool last_is_depth, std::uint32_t views = 0);

/// The attachments of a `Pass`.
class RenderPass {
public:
    RenderPass(const Device& device, const Pass& pass, const std::vector<std::shared_ptr<Target>>& targets);

    /// Begins it with the pass's clears, or, to go on after a break, with none.
    void begin(const vk::raii::CommandBuffer& commands, bool clear) const;
    /// For a device whose vertex stage cannot choose a layer: makes a framebuffer of each, and goes on in
    /// one.
    void add_layer_framebuffers(const Device& device);
    void resume_in_layer(const vk::raii::CommandBuffer& commands, std::uint32_t layer) const;
    [[nodiscard]] vk::RenderPass handle() const { return *clearing_; }
    /// The same with multiview, which is made when it is first asked for and never clears.
    vk::RenderPass with_views(const Device& device, std::uint32_t views);
    void resume_with_views(const vk::raii::CommandBuffer& commands, std::uint32_t views) const;

    std::vector<Target*> attachments;  ///< The colours, then the depth.
    vk::Extent2D extent;

private:
    vk::raii::RenderPass clearing_{nullptr};
    vk::raii::RenderPass resuming_{nullptr};
    vk::raii::Framebuffer framebuffer_{nullptr};
    std::vector<vk::raii::ImageView> layer_views_;
    std::vector<vk::raii::Framebuffer> layer_framebuffers_;
    std::map<std::uint32_t, std::pair<vk::raii::RenderPass, vk::raii::Framebuffer>> by_views_;
    std::vector<vk::ClearValue> clear_values_;
};

}  // namespace gsplay::vulkan
