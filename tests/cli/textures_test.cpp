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
