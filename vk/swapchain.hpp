#pragma once

#include "vk/device.hpp"
#include "vk/swapchain_choices.hpp"

namespace gsplay::vulkan {

SurfaceOffer query_surface(const Device& device, vk::SurfaceKHR surface);

/// The images that a window shows in turn, for one size and one present mode.
class Swapchain {
public:
    struct Image {
        vk::Image handle;
        vk::raii::ImageView view;
        vk::raii::Framebuffer framebuffer;
        /// One for each image, not for each frame: only acquiring the image again proves that the display has
        /// finished waiting on it.
        vk::raii::Semaphore drawn;
    };

    struct Settings {
        vk::SurfaceKHR surface{};
        vk::SurfaceCapabilitiesKHR capabilities{};
        vk::SurfaceFormatKHR format{};
        vk::PresentModeKHR mode{};
        std::uint32_t images = 0;  ///< The driver may make more.
        vk::Extent2D extent{};
        vk::RenderPass render_pass{};
    };

    /// `old`, where there is one, hands its resources over and can no longer be acquired from.
    Swapchain(Device& device, const Settings& settings, const Swapchain* old);
    /// Waits until the display has taken what was presented.
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    /// The next image, which may be drawn into once `ready` is signalled. Null where it is out of date.
    const Image* acquire(vk::Semaphore ready);
    /// Shows the acquired image once its `drawn` is signalled.
    void present();

    /// It is out of date or suboptimal, and should be replaced.
    [[nodiscard]] bool stale() const { return stale_; }
    [[nodiscard]] std::size_t acquired_index() const { return acquired_; }
    [[nodiscard]] std::size_t image_count() const { return images_.size(); }

    const Orientation orientation;
    const bool readable;  ///< Its images can be copied from.

private:
    Device& device_;
    vk::raii::SwapchainKHR handle_{nullptr};
    std::vector<Image> images_;
    std::uint32_t acquired_ = 0;
    bool stale_ = false;
};

}  // namespace gsplay::vulkan
