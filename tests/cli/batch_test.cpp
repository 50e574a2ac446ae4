#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <set>
#include <sstream>
#include <thread>

#include "app/batch/picture_names.hpp"
#include "app/worker/pool.hpp"
#include "app/worker/worker.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"
#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Each scene does as its name says, and its title is then the id of the process that worked on it.
std::vector<SceneResult> run_misbehaving_scenes(const std::vector<std::string>& names, int jobs,
                                                double timeout) {
    Batch batch;
    for (const std::string& name : names) batch.scenes.push_back({.name = name});
    batch.open = [&]() -> SceneWork {
        return [&](std::size_t index) {
            if (names[index] == "crashes") std::raise(SIGKILL);
            if (names[index] == "hangs") pause();
            if (names[index] == "loses the device") throw MachineError("device lost");
            if (names[index] == "is refused") refuse("bad", {}, "bad");
            return SceneResult{.title = std::to_string(getpid()), .verdict = Verdict::identical};
        };
    };
    return run_batch(batch, {.jobs = jobs, .timeout = timeout});
}

std::vector<int> child_pids(int parent) {
    std::istringstream listed(run_program({"pgrep", "-P", std::to_string(parent)}).out);
    return {std::istream_iterator<int>(listed), {}};
}

/// Waits until a process has so many children.
std::vector<int> worker_pids(Process& parent, std::size_t count) {
    std::vector<int> pids;
    while (pids.size() < count && parent.running()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        pids = child_pids(parent.pid());
    }
    return pids;
}

bool process_is_alive(int pid) {
    const std::string status = contents("/proc/" + std::to_string(pid) + "/status");
    return !status.empty() && status.find("zombie") == std::string::npos;
}

std::vector<SceneRef> scene_files_at(const std::vector<std::string>& paths) {
    std::vector<SceneRef> scenes;
    scenes.reserve(paths.size());
    for (const std::string& path : paths) scenes.push_back({.files = {path}});
    return scenes;
}

TEST(WorkerPool, ReusesAWorkerUntilItCrashesOrLosesTheDevice) {
    const std::vector<SceneResult> results =
        run_misbehaving_scenes({"a", "is refused", "b", "crashes", "c", "loses the device", "d"}, 1, 60);
    EXPECT_EQ(results[0].title, results[2].title);
    EXPECT_NE(results[0].title, std::to_string(getpid()));
    EXPECT_TRUE(results[1].diagnostics.has("bad"));
    EXPECT_TRUE(results[3].diagnostics.has("crashed"));
    EXPECT_NE(results[4].title, results[2].title);
    EXPECT_TRUE(results[5].diagnostics.has("machine-failed"));
    EXPECT_NE(results[6].title, results[4].title);
    for (std::size_t index = 0; index < results.size(); ++index)
        EXPECT_EQ(results[index].verdict, index % 2 == 0 ? Verdict::identical : Verdict::error);
}

TEST(WorkerPool, KeepsTheScenesOrderPastOneThatHangs) {
    const std::vector<SceneResult> results = run_misbehaving_scenes({"hangs", "a", "b"}, 2, 1);
    EXPECT_TRUE(results[0].diagnostics.has("timed-out"));
    EXPECT_EQ(results[1].name, "a");
    EXPECT_EQ(results[2].verdict, Verdict::identical);
    EXPECT_FALSE(process_is_alive(std::stoi(results[2].title)));
}

TEST(BatchRun, GoesOnAfterASceneThatCrashesItsWorker) {
    const Workshop shop;
    Process batch({gsplay_program(), "compare", "--software", "--json", "-j1", shop.slow_scene("slow.toml"),
                   shop.scene("a.toml")},
                  shop.launch());
    kill(worker_pids(batch, 1).at(0), SIGABRT);
    const Finished result = batch.wait();
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(verdicts_of(result), ElementsAre("error", "identical"));
    EXPECT_THAT(diagnostic_ids(scenes_of(result)[0]), ElementsAre("crashed"));
}

TEST(BatchRun, StopsASlowSceneAtTheTimeout) {
    const Workshop shop;
    const Finished result =
        shop.gsplay({"compare", "--software", "--json", "--timeout", "0.5", shop.slow_scene("slow.toml")});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(diagnostic_ids(scenes_of(result)[0]), ElementsAre("timed-out"));
}

TEST(BatchRun, LeavesNoProcessAndNoFileHoweverItIsStopped) {
    for (const int stop : {SIGINT, SIGTERM, SIGKILL}) {
        const Workshop shop;
        Process batch({gsplay_program(), "compare", "--software", "-j2", "-o", "out",
                       shop.slow_scene("a.toml"), shop.slow_scene("b.toml")},
                      shop.launch());
        const std::vector<int> workers = worker_pids(batch, 2);
        batch.signal(stop);
        EXPECT_EQ(batch.wait().exit_code, 128 + stop);
        // A parent that is killed outright cannot wait for them.
        for (int tries = 0; stop == SIGKILL && tries < 1000 && std::ranges::any_of(workers, process_is_alive);
             ++tries)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        EXPECT_TRUE(std::ranges::none_of(workers, process_is_alive));
        EXPECT_THAT(shop.files_in("out"), IsEmpty());
    }
}

TEST(BatchRun, AFullDiskIsAnErrorThatKeepsTheOldFile) {
    const Workshop shop;
    shop.write("out/houses.png", "old");
    Launch full = shop.launch();
    full.file_size_cap = 1000;
    full.environment["MESA_SHADER_CACHE_DISABLE"] = "true";
    const Finished result = run_gsplay({"shot", "5", "--software", "-o", "out/houses.png"}, full);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr("cannot write out/houses.png"));
    EXPECT_THAT(shop.files_in("out"), ElementsAre("houses.png"));
    EXPECT_EQ(contents(shop / "out/houses.png"), "old");
    EXPECT_EQ(run_program({"sh", "-c", "\"$0\" list >/dev/full", gsplay_program()}).exit_code, 2);
}

TEST(BatchRun, AnUnwritablePathIsAnError) {
    const Workshop shop;
    shop.scene("a.toml");
    for (const char* option : {"--out", "--junit"}) {
        const Finished result = shop.gsplay({"compare", "a.toml", "--software", option, "fill.frag/below"});
        EXPECT_EQ(result.exit_code, 2);
        EXPECT_THAT(result.err, HasSubstr("fill.frag/below"));
    }
    EXPECT_EQ(shop.gsplay({"compare", "a.toml", "--software", "--update", "--golden", "fill.frag"}).exit_code,
              2);
}

TEST(BatchRun, ShowsProgressOnATerminalAndNowhereElse) {
    const Workshop shop;
    const std::string command = "'" + gsplay_program().string() + "' check --software -j1 1 2";
    EXPECT_THAT(run_program({"script", "-qec", command, "/dev/null"}, shop.launch()).out,
                HasSubstr("] 1/2 02-points"));
    EXPECT_THAT(run_program({"sh", "-c", command}, shop.launch()).err, Not(HasSubstr("1/2")));
}

/// A trial worker is the running program started again, and here that is this one.
struct ServesTrials : testing::Environment {
    void SetUp() override {
        if (testing::internal::GetArgvs().back() == trial_worker_argument) serve_trials();
    }
};
const testing::Environment* const serves_trials = testing::AddGlobalTestEnvironment(new ServesTrials);

TEST(TrialWorker, ReportsACrashAndThenTriesTheNextScene) {
    const Workshop shop;
    const SceneRef scene{.files = {shop / shop.scene("a.toml")}};
    TrialWorker worker({.device = {.software = true}});
    const std::chrono::minutes patience(2);
    EXPECT_FALSE(worker.wait(patience));

    const int first = child_pids(getpid()).at(0);
    kill(first, SIGSTOP);
    worker.start(scene, {});
    EXPECT_FALSE(worker.wait(std::chrono::milliseconds(10)));
    kill(first, SIGKILL);
    EXPECT_EQ(worker.wait(patience).value().fatal.value().id, "crashed");

    worker.start({.files = {shop / "overtaken.toml"}}, {});
    worker.start(scene, {});
    const TrialWorker::Outcome outcome = worker.wait(patience).value();
    EXPECT_FALSE(outcome.fatal);
    EXPECT_TRUE(outcome.files.contains(shop / "fill.frag"));
    EXPECT_FALSE(outcome.files.contains(shop / "overtaken.toml"));
}

TEST(TrialWorker, GivesUpOnAWorkerThatHangs) {
    TrialWorker worker({.device = {.software = true}, .timeout = 0.05});
    const int first = child_pids(getpid()).at(0);
    kill(first, SIGSTOP);
    worker.start({.files = {"a.toml"}}, {});
    EXPECT_EQ(worker.wait(std::chrono::minutes(2)).value().fatal.value().id, "timed-out");
    EXPECT_FALSE(process_is_alive(first));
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
    const Workshop shop;
    shop.scene("all/good.toml");
    shop.differing_scene("all/<&>.toml");
    shop.write("all/bad.toml", "'<\xff\x01' = 1");
    shop.write(
        "all/skip.shader_test",
        "[require]\nGLSL >= 1.50\nGL_GSPLAY_nothing\n[vertex shader]\nvoid main() {}\n[test]\nlink error\n");
    EXPECT_EQ(shop.gsplay({"compare", "all", "--software", "--junit", "junit.xml"}).exit_code, 2);
    const Finished parsed = run_program({"python3", "-c", R"(
from xml.etree import ElementTree
suite = ElementTree.parse("junit.xml").find("testsuite")
print(*(suite.get(key) for key in ("tests", "failures", "errors", "skipped")))
for case in suite: print(case.get("name"), case[0].tag)
)"},
                                        shop.launch());
    EXPECT_EQ(parsed.out,
              "4 1 1 1\nall/<&>.toml failure\nall/bad.toml error\nall/good.toml "
              "system-out\nall/skip.shader_test skipped\n")
        << parsed;
}

TEST(HtmlReport, InABrowserPutsTheWorstFirstWipesAndKeepsTextAsText) {
    if (run_program({"chromium", "--version"}).exit_code != 0) GTEST_SKIP() << "chromium is not installed";
    const Workshop shop;
    const std::string planted = "<img src=x onerror=document.title=1>";
    shop.scene("all/a good #1?.toml", "title = '" + planted + "'");
    shop.differing_scene("all/b größe.toml");
    shop.write("all/c " + planted + ".toml", "'</pre><script>document.title=2</script>' = 1");
    ASSERT_EQ(shop.gsplay({"compare", "all", "--software", "--out", "out"}).exit_code, 2);
    const std::string page = contents(shop / "out/report.html");
    EXPECT_THAT(page, Not(HasSubstr("//")));

    shop.write("out/driven.html", page + R"(<script>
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
                                     "file://" + (shop / "out/driven.html").string()};
    if (geteuid() == 0) browser.emplace_back("--no-sandbox");
    EXPECT_THAT(run_program(browser, shop.launch()).out,
                HasSubstr("gsplay compare|error,different,identical|8,8,8,8,8,8|2|inset(0px 0px 0px 25%)|3"));
}

}  // namespace
}  // namespace gsplay::test
