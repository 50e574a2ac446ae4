// For OpenGL, the window system chooses the back buffer's format, the number of images and how they are
// turned. A Vulkan surface only lists what it offers.

#include "vk/swapchain_choices.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace gsplay::vulkan {
namespace {

using SurfaceTransform = vk::SurfaceTransformFlagBitsKHR;

/// The spec mirrors first and then rotates clockwise, on axes whose y points down.
glm::mat2 matrix_of(SurfaceTransform transform) {
    const glm::mat2 quarter(0, 1, -1, 0);
    const glm::mat2 mirror(-1, 0, 0, 1);
    switch (transform) {
        case SurfaceTransform::eRotate90: return quarter;
        case SurfaceTransform::eRotate180: return quarter * quarter;
        case SurfaceTransform::eRotate270: return quarter * quarter * quarter;
        case SurfaceTransform::eHorizontalMirror: return mirror;
        case SurfaceTransform::eHorizontalMirrorRotate90: return quarter * mirror;
        case SurfaceTransform::eHorizontalMirrorRotate180: return quarter * quarter * mirror;
        case SurfaceTransform::eHorizontalMirrorRotate270: return quarter * quarter * quarter * mirror;
        default: return glm::mat2(1);
    }
}

bool lies_on_its_side(SurfaceTransform transform) {
    return matrix_of(transform)[0][0] == 0;
}

}  // namespace

vk::SurfaceFormatKHR choose_format(const std::vector<vk::SurfaceFormatKHR>& offered) {
    for (const vk::Format format :
         {vk::Format::eR8G8B8A8Unorm, vk::Format::eB8G8R8A8Unorm, vk::Format::eA8B8G8R8UnormPack32,
          vk::Format::eR8G8B8Unorm, vk::Format::eB8G8R8Unorm}) {
        const vk::SurfaceFormatKHR wanted{.format = format, .colorSpace = vk::ColorSpaceKHR::eSrgbNonlinear};
        if (std::ranges::count(offered, wanted) > 0) return wanted;
    }
    return offered.at(0);
}

bool takes_linear_colors(vk::SurfaceFormatKHR format) {
    constexpr std::array encoding{vk::Format::eR8G8B8A8Srgb, vk::Format::eB8G8R8A8Srgb,
                                  vk::Format::eA8B8G8R8SrgbPack32, vk::Format::eR8G8B8Srgb,
                                  vk::Format::eB8G8R8Srgb};
    return std::ranges::count(encoding, format.format) > 0 ||
           format.colorSpace == vk::ColorSpaceKHR::eExtendedSrgbLinearEXT ||
           format.colorSpace == vk::ColorSpaceKHR::eBt709LinearEXT;
}

vk::PresentModeKHR choose_present_mode(const std::vector<vk::PresentModeKHR>& offered, const Pacing& pacing) {
    std::vector<vk::PresentModeKHR> wishes;
    if (pacing.mode) wishes.push_back(to_vulkan(*pacing.mode));
    if (pacing.vsync == false) wishes.push_back(vk::PresentModeKHR::eImmediate);
    if (pacing.vsync != true) wishes.push_back(vk::PresentModeKHR::eMailbox);
    const auto granted = std::ranges::find_first_of(wishes, offered);
    return granted != wishes.end() ? *granted : vk::PresentModeKHR::eFifo;
}

vk::Extent2D choose_extent(const vk::SurfaceCapabilitiesKHR& capabilities, glm::ivec2 framebuffer) {
    vk::Extent2D extent = capabilities.currentExtent;
    if (extent.width == UINT32_MAX)
        extent = vk::Extent2D{.width = u32(framebuffer.x), .height = u32(framebuffer.y)};
    if (extent.width == 0 || extent.height == 0) return {};
    if (lies_on_its_side(choose_transform(capabilities))) std::swap(extent.width, extent.height);
    const vk::Extent2D least = capabilities.minImageExtent;
    const vk::Extent2D most = capabilities.maxImageExtent;
    return {.width = std::min(std::max(extent.width, least.width), most.width),
            .height = std::min(std::max(extent.height, least.height), most.height)};
}

std::uint32_t choose_image_count(const vk::SurfaceCapabilitiesKHR& capabilities,
                                 std::optional<std::uint32_t> wish) {
    const std::uint32_t wanted =
        std::max(wish.value_or(capabilities.minImageCount + 1), capabilities.minImageCount);
    return capabilities.maxImageCount == 0 ? wanted : std::min(wanted, capabilities.maxImageCount);
}

Sharing choose_sharing(std::uint32_t graphics_family, std::uint32_t present_family) {
    if (graphics_family == present_family) return {};
    return {vk::SharingMode::eConcurrent, {graphics_family, present_family}};
}

vk::SurfaceTransformFlagBitsKHR choose_transform(const vk::SurfaceCapabilitiesKHR& capabilities) {
    return capabilities.supportedTransforms & SurfaceTransform::eIdentity ? SurfaceTransform::eIdentity
                                                                          : capabilities.currentTransform;
}

vk::CompositeAlphaFlagBitsKHR choose_alpha(const vk::SurfaceCapabilitiesKHR& capabilities) {
    using Alpha = vk::CompositeAlphaFlagBitsKHR;
    for (const Alpha alpha : {Alpha::eOpaque, Alpha::eInherit, Alpha::ePreMultiplied})
        if (capabilities.supportedCompositeAlpha & alpha) return alpha;
    return Alpha::ePostMultiplied;
}

Orientation::Orientation(vk::SurfaceTransformFlagBitsKHR transform, vk::Extent2D image)
    : pre_transform(matrix_of(transform)),
      image_size(image.width, image.height),
      picture_size(lies_on_its_side(transform) ? glm::ivec2(image.height, image.width) : image_size) {}

vk::Rect2D Orientation::in_image(glm::ivec2 from, glm::ivec2 to) const {
    const auto place = [this](glm::ivec2 corner) {
        const glm::vec2 from_centre(2 * glm::clamp(corner, glm::ivec2(0), picture_size) - picture_size);
        return (glm::ivec2(pre_transform * from_centre) + image_size) / 2;
    };
    const glm::ivec2 first = place(from);
    const glm::ivec2 second = place(glm::max(from, to));
    const glm::ivec2 corner = glm::min(first, second);
    const glm::uvec2 size(glm::abs(second - first));
    return {.offset = {.x = corner.x, .y = corner.y}, .extent = {.width = size.x, .height = size.y}};
}

}  // namespace gsplay::vulkan
