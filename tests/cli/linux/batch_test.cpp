// Batches with a cap on file size, a pseudo-terminal, or file names that Windows forbids.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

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

TEST(BatchRun, ShowsProgressOnATerminalAndNowhereElse) {
    const SceneFolder folder;
    const std::string command = "'" + gsplay_program().string() + "' check --software -j1 1 2";
    EXPECT_THAT(run_program({"script", "-qec", command, "/dev/null"}, folder.launch()).out,
                HasSubstr("] 1/2 02-points"));
    EXPECT_THAT(run_program({"sh", "-c", command}, folder.launch()).err, Not(HasSubstr("1/2")));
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
