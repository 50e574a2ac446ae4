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

TEST(Bench, SetsEachRouteAgainstTheGeometryStage) {
    const Finished study = run_gsplay(
        {"bench", "5", "--study", "routes", "--software", "--frames", "2", "--duration", "0.01", "--json"});
    const auto rows = nlohmann::json::parse(study.out)["results"];
    ASSERT_GE(rows.size(), 3U) << study;
    EXPECT_EQ(rows[0]["via"], "geometry");
    EXPECT_EQ(rows[2]["via"], "compute");
    EXPECT_DOUBLE_EQ(rows[2]["ratio"], rows[2]["frame_ms"].get<double>() / rows[0]["frame_ms"].get<double>());
}

}  // namespace
}  // namespace gsplay::test
