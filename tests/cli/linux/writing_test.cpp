// Writing with a cap on file size, and through links.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cli/overwriting.hpp"
#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;

class WritingOnLinux : public testing::Test {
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

TEST_F(WritingOnLinux, AFilmThatDoesNotFitLeavesTheOldOne) {
    for (const std::string name : {"film/a.gif", "film/a.mp4"}) {
        ASSERT_EQ(folder.gsplay(record(name, "8")).exit_code, 0);
        const std::string whole = contents(folder / name);
        const Finished run = with_room(whole.size() - 100, record(name, "8"));
        EXPECT_EQ(run.exit_code, 2) << run;
        EXPECT_EQ(contents(folder / name), whole);
    }
    EXPECT_THAT(folder.files_in("film"), testing::ElementsAre("a.gif", "a.mp4"));
}

TEST_F(WritingOnLinux, AFolderThatDoesNotFitIsNotBegunAndForceLosesNothing) {
    EXPECT_EQ(with_room(4000, {"new", "deep/m", "--from", "9"}).exit_code, 2);
    EXPECT_EQ(with_room(4000, {"export", "9", "--software", "-o", "deep/m"}).exit_code, 2);
    EXPECT_FALSE(fs::exists(folder / "deep"));

    folder.write("m/light.glsl", "mine");
    EXPECT_EQ(with_room(4000, {"new", "m", "--from", "9", "--force"}).exit_code, 2);
    EXPECT_EQ(contents(folder / "m/light.glsl"), "mine");
    EXPECT_THAT(folder.files_in("m"), testing::ElementsAre("light.glsl"));
}

TEST_F(WritingOnLinux, AReplacedFileKeepsItsModeAndALinkStaysALink) {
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

TEST_F(WritingOnLinux, StandardOutputIsAddedToWhereItIsAFile) {
    folder.write("log", "earlier\n");
    const Finished run = run_program({"sh", "-c", R"("$0" compare "$1" --software --junit /dev/stdout >>log)",
                                      gsplay_program().string(), folder.scene("a.toml")},
                                     folder.launch());
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(contents(folder / "log"),
                testing::AllOf(testing::StartsWith("earlier\n"), testing::HasSubstr("<testsuite")));
}

TEST_F(Overwriting, AModelThatAnOptionReplacesIsSparedUnderAnyName) {
    const std::string model = "m/lighthouse/lighthouse.obj";
    std::filesystem::create_symlink(model, folder / "soft.obj");
    for (const std::string& name : {model, "none/../" + model, std::string("soft.obj")})
        expect_kept(model, {"emitted", "m/scene.toml", "--software", "--mesh", "cube", "-o", name});
    std::filesystem::create_hard_link(folder / model, folder / "hard.obj");
    expect_kept(model, {"emitted", "m/scene.toml", "--software", "--mesh", "cube", "-o", "hard.obj"});
}

TEST_F(Overwriting, ReportsSpareAnInputThatALinkLeadsTo) {
    std::filesystem::create_symlink("light.glsl", folder / "m/report.html");
    std::filesystem::create_symlink("light.glsl", folder / "m/junit.xml");
    expect_kept("m/light.glsl", {"compare", "m/scene.toml", "--software", "-o", "m"});
    expect_kept("m/light.glsl", {"compare", "m/scene.toml", "--software", "--junit", "m/junit.xml"});
}

}  // namespace
}  // namespace gsplay::test
