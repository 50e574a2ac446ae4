#pragma once

#include "common/plan/plan.hpp"
#include "vk/memory.hpp"

namespace gsplay::vulkan {

/// An image to draw into, to sample and to read back.
class Target {
public:
    /// The layout of every target between passes, where it is ready to be sampled or copied from.
    static constexpr vk::ImageLayout layout = vk::ImageLayout::eGeneral;

    Target(Device& device, const gsplay::Target& description);

    [[nodiscard]] vk::Image image() const { return *image_.handle; }
    [[nodiscard]] vk::ImageView sampled_view() const { return *sampled_view_; }
    [[nodiscard]] vk::ImageView attachment_view() const { return *attachment_view_; }

    /// Sets colour to zero and depth to 1, whatever layout the image was in. One with texels keeps them.
    void clear(const vk::raii::CommandBuffer& commands);
    /// Stores the rows in the other order, where they are not already in the wanted one.
    void set_row_order(const vk::raii::CommandBuffer& commands, bool wanted_top_first);
    /// Makes what such a copy needs. Throws `Refusal` where the device cannot do it.
    void prepare_copy(const std::shared_ptr<const Target>& source, const std::optional<CopiedPart>& part);
    /// As in `Copy`. A whole one brings its row order along.
    void copy_from(const vk::raii::CommandBuffer& commands, const Target& source,
                   const std::optional<CopiedPart>& part);

    void start_read();
    ImageView finish_read();

    const gsplay::Target description;
    const TextureShape shape;
    const int samples;
    const vk::Format format;
    /// False under `row-order`, where the picture's bottom row comes first, as in OpenGL.
    bool top_first = false;

private:
    struct Readback;
    struct DepthResolve;
    Device& device_;
    DeviceImage image_;
    DeviceImage spare_;  ///< For `set_row_order`, made when first needed.
    vk::raii::ImageView sampled_view_{nullptr};
    vk::raii::ImageView attachment_view_{nullptr};
    std::shared_ptr<Readback> readback_;
    std::vector<std::shared_ptr<DepthResolve>> depth_resolves_;
};

}  // namespace gsplay::vulkan
