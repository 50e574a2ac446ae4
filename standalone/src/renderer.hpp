// Turns a scene's calls into Vulkan commands.
#pragma once

#include <map>

#include "frame.hpp"
#include "pipeline.hpp"

class Renderer {
public:
    explicit Renderer(const Device& device) : device_(device) {}

    /// Sets what `window_size` stands for. The device must be idle.
    void resize(VkExtent2D window);
    /// The calls below go into this frame, until the next `begin_frame`.
    VkCommandBuffer begin_frame(Frame& frame);

    void begin_pass(const Pass& pass);
    void end_pass();
    /// Between passes: copies a target to another, and averages its samples if the other has only one.
    void copy(const Image& from, const Image& to);
    /// Copies a part, with all its aspects. `flip` is for images whose rows are in unlike orders.
    void copy(const Image& from, const Image& to, VkImageCopy region, bool flip = false);
    void blit(const Image& from, const Image& to, VkImageBlit region, VkFilter filter);
    /// Between passes: copies these parts of each captured vertex into a buffer whose elements are `stride`
    /// bytes apart.
    void gather(const Buffer& captured, const Buffer& to, VkDeviceSize stride,
                const std::vector<VkBufferCopy>& parts);

    /// Within a pass, or between passes for its compute shader. It forgets all that was bound.
    void use(const Pipeline& pipeline);
    /// Until the next `use`, in place of the whole target.
    void set_viewports(const std::vector<VkViewport>& viewports, const std::vector<VkRect2D>& scissors);
    /// Each draw takes a copy of the block as it then is.
    template <typename Block>
    void bind_uniforms(Slot slot, const Block& block) {
        bound_[slot] = {.block = std::as_bytes(std::span(&block, 1))};
    }
    template <typename Block>
    void bind_push_constants(const Block& block) {
        pushed_ = std::as_bytes(std::span(&block, 1));
    }
    void bind_texture(Slot slot, const Image& image, const VkSamplerCreateInfo& sampler,
                      const View& view = plain_view);
    /// For a storage block or a `samplerBuffer`.
    void bind_buffer(Slot slot, const Buffer& buffer);

    void dispatch(uint32_t x, uint32_t y);
    void draw(const Mesh& mesh);
    /// Draws, and records the vertices that come out. They can be read from the next pass on.
    void capture(const Mesh& mesh, const Buffer& into);

    const DeviceImage& image(const Image& image);

private:
    struct DevicePass {
        Owned<VkRenderPass> handle;
        Owned<VkFramebuffer> framebuffer;
    };
    struct Bound {
        std::span<const std::byte> block{};
        VkDescriptorImageInfo image{};
        VkDescriptorBufferInfo buffer{};
        VkBufferView texels = VK_NULL_HANDLE;
    };

    DeviceBuffer& buffer(const Buffer& buffer);
    void transfer(const Image& from, const Image& to,
                  const std::function<void(VkImageLayout, VkImageLayout)>& record);
    void resolve_depth(const Image& from, const Image& to);
    void bind_inputs(const Mesh& mesh);
    void bind_resources();
    [[nodiscard]] VkPipelineBindPoint bind_point() const {
        return pass_ != nullptr ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    }
    void issue(const Mesh& mesh);

    const Device& device_;
    VkExtent2D window_{};
    std::map<const Buffer*, DeviceBuffer> buffers_;
    std::map<const Buffer*, DeviceBuffer>
        spare_buffers_;  ///< A draw cannot capture into the buffer that it reads.
    std::map<const Image*, DeviceImage> images_;
    std::map<std::pair<const Image*, const View*>, Owned<VkImageView>> views_;
    std::map<std::pair<const VkSamplerCreateInfo*, VkFormat>, Owned<VkSampler>> samplers_;
    std::map<std::pair<const Image*, const Image*>, DevicePass> depth_resolves_;
    std::map<const Pass*, DevicePass> passes_;
    std::map<std::pair<const Pass*, const Pipeline*>, DevicePipeline> pipelines_;

    Frame* frame_ = nullptr;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    const Pass* pass_ = nullptr;
    const Program* program_ = nullptr;
    const DevicePipeline* pipeline_ = nullptr;
    std::map<Slot, Bound> bound_;
    std::span<const std::byte> pushed_;
};
