#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

using SceneCase = testing::TestWithParam<std::string>;

std::vector<std::string> scene_cases() {
    std::vector<std::string> names;
    for (const auto& folder : std::filesystem::directory_iterator(source_folder() / "tests/cases"))
        names.push_back(folder.path().filename().string());
    std::ranges::sort(names);
    return names;
}

TEST_P(SceneCase, IsIdenticalAndPassesItsProbes) {
    const Pictures pictures = draw_file(source_folder() / "tests/cases" / GetParam() / "scene.toml");
    EXPECT_EQ(pictures.differing(), 0);
    const Plan& plan = *pictures.loaded.plan;
    EXPECT_LT(pictures.count(pictures.at(0, 0)),
              pictures.gl.width * pictures.gl.height + (plan.probes.empty() ? 0 : 1))
        << "with no probe, a picture of one colour shows nothing";
    for (const Probe& probe : plan.probes)
        for (std::size_t channel = 0; channel < std::min<std::size_t>(probe.color.size(), 3); ++channel)
            EXPECT_NEAR(pictures.at(probe.x, probe.y).at(channel), probe.color[channel] * 255, 1)
                << "line " << probe.where.line;
}

INSTANTIATE_TEST_SUITE_P(Cases, SceneCase, testing::ValuesIn(scene_cases()), [](const auto& info) {
    std::string name = info.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

}  // namespace
}  // namespace gsplay::test
