// Holds each route to the geometry stage, on one device. The size is a power of two, since at others lavapipe
// rounds the viewport's transform differently with and without that stage.

#include <gtest/gtest.h>

#include "tests/render/routes/routes.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

/// The examples and cases that have a geometry shader and no tessellation, relative to the source folder.
std::vector<std::string> geometry_scenes() {
    std::vector<std::string> scenes;
    for (const char* folder : {"examples", "tests/cases"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / folder)) {
            if (entry.path().extension() != ".toml") continue;
            const std::string text = contents(entry.path());
            if (text.find(".geom") != text.npos && text.find(".tese") == text.npos)
                scenes.push_back(entry.path().lexically_relative(source_folder()).string());
        }
    }
    std::ranges::sort(scenes);
    return scenes;
}

class RoutedScene : public testing::TestWithParam<std::string> {};

TEST_P(RoutedScene, HasTheGeometryStagesPixels) {
    const std::filesystem::path scene = source_folder() / GetParam();
    Drawing how{.input = {.time = 1.3, .index = 2}};
    if (GetParam().starts_with("examples")) how.options.size = glm::ivec2(128, 128);
    const Pictures reference = draw_file(scene, how);
    if (GetParam().starts_with("examples")) {
        EXPECT_LT(reference.count(reference.at(0, 0)), 128 * 128);
    }
    for (const Via via : other_routes(*reference.loaded.plan)) {
        how.options.via = via;
        EXPECT_EQ(pixels_apart(draw_file(scene, how).vk, reference.vk), 0) << name_of(via);
    }
}

INSTANTIATE_TEST_SUITE_P(Every, RoutedScene, testing::ValuesIn(geometry_scenes()), [](const auto& scene) {
    std::string name = scene.param;
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
});

}  // namespace
}  // namespace gsplay::test
