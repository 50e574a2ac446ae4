// What workers do on every system.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "app/worker/pool.hpp"
#include "app/worker/worker.hpp"
#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Each scene does as its name says, and its title is then the id of the process that worked on it.
Reply misbehave(const Job& job, const Progress& progress) {
    const std::string& name = job.scene.name;
    progress({});
    if (name == "crashes") kill_process(own_process_id());
    if (name == "hangs") std::this_thread::sleep_for(1h);
    if (name == "loses the device") throw MachineError("device lost");
    if (name == "is refused") refuse("bad", {}, "bad");
    return {.result = {.title = std::to_string(own_process_id()), .verdict = Verdict::identical}};
}

/// A worker is the running program started again, and here that is this one.
struct ServesJobs : testing::Environment {
    void SetUp() override {
        if (testing::internal::GetArgvs().back() != worker_argument) return;
        serve_jobs(misbehave);
        std::_Exit(0);
    }
};
const testing::Environment* const serves_jobs = testing::AddGlobalTestEnvironment(new ServesJobs);

std::vector<SceneResult> run_misbehaving_scenes(const std::vector<std::string>& names, int workers,
                                                double timeout) {
    std::vector<Job> jobs;
    jobs.reserve(names.size());
    for (const std::string& name : names)
        jobs.push_back({Task::compare, {.jobs = workers, .timeout = timeout}, {.name = name}});
    return run_batch(jobs, misbehave);
}

TEST(WorkerPool, ReusesAWorkerUntilItCrashesOrLosesTheDevice) {
    const std::vector<SceneResult> results =
        run_misbehaving_scenes({"a", "is refused", "b", "crashes", "c", "loses the device", "d"}, 1, 60);
    EXPECT_EQ(results[0].title, results[2].title);
    EXPECT_NE(results[0].title, std::to_string(own_process_id()));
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

TEST(WorkerPool, WithNoWorkersDoesTheWorkItself) {
    EXPECT_EQ(run_misbehaving_scenes({"is refused", "a"}, 0, 60).at(1).title,
              std::to_string(own_process_id()));
}

TEST(Worker, ANewJobKillsOneThatHasNotEnded) {
    Worker worker;
    const int first = std::stoi(worker.run({.scene = {.name = "a"}}).result.title);
    worker.start({.scene = {.name = "hangs"}});
    EXPECT_EQ(worker.run({.scene = {.name = "b"}}).result.verdict, Verdict::identical);
    EXPECT_FALSE(process_is_alive(first));
}

TEST(Worker, OneThatDiedIdleIsNotHeldAgainstTheNextJob) {
    Worker worker;
    const int first = std::stoi(worker.run({.scene = {.name = "a"}}).result.title);
    kill_process(first);
    while (process_is_alive(first)) std::this_thread::sleep_for(10ms);
    EXPECT_EQ(worker.run({.scene = {.name = "b"}}).result.verdict, Verdict::identical);
}

TEST(Timeout, OfBenchBoundsAFrameAndCostsOnlyItsScene) {
    const SceneFolder folder;
    const Finished result =
        folder.gsplay({"bench", folder.slow_scene("slow.toml"), folder.scene("a.toml"), "--software",
                       "--json", "--api", "vk", "--duration", "2.5", "--timeout", "2"});
    EXPECT_EQ(result.exit_code, 2) << result;
    const nlohmann::json printed = nlohmann::json::parse(result.out);
    EXPECT_THAT(diagnostic_ids(printed), ElementsAre("timed-out"));
    EXPECT_EQ(printed.at("results").at(0).at("name"), "a.toml");
}

TEST(Timeout, InTheMiddleOfAFilmLeavesNoFrame) {
    const SceneFolder folder;
    folder.slow_scene("slow.toml");
    std::string shader = contents(folder / "slow.frag");
    shader.replace(shader.find("i < rounds"), 10, "i < rounds && time > 0.05");
    folder.write("slow.frag", shader.insert(shader.find("uniform"), "uniform float time;\n"));
    const Finished result = folder.gsplay({"record", "slow.toml", "--software", "--api", "gl", "--size",
                                           "512x512", "--timeout", "2", "-o", "out"});
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, HasSubstr("timed out"));
    EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

}  // namespace
}  // namespace gsplay::test
