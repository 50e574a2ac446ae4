#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <sstream>
#include <thread>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

std::string process_file(int pid, const std::string& name) {
    return contents("/proc/" + std::to_string(pid) + "/" + name);
}

/// Waits until a process has so many children whose command lines match.
std::vector<int> child_pids(Process& parent, std::size_t count,
                            const std::string& pattern = "gsplay --worker") {
    std::vector<int> pids;
    while (pids.size() < count && parent.running()) {
        std::this_thread::sleep_for(10ms);
        std::istringstream listed(
            run_program({"pgrep", "-P", std::to_string(parent.pid()), "-f", pattern}).out);
        pids = {std::istream_iterator<int>(listed), {}};
    }
    return pids;
}

void expect_all_to_end_with(Process& parent, int stop, const std::vector<int>& children) {
    parent.signal(stop);
    // A parent that is killed outright cannot wait for them. `wait` would end any that are left.
    for (int tries = 0;
         tries < 1000 && (process_is_alive(parent.pid()) ||
                          (stop == SIGKILL && std::ranges::any_of(children, process_is_alive)));
         ++tries)
        std::this_thread::sleep_for(10ms);
    EXPECT_TRUE(std::ranges::none_of(children, process_is_alive)) << "signal " << stop;
    EXPECT_EQ(parent.wait().exit_code, 128 + stop);
}

/// A command on a scene whose vertex shader takes minutes.
class SlowCommand : public testing::TestWithParam<Words> {
protected:
    static bool draws() {
        return GetParam()[0] != "info" && GetParam()[0] != "check" && GetParam()[0] != "export";
    }

    /// One that draws nothing may get a driver that never starts.
    Process start(const Words& more = {}, bool driver_hangs = !draws()) {
        Words words{gsplay_program()};
        for (const Words& part : {GetParam(), Words{"--software", "--json"}, more})
            words.insert(words.end(), part.begin(), part.end());
        folder.write("slow.vert", R"(#version 330 core
uniform int rounds = 60000;
void main() {
    gl_Position = vec4(gl_VertexID);
    for (int i = 0; i < rounds; ++i) gl_Position = sin(gl_Position * 1.5 + 1.0);
})");
        folder.write("slow.toml",
                     "size = [8, 8]\n[[draw]]\nshaders = ['slow.vert', 'fill.frag']\ncount = 300000\n");
        Launch launch = folder.launch();
        launch.environment["GALLIVM_PERF"] = std::nullopt;
        if (driver_hangs) {
            mkfifo((folder / "driver.json").c_str(), 0600);
            launch.environment["VK_DRIVER_FILES"] = launch.environment["VK_ICD_FILENAMES"] =
                folder / "driver.json";
        }
        return Process(words, launch);
    }

    void expect_error(const Finished& result, const std::string& id) const {
        EXPECT_EQ(result.exit_code, 2) << result;
        const nlohmann::json printed = nlohmann::json::parse(result.out);
        EXPECT_THAT(diagnostic_ids(printed.contains("scenes") ? printed["scenes"][0] : printed),
                    ElementsAre(id));
        EXPECT_THAT(folder.files_in("out"), IsEmpty());
    }

    SceneFolder folder;
};

TEST_P(SlowCommand, StopsAtTheTimeout) {
    // Opening the devices counts only for `info`. No compiler is done in a millisecond.
    expect_error(start({"--timeout", draws() ? "0.5" : "0.001"}, GetParam()[0] == "info").wait(),
                 "timed-out");
}

TEST_P(SlowCommand, ReportsAWorkerThatDies) {
    Process command = start();
    const int worker = child_pids(command, 1).at(0);
    EXPECT_THAT(process_file(worker, "environ"), HasSubstr("GALLIVM_PERF=nopt"));
    kill(worker, SIGABRT);
    expect_error(command.wait(), "crashed");
}

TEST_P(SlowCommand, TakesItsWorkerWithIt) {
    for (const int stop : {SIGTERM, SIGKILL}) {
        Process command = start();
        const std::vector<int> workers = child_pids(command, 1);
        kill(workers.at(0), SIGSTOP);  // Not even one that can do nothing stays.
        expect_all_to_end_with(command, stop, workers);
    }
}

INSTANTIATE_TEST_SUITE_P(Each, SlowCommand,
                         testing::Values(Words{"info"}, Words{"check", "slow.toml"},
                                         Words{"compare", "slow.toml", "--frame", "12"},
                                         Words{"shot", "slow.toml", "-o", "out/a.png"},
                                         Words{"emitted", "slow.toml", "-o", "out/a.csv"},
                                         Words{"explain", "slow.toml"},
                                         Words{"export", "slow.toml", "-o", "out"},
                                         Words{"record", "slow.toml", "-o", "out/a.png"},
                                         Words{"bench", "slow.toml"}),
                         [](const auto& tested) { return tested.param[0]; });

TEST(BatchRun, GoesOnAfterASceneThatCrashesItsWorker) {
    const SceneFolder folder;
    Process batch({gsplay_program(), "compare", "--software", "--json", "-j1", folder.slow_scene("slow.toml"),
                   folder.scene("a.toml")},
                  folder.launch());
    kill(child_pids(batch, 1).at(0), SIGABRT);
    const Finished result = batch.wait();
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(verdicts_of(result), ElementsAre("error", "identical"));
    EXPECT_THAT(diagnostic_ids(scenes_of(result)[0]), ElementsAre("crashed"));
}

TEST(BatchRun, LeavesNoProcessAndNoFileHoweverItIsStopped) {
    for (const int stop : {SIGINT, SIGTERM, SIGKILL}) {
        const SceneFolder folder;
        Process batch({gsplay_program(), "compare", "--software", "-j2", "-o", "out",
                       folder.slow_scene("a.toml"), folder.slow_scene("b.toml")},
                      folder.launch());
        expect_all_to_end_with(batch, stop, child_pids(batch, 2));
        EXPECT_THAT(folder.files_in("out"), IsEmpty());
    }
}

/// Runs `record` with a script in ffmpeg's place.
Process record_through(const SceneFolder& folder, const std::string& script, const std::string& timeout) {
    std::filesystem::permissions(folder.write("bin/ffmpeg", "#!/bin/sh\nPATH=/usr/bin:/bin\n" + script),
                                 std::filesystem::perms::owner_all);
    Launch launch = folder.launch();
    launch.environment["PATH"] = folder / "bin";
    return Process({gsplay_program(), "record", folder.scene("a.toml"), "--software", "--size", "512x512",
                    "--frames", "4", "--timeout", timeout, "-o", "a.gif"},
                   launch);
}

TEST(Timeout, OfRecordBoundsAFrameAndNotTheFilm) {
    const SceneFolder folder;
    const Finished result = record_through(folder, "sleep 2.5; wc -c", "2").wait();
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_EQ(contents(folder / "a.gif"), std::to_string(4 * 1024 * 512 * 4) + "\n");
}

TEST(Ffmpeg, EndsWithGsplay) {
    for (const int stop : {SIGTERM, SIGKILL}) {
        const SceneFolder folder;
        Process record = record_through(folder, "exec sleep 200", "60");
        expect_all_to_end_with(record, stop, child_pids(record, 2, "^(sleep|gsplay --worker)"));
        EXPECT_FALSE(std::filesystem::exists(folder / "a.gif"));
    }
}

}  // namespace
}  // namespace gsplay::test
