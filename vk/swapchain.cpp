// OpenGL's window comes with a back buffer that follows its size. Vulkan has a swapchain of images: the
// program acquires one, draws and presents it, with a semaphore at each step, and makes a new swapchain when
// the window changes.

#include "vk/swapchain.hpp"

#include "vk/texture.hpp"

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
        {.surface = settings.surface,
         .minImageCount = settings.images,
         .imageFormat = settings.format.format,
         .imageColorSpace = settings.format.colorSpace,
         .imageExtent = settings.extent,
         .imageArrayLayers = 1,
         .imageUsage = usage,
         .imageSharingMode = sharing.mode,
         .queueFamilyIndexCount = u32(sharing.families.size()),
         .pQueueFamilyIndices = sharing.families.data(),
         .preTransform = choose_transform(settings.capabilities),
         .compositeAlpha = choose_alpha(settings.capabilities),
         .presentMode = settings.mode,
         .clipped = VK_FALSE,  // Pixels under another window must still read back right.
         .oldSwapchain = old ? *old->handle_ : vk::SwapchainKHR()});

    for (const auto handle : handle_.getImages()) {
        const vk::Image image(handle);
        vk::raii::ImageView view = make_view(device, image, vk::ImageViewType::e2D, settings.format.format,
                                             vk::ImageAspectFlagBits::eColor);
        vk::raii::Framebuffer framebuffer =
            device.handle.createFramebuffer({.renderPass = settings.render_pass,
                                             .attachmentCount = 1,
                                             .pAttachments = &*view,
                                             .width = settings.extent.width,
                                             .height = settings.extent.height,
                                             .layers = 1});
        images_.push_back(
            {image, std::move(view), std::move(framebuffer), device.handle.createSemaphore({})});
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
        const auto info = vk::PresentInfoKHR()
                              .setWaitSemaphores(*images_[acquired_].drawn)
                              .setSwapchains(*handle_)
                              .setImageIndices(acquired_);
        stale_ |= device_.present_queue.presentKHR(info) != vk::Result::eSuccess;
    } catch (const vk::OutOfDateKHRError&) {
        stale_ = true;
    }
}

}  // namespace gsplay::vulkan
