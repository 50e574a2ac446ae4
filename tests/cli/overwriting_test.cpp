#include "tests/cli/overwriting.hpp"

namespace gsplay::test {
namespace {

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
