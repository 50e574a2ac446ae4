// The scenes in tests/textures have probes whose colours are worked out by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

std::filesystem::path texture_scenes() {
    return source_folder() / "tests/textures";
}

void expect_to_pass(const std::filesystem::path& scenes) {
    const Finished run = run_gsplay({"compare", "--software", "--validate", "--strict", scenes.string()});
    EXPECT_EQ(run.exit_code, 0) << run;
}

TEST(TextureScenes, MeetTheirProbesOnBothApis) {
    expect_to_pass(texture_scenes());
}

TEST(DepthTextures, AreFilteredWithNoComparison) {
    const SceneFolder folder;
    folder.write("middle.frag",
                 "#version 330 core\nuniform sampler2D map;\nout vec4 c;\n"
                 "void main() { c = vec4(texture(map, vec2(0.5)).r); }\n");
    folder.write("depths.bin", std::string_view("\0\0\xcc\xcc", 4));
    folder.write(
        "a.toml",
        "size = [8, 8]\nprobe = [{ at = [4, 4], color = [0.4, 0.4, 0.4] }]\n[[draw]]\n"
        "shaders = ['fill.vert', 'middle.frag']\nattributes.position = [[-1, -1], [3, -1], [-1, 3]]\n"
        "textures.map = { source = 'depths.bin', format = 'depth_component16', size = [2, 1], filter = "
        "'linear' }\n");
    const Finished run = folder.gsplay({"compare", "a.toml", "--software"});
    EXPECT_EQ(run.exit_code, 0) << run;
}

TEST(Blits, ScaleIntoASliceAndIntoPackedFloats) {
    const SceneFolder folder;
    for (const std::string keys :
         {"kind = '3d', layers = 3", "kind = 'array', layers = 3, format = 'r11f_g11f_b10f'"}) {
        folder.write("a.toml",
                     "size = [8, 8]\nprobe = [{ at = [4, 4], color = [1, 0, 0] }]\n"
                     "targets.small = { size = 4, " +
                         keys +
                         " }\n[[draw]]\nclear = [1, 0, 0]\n"
                         "[[draw]]\nblit = 'screen'\ntarget = { name = 'small', layer = 2 }\n"
                         "[[draw]]\nclear = [0, 0, 1]\n[[draw]]\nblit = { name = 'small', layer = 2 }\n");
        const Finished run = folder.gsplay({"compare", "a.toml", "--software"});
        EXPECT_EQ(run.exit_code, 0) << run;
    }
}

TEST(Targets, ThatTheDeviceCannotMakeAreRefusedAtTheirLine) {
    const SceneFolder folder;
    folder.scene("a.toml", "targets.smooth = { samples = 16 }");
    for (const char* api : {"gl", "vk"}) {
        const Finished run = folder.gsplay({"shot", "a.toml", "--software", "--api", api, "-o", "a.png"});
        EXPECT_EQ(run.exit_code, 2) << run;
        EXPECT_THAT(run.err, testing::AllOf(testing::HasSubstr("cannot draw with 16 samples"),
                                            testing::HasSubstr("| targets.smooth")));
    }
}

TEST(TextureScenes, StillDoAsAPortWithItsRowsTheOtherWayUp) {
    for (const char* name : {"attachments", "clears", "contents", "srgb"}) {
        const Scratch folder;
        const Finished run = run_gsplay({"export", (texture_scenes() / name).string() + ".toml", "--software",
                                         "--flip", "viewport", "-o", (folder / "port").string()});
        ASSERT_EQ(run.exit_code, 0) << run;
        EXPECT_THAT(contents(folder / "port/scene.toml"), testing::Not(testing::HasSubstr("max_pixels")));
        expect_to_pass(folder / "port");
    }
}

TEST(TextureScenes, AreCopiedWithTheirRawFiles) {
    const Scratch folder;
    const Finished run = run_gsplay(
        {"new", (folder / "copy").string(), "--from", (texture_scenes() / "contents.toml").string()});
    ASSERT_EQ(run.exit_code, 0) << run;
    expect_to_pass(folder / "copy");
}

}  // namespace
}  // namespace gsplay::test
