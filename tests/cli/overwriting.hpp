#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {

/// Has a copy of the example with a model in the folder "m".
class Overwriting : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(folder.gsplay({"new", "m", "--from", "9", "--size", "16x16"}).exit_code, 0);
    }

    void expect_kept(const std::string& file, const std::vector<std::string>& arguments,
                     const char* said = "is an input") const {
        const std::string before = contents(folder / file);
        const Finished run = folder.gsplay(arguments);
        EXPECT_EQ(run.exit_code, 2) << run;
        EXPECT_THAT(run.err, testing::HasSubstr(said));
        EXPECT_EQ(contents(folder / file), before);
    }

    SceneFolder folder;
};

}  // namespace gsplay::test
