#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

// The theme's colours.
constexpr Rgb page_black{0x0f, 0x11, 0x18};
constexpr Rgb lit_brown{0x3a, 0x34, 0x1c};
constexpr Rgb mark_red{0xff, 0x61, 0x74};
constexpr Rgb mark_amber{0xf5, 0xc4, 0x51};
constexpr Rgb strip_yellow{0xff, 0xd4, 0x3b};
constexpr Rgb corner_pink{0xff, 0x5f, 0xd2};

/// A window of 900 by 600, whose source pane is 432 wide.
class SourcePane : public Playing {
protected:
    void open(const std::string& scene, Launch launch = {}) {
        start({scene, "--window-size", "900x600", "--size", "160x120"}, std::move(launch));
    }
    void open_pane(const std::string& scene, Launch launch = {}) {
        open(scene, std::move(launch));
        press({"s"});
        ASSERT_TRUE(shows_at({3, 400}, page_black));
    }
    void show_fragment_tab() const { click({190, 70}); }
    static int middle_of(int line) { return 90 + 20 * line; }
    void type_at_end_of(int line, const std::string& text) const {
        click({400, middle_of(line)});
        ASSERT_TRUE(falls_idle());
        press({"End"});
        if (!text.empty()) type(text);
    }
    [[nodiscard]] testing::AssertionResult lights(int line) const {
        return shows_at({2, middle_of(line)}, lit_brown);
    }
    [[nodiscard]] bool holds(const std::string& file, const std::string& bytes) const {
        return eventually([&] { return contents(folder / file) == bytes; });
    }
    /// The picture, once the stepper shows it alone.
    [[nodiscard]] glm::ivec2 stepped_place(glm::vec2 clip) const {
        return glm::vec2(666, 226) + clip * glm::vec2(160, -120);
    }
};

std::string as_windows_saves(const std::string& text) {
    std::string bytes = "\xef\xbb\xbf";
    for (const char letter : text) bytes += letter == '\n' ? "\r\n" : std::string(1, letter);
    return bytes;
}

TEST_F(SourcePane, TypingIsSavedWithTheFilesOwnLineEndsAndNoLetterActsAsAShortcut) {
    write(squares());
    write({{"a.frag", as_windows_saves(squares_fragment("color = vec4(1, level, 0, 1); // gr\xfcn"))}});
    open_pane("scene.toml");
    show_fragment_tab();
    type_at_end_of(7, "");
    press({"Return"});
    type("color.xy = vec2(0, 1);;");
    press({"BackSpace", "Escape"});  // Esc undoes nothing.
    const std::string typed = as_windows_saves(
        squares_fragment("color = vec4(1, level, 0, 1); // gr\xfcn\ncolor.xy = vec2(0, 1);"));
    EXPECT_TRUE(holds("a.frag.unsaved", typed));
    EXPECT_TRUE(is_titled("*"));
    press({"ctrl+s"});
    EXPECT_TRUE(shows_some(lime));
    EXPECT_EQ(contents(folder / "a.frag"), typed);
    EXPECT_FALSE(std::filesystem::exists(folder / "a.frag.unsaved"));
    press({"Escape"});
    ASSERT_TRUE(shows_at({3, 400}, {0x0b, 0x0d, 0x12}));
    close();
}

TEST_F(SourcePane, AChangeOutsideIsNeverOverwrittenAndTheTypedTextOutlastsTheWindow) {
    write(squares());
    open_pane("scene.toml");
    show_fragment_tab();
    type_at_end_of(7, " // mine");
    const std::string mine = squares_fragment("color = vec4(1, level, 0, 0.5); // mine");
    ASSERT_TRUE(holds("a.frag.unsaved", mine));
    const std::string theirs = squares_fragment("color = vec4(0, 1, 0, 1);");
    write({{"a.frag", theirs}});
    EXPECT_TRUE(shows_some(lime));
    press({"ctrl+s"});
    EXPECT_TRUE(prints("a.frag was changed outside"));
    desk.ask_to_close(window);
    EXPECT_EQ(gsplay->wait().exit_code, 0);
    EXPECT_EQ(contents(folder / "a.frag"), theirs);
    EXPECT_EQ(contents(folder / "a.frag.unsaved"), mine);
}

TEST_F(SourcePane, AnExampleIsCopiedToANewFolderAndTheTypingGoesOnThere) {
    const std::filesystem::path shipped = source_folder() / "shaders/05-coloured-houses/houses.geom";
    const std::string original = contents(shipped);
    write({{"05-coloured-houses/scene.toml", "mine"}});
    open_pane("5");
    type_at_end_of(9, "");
    press({"ctrl+Home", "End"});
    type(" // one");
    press({"ctrl+s"});
    ASSERT_TRUE(is_titled("05-coloured-houses-2: identical"));
    ASSERT_TRUE(falls_idle());
    type(" two");
    press({"ctrl+s"});
    EXPECT_TRUE(holds("05-coloured-houses-2/houses.geom",
                      std::string(original).insert(original.find('\n'), " // one two")));
    EXPECT_EQ(contents(shipped), original);
    EXPECT_EQ(contents(folder / "05-coloured-houses/scene.toml"), "mine");
    EXPECT_FALSE(std::filesystem::exists(folder / "houses.geom.unsaved"));
}

TEST_F(SourcePane, NoKeyIsLostWhileTheCopyOfAnExampleLoads) {
    const std::string original = contents(source_folder() / "shaders/05-coloured-houses/houses.geom");
    const auto with = [&](const char* typed) {
        return std::string(original).insert(original.find('\n'), typed);
    };
    open_pane("5");
    type_at_end_of(9, "");
    press({"ctrl+Home", "End"});
    type(" // ");
    ASSERT_TRUE(holds("houses.geom.unsaved", with(" // ")));
    const int trial = workers().front();
    kill(trial, SIGSTOP);
    press({"--delay", "0", "ctrl+s", "g", "s", "x", "x", "BackSpace"});
    EXPECT_TRUE(holds("05-coloured-houses/houses.geom.unsaved", with(" // gsx")));
    kill(trial, SIGCONT);
    type("while it loads");
    ASSERT_TRUE(prints("loaded 05-coloured-houses: ", 2));
    type(" and after");
    press({"ctrl+s"});
    EXPECT_TRUE(holds("05-coloured-houses/houses.geom", with(" // gsxwhile it loads and after")));
}

TEST_F(SourcePane, TheCopyOfABrokenLessonIsItsExerciseAndIsMarked) {
    open_pane("31");
    type_at_end_of(1, " // mine");
    press({"ctrl+s"});
    EXPECT_TRUE(prints("exercise 31: "));
    EXPECT_NE(contents(folder / "exercise-31-clock/scene.toml").find("lesson = 31"), std::string::npos);
    EXPECT_NE(contents(folder / "exercise-31-clock/dial.geom").find("// mine"), std::string::npos);
}

TEST_F(SourcePane, GoingBackToTheSavedTextKeepsWhatWasTyped) {
    write(squares());
    open_pane("scene.toml");
    show_fragment_tab();
    type_at_end_of(7, " // mine");
    const std::string mine = squares_fragment("color = vec4(1, level, 0, 0.5); // mine");
    ASSERT_TRUE(holds("a.frag.unsaved", mine));
    ASSERT_TRUE(is_titled("*"));
    click({330, 550});
    ASSERT_TRUE(eventually([&] { return !desk.title(window).starts_with('*'); }));
    EXPECT_EQ(contents(folder / "a.frag.unsaved"), mine);
    EXPECT_EQ(contents(folder / "a.frag"), squares().at("a.frag"));
}

TEST_F(SourcePane, AnErrorCoversNeitherTheLineWithTheCaretNorTheMark) {
    Files files = squares();
    files["scene.toml"].insert(0, "lesson = 4\n");
    files["a.geom"] += std::string(40, '\n');
    write(files);
    open_pane("scene.toml");
    ASSERT_TRUE(prints("exercise 4: not yet"));
    type_at_end_of(1, "");
    press({"ctrl+End"});
    type("wrong wrong;");
    press({"ctrl+s"});
    ASSERT_TRUE(is_titled(": error"));
    const auto column_has = [&](int x, int from, int to, Rgb color) {
        const Image shown = pixels();
        for (int y = from; y < to; ++y)
            if (pixel(shown, x, y) == color) return true;
        return false;
    };
    EXPECT_TRUE(eventually([&] { return column_has(11, 100, 470, mark_red); }));
    // The card has the panels' colour, and the mark stands from y 452 to 528.
    constexpr Rgb card{0x15, 0x18, 0x21};
    EXPECT_TRUE(eventually([&] { return column_has(460, 390, 430, card); }));
    EXPECT_FALSE(column_has(460, 454, 526, card));
}

TEST_F(SourcePane, AnErrorInAnIncludedFileIsMarkedAtItsLineWhichTheUsersEditorOpens) {
    const std::string odd = "a; $b.glsl";
    write(squares());
    write({{"a.frag", squares_fragment("#include \"" + odd + "\"")},
           {odd, "\n\ncolor = missing;\n"},
           {"bin/kate", "#!/bin/sh\nprintf '%s|' \"$@\" > opened\n"}});
    std::filesystem::permissions(folder / "bin/kate", std::filesystem::perms::owner_all);
    open_pane("scene.toml", {.environment = {{"VISUAL", (folder / "bin/kate").string()}}});
    EXPECT_TRUE(shows_at({11, middle_of(3)}, mark_red));
    press({"e"});
    EXPECT_TRUE(
        holds("opened", fmt::format("--line|3|{}|", std::filesystem::canonical(folder / odd).string())));
}

TEST_F(SourcePane, AFaultTurnsTheBadgeAmberAndChecksThatHangHoldUpNoSave) {
    Files files = squares();
    const std::string good = files.at("a.geom");
    files["a.geom"].replace(good.find("= 4"), 3, "= 3");
    write(files);
    open("scene.toml");
    ASSERT_TRUE(is_titled("1 warning"));
    EXPECT_TRUE(prints("a.geom:7: warning: "));
    ASSERT_TRUE(eventually([&] {
        return patch_of(pixels(), mark_amber).count > 0 && patch_of(pixels(), mark_amber).from.y < 48;
    }));
    click({780, 24});
    EXPECT_TRUE(shows_at({11, middle_of(7)}, mark_amber));

    ASSERT_EQ(workers().size(), 2);
    const int hanging = workers().back();
    kill(hanging, SIGSTOP);
    write({{"a.geom", good}});
    EXPECT_TRUE(shows(mark_amber, 0));
    write({{"a.frag", squares_fragment("color = vec4(0, 1, 0, 1);")}});
    EXPECT_TRUE(shows_some(lime));
    // Quick saves may all come before any checks start. One that overtakes them replaces their worker.
    int saves = 0;
    EXPECT_TRUE(eventually([&] {
        write({{"a.geom", fmt::format("{}\n// {}\n", good, ++saves)}});
        std::this_thread::sleep_for(std::chrono::seconds(1));
        return !process_is_alive(hanging);
    }));
    write({{"a.geom", files.at("a.geom")}});
    EXPECT_TRUE(prints("a.geom:7: warning: ", 2));
}

TEST_F(SourcePane, ABlankPictureSaysWhy) {
    write(squares());
    write({{"a.frag", squares_fragment("color = vec4(1); if (level > 0.0) discard;")}});
    open("scene.toml");
    EXPECT_TRUE(prints("discard"));
    // The card lies across the gap between the two pictures.
    EXPECT_TRUE(shows_at({30, 288}, {0x15, 0x18, 0x21}));
    write(squares());
    EXPECT_TRUE(shows_some(orange));
    close();
}

TEST_F(SourcePane, AClickTracesAShapeWhoseStripGrowsAndShrinksWithTheSteps) {
    write(squares());
    open("scene.toml");
    ASSERT_TRUE(shows_some(orange));
    click(patch_of(pixels(), orange).to - 10);
    ASSERT_TRUE(prints("traced primitive 1: "));
    EXPECT_TRUE(lights(5));
    press({"0"});
    EXPECT_TRUE(shows_at(stepped_place({0.5, -0.5}), corner_pink));
    const std::array<glm::vec2, 4> corners{{{0.25, -0.75}, {0.75, -0.75}, {0.25, -0.25}, {0.75, -0.25}}};
    const auto has_grown_to = [&](int count) {
        return eventually([&] {
            const Image shown = pixels();
            for (int at = 0; at < 4; ++at)
                if (const glm::ivec2 place = stepped_place(corners.at(at));
                    (pixel(shown, place.x, place.y) == strip_yellow) != (at < count))
                    return false;
            return true;
        });
    };
    press({"Down"});
    EXPECT_TRUE(lights(6));
    EXPECT_TRUE(has_grown_to(0));
    for (const int count : {1, 2, 3, 4}) {
        press({"Right"});
        EXPECT_TRUE(has_grown_to(count)) << count;
    }
    EXPECT_TRUE(lights(7));
    press({"Up"});
    EXPECT_TRUE(lights(6));
    EXPECT_TRUE(has_grown_to(3));

    desk.xdotool({"keydown", "ctrl"});
    click(stepped_place({-0.5, 0.5}));
    desk.xdotool({"keyup", "ctrl"});
    EXPECT_TRUE(prints("traced pixel 40,30: "));
    EXPECT_TRUE(lights(7));
    press({"Escape"});
    EXPECT_TRUE(shows(lit_brown, 0));
    press({"s"});
    ASSERT_TRUE(shows_some(orange));
    close();
}

TEST_F(SourcePane, AdjacentVerticesAreDrawnHollowThoughTheShaderNeverReadsThem) {
    write(squares());
    write({{"a.geom", R"(#version 330 core
layout(lines_adjacency) in;
layout(line_strip, max_vertices = 2) out;
void main() {
    gl_Position = gl_in[1].gl_Position + vec4(0, 0.25, 0, 0); EmitVertex();
    gl_Position = gl_in[2].gl_Position + vec4(0, 0.25, 0, 0); EmitVertex();
})"},
           {"scene.toml",
            "[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\ntopology = 'lines_adjacency'\n"
            "attributes.position = [[-0.75, -0.5, 0], [-0.25, 0, 0], [0.25, 0, 0], [0.75, -0.5, 0]]\n"}});
    open("scene.toml");
    press({"F10"});
    EXPECT_TRUE(shows_at(stepped_place({-0.25, 0}), corner_pink));
    for (const float x : {-0.75F, 0.75F}) {
        EXPECT_TRUE(shows_at(stepped_place({x, -0.5}) + glm::ivec2(0, 3), corner_pink));
        EXPECT_TRUE(shows_at(stepped_place({x, -0.5}), {0x0b, 0x0d, 0x12}));
    }
}

TEST_F(SourcePane, TheNumberOfAVertexAtThePicturesEdgeStandsInsideIt) {
    write(squares());
    write({{"a.geom", R"(#version 330 core
layout(points) in;
layout(points, max_vertices = 1) out;
void main() { gl_Position = vec4(0.99, 0.5, 0, 1); EmitVertex(); })"}});
    open("scene.toml");
    press({"F10"});
    ASSERT_TRUE(prints("traced primitive 0: "));
    press({"End"});
    // The vertex's own dot has at most 113 pixels.
    EXPECT_TRUE(eventually([&] { return patch_of(pixels(), strip_yellow).count > 250; }));
}

TEST_F(SourcePane, TheListOfDrawsShowsATargetAfterAnyOfHundredsOfDraws) {
    write(squares());
    std::string scene = R"(clear = [0, 0, 0.2]
targets.faces = { kind = "cube", format = "depth", size = 40 }
[[draw]]
target = "faces"
depth_test = true
shaders = ["a.vert", "faces.geom", "a.frag"]
attributes.position = [[0, 0, 0]]
)";
    for (int draw = 1; draw <= 200; ++draw)
        scene += fmt::format(
            "[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\nattributes.position = [[0, 0, "
            "0]]\nuniforms.level = {}\n",
            draw / 255.0);
    write({{"scene.toml", scene}, {"faces.geom", R"(#version 330 core
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
void main() {
    for (int corner = 0; corner < 4; ++corner) {
        gl_Layer = 4;
        gl_Position = vec4(vec2(corner % 2, corner / 2) - 1.0, -1, 1);
        EmitVertex();
    }
})"}});
    open("scene.toml");
    ASSERT_TRUE(shows_some({255, 200, 0}));
    press({"1", "d"});
    ASSERT_TRUE(falls_idle());
    press({"Up", "Up", "shift+Up"});
    EXPECT_TRUE(shows_some({255, 189, 0}));
    press(std::vector<std::string>(20, "shift+Up"));
    // Three faces by two, four times as large. A quarter of the fifth is at depth 0.
    EXPECT_TRUE(eventually([&] { return patch_of(pixels(), {0, 0, 0}).count > 78 * 78; }));
    const Patch drawn = patch_of(pixels(), {0, 0, 0});
    EXPECT_LE(glm::distance(glm::vec2(drawn.centre()), glm::vec2(250, 418)), 2)
        << drawn.centre().x << ", " << drawn.centre().y;
    press({"Escape"});
    EXPECT_TRUE(shows_some({255, 200, 0}));
    close();
}

}  // namespace
}  // namespace gsplay::test
