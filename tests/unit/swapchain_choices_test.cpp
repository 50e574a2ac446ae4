#include "vk/swapchain_choices.hpp"

#include <gtest/gtest.h>

namespace gsplay::vulkan {
namespace {

using Turned = vk::SurfaceTransformFlagBitsKHR;

constexpr auto srgb_space = vk::ColorSpaceKHR::eSrgbNonlinear;

/// A surface that leaves its size open between 16 and 4096 by 2048.
vk::SurfaceCapabilitiesKHR open_surface() {
    return {.minImageCount = 2,
            .currentExtent = {UINT32_MAX, UINT32_MAX},
            .minImageExtent = {16, 16},
            .maxImageExtent = {4096, 2048},
            .supportedTransforms = Turned::eIdentity,
            .currentTransform = Turned::eIdentity};
}

using Offered = vk::SurfaceCapabilitiesKHR;

template <class Field>
Offered surface_with(Field Offered::*field, const std::type_identity_t<Field>& value) {
    Offered surface = open_surface();
    surface.*field = value;
    return surface;
}

TEST(SwapchainChoices, TheFormatIsRgbaUnormThenAnotherUnormThenTheFirst) {
    const vk::SurfaceFormatKHR encoding{vk::Format::eB8G8R8A8Srgb, srgb_space};
    const vk::SurfaceFormatKHR wide{vk::Format::eR8G8B8A8Unorm, vk::ColorSpaceKHR::eDisplayP3NonlinearEXT};
    const vk::SurfaceFormatKHR bgra{vk::Format::eB8G8R8A8Unorm, srgb_space};
    const vk::SurfaceFormatKHR rgba{vk::Format::eR8G8B8A8Unorm, srgb_space};
    EXPECT_TRUE(choose_format({encoding, wide, bgra, rgba}) == rgba);
    EXPECT_TRUE(choose_format({encoding, wide, bgra}) == bgra);
    EXPECT_TRUE(choose_format({encoding, wide}) == encoding);
}

TEST(SwapchainChoices, ColoursAreDecodedOnlyForAFormatThatWouldEncodeThemAgain) {
    EXPECT_TRUE(takes_linear_colors({vk::Format::eB8G8R8A8Srgb, srgb_space}));
    EXPECT_TRUE(
        takes_linear_colors({vk::Format::eR16G16B16A16Sfloat, vk::ColorSpaceKHR::eExtendedSrgbLinearEXT}));
    EXPECT_FALSE(takes_linear_colors({vk::Format::eB8G8R8A8Unorm, srgb_space}));
    EXPECT_FALSE(takes_linear_colors({vk::Format::eA2B10G10R10UnormPack32, srgb_space}));
}

TEST(SwapchainChoices, ThePresentModeIsTheOneAskedForThenMailboxThenFifo) {
    using Mode = vk::PresentModeKHR;
    const std::vector all{Mode::eFifo, Mode::eFifoRelaxed, Mode::eImmediate, Mode::eMailbox};
    EXPECT_EQ(choose_present_mode(all, {}), Mode::eMailbox);
    EXPECT_EQ(choose_present_mode({Mode::eImmediate, Mode::eFifo}, {}), Mode::eFifo);
    EXPECT_EQ(choose_present_mode(all, {PresentMode::fifo_relaxed, false}), Mode::eFifoRelaxed);
    EXPECT_EQ(choose_present_mode({Mode::eFifo}, {PresentMode::immediate}), Mode::eFifo);
    EXPECT_EQ(choose_present_mode(all, {.vsync = true}), Mode::eFifo);
    EXPECT_EQ(choose_present_mode(all, {.vsync = false}), Mode::eImmediate);
    EXPECT_EQ(choose_present_mode({Mode::eFifo, Mode::eMailbox}, {.vsync = false}), Mode::eMailbox);
}

TEST(SwapchainChoices, TheExtentIsTheSurfacesOwnOrElseTheFramebuffersClamped) {
    EXPECT_TRUE(choose_extent(open_surface(), {800, 600}) == (vk::Extent2D{800, 600}));
    EXPECT_TRUE(choose_extent(open_surface(), {5, 9000}) == (vk::Extent2D{16, 2048}));
    EXPECT_TRUE(choose_extent(surface_with(&Offered::currentExtent, {640, 480}), {800, 600}) ==
                (vk::Extent2D{640, 480}));
    EXPECT_TRUE(choose_extent(surface_with(&Offered::currentExtent, {0, 0}), {800, 600}) ==
                (vk::Extent2D{0, 0}));
}

TEST(SwapchainChoices, ThereIsOneImageMoreThanTheLeastWithinTheMost) {
    EXPECT_EQ(choose_image_count(open_surface()), 3U);
    EXPECT_EQ(choose_image_count(open_surface(), 1), 2U);
    EXPECT_EQ(choose_image_count(open_surface(), 5), 5U);
    EXPECT_EQ(choose_image_count(surface_with(&Offered::maxImageCount, 4), 5), 4U);
    EXPECT_EQ(choose_image_count(surface_with(&Offered::maxImageCount, 8)), 3U);
    EXPECT_EQ(choose_image_count(surface_with(&Offered::maxImageCount, 2)), 2U);
}

TEST(SwapchainChoices, ImagesAreSharedOnlyBetweenDifferentQueueFamilies) {
    EXPECT_EQ(choose_sharing(1, 1).mode, vk::SharingMode::eExclusive);
    EXPECT_TRUE(choose_sharing(1, 1).families.empty());
    EXPECT_EQ(choose_sharing(0, 2).mode, vk::SharingMode::eConcurrent);
    EXPECT_EQ(choose_sharing(0, 2).families, (std::vector<std::uint32_t>{0, 2}));
}

TEST(SwapchainChoices, AlphaIsOpaqueWhereOfferedAndElseOneThatIs) {
    using Composite = vk::CompositeAlphaFlagBitsKHR;
    EXPECT_EQ(choose_alpha(
                  surface_with(&Offered::supportedCompositeAlpha, Composite::eInherit | Composite::eOpaque)),
              Composite::eOpaque);
    for (const Composite only : {Composite::eInherit, Composite::ePreMultiplied, Composite::ePostMultiplied})
        EXPECT_EQ(choose_alpha(surface_with(&Offered::supportedCompositeAlpha, only)), only);
}

TEST(SwapchainChoices, ASurfaceWithNoIdentityKeepsItsTransformAndItsImagesLieOnTheirSide) {
    auto surface = surface_with(&Offered::currentTransform, Turned::eRotate90);
    EXPECT_EQ(choose_transform(surface), Turned::eIdentity);
    surface.supportedTransforms = Turned::eRotate90 | Turned::eRotate180;
    EXPECT_EQ(choose_transform(surface), Turned::eRotate90);
    EXPECT_TRUE(choose_extent(surface, {800, 600}) == (vk::Extent2D{600, 800}));
    EXPECT_TRUE(Orientation(Turned::eRotate90, {600, 800}).picture_size == glm::ivec2(800, 600));
}

TEST(SwapchainChoices, ThePictureIsTurnedClockwiseAfterBeingMirrored) {
    // Three by one pixels at the picture's top left, in images of 10 by 20.
    const std::vector<std::pair<Turned, vk::Rect2D>> places{
        {Turned::eIdentity, {{0, 0}, {3, 1}}},
        {Turned::eRotate90, {{9, 0}, {1, 3}}},
        {Turned::eRotate180, {{7, 19}, {3, 1}}},
        {Turned::eRotate270, {{0, 17}, {1, 3}}},
        {Turned::eHorizontalMirror, {{7, 0}, {3, 1}}},
        {Turned::eHorizontalMirrorRotate90, {{9, 17}, {1, 3}}},
        {Turned::eHorizontalMirrorRotate180, {{0, 19}, {3, 1}}},
        {Turned::eHorizontalMirrorRotate270, {{0, 0}, {1, 3}}},
    };
    for (const auto& [transform, place] : places)
        EXPECT_TRUE(Orientation(transform, {10, 20}).in_image({-5, 0}, {3, 1}) == place)
            << vk::to_string(transform);
}

}  // namespace
}  // namespace gsplay::vulkan
