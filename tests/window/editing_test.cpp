#include <fmt/core.h>
#include <csignal>

#include <fstream>
#include <thread>

#include "common/base/files.hpp"
#include "common/image/png.hpp"
#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

constexpr Rgb error_red{0xff, 0x61, 0x74};
const std::string lime_shader = squares_fragment("color = vec4(0, 1, 0, 1);");

using Editing = Playing;

TEST_F(Editing, ABrokenSaveKeepsTheLastGoodPictureAndAMendedOneRecovers) {
    write(squares());
    start({"scene.toml", "--window-size", "320x280"});
    ASSERT_TRUE(shows(orange, 4800));

    write({{"a.frag", squares_fragment("color = vec4(missing);")}});
    EXPECT_TRUE(prints("a.frag:7: error: "));
    EXPECT_TRUE(prints("color = vec4(missing);"));
    EXPECT_TRUE(shows_some(error_red));
    EXPECT_TRUE(shows_at({40, 100}, orange));
    EXPECT_TRUE(shows_at({200, 100}, orange));

    write({{"a.frag", lime_shader}});
    EXPECT_TRUE(shows(lime, 4800));
    EXPECT_TRUE(shows(error_red, 0));
    close();
}

TEST_F(Editing, ASceneThatIsBrokenAtTheStartOpensAndWaitsForAMissingFile) {
    write(squares());
    std::filesystem::remove(folder / "a.frag");
    start({"scene.toml", "--window-size", "320x120"});
    EXPECT_TRUE(is_titled("error"));
    write({{"a.frag", lime_shader}});
    EXPECT_TRUE(shows(lime, 4800));
    close();
}

TEST_F(Editing, SavesByRenamingAndByTruncatingReloadAndSoDoIncludedFiles) {
    write(squares());
    start({"scene.toml", "--window-size", "320x120"});

    write({{"lib/hue.glsl", "const vec4 hue = vec4(0, 1, 0, 1);\n"},
           {"new", squares_fragment("#include \"lib/hue.glsl\"\ncolor = hue;")}});
    std::filesystem::rename(folder / "new", folder / "a.frag");
    EXPECT_TRUE(shows(lime, 4800));

    std::ofstream(folder / "lib/hue.glsl", std::ios::trunc).close();
    std::ofstream(folder / "lib/hue.glsl", std::ios::app) << "const vec4 hue = vec4(1, 0, 1, 1);\n";
    EXPECT_TRUE(shows({255, 0, 255}, 4800));

    std::string scene = squares().at("scene.toml");
    write({{"scene.toml", scene.replace(scene.find("0.2]"), 3, "0.6")}});
    EXPECT_TRUE(shows({0, 0, 153}, 2 * 16800));
    close();
}

TEST_F(Editing, TwoFilesSavedTogetherShowNoErrorInBetween) {
    write(squares());
    start({"scene.toml", "--window-size", "320x120"});
    for (int save = 1; save <= 12; ++save) {
        // Each needs the other, and the second stands empty for a moment, as an editor may leave it.
        const std::string name = fmt::format("green{}", save);
        write({{"green.glsl", fmt::format("const float {} = {}.0 / 255.0;\n", name, save)}});
        std::this_thread::sleep_for(std::chrono::milliseconds(save % 3 * 10));
        std::ofstream second(folder / "a.frag", std::ios::trunc);
        std::this_thread::sleep_for(std::chrono::milliseconds(save % 4 * 20));
        second << squares_fragment(fmt::format("#include \"green.glsl\"\ncolor = vec4(1, {}, 0, 1);", name));
        second.close();
        ASSERT_TRUE(shows({255, save, 0}, 4800)) << "save " << save;
    }
    press({"Escape"});
    const Finished finished = gsplay->wait();
    EXPECT_EQ(finished.err, "");
    EXPECT_EQ(finished.out.find("only"), std::string::npos) << finished;
}

TEST_F(Editing, TwoHundredReloadsEachShowTheirOwnColour) {
    write(squares());
    start({"scene.toml", "--window-size", "320x120"});
    for (int save = 1; save <= 200; ++save) {
        // Most change only a value, which spares the test the drivers' compiling.
        if (save % 20 == 1)
            write({{"a.frag",
                    squares_fragment(fmt::format("color = vec4(1, level, {}.0 / 255.0, 1);", save / 20))}});
        write({{"scene.toml",
                fmt::format("uniforms.level = {}\n{}", save / 255.0, squares().at("scene.toml"))}});
        ASSERT_TRUE(shows({255, save, (save - 1) / 20}, 4800)) << "save " << save;
    }
    close();
}

TEST_F(Editing, ASaveThatHangsTheWorkerLeavesTheWindowOpen) {
    write(squares());
    start({"scene.toml", "--window-size", "320x280", "--timeout", "5"});
    ASSERT_TRUE(shows(orange, 4800));
    // A stopped worker stands for a compiler that never returns.
    ASSERT_FALSE(workers().empty());
    kill(workers().front(), SIGSTOP);
    write({{"a.frag", lime_shader}});
    EXPECT_TRUE(shows_some(error_red));
    EXPECT_TRUE(shows_at({40, 100}, orange));

    write({{"a.frag", lime_shader + "\n"}});
    EXPECT_TRUE(shows(lime, 4800));
    close();
}

/// Mesa cuts loops at 65,535 rounds, so each round is long.
std::string endless_shader(const std::string& condition = "level > 0") {
    std::string round;
    for (int step = 0; step < 50; ++step) round += "color = sin(color + gl_FragCoord);";
    return squares_fragment(
        fmt::format("color = vec4(1, 0.4, 0, 1);\nwhile ({}) {{ {} }}", condition, round));
}

TEST_F(Editing, AnEndlessShaderDoesNotStopTheNextSaveFromLoading) {
    write(squares());
    start({"scene.toml", "--window-size", "320x120", "--timeout", "1000"});
    ASSERT_TRUE(shows(orange, 4800));
    write({{"endless.glsl", endless_shader().substr(18)},
           {"a.frag", "#version 330 core\n#include \"endless.glsl\"\n"}});
    EXPECT_TRUE(is_titled("loading"));
    EXPECT_TRUE(shows(orange, 4800));
    write({{"endless.glsl", lime_shader.substr(18)}});
    EXPECT_TRUE(shows(lime, 4800));
    close();
}

TEST_F(Editing, AnEndlessShaderIsAnErrorAfterTheTimeout) {
    write(squares());
    write({{"a.frag", endless_shader()}});
    start({"scene.toml", "--window-size", "320x120", "--timeout", "4"});
    EXPECT_TRUE(prints("scene.toml: error: the scene timed out"));
    write({{"a.frag", lime_shader}});
    EXPECT_TRUE(shows(lime, 4800));
    close();
}

TEST_F(Editing, AShaderThatHangsAfterItsTrialMakesTheNextSaveOpenTheWindowAgain) {
    write(squares());
    write({{"a.frag", endless_shader("time > 0")}});
    start({"1", "--window-size", "320x120", "--timeout", "8"});
    const long before = processor_ticks();
    desk.drop(window, {folder / "scene.toml"});
    ASSERT_TRUE(eventually([&] { return processor_ticks() > before + 300; }));
    const std::size_t printed = gsplay->out().size();
    write({{"a.frag", lime_shader}});
    ASSERT_TRUE(prints("the window opens again"));
    ASSERT_TRUE(eventually([&] { return gsplay->out().find("loaded", printed) != std::string::npos; }));
    ASSERT_TRUE(eventually([&] { return desk.title(window = desk.active_window()).ends_with(" - gsplay"); }));
    EXPECT_TRUE(shows(lime, 4800));
    close();
}

TEST_F(Editing, DroppedScenesImagesModelsAndShadersAreUsed) {
    write(squares());
    write({{"a.frag", squares_fragment("color = texture(skin, vec2(0.5));")},
           {"point.obj", "v 0.0 0.0 0.0\np 1\n"},
           {"lone.frag", "#version 330 core\nout vec4 color;\nvoid main() { color = vec4(1, 0, 1, 1); }\n"}});
    Image green(ImageLayout{1, 1});
    green.bytes = {0, 255, 0, 255};
    write_file(folder / "green.png", encode_png(green.view()));
    start({"1", "--size", "160x120", "--window-size", "320x120"});

    desk.drop(window, {folder / "scene.toml"});
    EXPECT_TRUE(shows(orange, 4800));
    desk.drop(window, {folder / "green.png"});
    EXPECT_TRUE(shows(lime, 4800));
    desk.drop(window, {folder / "point.obj"});
    EXPECT_TRUE(shows(lime, {2400, {60, 45}, {260, 75}}));
    desk.drop(window, {folder / "lone.frag"});
    EXPECT_TRUE(shows_at({80, 60}, {255, 0, 255}));
    close();
}

}  // namespace
}  // namespace gsplay::test
