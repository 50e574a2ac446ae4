#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "common/image/difference.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "common/image/reading.hpp"
#include "tools/compare/frames.hpp"

namespace gsplay {
namespace {

template <typename Channel>
Image one_row_picture(ChannelType type, int channels, const std::vector<Channel>& values) {
    Image picture(ImageLayout{static_cast<int>(values.size()) / channels, 1, channels, type});
    std::memcpy(picture.bytes.data(), values.data(), picture.bytes.size());
    return picture;
}

Difference float_difference(float a, float b) {
    return difference(one_row_picture<float>(ChannelType::f32, 1, {a}).view(),
                      one_row_picture<float>(ChannelType::f32, 1, {b}).view());
}

std::vector<int> bytes_of_pixel(const Image& picture, int x, int y) {
    const std::uint8_t* pixel = picture.view().row(y) + x * picture.pixel_bytes();
    return {pixel, pixel + picture.pixel_bytes()};
}

/// Runs of a few values, as in a screenshot, with noise among them.
Image generated_picture(ChannelType type) {
    Image picture(
        ImageLayout{*rc::gen::inRange(1, 400), *rc::gen::inRange(1, 6), *rc::gen::inRange(1, 5), type});
    for (auto at = picture.bytes.begin(); at != picture.bytes.end();) {
        const int longest = *rc::gen::element(2, 20, 900);
        const auto length = std::min<std::ptrdiff_t>(*rc::gen::resize(100, rc::gen::inRange(1, longest)),
                                                     picture.bytes.end() - at);
        at = std::fill_n(at, length,
                         *rc::gen::resize(100, rc::gen::element<std::uint8_t>(0, 0, 1, 127, 143, 144, 255)));
    }
    return picture;
}

void append_written_bytes(void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
}

std::string picture_refusal(std::string_view bytes) {
    try {
        decode_picture(bytes, {});
    } catch (const Refusal& refusal) {
        return refusal.diagnostic.id;
    }
    return "read";
}

TEST(PictureDifference, CountsPixelsAndTheLargestDelta) {
    const Image a(ImageLayout{100, 3});
    Image b = a;
    b.row(0)[4 * 31] = 1;
    b.row(1)[4 * 32 + 1] = 2;
    b.row(2)[4 * 99] = 7;
    b.row(2)[4 * 99 + 2] = 40;
    const Difference found = difference(a.view(), b.view());
    EXPECT_EQ(found.differing, 3U);
    EXPECT_EQ(found.beyond_tolerance, 2U);
    EXPECT_EQ(found.max_delta, 40);
    EXPECT_EQ(found.worst, glm::ivec2(99, 2));
    EXPECT_EQ(next_difference(a.view(), b.view(), std::nullopt), glm::ivec2(31, 0));
    EXPECT_EQ(next_difference(a.view(), b.view(), glm::ivec2(31, 0)), glm::ivec2(32, 1));
    EXPECT_EQ(next_difference(a.view(), b.view(), glm::ivec2(99, 2)), glm::ivec2(31, 0));
    EXPECT_EQ(next_difference(a.view(), a.view(), std::nullopt), std::nullopt);
}

TEST(PictureDifference, AlphaCountsOnlyWhenKept) {
    for (const int channels : {2, 4}) {
        const Image a(ImageLayout{1, 1, channels});
        Image b = a;
        b.bytes.back() = 9;
        EXPECT_EQ(difference(a.view(), b.view(), {.alpha = Alpha::ignore}).differing, 0U);
        EXPECT_EQ(difference(a.view(), b.view(), {.alpha = Alpha::keep}).max_delta, 9);
    }
}

TEST(PictureDifference, FollowsEachViewsRowOrder) {
    const std::array<std::uint8_t, 2> down{1, 200};
    const std::array<std::uint8_t, 2> up{200, 1};
    const ImageLayout layout{1, 2, 1};
    EXPECT_EQ(difference(ImageView::top_first(layout, &down), ImageView::bottom_first(layout, &up)).differing,
              0U);
    EXPECT_EQ(difference(ImageView::top_first(layout, &down), ImageView::top_first(layout, &up)).differing,
              2U);
}

TEST(PictureDifference, SeesTheLowestOfSixteenBits) {
    const Image a = one_row_picture<std::uint16_t>(ChannelType::u16, 1, {1000, 1000, 1000});
    const Image b = one_row_picture<std::uint16_t>(ChannelType::u16, 1, {1001, 1257, 1258});
    const Difference found = difference(a.view(), b.view());
    EXPECT_EQ(found.differing, 3U);
    EXPECT_EQ(found.beyond_tolerance, 1U);
}

TEST(PictureDifference, NeverTakesNanOrInfinityForANumber) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    EXPECT_EQ(float_difference(NAN, 0).max_delta, 255);
    EXPECT_EQ(float_difference(1, NAN).beyond_tolerance, 1U);
    EXPECT_EQ(float_difference(infinity, std::numeric_limits<float>::max()).max_delta, 255);
    EXPECT_EQ(float_difference(infinity, -infinity).max_delta, 255);
    EXPECT_EQ(float_difference(NAN, -NAN).differing, 0U);
    EXPECT_EQ(float_difference(0.0F, -0.0F).differing, 0U);
}

TEST(PictureDifference, DoesNotClampFloats) {
    EXPECT_EQ(float_difference(2, 4).max_delta, 127.5);
    EXPECT_EQ(float_difference(-0.25, -0.5).max_delta, 63.75);
    EXPECT_EQ(float_difference(0.5F, std::nextafter(0.5F, 1.0F)).differing, 1U);
    EXPECT_EQ(float_difference(1000, 1000.5).beyond_tolerance, 0U);
}

TEST(PictureDifference, IntegersHaveNoRounding) {
    const Image a = one_row_picture<std::int32_t>(ChannelType::i32, 1, {1 << 30});
    const Image b = one_row_picture<std::int32_t>(ChannelType::i32, 1, {(1 << 30) + 1});
    EXPECT_EQ(difference(a.view(), b.view()).beyond_tolerance, 1U);
}

TEST(PictureDifference, RefusesUnlikeLayouts) {
    EXPECT_THROW(difference(Image(ImageLayout{2, 1}).view(), Image(ImageLayout{1, 2}).view()),
                 std::invalid_argument);
}

TEST(LargePictures, DifferInEveryRowThatDiffers) {
    const Image a(ImageLayout{2000, 1003});
    Image b = a;
    for (int y = 0; y < 1003; ++y) b.row(y)[4 * y] = y == 600 || y == 900 ? 7 : 1;
    const Difference found = difference(a.view(), b.view());
    EXPECT_EQ(found.differing, 1003U);
    EXPECT_EQ(found.beyond_tolerance, 2U);
    EXPECT_EQ(found.max_delta, 7);
    EXPECT_EQ(found.worst, glm::ivec2(600, 600));
}

TEST(PictureDifference, TellsLonePixelsAndPairsFromLines) {
    const Image a(ImageLayout{9, 9, 1});
    Image b = a;
    b.row(0)[0] = b.row(4)[4] = b.row(5)[3] = 9;
    b.row(6)[3] = 1;
    EXPECT_TRUE(only_lone_pixels_differ(a.view(), b.view(), {}));
    b.row(6)[3] = 9;
    EXPECT_FALSE(only_lone_pixels_differ(a.view(), b.view(), {}));
}

TEST(DifferencePicture, FramesOnePixelSoThatItCanBeFound) {
    const Image a(ImageLayout{600, 400});
    Image b = a;
    b.row(100)[4 * 300] = 9;
    b.row(0)[0] = 1;
    const Image marked = difference_picture(a.view(), b.view());
    EXPECT_EQ(bytes_of_pixel(marked, 300, 100), (std::vector{255, 0, 0, 255}));
    EXPECT_EQ(bytes_of_pixel(marked, 0, 0), (std::vector{255, 220, 0, 255}));
    EXPECT_EQ(bytes_of_pixel(marked, 301, 100), (std::vector{16, 16, 16, 255}));
    for (const glm::ivec2 at : {glm::ivec2(290, 100), {310, 100}, {300, 90}, {300, 110}})
        EXPECT_EQ(bytes_of_pixel(marked, at.x, at.y), (std::vector{0, 200, 255, 255}));
}

TEST(DrawnPixels, AreThoseThatAreNotExactlyTheClearColour) {
    const Image picture =
        one_row_picture<std::uint8_t>(ChannelType::u8, 4, {26, 0, 255, 255, 25, 0, 255, 255, 26, 0, 255, 0});
    EXPECT_EQ(count_drawn(picture.view(), {0.1F, 0, 1, 1}), 1U);
    EXPECT_EQ(count_drawn(picture.view(), {0.1F, 0, 1, 1}, Alpha::keep), 2U);
}

TEST(ProbeCheck, AllowsOneStepAndNoMore) {
    const Image picture = one_row_picture<std::uint8_t>(ChannelType::u8, 4, {0, 254, 1, 0, 0, 253, 0, 0});
    Probe probe{.color = {0, 1, 0}};
    EXPECT_FALSE(check_probe(probe, picture.view()));
    probe.width = 2;
    EXPECT_NE(check_probe(probe, picture.view()).value().cause.find("(1, 0)"), std::string::npos);
    probe.width = 3;
    EXPECT_EQ(check_probe(probe, picture.view()).value().id, "probe-failed");
    EXPECT_TRUE(check_probe({.color = {0}}, one_row_picture<float>(ChannelType::f32, 1, {NAN}).view()));
}

TEST(Png, WhatWeWriteIsReadBackByUsAndByStb) {
    EXPECT_TRUE(rc::check([] {
        const Image picture = generated_picture(*rc::gen::element(ChannelType::u8, ChannelType::u16));
        const std::string file = encode_png(picture.view(), Alpha::keep);
        RC_ASSERT((decode_png(file, {}) == picture));

        const auto* data = reinterpret_cast<const stbi_uc*>(file.data());
        const auto size = static_cast<int>(file.size());
        ImageLayout read{0, 0, 0, picture.type};
        void* pixels =
            picture.type == ChannelType::u8
                ? static_cast<void*>(
                      stbi_load_from_memory(data, size, &read.width, &read.height, &read.channels, 0))
                : stbi_load_16_from_memory(data, size, &read.width, &read.height, &read.channels, 0);
        RC_ASSERT((pixels != nullptr));
        const Image theirs(ImageView::top_first(read, pixels));
        stbi_image_free(pixels);
        RC_ASSERT((theirs == picture));
    }));
}

TEST(Png, EveryFilterThatStbWritesIsUndone) {
    EXPECT_TRUE(rc::check([] {
        const Image picture = generated_picture(ChannelType::u8);
        for (int filter = 0; filter < 5; ++filter) {
            std::string file;
            stbi_write_force_png_filter = filter;
            stbi_write_png_to_func(append_written_bytes, &file, picture.width, picture.height,
                                   picture.channels, picture.bytes.data(), 0);
            stbi_write_force_png_filter = -1;
            RC_ASSERT((decode_png(file, {}) == picture));
        }
    }));
}

TEST(Png, AScreenshotHasNoAlphaUnlessAsked) {
    const Image picture = one_row_picture<std::uint8_t>(ChannelType::u8, 4, {1, 2, 3, 4, 5, 6, 7, 8});
    EXPECT_EQ(decode_picture(encode_png(picture.view()), {}).bytes,
              (std::vector<std::uint8_t>{1, 2, 3, 5, 6, 7}));
}

TEST(PictureReading, RefusesEveryFormatWhenCutShort) {
    Image picture(ImageLayout{32, 32, 3});
    for (std::size_t at = 0; at < picture.bytes.size(); ++at) picture.bytes[at] = at * at / 7;
    std::vector<std::string> files(3);
    stbi_write_bmp_to_func(append_written_bytes, &files[0], 32, 32, 3, picture.bytes.data());
    stbi_write_tga_to_func(append_written_bytes, &files[1], 32, 32, 3, picture.bytes.data());
    stbi_write_jpg_to_func(append_written_bytes, &files[2], 32, 32, 3, picture.bytes.data(), 90);
    files.push_back(encode_png(picture.view()));
    files.push_back("P6 32 32 255\n" + std::string(picture.bytes.begin(), picture.bytes.end()));
    files.emplace_back("P5 2 2 255\nabcd");
    for (const std::string& file : files) {
        EXPECT_EQ(picture_refusal(file), "read") << file.substr(0, 2);
        EXPECT_EQ(picture_refusal(file.substr(0, file.size() * 9 / 10)), "bad-image") << file.substr(0, 2);
    }
    EXPECT_EQ(picture_refusal(""), "bad-image");
    EXPECT_EQ(picture_refusal("#version 330\n"), "bad-image");
    EXPECT_EQ(picture_refusal("P5 16385 1 255\n"), "past-limit");
}

TEST(PictureReading, SixteenBitNetpbmHasItsHighByteFirst) {
    EXPECT_EQ(decode_picture("P5 1 1 65535\n\x12\x34", {}),
              one_row_picture<std::uint16_t>(ChannelType::u16, 1, {0x1234}));
}

}  // namespace
}  // namespace gsplay
