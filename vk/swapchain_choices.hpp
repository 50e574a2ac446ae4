#pragma once

#include <glm/mat2x2.hpp>
#include <vector>

#include "vk/enums.hpp"

/// What a swapchain takes of all that a surface offers. Nothing here touches a device.
namespace gsplay::vulkan {

struct SurfaceOffer {
    vk::SurfaceCapabilitiesKHR capabilities{};
    std::vector<vk::SurfaceFormatKHR> formats{};
    std::vector<vk::PresentModeKHR> present_modes{};
};

/// R8G8B8A8_UNORM, else another 8-bit UNORM format in the sRGB colour space, else the first.
vk::SurfaceFormatKHR choose_format(const std::vector<vk::SurfaceFormatKHR>& offered);

/// Our pictures are already encoded for the screen. Where the format would encode them again, or the colour
/// space is linear, they must be decoded on the way in.
bool takes_linear_colors(vk::SurfaceFormatKHR format);

/// The mode that was asked for, where offered. Otherwise MAILBOX, else FIFO; with vsync on, FIFO; with vsync
/// off, IMMEDIATE before those two.
vk::PresentModeKHR choose_present_mode(const std::vector<vk::PresentModeKHR>& offered, const Pacing& pacing);

/// The size of the images: the surface's own, or the framebuffer's where the surface leaves it open.
vk::Extent2D choose_extent(const vk::SurfaceCapabilitiesKHR& capabilities, glm::ivec2 framebuffer);

/// How many images to ask for, within the surface's limits. With no wish it is one more than the minimum, so
/// that drawing need not wait for the display to give an image back.
std::uint32_t choose_image_count(const vk::SurfaceCapabilitiesKHR& capabilities,
                                 std::optional<std::uint32_t> wish = {});

struct Sharing {
    vk::SharingMode mode = vk::SharingMode::eExclusive;
    std::vector<std::uint32_t> families{};
};
Sharing choose_sharing(std::uint32_t graphics_family, std::uint32_t present_family);

/// The identity where offered, else the surface's own, which we must then apply to the picture.
vk::SurfaceTransformFlagBitsKHR choose_transform(const vk::SurfaceCapabilitiesKHR& capabilities);

/// Opaque where offered. We write alpha 1 everywhere, so any other looks the same.
vk::CompositeAlphaFlagBitsKHR choose_alpha(const vk::SurfaceCapabilitiesKHR& capabilities);

/// How the picture that the user sees lies in a swapchain image.
struct Orientation {
    Orientation(vk::SurfaceTransformFlagBitsKHR transform, vk::Extent2D image);

    /// The image's pixels for the picture's rectangle from `from` up to `to`, cut to the image.
    [[nodiscard]] vk::Rect2D in_image(glm::ivec2 from, glm::ivec2 to) const;

    glm::mat2 pre_transform;  ///< From the picture's normalised device coordinates to the image's.
    glm::ivec2 image_size;
    glm::ivec2 picture_size;
};

}  // namespace gsplay::vulkan
