#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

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

TEST_F(Overwriting, EmittedSparesTheModel) {
    const std::string model = "m/lighthouse/lighthouse.obj";
    expect_kept(model, {"emitted", "m/scene.toml", "--software", "-o", "./" + model});
}

TEST_F(Overwriting, AJunitReportSparesTheFilesOfASceneThatFailsToLoad) {
    const std::string materials = "m/lighthouse/lighthouse.mtl";
    folder.write("m/model.frag", "oops");
    expect_kept(materials, {"compare", "m/scene.toml", "--software", "--junit", materials});
}

TEST_F(Overwriting, AJunitReportSparesASceneThatWasMeantToBeCompared) {
    expect_kept("m/scene.toml", {"compare", "--software", "--junit", "m/scene.toml", "1"}, "a source file");
}

TEST_F(Overwriting, AModelThatAnOptionReplacesIsSparedUnderAnyName) {
    const std::string model = "m/lighthouse/lighthouse.obj";
    std::filesystem::create_symlink(model, folder / "soft.obj");
    for (const std::string& name : {model, "none/../" + model, std::string("soft.obj")})
        expect_kept(model, {"emitted", "m/scene.toml", "--software", "--mesh", "cube", "-o", name});
    std::filesystem::create_hard_link(folder / model, folder / "hard.obj");
    expect_kept(model, {"emitted", "m/scene.toml", "--software", "--mesh", "cube", "-o", "hard.obj"});
}

TEST_F(Overwriting, PicturesSpareTheTextureOfAnotherSceneThatFailsToLoad) {
    folder.scene("a.toml");
    folder.write("b.toml", "size = oops\ntextures.t = 'out/a-vk.png'\n");
    folder.write("out/a-vk.png", "a texture");
    expect_kept("out/a-vk.png", {"compare", "a.toml", "b.toml", "--software", "-o", "out"});
    EXPECT_THAT(folder.files_in("out"), testing::ElementsAre("a-vk.png", "report.html"));

    folder.write("b.toml", "textures.t = 'golden/a.png'\n");
    folder.write("golden/a.png", "a texture");
    expect_kept("golden/a.png",
                {"compare", "a.toml", "b.toml", "--software", "--golden", "golden", "--update"});
}

TEST_F(Overwriting, ShotsAndFramesSpareATextureThatNoShaderReads) {
    folder.scene("a.toml", "textures.unread = 'f-0001.png'");
    folder.write("f-0001.png", "a texture");
    expect_kept("f-0001.png", {"shot", "a.toml", "--software", "-o", "f-0001.png"});
    expect_kept("f-0001.png", {"record", "a.toml", "--software", "--frames", "2", "-o", "f.png"});
}

TEST_F(Overwriting, ReportsSpareAnInputThatALinkLeadsTo) {
    std::filesystem::create_symlink("light.glsl", folder / "m/report.html");
    std::filesystem::create_symlink("light.glsl", folder / "m/junit.xml");
    expect_kept("m/light.glsl", {"compare", "m/scene.toml", "--software", "-o", "m"});
    expect_kept("m/light.glsl", {"compare", "m/scene.toml", "--software", "--junit", "m/junit.xml"});
}

TEST_F(Overwriting, AJunitReportOfAnyNameReplacesTheLastOne) {
    for (int run = 0; run < 2; ++run)
        EXPECT_EQ(folder.gsplay({"compare", "m/scene.toml", "--software", "--junit", "results"}).exit_code,
                  0);
}

TEST_F(Overwriting, ForceDoesNotReachTheSceneThatIsCopied) {
    expect_kept("m/scene.toml", {"new", "m", "--from", "m/scene.toml", "--force"});
    expect_kept("m/scene.toml", {"export", "m/scene.toml", "--software", "-o", "m", "--force"});
}

}  // namespace
}  // namespace gsplay::test
