#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/process.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

TEST(NewCommand, CopiesTheColouredHousesUnlessToldOtherwise) {
    const Scratch folder;
    const Finished made = run_gsplay({"new", "my scene"}, {.folder = folder.path()});
    ASSERT_EQ(made.exit_code, 0) << made;
    EXPECT_THAT(contents(folder / "my scene/scene.toml"), testing::Not(HasSubstr("../")));

    const Finished compared =
        run_gsplay({"compare", "my scene/scene.toml", "--software", "--strict"}, {.folder = folder.path()});
    EXPECT_EQ(compared.exit_code, 0) << compared;
    // Four walls of 160 by 120 pixels, and four roofs half as high.
    EXPECT_THAT(compared.out, HasSubstr("96000 drawn"));
}

TEST(NewCommand, KeepsEditsUnlessForced) {
    const Scratch folder;
    const std::filesystem::path mine = folder.write("scene.toml", "title = 'Mine'");
    EXPECT_EQ(run_gsplay({"new", folder.path().string(), "--from", "2"}).exit_code, 2);
    EXPECT_EQ(contents(mine), "title = 'Mine'");
    EXPECT_EQ(run_gsplay({"new", folder.path().string(), "--from", "2", "--force"}).exit_code, 0);
    EXPECT_THAT(contents(mine), HasSubstr("[[draw]]"));
}

TEST(NewCommand, GivesAHiddenShaderANameThatASceneMayRead) {
    const Scratch folder;
    folder.write(".a.frag", "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1); }\n");
    const Launch here{.folder = folder.path()};
    ASSERT_EQ(run_gsplay({"new", "copy", "--from", ".a.frag"}, here).exit_code, 0);
    const Finished compared = run_gsplay({"compare", "copy", "--software"}, here);
    EXPECT_EQ(compared.exit_code, 0) << compared;
}

TEST(NewCommand, WritesNothingFromAShaderThatDoesNotCompile) {
    const Scratch folder;
    folder.write("a.frag", "#version 330 core\nvoid main() { oops; }\n");
    const Finished made = run_gsplay({"new", "copy", "--from", "a.frag"}, {.folder = folder.path()});
    EXPECT_EQ(made.exit_code, 2);
    EXPECT_THAT(made.err, HasSubstr("a.frag:2: error"));
    EXPECT_FALSE(std::filesystem::exists(folder / "copy"));
}

TEST(NewCommand, FailsOnAWarningUnderStrictAndTakesNoDevice) {
    const Scratch folder;
    folder.write(
        "a.frag",
        "#version 330 core\nuniform sampler2D t;\nout vec4 c;\nvoid main() { c = texture(t, vec2(0)); }\n");
    const Launch here{.folder = folder.path()};
    const Finished warned = run_gsplay({"new", "one", "--from", "a.frag"}, here);
    EXPECT_EQ(warned.exit_code, 0);
    EXPECT_THAT(warned.err, HasSubstr("a.frag:2: warning"));
    EXPECT_EQ(run_gsplay({"new", "two", "--from", "a.frag", "--strict"}, here).exit_code, 1);
    EXPECT_EQ(run_gsplay({"new", "three", "--software", "--validate"}, here).exit_code, 0);
}

}  // namespace
}  // namespace gsplay::test
