#include <gtest/gtest.h>

#include <numbers>

#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

constexpr Rgb night{20, 23, 31};
constexpr Rgb pure_green{0, 255, 0};

Pictures first_example(const std::string& name, const Drawing& how = {}) {
    Pictures pictures = draw_file(source_folder() / "examples" / (name + ".toml"), how);
    EXPECT_EQ(pictures.differing(), 0);
    return pictures;
}

// At 800x600 a house's walls are 160 by 120 pixels, and its roof is 60 high.
constexpr int house_pixels = 160 * 120 + 160 * 60 / 2;

TEST(FirstExamples, ClearIsOneColour) {
    EXPECT_EQ(first_example("01-clear").count({209, 95, 238}), 800 * 600);
}

TEST(FirstExamples, PointsAreFourPixels) {
    const Pictures pictures = first_example("02-points");
    EXPECT_EQ(pictures.count(pure_green), 4);
    EXPECT_EQ(pictures.count(night), 800 * 600 - 4);
    // Each point lies on a corner between four pixels, and a driver may pick any of them.
    for (const int x : {200, 600})
        for (const int y : {150, 450})
            EXPECT_TRUE(pictures.at(x, y) == pure_green || pictures.at(x - 1, y) == pure_green ||
                        pictures.at(x, y - 1) == pure_green || pictures.at(x - 1, y - 1) == pure_green);
}

TEST(FirstExamples, LinesAreEightyPixelsEach) {
    const Pictures pictures = first_example("03-lines");
    EXPECT_EQ(pictures.count(pure_green), 4 * 80);
    for (const int x : {161, 238, 561, 638})
        for (const int y : {150, 450})
            EXPECT_TRUE(pictures.at(x, y) == pure_green || pictures.at(x, y - 1) == pure_green);
}

TEST(FirstExamples, APassThroughKeepsEachPointsPlaceAndColour) {
    const Pictures pictures =
        first_example("05-coloured-houses", {.options = {.without_geometry_stage = true}});
    EXPECT_EQ(pictures.count(night), 800 * 600 - 4 * 16);
    EXPECT_EQ(pictures.at(200, 150), (Rgb{255, 0, 0}));
    EXPECT_EQ(pictures.at(600, 450), (Rgb{0, 0, 255}));
}

TEST(FirstExamples, HousesHaveWallsAndARoof) {
    const Pictures pictures = first_example("04-houses");
    EXPECT_EQ(pictures.count(pure_green), 4 * house_pixels);
    EXPECT_EQ(pictures.at(120, 209), pure_green);
    EXPECT_EQ(pictures.at(119, 209), night);
    EXPECT_EQ(pictures.at(120, 210), night);
    EXPECT_EQ(pictures.at(200, 30), pure_green);
    EXPECT_EQ(pictures.at(200, 29), night);
}

TEST(FirstExamples, EachHouseHasItsOwnColourAllOver) {
    const Pictures pictures = first_example("05-coloured-houses");
    EXPECT_EQ(pictures.at(200, 150), (Rgb{255, 0, 0}));
    EXPECT_EQ(pictures.at(600, 150), pure_green);
    EXPECT_EQ(pictures.at(600, 450), (Rgb{0, 0, 255}));
    EXPECT_EQ(pictures.at(200, 450), (Rgb{255, 255, 0}));
    for (const Rgb color : {Rgb{255, 0, 0}, pure_green, Rgb{0, 0, 255}, Rgb{255, 255, 0}})
        EXPECT_EQ(pictures.count(color), house_pixels);
}

TEST(FirstExamples, SnowThinsFromTheApexToTheEaves) {
    const Pictures pictures = first_example("06-snow-roofs");
    // Row 30's centre is 59.5 of 60 pixels up the roof, and row 60's is 29.5.
    EXPECT_EQ(pictures.at(200, 30), (Rgb{255, 253, 253}));
    EXPECT_EQ(pictures.at(200, 60), (Rgb{255, 125, 125}));
    EXPECT_EQ(pictures.count({255, 0, 0}), 160 * 120);
}

TEST(FirstExamples, SailsTurnByTimeTimesSpeed) {
    // A sail's tip is 120 pixels from the hub at (200, 150), with its light half just above it.
    constexpr Rgb sail{255, 102, 102};
    const Pictures still = first_example("07-spin");
    EXPECT_EQ(still.at(310, 146), sail);
    EXPECT_EQ(still.at(275, 69), night);

    const Pictures eighth_turn =
        first_example("07-spin", {.options = {.sets = {"speed=2"}}, .input = {.time = std::numbers::pi / 8}});
    EXPECT_EQ(eighth_turn.at(310, 146), night);
    EXPECT_EQ(eighth_turn.at(275, 69), sail);
}

}  // namespace
}  // namespace gsplay::test
