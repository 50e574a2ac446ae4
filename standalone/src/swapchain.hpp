// The window's images, which OpenGL keeps behind its default framebuffer.
#pragma once

#include "memory.hpp"

class Swapchain {
public:
    Swapchain(const Device& device, VkSurfaceKHR surface) : device_(device), surface_(surface) {}

    /// Whether `remake` must come before the next frame, in a window of this many pixels.
    [[nodiscard]] bool is_stale(VkExtent2D window) const;
    /// The device must be idle.
    void remake(VkExtent2D window);

    /// Takes the next image, which may be written once `acquired` is signalled. False if it has gone stale.
    bool acquire(VkSemaphore acquired);
    /// Fits a picture into that image, with black bars where their shapes differ.
    void blit(VkCommandBuffer commands, const DeviceImage& picture, bool bottom_row_first) const;
    /// What the submission that fills the image must signal.
    [[nodiscard]] VkSemaphore filled() const { return filled_[index_]; }
    void present();

    VkExtent2D extent{};

private:
    const Device& device_;
    VkSurfaceKHR surface_;
    VkExtent2D window_{};
    bool stale_ = true;
    /// One for each image, not for each frame: only acquiring an image again shows that its present is over.
    std::vector<Owned<VkSemaphore>> filled_;
    Owned<VkSwapchainKHR> handle_;
    std::vector<VkImage> images_;
    uint32_t index_ = 0;
};
