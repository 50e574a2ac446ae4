// OpenGL draws into a texture and reads it back with glReadPixels. A Vulkan image must declare each such use
// when it is made, and the CPU cannot read it: a command copies it to a buffer, and a fence says when that is
// done.

#include "vk/target.hpp"

#include <glm/gtc/packing.hpp>

#include "common/plan/renderer.hpp"
#include "vk/texture.hpp"

namespace gsplay::vulkan {
namespace {

constexpr vk::ImageUsageFlags copy_usage =
    vk::ImageUsageFlagBits::eTransferSrc | vk::ImageUsageFlagBits::eTransferDst;

vk::ImageUsageFlags target_usage(Format format) {
    return copy_usage | vk::ImageUsageFlagBits::eSampled |
           (is_depth(format) ? vk::ImageUsageFlagBits::eDepthStencilAttachment
                             : vk::ImageUsageFlagBits::eColorAttachment);
}

vk::ImageSubresourceRange whole_range(const TextureShape& shape) {
    return {.aspectMask = aspects_of(shape.format), .levelCount = 1, .layerCount = u32(shape.layers)};
}

vk::ImageCopy whole_copy(const TextureShape& shape) {
    const vk::ImageSubresourceLayers layers{.aspectMask = aspects_of(shape.format),
                                            .layerCount = u32(shape.layers)};
    return {.srcSubresource = layers, .dstSubresource = layers, .extent = extent_of(shape)};
}

}  // namespace

struct Target::Readback {
    Readback(Device& device, vk::DeviceSize bytes)
        : buffer(device, bytes, vk::BufferUsageFlagBits::eTransferDst, Access::download), copy(device, 1) {}

    Buffer buffer;
    Frames copy;
    bool top_first = false;
    std::vector<float> widened;  ///< Half floats, as `f32`.
};

Target::Target(Device& device, const gsplay::Target& description)
    : shape(description.shape),
      samples(description.samples),
      device_(device),
      image_(make_image(device, shape, 1, samples, target_usage(shape.format))),
      sampled_view_(make_sampled_view(device, image(), shape)),
      attachment_view_(make_view(device, image(),
                                 shape.layers > 1 ? vk::ImageViewType::e2DArray : vk::ImageViewType::e2D,
                                 to_vulkan(shape.format), aspects_of(shape.format))) {}

void Target::clear(const vk::raii::CommandBuffer& commands) {
    transition(commands, image(), aspects_of(shape.format), vk::ImageLayout::eUndefined, layout);
    if (is_depth(shape.format))
        commands.clearDepthStencilImage(image(), layout, {.depth = 1}, whole_range(shape));
    else
        commands.clearColorImage(image(), layout, vk::ClearColorValue(), whole_range(shape));
    top_first = false;
}

void Target::set_row_order(const vk::raii::CommandBuffer& commands, bool wanted_top_first) {
    if (std::exchange(top_first, wanted_top_first) == wanted_top_first) return;
    if (!*spare_.handle) spare_ = make_image(device_, shape, 1, samples, target_usage(shape.format));
    // Row by row, since a blit takes neither multisampled images nor every format.
    std::vector<vk::ImageCopy> rows(shape.height, whole_copy(shape));
    for (int y = 0; y < shape.height; ++y) {
        rows[y].srcOffset.y = y;
        rows[y].dstOffset.y = shape.height - 1 - y;
        rows[y].extent.height = 1;
    }
    full_barrier(commands);
    transition(commands, *spare_.handle, aspects_of(shape.format), vk::ImageLayout::eUndefined, layout);
    commands.copyImage(image(), layout, *spare_.handle, layout, whole_copy(shape));
    full_barrier(commands);
    commands.copyImage(*spare_.handle, layout, image(), layout, rows);
    full_barrier(commands);
}

void Target::copy_from(const vk::raii::CommandBuffer& commands, const Target& source) {
    const vk::ImageCopy whole = whole_copy(shape);
    if (source.samples == samples)
        commands.copyImage(source.image(), layout, image(), layout, whole);
    else
        commands.resolveImage(source.image(), layout, image(), layout,
                              vk::ImageResolve{.srcSubresource = whole.srcSubresource,
                                               .dstSubresource = whole.dstSubresource,
                                               .extent = whole.extent});
    top_first = source.top_first;
}

void Target::start_read() {
    const std::size_t layer_bytes =
        readback_layout(shape).row_bytes() * shape.height / (shape.format == Format::rgba16f ? 2 : 1);
    if (!readback_) readback_ = std::make_shared<Readback>(device_, layer_bytes * shape.layers);
    readback_->top_first = top_first;
    std::vector<vk::BufferImageCopy> layers(shape.layers);
    for (int layer = 0; layer < shape.layers; ++layer)
        layers[layer] = {.bufferOffset = (top_first ? shape.layers - 1 - layer : layer) * layer_bytes,
                         .imageSubresource = {.aspectMask = main_aspect(shape.format),
                                              .baseArrayLayer = u32(layer),
                                              .layerCount = 1},
                         .imageExtent = extent_of(shape)};
    const vk::raii::CommandBuffer& commands = readback_->copy.begin();
    commands.copyImageToBuffer(image(), layout, *readback_->buffer.handle, layers);
    full_barrier(commands);
    readback_->copy.submit();
}

ImageView Target::finish_read() {
    if (!readback_) throw std::logic_error("finish_read before start_read");
    readback_->copy.wait();
    const void* pixels = readback_->buffer.read(device_);
    if (shape.format == Format::rgba16f) {
        const std::span halves(static_cast<const std::uint16_t*>(pixels), readback_->buffer.size / 2);
        readback_->widened.resize(halves.size());
        std::transform(halves.begin(), halves.end(), readback_->widened.begin(), glm::unpackHalf1x16);
        pixels = readback_->widened.data();
    }
    return (readback_->top_first ? ImageView::top_first : ImageView::bottom_first)(readback_layout(shape),
                                                                                   pixels);
}

}  // namespace gsplay::vulkan
