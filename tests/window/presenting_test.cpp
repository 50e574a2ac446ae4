#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/image/pixels.hpp"
#include "common/image/reading.hpp"
#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

Image saved_picture(const std::filesystem::path& file) {
    return converted(read_picture(file).view(), 4, ChannelType::u8);
}

class EachApi : public Playing, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Window, EachApi, testing::Values("gl", "vk"),
                         [](const auto& run) { return run.param; });

TEST_P(EachApi, ShowsTheSamePixelsAsAShotAndAScreenshot) {
    write(squares());
    write({{"a.frag", squares_fragment("color = vec4(gl_FragCoord.xy / 160.0, level, 0.5);")}});
    const Finished shot =
        run_gsplay({"shot", "scene.toml", "--software", "--api", GetParam(), "-o", "shot.png"},
                   {.folder = folder.path()});
    ASSERT_EQ(shot.exit_code, 0) << shot;
    const Image expected = saved_picture(folder / "shot.png");
    ASSERT_EQ(pixel(expected, 20, 15), (Rgb{33, 167, 102}));

    start({"scene.toml", "--api", GetParam(), "--window-size", "160x120", "-o", "saved"});
    EXPECT_TRUE(eventually([&] { return pixels() == expected; }));
    press({"F12"});
    ASSERT_TRUE(prints("saved saved/"));
    const std::string name = folder.path().filename().string() + "-001-" + GetParam() + ".png";
    EXPECT_TRUE(saved_picture(folder / "saved" / name) == expected);
    close();
}

TEST_P(EachApi, KeepsTheAspectThroughTwoHundredResizes) {
    write(squares());
    start({"scene.toml", "--api", GetParam(), "--window-size", "160x120"});
    for (int step = 1; step <= 200; ++step) {
        const glm::ivec2 size(160 + step % 7 * 10, 120 + step % 2 * 10);
        desk.resize(window, size);
        // One in four is not waited for, so that it meets a frame in flight.
        if (step % 4 == 1) continue;
        const glm::ivec2 corner = (size - glm::ivec2(160, 120)) / 2;
        ASSERT_TRUE(shows(navy, {16800, corner, corner + glm::ivec2(160, 120)})) << "resize " << step;
    }
    desk.resize(window, {400, 240});
    EXPECT_TRUE(shows(orange, {9600, {80, 30}, {320, 210}}));
    close();
}

TEST_P(EachApi, RestsWhileMinimisedAndThenComesBack) {
    write(squares());
    write({{"a.frag",
            squares_fragment("color = vec4(1, 0.4, gl_FragCoord.x < 80.0 ? 0.0 : fract(time), 1);")}});
    start({"scene.toml", "--api", GetParam(), "--window-size", "160x120"});
    desk.xdotool({"windowminimize", std::to_string(window)});
    ASSERT_TRUE(eventually([&] { return !desk.is_shown(window); }));
    EXPECT_TRUE(falls_idle());

    desk.xdotool({"windowactivate", "--sync", std::to_string(window)});
    ASSERT_TRUE(shows_at({40, 30}, orange));
    const Image first = pixels();
    EXPECT_TRUE(eventually([&] { return pixels() != first; }));
    close();
}

TEST_P(EachApi, ClosesInTheMiddleOfASlowFrame) {
    write(squares());
    write({{"scene.toml",
            "size = [2000, 2000]\n[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\n"
            "attributes.position = [[0, 0, 0]]\ninstances = 20\nblend = 'add'\n"}});
    validate = false;  // It would wait longer for the frame.
    start({"scene.toml", "--api", GetParam(), "--window-size", "160x120"});
    ASSERT_TRUE(falls_idle());
    const long before = processor_ticks();
    // Minutes of work for a software driver, from the frame after the one that a worker tries.
    write({{"a.frag",
            squares_fragment("color = gl_FragCoord;\n"
                             "for (int i = 0; i < 60000 && time > 0; ++i) color = sin(color + level);")}});
    ASSERT_TRUE(eventually([&] { return processor_ticks() > before + 150; }));
    press({"Escape"});
    const Finished finished = gsplay->wait(std::chrono::seconds(30));
    EXPECT_EQ(finished.exit_code, 0) << finished;
    EXPECT_THAT(finished.err, HasSubstr("slow frame"));
}

using Presenting = Playing;

TEST_F(Presenting, BothApisStandSideBySideUntilTheCloseButtonIsPressed) {
    write(squares());
    start({"scene.toml", "--window-size", "320x120"});
    EXPECT_TRUE(shows(orange, {4800, {20, 15}, {300, 105}}));
    EXPECT_TRUE(is_titled("identical, 0 pixels differ"));
    EXPECT_TRUE(falls_idle());
    desk.ask_to_close(window);
    const Finished finished = gsplay->wait();
    EXPECT_EQ(finished.exit_code, 0) << finished;
    EXPECT_EQ(finished.err, "");
}

TEST_F(Presenting, EveryPresentModeRunsWithOneToThreeFramesInFlight) {
    int count = 0;
    for (const std::string mode : {"immediate", "mailbox", "fifo", "fifo-relaxed"}) {
        const Finished finished =
            run_gsplay({"run", "7", "--software", "--validate", "--api", "vk", "--size", "80x60",
                        "--window-size", "80x60", "--exit-after", "12", "--present-mode", mode,
                        "--frames-in-flight", std::to_string(count++ % 3 + 1)},
                       desk.on_display());
        EXPECT_EQ(finished.exit_code, 0) << finished;
        EXPECT_THAT(finished.out, HasSubstr("loaded 07-spin: Vulkan only"));
        EXPECT_EQ(finished.err, "");
    }
}

TEST_F(Presenting, PresentedPicturesEqualThoseDrawnWithNoDisplay) {
    write(squares());
    // Larger than the window both ways, so it is presented in four parts.
    const Finished finished = run_gsplay(
        {"compare", "scene.toml", "--software", "--validate", "--present", "--size", "960x720", "--json"},
        desk.on_display({.folder = folder.path()}));
    ASSERT_EQ(finished.exit_code, 0) << finished;
    EXPECT_EQ(nlohmann::json::parse(finished.out)["scenes"][0]["verdict"], "identical");

    const Finished shot = run_gsplay(
        {"shot", "scene.toml", "--software", "--api", "vk", "--present", "--size", "960x720", "-o", "a.png"},
        desk.on_display({.folder = folder.path()}));
    ASSERT_EQ(shot.exit_code, 0) << shot;
    const Image picture = saved_picture(folder / "a.png");
    EXPECT_EQ(patch_of(picture, orange), (Patch{86400, {120, 90}, {840, 630}}));
    EXPECT_EQ(pixel(picture, 120, 90), orange);
    EXPECT_EQ(patch_of(picture, navy).count, 960 * 720 - 86400);
}

TEST_F(Presenting, InfoTellsWhatTheSurfaceOffersAndWhatIsTaken) {
    const Finished finished = run_gsplay({"info", "--software", "--json"}, desk.on_display());
    const auto surface = nlohmann::json::parse(finished.out).at("surface");
    EXPECT_EQ(surface["chosen"]["format"], "B8G8R8A8Unorm");
    EXPECT_EQ(surface["chosen"]["present_mode"], "mailbox");
    EXPECT_EQ(surface["chosen"]["images_asked_for"],
              surface["capabilities"]["min_image_count"].get<int>() + 1);
    EXPECT_EQ(surface["chosen"]["image_count"], 5);  // Mesa makes no fewer for mailbox on X11.
    EXPECT_THAT(surface["present_modes"].dump(), HasSubstr("\"fifo\""));
}

/// The length of the longest bar of a colour.
int longest_bar(const Image& image, Rgb color) {
    int longest = 0;
    for (int y = 0; y < image.height; ++y)
        for (int x = 0, run = 0; x < image.width; ++x)
            longest = std::max(longest, run = pixel(image, x, y) == color ? run + 1 : 0);
    return longest;
}

int rows_of_bars(const Image& image, Rgb color) {
    int rows = 0;
    bool in_row = false;
    for (int y = 0; y < image.height; ++y) {
        bool found = false;
        for (int x = 0; x < image.width; ++x) found = found || pixel(image, x, y) == color;
        if (!std::exchange(in_row, found) && found) ++rows;
    }
    return rows;
}

TEST_F(Presenting, TheTimelineShowsEachLoadAndALaneForEachFrameInFlight) {
    constexpr Rgb record{0x4a, 0xa8, 0xf0};
    constexpr Rgb device{0x3f, 0xcf, 0x8e};
    write(squares());
    start({"scene.toml", "--api", "vk", "--window-size", "630x480"});
    press({"t"});
    ASSERT_TRUE(shows_some(device));
    click({280, 330});  // A CPU load near 40 ms. The legend's squares are 10 pixels wide.
    EXPECT_TRUE(eventually([&] { return longest_bar(pixels(), record) > 12; }));
    // The legend and the CPU have a row each.
    click({145, 294});
    EXPECT_TRUE(eventually([&] { return rows_of_bars(pixels(), record) == 2 + 1; }));
    click({258, 294});
    EXPECT_TRUE(eventually([&] { return rows_of_bars(pixels(), record) == 2 + 3; }));

    click({137, 258});  // The fewest images.
    click({119, 330});
    click({280, 366});
    EXPECT_TRUE(eventually([&] {
        const Image shown = pixels();
        return longest_bar(shown, record) <= 10 && longest_bar(shown, device) > 12;
    }));
    press({"t"});
    EXPECT_TRUE(shows(record, 0));
    EXPECT_TRUE(falls_idle());
    close();
}

TEST_F(Presenting, WithoutVulkanItUsesOpenGlAndSaysWhy) {
    write(squares());
    start({"scene.toml", "--window-size", "160x120"},
          {.environment = {{"VK_DRIVER_FILES", "/none.json"}, {"VK_ICD_FILENAMES", "/none.json"}}});
    EXPECT_TRUE(shows(orange, 2400));
    EXPECT_TRUE(prints("drawing with OpenGL alone: "));
    close();
}

TEST_F(Presenting, WithNoSwapchainItUsesOpenGlAndSaysWhy) {
    write(squares());
    const char* const path = std::getenv("LD_LIBRARY_PATH");
    const std::string mocks = gsplay_program().parent_path() / "mocks";
    start({"scene.toml", "--window-size", "160x120"},
          {.environment = {{"LD_LIBRARY_PATH", mocks + ":" + (path != nullptr ? path : "")},
                           {"GSPLAY_TEST_FAULT", "no-swapchain"}}});
    EXPECT_TRUE(shows_some(orange));
    EXPECT_TRUE(prints("cannot present to this window with Vulkan"));
    close();
}

TEST_F(Presenting, WithASecondGpuBothApisPresentOnOneDeviceOrRefuse) {
    const Launch launch = desk.on_display({.environment = {{"RADV_FORCE_FAMILY", "navi21"}}});
    const Finished paired = run_gsplay({"compare", "2", "--present", "--json"}, launch);
    ASSERT_EQ(paired.exit_code, 0) << paired;
    EXPECT_EQ(nlohmann::json::parse(paired.out)["devices"]["same"], true);

    const Finished named = run_gsplay(
        {"shot", "2", "--present", "--api", "gl", "--device", "navi21", "-o", folder / "a.png"}, launch);
    EXPECT_EQ(named.exit_code, 2) << named;
    EXPECT_THAT(named.err, HasSubstr("the display gives OpenGL's windows the device"));
}

TEST(NoDisplay, RunNamesTheCause) {
    const Finished finished = run_gsplay(
        {"run", "5"}, {.environment = {{"DISPLAY", {}}, {"WAYLAND_DISPLAY", {}}, {"XDG_RUNTIME_DIR", {}}}});
    EXPECT_EQ(finished.exit_code, 2);
    EXPECT_THAT(finished.err, HasSubstr("no display"));
}

}  // namespace
}  // namespace gsplay::test
