#include <gtest/gtest.h>

#include <algorithm>

#include "app/options/scenes.hpp"
#include "common/image/difference.hpp"
#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

std::vector<std::string> gallery_names() {
    std::vector<std::string> names;
    for (const SceneRef& example : examples()) names.push_back(example.name);
    return names;
}

void expect_within_tolerance(const Pictures& pictures, double time) {
    // An example's own tolerance is for a GPU.
    const Tolerance allowed =
        session().vk()->device().software ? Tolerance{} : pictures.loaded.plan->tolerance;
    const Difference found =
        difference(pictures.gl.view(), pictures.vk.view(), {allowed.max_delta.value_or(1)});
    EXPECT_LE(found.beyond_tolerance, allowed.max_pixels) << "at " << time;
}

class Gallery : public testing::TestWithParam<std::string> {};

TEST_P(Gallery, IsWithinTheDefaultToleranceAtThreeTimesAndIsDocumented) {
    const std::string& name = GetParam();
    Drawing how{.options = {.size = glm::ivec2(240, 180)}};
    Image first;
    for (const auto& [time, frame] : {std::pair{0.0, 0}, {1.3, 2}, {7.7, 20}}) {
        how.input = {.time = time, .index = frame};
        const Pictures pictures = draw_file(source_folder() / "examples" / (name + ".toml"), how);
        const Plan& plan = *pictures.loaded.plan;
        EXPECT_EQ(to_text(pictures.loaded.diagnostics), "");
        expect_within_tolerance(pictures, time);
        EXPECT_EQ(pictures.count(pictures.at(0, 0)) == 240 * 180, plan.draws.empty());
        EXPECT_NE(pictures.loaded.scene->description, "");
        EXPECT_NE(pictures.loaded.scene->exercise, "");
        if (frame == 0) first = pictures.gl;
        EXPECT_EQ(pictures.gl != first, frame > 0 && (plan.animated || plan.has_history));

        std::string page = contents(source_folder() / "docs/lessons" / (name + ".md"));
        std::ranges::replace(page, '\n', ' ');
        EXPECT_NE(page.find(pictures.loaded.scene->description), std::string::npos)
            << "run docs/gallery/make";
    }
    EXPECT_TRUE(std::filesystem::exists(source_folder() / "docs/gallery" / (name + ".png")));
}

TEST_P(Gallery, IsWithinItsToleranceAtItsRealSize) {
    const Pictures pictures = draw_file(source_folder() / "examples" / (GetParam() + ".toml"));
    const Plan& plan = *pictures.loaded.plan;
    expect_within_tolerance(pictures, 0);
    EXPECT_GE(pictures.gl.width * pictures.gl.height, 800 * 600);
    EXPECT_EQ(pictures.count(pictures.at(0, 0)) == pictures.gl.width * pictures.gl.height,
              plan.draws.empty());
}

TEST_P(Gallery, DrawsWithAPassThroughForEachGeometryShader) {
    const Pictures pictures = draw_file(
        source_folder() / "examples" / (GetParam() + ".toml"),
        {.options = {.size = glm::ivec2(256, 128), .without_geometry_stage = true}, .input = {.index = 3}});
    const Plan& plan = *pictures.loaded.plan;
    EXPECT_EQ(to_text(pictures.loaded.diagnostics), "");
    EXPECT_EQ(pictures.count(pictures.at(0, 0)) == 256 * 128, plan.draws.empty());
    for (const Draw& draw : plan.draws)
        if (const auto& geometry = draw.bindings.program->interface.geometry;
            geometry && !draw.capture && !GetParam().ends_with("point-shadows")) {
            EXPECT_LE(geometry->max_vertices, 3);
        }
}

INSTANTIATE_TEST_SUITE_P(Example, Gallery, testing::ValuesIn(gallery_names()), [](const auto& example) {
    std::string name = example.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

}  // namespace
}  // namespace gsplay::test
