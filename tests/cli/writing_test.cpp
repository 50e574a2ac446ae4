#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;

class Writing : public testing::Test {
protected:
    static std::vector<std::string> record(const std::string& out, const std::string& frames) {
        return {"record", "13",       "--software", "--api", "gl", "--size",
                "96x96",  "--frames", frames,       "-o",    out};
    }

    SceneFolder folder;
};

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

}  // namespace
}  // namespace gsplay::test
