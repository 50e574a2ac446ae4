#include "vk/swapchain.hpp"

namespace gsplay::vulkan {

SurfaceOffer query_surface(const Device& device, vk::SurfaceKHR surface) {
    return {device.physical.getSurfaceCapabilitiesKHR(surface), device.physical.getSurfaceFormatsKHR(surface),
            device.physical.getSurfacePresentModesKHR(surface)};
}

Swapchain::Swapchain(Device& device, const Settings& settings, const Swapchain* old)
    : orientation(choose_transform(settings.capabilities), settings.extent),
      readable(settings.capabilities.supportedUsageFlags & vk::ImageUsageFlagBits::eTransferSrc),
      device_(device) {
    const Sharing sharing = choose_sharing(device.graphics_family, device.present_family);
    vk::ImageUsageFlags usage = vk::ImageUsageFlagBits::eColorAttachment;
    if (readable) usage |= vk::ImageUsageFlagBits::eTransferSrc;

    handle_ = device.handle.createSwapchainKHR(
        vk::SwapchainCreateInfoKHR()
            .setSurface(settings.surface)
            .setMinImageCount(choose_image_count(settings.capabilities))
            .setImageFormat(settings.format.format)
            .setImageColorSpace(settings.format.colorSpace)
            .setImageExtent(settings.extent)
            .setImageArrayLayers(1)
            .setImageUsage(usage)
            .setImageSharingMode(sharing.mode)
            .setQueueFamilyIndices(sharing.families)
            .setPreTransform(choose_transform(settings.capabilities))
            .setCompositeAlpha(choose_alpha(settings.capabilities))
            .setPresentMode(settings.mode)
            .setClipped(VK_FALSE)  // Pixels under another window must still read back right.
            .setOldSwapchain(old ? *old->handle_ : vk::SwapchainKHR()));

    for (const auto handle : handle_.getImages()) {
        const vk::Image image(handle);
        vk::raii::ImageView view(
            device.handle, vk::ImageViewCreateInfo({}, image, vk::ImageViewType::e2D, settings.format.format,
                                                   {}, {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1}));
        vk::raii::Framebuffer framebuffer(
            device.handle, vk::FramebufferCreateInfo({}, settings.render_pass, *view, settings.extent.width,
                                                     settings.extent.height, 1));
        images_.push_back({image, std::move(view), std::move(framebuffer),
                           device.handle.createSemaphore(vk::SemaphoreCreateInfo())});
    }
}

Swapchain::~Swapchain() {
    // Presenting signals no fence, so only the queue can tell that the semaphores are free.
    const std::scoped_lock lock(device_.queue_mutex);
    device_.handle.getDispatcher()->vkQueueWaitIdle(static_cast<VkQueue>(*device_.present_queue));
}

const Swapchain::Image* Swapchain::acquire(vk::Semaphore ready) {
    try {
        const auto [result, index] = handle_.acquireNextImage(UINT64_MAX, ready);
        stale_ |= result != vk::Result::eSuccess;
        if (result != vk::Result::eSuccess && result != vk::Result::eSuboptimalKHR) return nullptr;
        acquired_ = index;
        return &images_[index];
    } catch (const vk::OutOfDateKHRError&) {
        stale_ = true;
        return nullptr;
    }
}

void Swapchain::present() {
    const std::scoped_lock lock(device_.queue_mutex);
    try {
        const vk::PresentInfoKHR info(*images_[acquired_].drawn, *handle_, acquired_);
        stale_ |= device_.present_queue.presentKHR(info) != vk::Result::eSuccess;
    } catch (const vk::OutOfDateKHRError&) {
        stale_ = true;
    }
}

}  // namespace gsplay::vulkan
