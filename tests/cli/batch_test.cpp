#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <set>

#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"
#include "tests/support/command_scenes.hpp"
#include "tools/compare/picture_names.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<SceneRef> scene_files_at(const std::vector<std::string>& paths) {
    std::vector<SceneRef> scenes;
    scenes.reserve(paths.size());
    for (const std::string& path : paths) scenes.push_back({.files = {path}});
    return scenes;
}

TEST(BatchRun, AFullDiskIsAnErrorThatKeepsTheOldFile) {
    const SceneFolder folder;
    folder.write("out/houses.png", "old");
    Launch full = folder.launch();
    full.file_size_cap = 1000;
    full.environment["MESA_SHADER_CACHE_DISABLE"] = "true";
    const Finished result = run_gsplay({"shot", "5", "--software", "-o", "out/houses.png"}, full);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr("cannot write out/houses.png"));
    EXPECT_THAT(folder.files_in("out"), ElementsAre("houses.png"));
    EXPECT_EQ(contents(folder / "out/houses.png"), "old");
    EXPECT_EQ(run_program({"sh", "-c", "\"$0\" list >/dev/full", gsplay_program()}).exit_code, 2);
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

TEST(BatchRun, ShowsProgressOnATerminalAndNowhereElse) {
    const SceneFolder folder;
    const std::string command = "'" + gsplay_program().string() + "' check --software -j1 1 2";
    EXPECT_THAT(run_program({"script", "-qec", command, "/dev/null"}, folder.launch()).out,
                HasSubstr("] 1/2 02-points"));
    EXPECT_THAT(run_program({"sh", "-c", command}, folder.launch()).err, Not(HasSubstr("1/2")));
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

TEST(JunitReport, CountsFailuresErrorsAndSkips) {
    const SceneFolder folder;
    folder.scene("all/good.toml");
    folder.differing_scene("all/<&>.toml");
    folder.write("all/bad.toml", "'<\xff\x01' = 1");
    folder.write(
        "all/skip.shader_test",
        "[require]\nGLSL >= 1.50\nGL_GSPLAY_nothing\n[vertex shader]\nvoid main() {}\n[test]\nlink error\n");
    EXPECT_EQ(folder.gsplay({"compare", "all", "--software", "--junit", "junit.xml"}).exit_code, 2);
    const Finished parsed = run_program({"python3", "-c", R"(
from xml.etree import ElementTree
suite = ElementTree.parse("junit.xml").find("testsuite")
print(*(suite.get(key) for key in ("tests", "failures", "errors", "skipped")))
for case in suite: print(case.get("name"), case[0].tag)
)"},
                                        folder.launch());
    EXPECT_EQ(parsed.out,
              "4 1 1 1\nall/<&>.toml failure\nall/bad.toml error\nall/good.toml "
              "system-out\nall/skip.shader_test skipped\n")
        << parsed;
}

TEST(HtmlReport, InABrowserPutsTheWorstFirstWipesAndKeepsTextAsText) {
    if (run_program({"chromium", "--version"}).exit_code != 0) GTEST_SKIP() << "chromium is not installed";
    const SceneFolder folder;
    const std::string planted = "<img src=x onerror=document.title=1>";
    folder.scene("all/a good #1?.toml", "title = '" + planted + "'");
    folder.differing_scene("all/b größe.toml");
    folder.write("all/c " + planted + ".toml", "'</pre><script>document.title=2</script>' = 1");
    ASSERT_EQ(folder.gsplay({"compare", "all", "--software", "--out", "out"}).exit_code, 2);
    const std::string page = contents(folder / "out/report.html");
    EXPECT_THAT(page, Not(HasSubstr("//")));

    folder.write("out/driven.html", page + R"(<script>
for (const picture of document.images) picture.loading = "eager";
addEventListener("load", () => {
    const slider = document.querySelector(".wipe input");
    slider.value = 25;
    slider.dispatchEvent(new Event("input", {bubbles: true}));
    document.body.textContent = [
        document.title, [...document.querySelectorAll(".verdict")].map(verdict => verdict.textContent),
        [...document.images].map(picture => picture.naturalWidth), document.scripts.length,
        getComputedStyle(slider.previousElementSibling).clipPath,
        document.body.textContent.split("<img" + " src=x").length - 1].join("|");
});
</script>)");
    std::vector<std::string> browser{"chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--disable-quic",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--user-data-dir=profile",
                                     "--dump-dom",
                                     "file://" + (folder / "out/driven.html").string()};
    if (geteuid() == 0) browser.emplace_back("--no-sandbox");
    EXPECT_THAT(run_program(browser, folder.launch()).out,
                HasSubstr("gsplay compare|error,different,identical|8,8,8,8,8,8|2|inset(0px 0px 0px 25%)|3"));
}

}  // namespace
}  // namespace gsplay::test
