#include "common/image/pixels.hpp"
#include "common/image/reading.hpp"
#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

// The theme's colours.
constexpr Rgb panel_grey{0x15, 0x18, 0x21};
constexpr Rgb slider_violet{0x4b, 0x42, 0x8f};
constexpr Rgb accent_violet{0x9d, 0x8c, 0xff};
constexpr Rgb input_pink{0xff, 0x5f, 0xd2};
constexpr Rgb picked_yellow{0xff, 0xd4, 0x3b};
constexpr Rgb differing_red{0xff, 0x61, 0x74};

using Exploring = Playing;

TEST_F(Exploring, EachOfTheSixViewsShowsWhatVulkanLoses) {
    write(squares());
    start({"scene.toml", "--without", "depth-range", "--window-size", "320x120"});
    EXPECT_TRUE(is_titled("different, 1200 pixels differ"));
    const Patch both{2400, {100, 15}, {220, 105}};
    const Patch far_one{1200, {100, 15}, {140, 45}};

    press({"1"});
    EXPECT_TRUE(shows(orange, both));
    press({"2"});
    EXPECT_TRUE(shows(orange, far_one));
    press({"3"});
    EXPECT_TRUE(shows(orange, {3600, {20, 15}, {220, 105}}));
    press({"5"});
    EXPECT_TRUE(shows_at({200, 90}, {255, 0, 0}));
    EXPECT_TRUE(shows(orange, 0));

    press({"4"});
    EXPECT_TRUE(shows(orange, far_one));
    drag({160, 10}, {201, 10});
    EXPECT_TRUE(shows_at({195, 100}, orange));
    EXPECT_TRUE(shows_at({205, 100}, navy));

    press({"6"});
    for (const Patch& patch : {both, far_one, both}) EXPECT_TRUE(shows(orange, patch));
    close();
}

TEST_F(Exploring, AKeyJumpsToEachDifferenceAndTheWheelZoomsAboutThePointer) {
    write(squares());
    start({"scene.toml", "--without", "depth-range", "--window-size", "160x120"});
    // Pixel (100, 75) comes to the middle, 32 times as large.
    press({"1", "n"});
    EXPECT_TRUE(shows(orange, {96 * 76 - (34 * 34 - 32 * 32), {64, 44}, {160, 120}}));
    press({"n"});
    EXPECT_TRUE(shows_at({33, 100}, orange));
    EXPECT_TRUE(shows_at({31, 100}, navy));

    press({"0"});
    EXPECT_TRUE(shows(orange, 2400));
    click({20, 15}, 4);
    EXPECT_TRUE(shows(orange, {4800, {20, 15}, {100, 75}}));
    drag({50, 50}, {60, 55});
    EXPECT_TRUE(shows(orange, {4800, {30, 20}, {110, 80}}));
    close();
}

TEST_F(Exploring, AShrunkPictureKeepsEveryPoint) {
    for (const int width : {457, 290, 175}) {
        const glm::ivec2 size(width, width * 3 / 4);
        start({"2", "--api", "gl", "--window-size", fmt::format("{}x{}", size.x, size.y)});
        const auto points_shown = [&] {
            const Image shown = pixels();
            int points = 0;
            for (const glm::ivec2 quarter : {glm::ivec2(1, 1), {3, 1}, {1, 3}, {3, 3}}) {
                const glm::ivec2 at = size * quarter / 4;
                int light = 0;
                for (int y = -3; y <= 3; ++y)
                    for (int x = -3; x <= 3; ++x) light += pixel(shown, at.x + x, at.y + y)[1] - 23;
                // A point is 232 greener than the background, and covers this share of a pixel.
                const double expected = 232.0 * width * width / (800 * 800);
                points += light > expected / 2 && light < expected * 2 ? 1 : 0;
            }
            return points;
        };
        EXPECT_TRUE(eventually([&] { return points_shown() == 4; })) << points_shown() << " at " << width;
        close();
    }
}

TEST_F(Exploring, TimePausesStepsAndScrubsAlikeOnBothApis) {
    write(squares());
    write({{"a.frag", squares_fragment("color = vec4(1, min(round(time * 60.0), 255.0) / 255.0, 0, 1);")}});
    start({"scene.toml", "--time", "0", "--window-size", "620x320"});
    ASSERT_TRUE(shows_some({255, 0, 0}));
    press({"period", "period", "period", "comma"});
    ASSERT_TRUE(shows_some({255, 2, 0}));
    EXPECT_TRUE(falls_idle());

    click({400, 270});  // Far along the time bar.
    EXPECT_TRUE(shows_some({255, 255, 0}));
    press({"Home"});
    EXPECT_TRUE(shows_some({255, 0, 0}));
    press({"space"});
    EXPECT_TRUE(shows_some({255, 255, 0}));
    EXPECT_TRUE(is_titled("identical"));
    close();
}

TEST_F(Exploring, ASceneWithHistoryStepsBackToWhatItWas) {
    write(squares());
    write({{"a.frag",
            squares_fragment("color = texelFetch(skin, ivec2(gl_FragCoord), 0) + vec4(0, 0.2, 0, 0);")},
           {"scene.toml",
            "size = [160, 120]\ntextures.skin = '@previous'\n[[draw]]\n"
            "shaders = ['a.vert', 'a.geom', 'a.frag']\nattributes.position = [[0, 0, 0]]\n"}});
    start({"scene.toml", "--time", "0", "--window-size", "320x120"});
    EXPECT_TRUE(shows({0, 51, 0}, 2400));
    press({"period", "period", "period"});
    EXPECT_TRUE(shows({0, 204, 0}, 2400));
    press({"comma"});
    EXPECT_TRUE(shows({0, 153, 0}, 2400));
    close();
}

TEST_F(Exploring, TheMouseOrbitsPansAndZoomsTheCamera) {
    write(squares());
    write({{"a.vert",
            "#version 330 core\nin vec3 position;\nuniform mat4 MVP;\n"
            "void main() { gl_Position = MVP * vec4(position, 1); }\n"},
           {"scene.toml",
            "size = [120, 120]\ncamera.orthographic = 2\n[[draw]]\n"
            "shaders = ['a.vert', 'a.geom', 'a.frag']\nattributes.position = [[0, 0, 0.5]]\n"}});
    start({"scene.toml", "--api", "vk", "--window-size", "120x120"});
    const Patch middle{900, {45, 45}, {75, 75}};
    ASSERT_TRUE(shows(orange, middle));
    drag({10, 10}, {70, 10});  // A quarter turn.
    EXPECT_TRUE(shows(orange, {900, {75, 45}, {105, 75}}));
    drag({10, 10}, {10, 30}, 3);
    EXPECT_TRUE(shows(orange, {900, {75, 65}, {105, 95}}));
    click({10, 10}, 4);  // 30 and 20 pixels from the middle become 34 and 23.
    EXPECT_TRUE(shows(orange, {900, {79, 68}, {109, 98}}));
    press({"c"});
    EXPECT_TRUE(shows(orange, middle));
    close();
}

TEST_F(Exploring, OverlaysShowInputsAndWireframeAndAClickPicksAShape) {
    write(squares());
    start({"scene.toml", "--window-size", "160x120"});
    press({"1", "i"});
    EXPECT_TRUE(shows_at({40, 30}, input_pink));
    EXPECT_TRUE(shows_at({120, 90}, input_pink));
    press({"i", "w"});
    EXPECT_TRUE(shows(input_pink, 0));
    EXPECT_TRUE(eventually([&] { return pixel(pixels(), 120, 75)[2] > 100; }));
    press({"w"});
    EXPECT_TRUE(shows(orange, 2400));

    click({130, 100});
    EXPECT_TRUE(shows_at({140, 105}, picked_yellow));
    EXPECT_TRUE(shows_at({120, 90}, input_pink));
    EXPECT_TRUE(shows_at({40, 30}, orange));
    click({10, 110});
    EXPECT_TRUE(shows(orange, 2400));

    press({"x"});
    EXPECT_TRUE(shows(orange, {32, {38, 28}, {122, 92}}));
    press({"x"});
    EXPECT_TRUE(shows(orange, 2400));
    close();
}

TEST_F(Exploring, APassThroughFeedsWhatOnlyTheGeometryShaderWrote) {
    Files files = squares();
    std::string& geometry = files.at("a.geom");
    geometry.replace(geometry.find("void main() {"), 13, "out float hue;\nvoid main() { hue = 1.0;");
    files["a.frag"] =
        "#version 330 core\nin float hue;\nout vec4 color;\nvoid main() { color = vec4(1, hue * 0.8, 0, 1); "
        "}";
    write(files);
    start({"scene.toml", "--window-size", "320x120"});
    press({"x"});
    EXPECT_TRUE(shows(orange, {64, {38, 28}, {282, 92}}));
    close();
}

TEST_F(Exploring, ASliderSetsAUniformWhichSurvivesAReloadAndCanBeCopiedAndReset) {
    write(squares());
    start({"scene.toml", "--window-size", "700x420"});
    ASSERT_TRUE(shows_some(slider_violet));
    const Patch slider = patch_of(pixels(), slider_violet);
    drag(slider.centre(), {699, slider.centre().y});
    EXPECT_TRUE(shows({255, 255, 0}, 4800));

    write({{"a.frag", squares_fragment("color = vec4(0, level, 0, 1);")}});
    EXPECT_TRUE(shows(lime, 4800));
    const int buttons = slider.to.y + 60;
    click({slider.from.x + 230, buttons});
    EXPECT_TRUE(eventually([&] { return desk.clipboard() == "--set level=1"; }));
    click({slider.from.x + 120, buttons});
    EXPECT_TRUE(eventually([&] { return desk.clipboard() == "[uniforms]\nlevel = 1\n"; }));
    click({slider.from.x + 20, buttons});
    EXPECT_TRUE(shows_at({55, 180}, {0, 102, 0}));

    // While a value is typed, digits choose no view.
    desk.xdotool({"keydown", "ctrl"});
    click(slider.centre());
    desk.xdotool({"keyup", "ctrl"});
    ASSERT_TRUE(falls_idle());
    press({"0", "period", "2", "Return"});
    EXPECT_TRUE(shows({0, 51, 0}, 4800));
    close();
}

TEST_F(Exploring, ACheckboxSwitchesAConventionOffAndThePixelValuesPart) {
    write(squares());
    start({"scene.toml", "--window-size", "700x420"});
    ASSERT_TRUE(shows(orange, 4800));
    const glm::ivec2 near_square = patch_of(pixels(), orange).to - 10;
    click({630, 74});
    ASSERT_TRUE(shows(slider_violet, 0));
    // The second checkbox: the next tick below the first.
    const Image shown = pixels();
    glm::ivec2 tick = patch_of(shown, accent_violet).from + glm::ivec2(4, 24);
    while (pixel(shown, tick.x, tick.y) != accent_violet) ASSERT_LT(++tick.y, shown.height);
    click(tick);
    EXPECT_TRUE(is_titled("different, 1200 pixels differ"));
    EXPECT_TRUE(shows(orange, 3600));

    point_at(near_square);
    EXPECT_TRUE(shows_at({39, 288}, orange));  // The two swatches.
    EXPECT_TRUE(shows_at({39, 308}, navy));
    EXPECT_TRUE(eventually([&] { return patch_of(pixels(), differing_red).to.y > 240; }));
    close();
}

TEST_F(Exploring, PanelsHideOnTabAndNeverEnterAScreenshot) {
    write(squares());
    start({"scene.toml", "--window-size", "640x480", "-o", "saved"});
    EXPECT_TRUE(shows_at({5, 2}, panel_grey));
    press({"Tab"});
    EXPECT_TRUE(shows(orange, 4 * 4800));
    EXPECT_TRUE(shows(panel_grey, 0));
    press({"question"});
    EXPECT_TRUE(shows_some(panel_grey));

    press({"F12"});
    ASSERT_TRUE(prints("saved "));
    press({"F12"});
    ASSERT_TRUE(prints("saved ", 2));
    int files = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder / "saved")) {
        const Image picture = converted(read_picture(file.path()).view(), 4, ChannelType::u8);
        EXPECT_EQ(patch_of(picture, orange).count, 2400);
        EXPECT_EQ(patch_of(picture, navy).count, 16800);
        ++files;
    }
    EXPECT_EQ(files, 4);

    press({"Escape"});  // It closes the list of keys first.
    EXPECT_TRUE(shows(panel_grey, 0));
    close();
}

TEST_F(Exploring, TheGalleryStepsWithTheArrowKeysAndOpensAClickedPicture) {
    start({"--size", "80x60", "--window-size", "960x540"});
    EXPECT_TRUE(is_titled("01-clear"));
    press({"Right"});
    EXPECT_TRUE(is_titled("02-points"));
    press({"Down"});
    EXPECT_TRUE(is_titled("05-coloured-houses"));
    // The gallery has scrolled that row to the middle.
    click({100, 260});
    EXPECT_TRUE(is_titled("04-houses"));
    // Four walls of 16 by 12 pixels and their roofs, at three times their size on both APIs.
    EXPECT_TRUE(shows(lime, 2 * 9 * 960));
    close();
}

TEST_F(Exploring, AHighDensityScreenDoublesTheWindowAndItsPanels) {
    desk.set_dots_per_inch(192);
    write(squares());
    start({"scene.toml", "--api", "vk", "--window-size", "500x320"});
    EXPECT_TRUE(eventually([&] { return pixels().width == 1000; }));
    // The top bar is 48 high, and ends in a rule.
    EXPECT_TRUE(shows_at({3, 93}, panel_grey));
    EXPECT_TRUE(shows_at({3, 94}, {0x28, 0x2e, 0x3d}));
    close();
}

TEST_F(Exploring, TheStatusBarSwitchesThePresentMode) {
    write(squares());
    start({"scene.toml", "--window-size", "620x320"});
    click({590, 306});
    constexpr Rgb menu_grey{0x1b, 0x1f, 0x2b};
    ASSERT_TRUE(eventually([&] { return patch_of(pixels(), menu_grey).count > 2000; }));
    click({570, 215});
    EXPECT_TRUE(prints("present mode: immediate"));
    write({{"a.frag", squares_fragment("color = vec4(0, 1, 0, 1);")}});
    EXPECT_TRUE(shows_some(lime));
    close();
}

}  // namespace
}  // namespace gsplay::test
