// OpenGL draws to framebuffer 0 and swaps. Here each frame in flight has its own vertices, descriptors and
// staging buffers, since the GPU may still be reading those of the frame before.

#include "vk/presenter.hpp"

#include <cstring>
#include <map>

#include "vk/descriptors.hpp"
#include "vk/present_timer.hpp"
#include "vk/presenter_pipeline.hpp"
#include "vk/swapchain.hpp"

namespace gsplay::vulkan {
namespace {

struct HeldPicture {
    vk::ImageView view{};
    vk::ImageLayout layout{};
    bool bottom_first = false;
    std::shared_ptr<DeviceTexture> uploaded{};  ///< Null for a renderer's target.
};

/// What one frame in flight uses. It is free again when that frame's fence is signalled.
struct CanvasFrame {
    vk::raii::Semaphore image_ready{nullptr};
    vk::raii::DescriptorPool descriptors{nullptr};
    std::size_t descriptor_capacity = 0;
    std::shared_ptr<Buffer> geometry{};
    std::map<PictureId, std::shared_ptr<Buffer>> staging{};
    std::vector<std::shared_ptr<void>> in_use{};
};

/// Where red stands among a pixel's four bytes, or none for another kind of format.
std::optional<int> red_byte_of(vk::Format format) {
    switch (format) {
        case vk::Format::eR8G8B8A8Unorm:
        case vk::Format::eR8G8B8A8Srgb:
        case vk::Format::eA8B8G8R8UnormPack32:
        case vk::Format::eA8B8G8R8SrgbPack32: return 0;
        case vk::Format::eB8G8R8A8Unorm:
        case vk::Format::eB8G8R8A8Srgb: return 2;
        default: return std::nullopt;
    }
}

Image upright_rgba(const std::uint8_t* bytes, const Orientation& orientation, int red) {
    const auto offset_of = [&](glm::ivec2 pixel) {
        const vk::Offset2D at = orientation.in_image(pixel, pixel + 1).offset;
        return (std::ptrdiff_t{at.y} * orientation.image_size.x + at.x) * 4;
    };
    Image image(ImageLayout{orientation.picture_size.x, orientation.picture_size.y});
    const std::ptrdiff_t step = offset_of({1, 0}) - offset_of({0, 0});
    for (int y = 0; y < image.height; ++y) {
        const std::uint8_t* start = bytes + offset_of({0, y});
        for (int x = 0; x < image.width; ++x) {
            const std::uint8_t* from = start + x * step;
            const std::array<std::uint8_t, 4> pixel{from[red], from[1], from[2 - red], 255};
            std::memcpy(image.row(y) + 4 * x, pixel.data(), pixel.size());
        }
    }
    return image;
}

class SwapchainPresenter final : public Presenter {
public:
    SwapchainPresenter(Device& device, vk::SurfaceKHR surface, glm::ivec2 framebuffer, const Pacing& pacing,
                       int frames_in_flight)
        : device_(device),
          surface_(surface),
          offer_(query_surface(device, surface)),
          format_(choose_format(offer_.formats)),
          pacing_(pacing),
          canvas_(device, format_),
          timer_(device),
          frames_(device, 0) {
        use_frames_in_flight(frames_in_flight);
        rebuild(framebuffer);
    }

    void set_picture(PictureId id, const ImageView& pixels) override {
        const vk::raii::CommandBuffer& commands = recording();
        const TextureShape shape{.width = pixels.width, .height = pixels.height};
        std::shared_ptr<DeviceTexture> uploaded = pictures_[id].uploaded;
        if (!uploaded || uploaded->shape != shape) uploaded = std::make_shared<DeviceTexture>(device_, shape);
        slot().in_use.push_back(uploaded);

        const bool bottom_first = pixels.stride < 0;
        const std::size_t bytes = pixels.row_bytes() * pixels.height;
        const Buffer& staging = reserve(slot().staging[id], bytes, vk::BufferUsageFlagBits::eTransferSrc);
        std::memcpy(staging.mapped, pixels.row(bottom_first ? pixels.height - 1 : 0), bytes);
        uploaded->fill(commands, staging);
        pictures_[id] = {*uploaded->view, DeviceTexture::layout, bottom_first, uploaded};
    }

    void set_target(PictureId id, const Target& target) override {
        pictures_[id] = {target.sampled_view(), Target::layout, !target.top_first};
    }

    void forget(PictureId id) override {
        if (pictures_.erase(id) > 0) frames_.wait();
    }

    bool present(const Canvas& canvas, Image* copy) override {
        if (!swapchain_ || swapchain_->stale() || outdated_ || canvas.size != built_for_)
            rebuild(canvas.size);
        if (outdated_) return false;

        const vk::raii::CommandBuffer& commands = recording();
        timer_.begin(PresentStep::acquire);
        const Swapchain::Image* image = swapchain_->acquire(*slot().image_ready);
        if (!image) return false;

        timer_.begin(PresentStep::record);
        timer_.before_drawing(commands, frames_.index(), swapchain_->acquired_index());
        draw(commands, canvas, *image);
        const Buffer readback = copy ? record_copy(commands, image->handle) : Buffer();
        timer_.after_drawing(commands);

        timer_.begin(PresentStep::submit);
        const vk::PipelineStageFlags waiting = vk::PipelineStageFlagBits::eColorAttachmentOutput;
        frames_.submit(vk::SubmitInfo()
                           .setWaitSemaphores(*slot().image_ready)
                           .setWaitDstStageMask(waiting)
                           .setSignalSemaphores(*image->drawn));
        commands_ = nullptr;

        timer_.begin(PresentStep::present);
        swapchain_->present();
        timer_.end_frame();

        if (copy) {
            frames_.wait();
            *copy =
                upright_rgba(readback.read(device_), swapchain_->orientation, *red_byte_of(format_.format));
        }
        // Only here are no commands open.
        if (pacing_.frames_in_flight) use_frames_in_flight(*std::exchange(pacing_.frames_in_flight, {}));
        return !swapchain_->stale();
    }

    void set_pacing(const Pacing& pacing) override {
        const auto before = std::pair(mode(), images_to_ask_for());
        pacing_ = pacing;
        outdated_ |= std::pair(mode(), images_to_ask_for()) != before;
        timer_.set(pacing);
    }

    std::vector<PresentTimes> take_times() override { return timer_.take(); }

    [[nodiscard]] PresenterStatus status() const override {
        PresenterStatus status{.format = vk::to_string(format_.format),
                               .images = swapchain_ ? swapchain_->image_count() : images_to_ask_for(),
                               .mode = from_vulkan(mode()).value(),
                               .images_asked = images_to_ask_for(),
                               .fewest_images = offer_.capabilities.minImageCount,
                               .most_images = offer_.capabilities.maxImageCount,
                               .frames_in_flight = static_cast<int>(slots_.size())};
        for (const vk::PresentModeKHR mode : offer_.present_modes)
            if (const auto named = from_vulkan(mode)) status.offered.push_back(*named);
        return status;
    }

private:
    CanvasFrame& slot() { return slots_[frames_.index()]; }
    [[nodiscard]] vk::PresentModeKHR mode() const {
        return choose_present_mode(offer_.present_modes, pacing_);
    }
    [[nodiscard]] std::uint32_t images_to_ask_for() const {
        return choose_image_count(offer_.capabilities, pacing_.images);
    }

    void use_frames_in_flight(int count) {
        if (slots_.size() == static_cast<std::size_t>(count)) return;
        frames_.resize(count);
        slots_ = std::vector<CanvasFrame>(count);
        for (CanvasFrame& slot : slots_) slot.image_ready = device_.handle.createSemaphore({});
        timer_.forget_frames_in_flight();
    }

    /// The commands of the next frame. They stay open until one is presented, so no upload is ever lost.
    const vk::raii::CommandBuffer& recording() {
        if (!commands_) {
            timer_.begin(PresentStep::fence);
            frames_.advance();
            timer_.after_fence(frames_.index());
            commands_ = &frames_.record();
            slot().in_use.clear();
        }
        return *commands_;
    }

    const Buffer& reserve(std::shared_ptr<Buffer>& buffer, std::size_t bytes, vk::BufferUsageFlags usage) {
        if (!buffer || buffer->size < bytes)
            buffer = std::make_shared<Buffer>(device_, bytes + bytes / 4 + 4, usage, Access::upload);
        slot().in_use.push_back(buffer);
        return *buffer;
    }

    /// Leaves `outdated_` set where the window has no area, as a minimised one has on Windows.
    void rebuild(glm::ivec2 framebuffer) {
        frames_.wait();
        offer_.capabilities = device_.physical.getSurfaceCapabilitiesKHR(surface_);
        const vk::Extent2D extent = choose_extent(offer_.capabilities, framebuffer);
        outdated_ = extent.width == 0 || extent.height == 0;
        if (outdated_) return;
        const Swapchain::Settings settings{.surface = surface_,
                                           .capabilities = offer_.capabilities,
                                           .format = format_,
                                           .mode = mode(),
                                           .images = images_to_ask_for(),
                                           .extent = extent,
                                           .render_pass = *canvas_.render_pass};
        swapchain_ = std::make_unique<Swapchain>(device_, settings, swapchain_.get());
        built_for_ = framebuffer;
    }

    void bind_geometry(const vk::raii::CommandBuffer& commands, const Canvas& canvas) {
        const std::size_t vertex_bytes = canvas.vertices.size() * sizeof(Canvas::Vertex);
        const std::size_t index_bytes = canvas.indices.size() * sizeof(std::uint32_t);
        const Buffer& buffer =
            reserve(slot().geometry, vertex_bytes + index_bytes,
                    vk::BufferUsageFlagBits::eVertexBuffer | vk::BufferUsageFlagBits::eIndexBuffer);
        std::memcpy(buffer.mapped, canvas.vertices.data(), vertex_bytes);
        std::memcpy(buffer.mapped + vertex_bytes, canvas.indices.data(), index_bytes);
        commands.bindVertexBuffers(0, *buffer.handle, vk::DeviceSize{0});
        commands.bindIndexBuffer(*buffer.handle, vertex_bytes, vk::IndexType::eUint32);
    }

    void reset_descriptors(std::size_t needed) {
        CanvasFrame& frame = slot();
        if (needed <= frame.descriptor_capacity) return frame.descriptors.reset();
        frame.descriptor_capacity = 2 * needed;
        const vk::DescriptorPoolSize size{.type = vk::DescriptorType::eCombinedImageSampler,
                                          .descriptorCount = u32(frame.descriptor_capacity)};
        frame.descriptors = device_.handle.createDescriptorPool(
            {.maxSets = size.descriptorCount, .poolSizeCount = 1, .pPoolSizes = &size});
    }

    /// The set belongs to the frame's pool, which is reset as a whole.
    vk::DescriptorSet describe(const HeldPicture& picture, bool smooth) {
        const vk::DescriptorSet set =
            allocate_sets(device_, *slot().descriptors, canvas_.pipeline.set_layouts).front();
        const vk::DescriptorImageInfo image{.sampler = smooth ? *canvas_.linear : *canvas_.nearest,
                                            .imageView = picture.view,
                                            .imageLayout = picture.layout};
        const vk::WriteDescriptorSet write{.dstSet = set,
                                           .descriptorCount = 1,
                                           .descriptorType = vk::DescriptorType::eCombinedImageSampler,
                                           .pImageInfo = &image};
        device_.handle.updateDescriptorSets(write, {});
        return set;
    }

    void draw_batches(const vk::raii::CommandBuffer& commands, const Canvas& canvas) {
        const Orientation& orientation = swapchain_->orientation;
        commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *canvas_.pipeline.handle);
        set_viewport_and_scissor(commands, orientation.in_image({0, 0}, orientation.picture_size).extent);
        bind_geometry(commands, canvas);
        reset_descriptors(canvas.batches.size());

        for (const Canvas::Batch& batch : canvas.batches) {
            const auto found = pictures_.find(batch.picture);
            if (found == pictures_.end()) continue;
            const HeldPicture& picture = found->second;
            slot().in_use.push_back(picture.uploaded);
            const CanvasConstants constants{orientation.pre_transform, orientation.picture_size,
                                            picture.bottom_first, batch.opaque};
            commands.pushConstants<CanvasConstants>(*canvas_.pipeline.layout, canvas_.pipeline.stages, 0,
                                                    constants);
            commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *canvas_.pipeline.layout, 0,
                                        describe(picture, batch.smooth), {});
            commands.setScissor(0, orientation.in_image(batch.clip_from, batch.clip_to));
            commands.drawIndexed(batch.index_count, 1, batch.first_index, batch.first_vertex, 0);
        }
    }

    void draw(const vk::raii::CommandBuffer& commands, const Canvas& canvas, const Swapchain::Image& image) {
        std::array<float, 4> background{canvas.background[0], canvas.background[1], canvas.background[2], 1};
        if (takes_linear_colors(format_))
            for (float& value : background)
                value = value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
        const vk::ClearValue clear{vk::ClearColorValue(background)};
        const Orientation& orientation = swapchain_->orientation;

        // The barriers order our reads of a renderer's target between its last frame and its next.
        full_barrier(commands);
        commands.beginRenderPass({.renderPass = *canvas_.render_pass,
                                  .framebuffer = *image.framebuffer,
                                  .renderArea = orientation.in_image({0, 0}, orientation.picture_size),
                                  .clearValueCount = 1,
                                  .pClearValues = &clear},
                                 vk::SubpassContents::eInline);
        if (!canvas.batches.empty()) draw_batches(commands, canvas);
        commands.endRenderPass();
        full_barrier(commands);
    }

    Buffer record_copy(const vk::raii::CommandBuffer& commands, vk::Image image) {
        if (!swapchain_->readable || !red_byte_of(format_.format))
            throw MachineError("this surface's " + vk::to_string(format_.format) +
                               " images cannot be read back; leave out --present");
        const glm::uvec2 size(swapchain_->orientation.image_size);
        Buffer buffer(device_, vk::DeviceSize{4} * size.x * size.y, vk::BufferUsageFlagBits::eTransferDst,
                      Access::download);
        using Layout = vk::ImageLayout;
        constexpr auto color = vk::ImageAspectFlagBits::eColor;
        transition(commands, image, color, Layout::ePresentSrcKHR, Layout::eTransferSrcOptimal);
        commands.copyImageToBuffer(
            image, Layout::eTransferSrcOptimal, *buffer.handle,
            vk::BufferImageCopy{.imageSubresource = {.aspectMask = color, .layerCount = 1},
                                .imageExtent = {.width = size.x, .height = size.y, .depth = 1}});
        transition(commands, image, color, Layout::eTransferSrcOptimal, Layout::ePresentSrcKHR);
        full_barrier(commands);
        return buffer;
    }

    Device& device_;
    vk::SurfaceKHR surface_;
    SurfaceOffer offer_;
    vk::SurfaceFormatKHR format_;
    Pacing pacing_;
    CanvasPipeline canvas_;
    PresentTimer timer_;
    std::map<PictureId, HeldPicture> pictures_;
    std::vector<CanvasFrame> slots_;
    std::unique_ptr<Swapchain> swapchain_;
    glm::ivec2 built_for_{};
    bool outdated_ = false;
    const vk::raii::CommandBuffer* commands_ = nullptr;
    Frames frames_;  ///< Last, so that its destructor waits for the device before anything else is freed.
};

}  // namespace

std::unique_ptr<Presenter> make_presenter(Device& device, vk::SurfaceKHR surface, glm::ivec2 framebuffer,
                                          const Pacing& pacing, int frames_in_flight) {
    try {
        return std::make_unique<SwapchainPresenter>(device, surface, framebuffer, pacing, frames_in_flight);
    } catch (const vk::SystemError& error) {
        throw MachineError(device.info.name + " cannot present to this window with Vulkan (" + error.what() +
                           ")");
    }
}

}  // namespace gsplay::vulkan
