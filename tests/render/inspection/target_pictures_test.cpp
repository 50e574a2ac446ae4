#include "app/window/state/target_pictures.hpp"

#include <gtest/gtest.h>

#include "tests/render/inspection/scenes.hpp"

namespace gsplay::test {
namespace {

TEST(TargetPictures, TheRangeOfAStencilIsInItsOwnNumbers) {
    const auto plan = plan_of({{"scene.toml", R"(size = [8, 8]
[[draw]]
shaders = ["a.vert", "a.frag"]
attributes.position = [[-1, -1], [1, -1], [0, 1]]
clear_stencil = 3
stencil = { reference = 165, pass = "replace" }
)"},
                               {"a.vert", passing_vertex_shader},
                               {"a.frag", green_fragment_shader}});
    window::TargetPictures targets;
    targets.follow(plan);
    targets.choose({.target = std::get<Pass>(plan->steps.front()).depth.value(), .stencil = true});
    targets.read(session(), {});
    ASSERT_TRUE(targets.develop());
    EXPECT_EQ(targets.range_text(), "3 to 165");
}

}  // namespace
}  // namespace gsplay::test
