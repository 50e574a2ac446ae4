#pragma once

#include "vk/target.hpp"

namespace gsplay::vulkan {

/// One subpass that draws into all the attachments, after all earlier commands and before all later ones.
vk::raii::RenderPass make_render_pass(const Device& device,
                                      const std::vector<vk::AttachmentDescription>& attachments,
                                      bool last_is_depth);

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

    std::vector<Target*> attachments;  ///< The colours, then the depth.
    vk::Extent2D extent;

private:
    vk::raii::RenderPass clearing_{nullptr};
    vk::raii::RenderPass resuming_{nullptr};
    vk::raii::Framebuffer framebuffer_{nullptr};
    std::vector<vk::raii::ImageView> layer_views_;
    std::vector<vk::raii::Framebuffer> layer_framebuffers_;
    std::vector<vk::ClearValue> clear_values_;
};

}  // namespace gsplay::vulkan
