#include "swapchain.hpp"

#include <algorithm>
#include <stdexcept>

namespace {

/// The picture is ready for the screen as it is, so an sRGB format would encode it a second time.
VkSurfaceFormatKHR choose_format(VkPhysicalDevice physical, VkSurfaceKHR surface) {
    for (const auto& offered :
         list_of<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, physical, surface))
        if (offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM)
            return offered;
    throw std::runtime_error("the window has no plain 8-bit format");
}

}  // namespace

bool Swapchain::is_stale(VkExtent2D window) const {
    // Some window systems never report that a swapchain is out of date.
    return stale_ || window.width != window_.width || window.height != window_.height;
}

void Swapchain::remake(VkExtent2D window) {
    VkSurfaceCapabilitiesKHR offered;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical, surface_, &offered),
          "asking about the window");
    if (!(offered.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        throw std::runtime_error("a picture cannot be copied to the window");
    extent = {std::clamp(window.width, offered.minImageExtent.width, offered.maxImageExtent.width),
              std::clamp(window.height, offered.minImageExtent.height, offered.maxImageExtent.height)};
    const uint32_t most_images = offered.maxImageCount > 0 ? offered.maxImageCount : UINT32_MAX;
    const VkSurfaceFormatKHR format = choose_format(device_.physical, surface_);
    const VkCompositeAlphaFlagsKHR alphas = offered.supportedCompositeAlpha;
    handle_ = device_.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                           {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                            .surface = surface_,
                            .minImageCount = std::min(offered.minImageCount + 1, most_images),
                            .imageFormat = format.format,
                            .imageColorSpace = format.colorSpace,
                            .imageExtent = extent,
                            .imageArrayLayers = 1,
                            .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                            .preTransform = offered.currentTransform,
                            .compositeAlpha = VkCompositeAlphaFlagBitsKHR(
                                alphas & (~alphas + 1)),  // The lowest bit: opaque, if offered.
                            .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                            .clipped = VK_TRUE,
                            .oldSwapchain = handle_});
    images_ = list_of<VkImage>(vkGetSwapchainImagesKHR, device_.handle, VkSwapchainKHR(handle_));
    filled_.resize(images_.size());
    for (Owned<VkSemaphore>& semaphore : filled_)
        semaphore =
            device_.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
    window_ = window;
    stale_ = false;
}

bool Swapchain::acquire(VkSemaphore acquired) {
    const VkResult result = vkAcquireNextImageKHR(device_.handle, handle_, UINT64_MAX, acquired, {}, &index_);
    stale_ = result != VK_SUCCESS;
    if (result == VK_ERROR_OUT_OF_DATE_KHR) return false;
    check(result, "acquiring an image");
    return true;
}

void Swapchain::blit(VkCommandBuffer commands, const DeviceImage& picture, bool bottom_row_first) const {
    const double zoom =
        std::min(double(extent.width) / picture.extent.width, double(extent.height) / picture.extent.height);
    const auto bar_x = int32_t((extent.width - picture.extent.width * zoom) / 2);
    const auto bar_y = int32_t((extent.height - picture.extent.height * zoom) / 2);
    VkImageBlit all{.srcSubresource = picture.layers,
                    .srcOffsets = {{}, {int32_t(picture.extent.width), int32_t(picture.extent.height), 1}},
                    .dstSubresource = picture.layers,
                    .dstOffsets = {{bar_x, bar_y, 0},
                                   {int32_t(extent.width) - bar_x, int32_t(extent.height) - bar_y, 1}}};
    if (bottom_row_first) std::swap(all.srcOffsets[0].y, all.srcOffsets[1].y);

    VkImage image = images_[index_];
    constexpr VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    transition(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_UNDEFINED, written);
    if (bar_x > 0 || bar_y > 0) {
        const VkClearColorValue black{.float32 = {0, 0, 0, 1}};
        const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        vkCmdClearColorImage(commands, image, written, &black, 1, &whole);
        transition(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, written, written);
    }
    picture.transition(commands, resting_layout, read);
    vkCmdBlitImage(commands, picture.handle, read, image, written, 1, &all, VK_FILTER_LINEAR);
    picture.transition(commands, read, resting_layout);
    transition(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, written, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Swapchain::present() {
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = filled_[index_].address(),
                                .swapchainCount = 1,
                                .pSwapchains = handle_.address(),
                                .pImageIndices = &index_};
    const VkResult result = vkQueuePresentKHR(device_.queue, &info);
    stale_ = stale_ || result != VK_SUCCESS;
    if (result != VK_ERROR_OUT_OF_DATE_KHR) check(result, "presenting");
}
