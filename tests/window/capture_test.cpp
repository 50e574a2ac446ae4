#include <gmock/gmock.h>

#include <csignal>

#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "tests/window/support/playing.hpp"
#include "tools/json.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The programs are those of tests/captured. Unless a test names an `api`, they need no display.
class Capturing : public testing::Test {
protected:
    using Words = std::vector<std::string>;

    static std::string built(const char* name) { return gsplay_program().parent_path() / name; }

    [[nodiscard]] Words command(const Words& options, const Words& arguments) const {
        Words words{gsplay, "capture", "-o", folder};
        words.insert(words.end(), options.begin(), options.end());
        words.insert(words.end(), {"--", program});
        words.insert(words.end(), arguments.begin(), arguments.end());
        return words;
    }

    [[nodiscard]] Finished capture(const Words& options, const Words& arguments) const {
        return run_program(command(options, arguments), launch);
    }

    [[nodiscard]] std::string scene() const { return contents(folder / "scene.toml"); }

    static Image picture(const std::filesystem::path& file) {
        return converted(decode_png(contents(file), {}).view(), 4, ChannelType::u8);
    }

    /// The capture proves itself, and both the program and the scene alone on Vulkan show so many green
    /// cells.
    void expect_cells(int cells, const Words& options, const Words& arguments) const {
        std::filesystem::remove_all(folder);
        const Finished captured = capture(options, arguments);
        ASSERT_EQ(captured.exit_code, 0) << captured << scene();
        EXPECT_EQ(captured.err, "");
        EXPECT_EQ(patch_of(picture(folder / "program.png"), lime).count, cells * 64);
        const Finished shot =
            run_gsplay({"shot", folder, "--api", "vk", "--validate", "-o", scratch / "vk.png"});
        ASSERT_EQ(shot.exit_code, 0) << shot << scene();
        EXPECT_EQ(patch_of(picture(scratch / "vk.png"), lime),
                  patch_of(picture(folder / "program.png"), lime));
    }

    void expect_no_frame(const Words& options, const Words& arguments, const std::string& message) const {
        const Finished finished = capture(options, arguments);
        EXPECT_EQ(finished.exit_code, 2) << finished;
        EXPECT_THAT(finished.err, HasSubstr(message));
        EXPECT_FALSE(std::filesystem::exists(folder));
    }

    Scratch scratch;
    std::filesystem::path folder = scratch / "frame";
    std::string gsplay = gsplay_program();
    std::string program = built("captured_finding");
    Launch launch;
};

TEST_F(Capturing, TheFirstFrameThatDrawsBecomesASceneToRead) {
    const Finished captured = capture({}, {});
    ASSERT_EQ(captured.exit_code, 0) << captured;
    EXPECT_THAT(captured.out, testing::StartsWith("drew 2\nwrote "));
    EXPECT_EQ(patch_of(picture(folder / "program.png"), lime), (Patch{64, {16, 56}, {24, 64}}));
    EXPECT_THAT(scene(), testing::StartsWith("title = \"captured_finding, frame 2\"\n"));
    EXPECT_THAT(scene(), HasSubstr("clear = [0, 0, 0.2]\n"));
    EXPECT_THAT(scene(), testing::EndsWith(R"([[draw]]
name = "the \"cell\""
shaders = ["shaders/Green_paint.vert", "shaders/Green_paint.frag"]
viewport = [16, 0, 8, 8]
topology = "triangle_strip"
count = 4
uniforms.tint = [0, 1, 0, 1]
)"));
    EXPECT_EQ(contents(folder / "shaders/Green_paint.frag"),
              "#version 330 core\nuniform vec4 tint;\nout vec4 color;\nvoid main() { color = tint; }\n");
    EXPECT_EQ(run_gsplay({"compare", folder}).exit_code, 0);
}

TEST_F(Capturing, FindsTheCallsHoweverTheProgramFindsItsFunctions) {
    const Desk desk;
    launch = desk.on_display();
    for (const char* api : {"api=glx", "api=egl"})
        for (const std::string way : {"find=procedure", "find=dlsym", "linked"}) {
            program = built(way == "linked" ? "captured_linked" : "captured_finding");
            const Finished captured =
                capture({"--force", "--frame", "9"}, {api, way, way == "linked" ? "damage=1" : ""});
            ASSERT_EQ(captured.exit_code, 0) << api << way << captured;
            EXPECT_EQ(patch_of(picture(folder / "program.png"), lime), (Patch{64, {8, 48}, {16, 56}}))
                << api << way;
        }
}

TEST_F(Capturing, AFrameWithNoDrawCanBeAskedFor) {
    const Finished captured = capture({"--frame", "0", "--json"}, {});
    ASSERT_EQ(captured.exit_code, 0) << captured;
    EXPECT_EQ(Json::parse(captured.out).at("draws"), 0);
    EXPECT_EQ(patch_of(picture(folder / "program.png"), navy).count, 64 * 64);
}

TEST_F(Capturing, ATimeOrAKeyPicksALaterFrame) {
    const Finished late = capture({"--after", "1", "--json"}, {"pause=1000"});
    ASSERT_EQ(late.exit_code, 0) << late;
    EXPECT_THAT(late.err, HasSubstr("drew 2\n"));

    const Desk desk;
    Process running(command({"--force", "--key", "F9", "--json"}, {"api=glx", "pause=10000"}),
                    desk.on_display());
    ASSERT_TRUE(eventually([&] { return desk.active_window() != 0; }));
    desk.xdotool({"key", "F8"});
    const std::size_t printed = running.err().size();
    ASSERT_TRUE(eventually([&] { return running.err().size() > printed + 200; }));
    EXPECT_TRUE(running.running());
    desk.xdotool({"key", "F9"});
    const Finished keyed = running.wait();
    ASSERT_EQ(keyed.exit_code, 0) << keyed;
    EXPECT_GT(Json::parse(keyed.out).at("frame"), 20);
}

TEST_F(Capturing, HoldsBuffersThatChangeAndEveryKindOfDrawCall) {
    expect_cells(9, {}, {"case=buffers"});
    EXPECT_THAT(scene(), HasSubstr("inputs = { paint = 2, position = 5 }"));
    EXPECT_THAT(scene(), HasSubstr("\"Light.power\" = [0, 2]"));
    EXPECT_THAT(scene(), HasSubstr("\"Light.turn\" = [[0, 9], [0, 0]]"));
    std::set<std::string> distinct;
    for (const auto& file : std::filesystem::directory_iterator(folder / "buffers")) {
        EXPECT_TRUE(distinct.insert(contents(file)).second) << file;
        EXPECT_LE(file.file_size(), 64) << "only what the draws read";
    }
}

TEST_F(Capturing, HoldsTexturesThatChangeAndWhatEarlierFramesLeft) {
    expect_cells(12, {"--frame", "1"}, {"case=textures"});
    EXPECT_THAT(scene(), HasSubstr("initial = \"textures/history.png\""));
    EXPECT_EQ(patch_of(picture(folder / "textures/history.png"), lime), (Patch{1, {0, 7}, {1, 8}}));
    expect_cells(3, {"--frame", "2"}, {"case=partial"});
}

TEST_F(Capturing, HoldsBuffersThatWereDeletedEvenWhereOthersHaveTheirNames) {
    expect_cells(3, {}, {"case=deleted"});
    expect_cells(3, {}, {"case=deleted", "reused=1", "profile=compatibility"});
    const Finished recording = capture({"--force"}, {"case=deleted", "records=1"});
    EXPECT_EQ(recording.exit_code, 1) << recording;
    EXPECT_THAT(recording.err, HasSubstr("glDrawArraysInstanced, uses a buffer that was deleted"));
}

TEST_F(Capturing, HoldsABlitOfDepthToAWindowThatHasStencilToo) {
    expect_cells(1, {}, {"case=deferred"});
    EXPECT_THAT(scene(), HasSubstr("blit = \"renderbuffer1\""));
    const Finished compared = run_gsplay({"compare", folder, "--validate"});
    EXPECT_EQ(compared.exit_code, 0) << compared;
}

TEST_F(Capturing, BlamesNoShaderForElementsThatTheProgramDoesNotRecord) {
    expect_cells(1, {}, {"case=element"});
    EXPECT_THAT(scene(), HasSubstr("outputs = [\"uv\"]"));
    const Finished compared = run_gsplay({"compare", folder, "--strict"});
    EXPECT_EQ(compared.exit_code, 0) << compared;
}

TEST_F(Capturing, HoldsCoreCallsInACompatibilityContext) {
    expect_cells(2, {}, {"case=old", "profile=compatibility"});
}

TEST_F(Capturing, FollowsSharedContextsOnOtherThreads) {
    expect_cells(1, {}, {"case=threads"});
}

TEST_F(Capturing, GetsTheShadersOfAProgramThatCachesBinaries) {
    const Words arguments{"case=cached", "cache=" + (scratch / "cache").string(), "frames=1"};
    launch.environment = {{"MESA_SHADER_CACHE_DISABLE", "false"},
                          {"MESA_SHADER_CACHE_DIR", scratch / "mesa"}};
    ASSERT_EQ(run_program({program, arguments[0], arguments[1], arguments[2]}, launch).exit_code, 0);
    ASSERT_NE(contents(scratch / "cache"), "");
    expect_cells(1, {}, arguments);
}

TEST_F(Capturing, TheProgramSeesNoChangeOfStateErrorsOrDebugMessages) {
    expect_cells(1, {}, {"case=watchful"});
}

TEST_F(Capturing, WindowsOfEveryKindReplay) {
    const Desk desk;
    launch = desk.on_display();
    for (Words window : {Words{"api=glx", "side=500", "vertices=3000"},
                         {"api=glx", "samples=4"},
                         {"api=glx", "srgb=1", "samples=4"},
                         {"alpha=8"},
                         {"api=egl", "resized=1"},
                         {"bits=10", "alpha=2"}}) {
        window.emplace_back("case=shaded");
        const Finished captured = capture({"--force", "--json"}, window);
        ASSERT_EQ(captured.exit_code, 0) << window[0] << window[1] << captured;
        EXPECT_GT(Json::parse(captured.out).at("drawn"), 2000);
        ASSERT_EQ(run_gsplay({"shot", folder, "-o", scratch / "gl.png"}).exit_code, 0);
        EXPECT_EQ(run_gsplay({"diff", scratch / "gl.png", folder / "program.png"}).exit_code, 0);
        EXPECT_EQ(run_gsplay({"compare", folder}).exit_code, 0);
    }
}

TEST_F(Capturing, NamesTheCallAndTheDrawThatASceneCannotHold) {
    for (const auto& [then, message] :
         {std::pair("then=compute", "glDispatchCompute, after draw 1 of the frame, uses a compute shader"),
          {"then=begin", "draw 2 of the frame, glBegin, uses the compatibility profile's"},
          {"then=quads", "draw 2 of the frame, glDrawArrays, uses the compatibility profile's quads"}}) {
        const Finished captured = capture({"--force"}, {"case=beyond", "profile=compatibility", then});
        EXPECT_EQ(captured.exit_code, 1) << captured;
        EXPECT_THAT(captured.err, HasSubstr(message));
        EXPECT_THAT(scene(), testing::StartsWith(std::string("# Not the program's frame: ") + message));
        const Finished compared = run_gsplay({"compare", folder, "--strict"});
        EXPECT_EQ(compared.exit_code, 1) << compared;
        EXPECT_THAT(compared.err, HasSubstr(std::string("this is not the program's frame: ") + message));
    }
    folder = scratch / "es";
    const Finished es = capture({}, {"profile=es"});
    EXPECT_EQ(es.exit_code, 1) << es;
    EXPECT_THAT(es.err, HasSubstr("draw 1 of the frame, glDrawArrays, uses OpenGL ES"));
    EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST_F(Capturing, AWrongSceneIsFoundAndNeverPassesLater) {
    const Finished captured = capture({}, {"case=beyond", "then=view"});
    EXPECT_EQ(captured.exit_code, 1) << captured;
    EXPECT_THAT(
        captured.err,
        HasSubstr("64 beyond tolerance, max delta 255 at (8, 56); draw 2 of the scene, glDrawArrays,"));
    EXPECT_EQ(run_gsplay({"compare", folder}).exit_code, 1);
}

TEST_F(Capturing, AFailedProofComesWithTheShadersFaults) {
    const Finished captured = capture({}, {"case=beyond", "then=view", "unset=1"});
    EXPECT_EQ(captured.exit_code, 1) << captured;
    EXPECT_THAT(captured.err, testing::ContainsRegex("frag:[0-9]+: warning: .*never"));
}

TEST_F(Capturing, ASceneThatDoesNotLoadHasTheCauseAtItsTop) {
    const Finished captured = capture({"--json"}, {"case=beyond", "then=far"});
    EXPECT_EQ(captured.exit_code, 1) << captured;
    const Json error = Json::parse(captured.out).at("diagnostics").at(0);
    const std::string text = scene();
    EXPECT_THAT(text, testing::StartsWith("# Not the program's frame: it could not be drawn again: " +
                                          error.at("cause").get<std::string>()));
    EXPECT_EQ(error.at("line"), 1 + std::ranges::count(text.substr(0, text.find("to_box =")), '\n'));
}

TEST_F(Capturing, AProgramThatGivesNoFrameLeavesAMessageAndNoFolder) {
    expect_no_frame({"--frame", "5"}, {"case=beyond", "then=crash"},
                    "was ended by signal 9 (Killed) after 1 frame, before frame 5");
    expect_no_frame({}, {"frames=2", "exit=3"}, "ended with exit code 3 after 2 frames with no draw");
    expect_no_frame({}, {"frames=0"}, "ended with exit code 0 and never swapped buffers");
    expect_no_frame({"--timeout", "0.5"}, {"case=beyond", "then=hang"}, "timed out (0.5 s)");
    program = "true";
    expect_no_frame({}, {}, "before it made an OpenGL context");
    program = scratch / "missing";
    expect_no_frame({}, {}, "cannot start");
}

TEST_F(Capturing, HoweverItIsStoppedItLeavesNoProcessAndNoFolder) {
    const std::string inner = program;
    program = "sh";
    for (const int number : {SIGINT, SIGTERM, SIGKILL}) {
        Process running(
            command({}, {"-c", "trap '' TERM; setsid \"$0\" case=beyond then=hang & exit 0", inner}));
        ASSERT_TRUE(eventually([&] { return running.out().ends_with('\n'); })) << running.err();
        const int pid = std::stoi(running.out().substr(std::string("process ").size()));
        running.signal(number);
        if (number == SIGKILL) {
            EXPECT_TRUE(eventually([&] { return kill(pid, 0) != 0; }));
        }
        EXPECT_EQ(running.wait().exit_code, 128 + number);
        EXPECT_NE(kill(pid, 0), 0);
        EXPECT_FALSE(std::filesystem::exists(folder));
    }
}

TEST_F(Capturing, OverwritesNothingUnasked) {
    scratch.write("frame/shaders/Green_paint.frag", "mine");
    EXPECT_EQ(capture({}, {}).exit_code, 2);
    EXPECT_EQ(contents(folder / "shaders/Green_paint.frag"), "mine");
    EXPECT_EQ(scene(), "");
    scratch.write("frame/scene.toml", "mine");
    const Finished refused = capture({}, {});
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_EQ(refused.out, "") << "the program was not run";
    EXPECT_EQ(scene(), "mine");
}

TEST_F(Capturing, ALauncherGetsItsArgumentsAndTheUsersEnvironment) {
    std::filesystem::create_directory(scratch / "a b:c");
    for (const char* name : {"gsplay", "libgsplay-capture.so"})
        std::filesystem::copy_file(built(name), scratch / "a b:c" / name);
    gsplay = scratch / "a b:c" / "gsplay";
    const std::string inner = program;
    program = "sh";
    launch.environment = {{"GALLIVM_PERF", std::nullopt}};
    const Finished captured =
        capture({}, {"-c", R"(printf '<%s>' "$@" "${GALLIVM_PERF-unset}"; "$0" frames=1; "$0")", inner,
                     "[a,b]", "", "--", "--help"});
    ASSERT_EQ(captured.exit_code, 0) << captured;
    EXPECT_THAT(captured.out, testing::StartsWith("<[a,b]><><--><--help><unset>drew 2\n"));

#ifndef GSPLAY_SANITIZED
    launch.environment = {{"LD_PRELOAD", "libm.so.6"}};
    EXPECT_THAT(capture({"--force"}, {"-c", "echo $LD_PRELOAD"}).out, testing::StartsWith("libm.so.6:/"));
#endif
}

TEST_F(Capturing, TheLibraryNeedsOnlyTheCLibraryAndShowsOnlyItsHooks) {
    const std::string library = built("libgsplay-capture.so");
    const Finished needed = run_program({"readelf", "--dynamic", library});
    EXPECT_THAT(needed.out, HasSubstr("libc.so"));
    EXPECT_THAT(needed.out, Not(testing::ContainsRegex("libstdc|libgcc|libGL|libEGL|libX")));
    const Finished shown = run_program({"nm", "--dynamic", "--defined-only", "--just-symbols", library});
    EXPECT_THAT(shown.out, testing::MatchesRegex("((gl|egl|xcb_)[A-Za-z0-9_]+\n|dlsym\n)+"));
}

}  // namespace
}  // namespace gsplay::test
