#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"
#include "tests/support/command_scenes.hpp"
#include "tools/compare/picture_names.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<SceneRef> scene_files_at(const std::vector<std::string>& paths) {
    std::vector<SceneRef> scenes;
    scenes.reserve(paths.size());
    for (const std::string& path : paths) scenes.push_back({.files = {path}});
    return scenes;
}

TEST(BatchRun, AnUnwritablePathIsAnError) {
    const SceneFolder folder;
    folder.scene("a.toml");
    for (const char* option : {"--out", "--junit"}) {
        const Finished result = folder.gsplay({"compare", "a.toml", "--software", option, "fill.frag/below"});
        EXPECT_EQ(result.exit_code, 2);
        EXPECT_THAT(result.err, HasSubstr("fill.frag/below"));
    }
    EXPECT_EQ(
        folder.gsplay({"compare", "a.toml", "--software", "--update", "--golden", "fill.frag"}).exit_code, 2);
}

TEST(PictureNames, TellScenesOfOneNameApart) {
    EXPECT_THAT(picture_names(scene_files_at({"/p/kites.toml"})), ElementsAre("kites"));
    EXPECT_THAT(picture_names(scene_files_at({"/p/day/sky.toml", "/p/night/sky.toml", "/p/sea/scene.toml"})),
                ElementsAre("day__sky", "night__sky", "sea"));
    const std::vector<std::string> alike =
        picture_names(scene_files_at({"/p/a b.toml", "/p/a_b.toml", "/p/A_B.toml", "/p/a_b.shader_test",
                                      "/p/a_b/scene.toml", "/p/" + std::string(250, 'x') + ".toml"}));
    EXPECT_EQ(std::set(alike.begin(), alike.end()).size(), alike.size());
    EXPECT_LE(alike.back().size(), 100U);
}

TEST(PictureNames, OfGoldenFilesSurviveAnotherCheckout) {
    for (const std::filesystem::path root : {"/one", "/two/x"}) {
        const SceneRef plain{.files = {root / "scenes/low_sun/a-1.toml"}};
        EXPECT_EQ(golden_name(plain, root / "golden"), "scenes__low_sun__a-1");
        EXPECT_EQ(golden_name(plain, root / "tests/golden"), "scenes__low_sun__a-1.up2");
        EXPECT_EQ(golden_name({.files = {root / "a.b.toml"}}, root / "golden"),
                  golden_name({.files = {"/three/a.b.toml"}}, "/three/golden"));
    }
}

TEST(PictureNames, OfGoldenFilesNeverClash) {
    std::vector<SceneRef> scenes = scene_files_at(
        {"/p/a.b.toml", "/p/a_b.toml", "/p/a b.toml", "/p/A_B.toml", "/p/a_b.TOML", "/p/a_b.shader_test",
         "/p/a_b/scene.toml", "/p/a/b.toml", "/p/a__b.toml", "/p/a_/b.toml", "/p/a/_b.toml", "/a_b.toml",
         "/p/golden/a_b.toml", "/p/a_b.up2.toml", "/p/a.frag", "/p/a.frag.toml", "/p/a_frag.toml"});
    scenes.push_back({.files = {"/p/a.frag", "/p/a.vert"}});
    scenes.push_back({.files = {"/p/a.frag", "/p/a/a.vert"}});
    scenes.push_back({.files = {"/usr/share/a_b.toml"}, .shipped = true});
    std::set<std::string> names;
    for (const SceneRef& scene : scenes) {
        const std::string name = golden_name(scene, "/p/golden");
        EXPECT_TRUE(names.insert(lower_case(name)).second) << name;
    }
}

TEST(ReportText, StaysText) {
    EXPECT_EQ(markup_text("<a b=\"c\">&'"), "&#60;a b=&#34;c&#34;&#62;&#38;&#39;");
    EXPECT_EQ(printable("\x1b[2J \xff \uffff Größe\r\n"), "\ufffd[2J \ufffd \ufffd Größe\n");
    EXPECT_EQ(url_text("a b#?:ö.png"), "a%20b%23%3F%3A%C3%B6.png");
}

}  // namespace
}  // namespace gsplay::test
