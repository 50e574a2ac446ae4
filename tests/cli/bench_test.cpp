#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace gsplay::test {
namespace {

nlohmann::json bench_results(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--software", "--validate", "--json", "--frames", "4", "--duration",
                                       "0.01", "--size", "64x64"});
    const Finished run = run_gsplay(arguments);
    EXPECT_EQ(run.exit_code, 0) << run;
    return nlohmann::json::parse(run.out).at("results");
}

TEST(BenchCommand, ReportsASceneOnEachApi) {
    const nlohmann::json rows = bench_results({"bench", "5"});
    ASSERT_EQ(rows.size(), 2U);
    EXPECT_EQ(rows[0]["api"], "gl");
    EXPECT_EQ(rows[1]["api"], "vk");
    for (const nlohmann::json& row : rows) {
        EXPECT_EQ(row["frames"], 4);
        EXPECT_EQ(row["primitives"], 12);
        EXPECT_LE(row["cpu_ms"]["median"], row["cpu_ms"]["p95"]);
        EXPECT_TRUE(row["gpu_ms"]["median"].is_number());
    }
}

TEST(BenchCommand, StudiesOneTwoAndThreeFramesInFlight) {
    const nlohmann::json rows = bench_results({"bench", "5", "--study", "frames-in-flight"});
    ASSERT_EQ(rows.size(), 3U);
    for (int row = 0; row < 3; ++row) EXPECT_EQ(rows[row]["frames_in_flight"], row + 1);
}

TEST(BenchCommand, ABadSceneIsNoAnswer) {
    EXPECT_EQ(run_gsplay({"bench", "no-such.toml", "--software"}).exit_code, 2);
}

TEST(BenchCommand, SkipsAnExampleThatTheDeviceCannotDraw) {
    const Launch old{{{"MESA_GL_VERSION_OVERRIDE", "3.3"}, {"MESA_GLSL_VERSION_OVERRIDE", "330"}}};
    const Finished run = run_gsplay({"bench", "29", "5", "--software", "--json", "--frames", "2"}, old);
    ASSERT_EQ(run.exit_code, 0) << run;
    const nlohmann::json printed = nlohmann::json::parse(run.out);
    EXPECT_EQ(printed.at("skipped").at(0).at("name"), "29-terrain");
    EXPECT_EQ(printed.at("results").size(), 2U);
    EXPECT_EQ(run_gsplay({"bench", "29", "--software"}, old).exit_code, 2);
}

}  // namespace
}  // namespace gsplay::test
