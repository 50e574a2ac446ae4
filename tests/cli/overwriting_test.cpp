#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

/// Has a copy of the example with a model in the folder "m".
class Overwriting : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(shop.gsplay({"new", "m", "--from", "9", "--size", "16x16"}).exit_code, 0);
    }

    void expect_kept(const std::string& file, const std::vector<std::string>& arguments,
                     const char* said = "is an input") const {
        const std::string before = contents(shop / file);
        const Finished run = shop.gsplay(arguments);
        EXPECT_EQ(run.exit_code, 2) << run;
        EXPECT_THAT(run.err, testing::HasSubstr(said));
        EXPECT_EQ(contents(shop / file), before);
    }

    Workshop shop;
};

TEST_F(Overwriting, EmittedSparesTheModel) {
    const std::string model = "m/lighthouse/lighthouse.obj";
    expect_kept(model, {"emitted", "m/scene.toml", "--software", "-o", "./" + model});
}

TEST_F(Overwriting, AJunitReportSparesTheFilesOfASceneThatFailsToLoad) {
    const std::string materials = "m/lighthouse/lighthouse.mtl";
    shop.write("m/model.frag", "oops");
    expect_kept(materials, {"compare", "m/scene.toml", "--software", "--junit", materials}, "a source file");
}

TEST_F(Overwriting, ReportsSpareAnInputThatALinkLeadsTo) {
    std::filesystem::create_symlink("light.glsl", shop / "m/report.html");
    std::filesystem::create_symlink("light.glsl", shop / "m/junit.xml");
    expect_kept("m/light.glsl", {"compare", "m/scene.toml", "--software", "-o", "m"});
    expect_kept("m/light.glsl", {"compare", "m/scene.toml", "--software", "--junit", "m/junit.xml"});
}

TEST_F(Overwriting, AJunitReportOfAnyNameReplacesTheLastOne) {
    for (int run = 0; run < 2; ++run)
        EXPECT_EQ(shop.gsplay({"compare", "m/scene.toml", "--software", "--junit", "results"}).exit_code, 0);
}

TEST_F(Overwriting, ForceDoesNotReachTheSceneThatIsCopied) {
    expect_kept("m/scene.toml", {"new", "m", "--from", "m/scene.toml", "--force"});
    expect_kept("m/scene.toml", {"export", "m/scene.toml", "--software", "-o", "m", "--force"});
}

}  // namespace
}  // namespace gsplay::test
