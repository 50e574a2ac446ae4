#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;

class Writing : public testing::Test {
protected:
    /// As on a disk that has room for files of this size and no larger.
    [[nodiscard]] Finished with_room(std::size_t bytes, const std::vector<std::string>& arguments) const {
        Launch launch = folder.launch();
        launch.file_size_cap = bytes;
        return run_gsplay(arguments, launch);
    }

    static std::vector<std::string> record(const std::string& out, const std::string& frames) {
        return {"record", "13",       "--software", "--api", "gl", "--size",
                "96x96",  "--frames", frames,       "-o",    out};
    }

    SceneFolder folder;
};

TEST_F(Writing, AFilmThatDoesNotFitLeavesTheOldOne) {
    for (const std::string name : {"film/a.gif", "film/a.mp4"}) {
        ASSERT_EQ(folder.gsplay(record(name, "8")).exit_code, 0);
        const std::string whole = contents(folder / name);
        const Finished run = with_room(whole.size() - 100, record(name, "8"));
        EXPECT_EQ(run.exit_code, 2) << run;
        EXPECT_EQ(contents(folder / name), whole);
    }
    EXPECT_THAT(folder.files_in("film"), testing::ElementsAre("a.gif", "a.mp4"));
}

TEST_F(Writing, FramesReplaceTheOldOnesAllOrNone) {
    folder.write("film/0000.png", "old");
    fs::create_directory(folder / "film/0002.png");
    EXPECT_EQ(folder.gsplay(record("film", "3")).exit_code, 2);
    EXPECT_EQ(contents(folder / "film/0000.png"), "old");
    EXPECT_FALSE(fs::exists(folder / "film/0001.png"));
}

TEST_F(Writing, AShorterRecordingRemovesTheLongerOnesFramesAndNothingElse) {
    ASSERT_EQ(folder.gsplay(record("film/f.png", "4")).exit_code, 0);
    folder.write("film/f-0004.png", "no frame");
    for (const char* name : {"film/f-2024.png", "film/f-00000.png", "film/f-best.png"})
        fs::copy_file(folder / "film/f-0000.png", folder / name);
    ASSERT_EQ(folder.gsplay(record("film/f.png", "2")).exit_code, 0);
    EXPECT_THAT(folder.files_in("film"),
                testing::UnorderedElementsAre("f-0000.png", "f-0001.png", "f-0004.png", "f-2024.png",
                                              "f-00000.png", "f-best.png"));
}

TEST_F(Writing, AFolderThatDoesNotFitIsNotBegunAndForceLosesNothing) {
    EXPECT_EQ(with_room(4000, {"new", "deep/m", "--from", "9"}).exit_code, 2);
    EXPECT_EQ(with_room(4000, {"export", "9", "--software", "-o", "deep/m"}).exit_code, 2);
    EXPECT_FALSE(fs::exists(folder / "deep"));

    folder.write("m/light.glsl", "mine");
    EXPECT_EQ(with_room(4000, {"new", "m", "--from", "9", "--force"}).exit_code, 2);
    EXPECT_EQ(contents(folder / "m/light.glsl"), "mine");
    EXPECT_THAT(folder.files_in("m"), testing::ElementsAre("light.glsl"));
}

TEST_F(Writing, AReplacedFileKeepsItsModeAndALinkStaysALink) {
    constexpr fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
    fs::permissions(folder.write("old.png", "old"), mode);
    for (const std::string name : {"old.png", "missing.png"}) {
        fs::create_symlink(name, folder / ("to-" + name));
        ASSERT_EQ(folder.gsplay({"shot", folder.scene("a.toml"), "--software", "-o", "to-" + name}).exit_code,
                  0);
        EXPECT_TRUE(fs::is_symlink(folder / ("to-" + name)));
        EXPECT_THAT(contents(folder / name), testing::StartsWith("\x89PNG"));
    }
    EXPECT_EQ(fs::status(folder / "old.png").permissions(), mode);
}

TEST_F(Writing, StandardOutputIsAddedToWhereItIsAFile) {
    folder.write("log", "earlier\n");
    const Finished run = run_program({"sh", "-c", R"("$0" compare "$1" --software --junit /dev/stdout >>log)",
                                      gsplay_program().string(), folder.scene("a.toml")},
                                     folder.launch());
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(contents(folder / "log"),
                testing::AllOf(testing::StartsWith("earlier\n"), testing::HasSubstr("<testsuite")));
}

}  // namespace
}  // namespace gsplay::test
