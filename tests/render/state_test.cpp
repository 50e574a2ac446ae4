#include <fmt/core.h>

#include "tests/render/small_scene.hpp"

namespace gsplay::test::small {
namespace {

const std::string in_red = "uniforms.paint = [1, 0, 0, 1]\n";
const std::string in_green = "uniforms.paint = [0, 1, 0, 1]\n";
const std::string left_half = "uniforms.box = [-1, -1, 0, 1]\n";

TEST(State, TheSceneChoosesTheProvokingVertex) {
    const Files files{
        {"a.vert", glsl("flat out int number; void main() { number = gl_VertexID;"
                        "gl_Position = vec4(number & 1, number >> 1, 0, 0) * 4 + vec4(-1, -1, 0, 1); }")},
        {"a.frag", glsl("flat in int number; out vec4 color; void main() { color = vec4(number == 0, number "
                        "== 2, 0, 1); }")}};
    const std::string triangle = "[[draw]]\nshaders = ['a.vert', 'a.frag']\ncount = 3\n";
    EXPECT_EQ(draw_alike(triangle, files).count(green), 256);
    EXPECT_EQ(draw_alike(triangle + "provoking_vertex = 'first'", files).count(red), 256);
}

TEST(State, EachDepthFunctionPassesTheRightOfNearerEqualAndFarther) {
    const std::map<std::string, int> passing{{"never", 0},         {"less", 1},    {"equal", 2},
                                             {"less_equal", 3},    {"greater", 4}, {"not_equal", 5},
                                             {"greater_equal", 6}, {"always", 7}};
    for (const auto& [function, bits] : passing) {
        const std::string test = fmt::format("{}depth_function = '{}'\n", in_green, function);
        const Pictures drawn = draw_alike(box(in_red + "depth_test = true") +
                                          box(test + "uniforms.z = -0.5\nuniforms.box = [-1, -1, -0.5, 1]") +
                                          box(test + "uniforms.box = [-0.5, -1, 0, 1]") +
                                          box(test + "uniforms.z = 0.5\nuniforms.box = [0, -1, 0.5, 1]"));
        for (int strip = 0; strip < 3; ++strip)
            EXPECT_EQ(drawn.at(strip * 4 + 1, 8), (bits >> strip & 1) != 0 ? green : red)
                << function << strip;
    }
}

TEST(State, ADrawThatWritesNoDepthHidesNothing) {
    const std::string behind = box(in_green + "depth_test = true\nuniforms.z = 0.5");
    EXPECT_EQ(draw_alike(box(in_red + "depth_test = true\ndepth_write = false") + behind).count(green), 256);
    EXPECT_EQ(draw_alike(box(in_red + "depth_test = true") + behind).count(red), 256);
}

TEST(State, DepthClampKeepsWhatLiesPastTheFarPlane) {
    EXPECT_EQ(draw_alike(box("uniforms.z = 2\ndepth_clamp = true")).count(white), 256);
    EXPECT_EQ(draw_alike(box("uniforms.z = 2")).count(white), 0);
}

TEST(State, PolygonOffsetWinsATie) {
    const std::string floor = box(in_red + "depth_test = true");
    EXPECT_EQ(draw_alike(floor + box(in_green + "depth_test = true\npolygon_offset = [0, -8]")).count(green),
              256);
    EXPECT_EQ(draw_alike(floor + box(in_green + "depth_test = true")).count(red), 256);
}

TEST(State, TheStencilMasksALaterDraw) {
    const Pictures drawn =
        draw_alike(box(left_half + "color_mask = false\nstencil = { reference = 3, pass = 'replace' }") +
                   box(in_green + "stencil = { test = 'equal', reference = 3 }"));
    EXPECT_EQ(drawn.count(green), 128);
    EXPECT_EQ(drawn.at(3, 3), green);
    EXPECT_EQ(drawn.at(12, 3), black);
}

TEST(State, EachFaceHasItsOwnStencilOperation) {
    const std::string count =
        "color_mask = false\nstencil = { front.pass = 'increment_wrap', back.pass = 'decrement_wrap' }\n";
    const Pictures drawn = draw_alike(box(count + left_half) + box(count + "uniforms.box = [1, -1, 0, 1]") +
                                      box(in_green + "stencil = { test = 'equal', reference = 1 }") +
                                      box(in_red + "stencil = { test = 'equal', reference = 255 }"));
    EXPECT_EQ(drawn.at(3, 3), green);
    EXPECT_EQ(drawn.at(12, 3), red);
}

TEST(State, CullingFollowsTheFrontFace) {
    EXPECT_EQ(draw_alike(box("cull = 'back'")).count(white), 256);
    EXPECT_EQ(draw_alike(box("cull = 'front'")).count(white), 0);
    EXPECT_EQ(draw_alike(box("cull = 'front'\nfront_face = 'cw'")).count(white), 256);
    EXPECT_EQ(draw_alike(box("cull = 'both'")).count(white), 0);
}

TEST(State, BlendModesGiveTheirSums) {
    // (255, 0, 102) with alpha 0.2, over (0, 255, 255).
    const std::map<std::string, Rgb> sums{
        {"'alpha'", {51, 204, 224}},
        {"'premultiplied'", {255, 204, 255}},
        {"'add'", white},
        {"'multiply'", {0, 0, 102}},
        {"'min'", {0, 0, 102}},
        {"'max'", white},
        {"{ source = 'one', destination = 'one', op = 'reverse_subtract' }", {0, 255, 153}}};
    for (const auto& [mode, sum] : sums)
        EXPECT_EQ(
            draw_alike("clear = [0, 1, 1]\n" + box("uniforms.paint = [1, 0, 0.4, 0.2]\nblend = " + mode))
                .at(3, 3),
            sum)
            << mode;
}

TEST(State, TheColourMaskKeepsOtherChannels) {
    EXPECT_EQ(draw_alike("clear = [0.2, 0.2, 0.2]\n" + box("color_mask = 'rb'")).count({255, 51, 255}), 256);
}

TEST(State, PolygonModesDrawEdgesOrCorners) {
    // The corners are the centres of pixels 2 and 13.
    const std::string square = "uniforms.box = [-0.6875, -0.6875, 0.6875, 0.6875]\n";
    const Pictures corners = draw_alike(box(square + "polygon_mode = 'point'"));
    EXPECT_EQ(corners.count(white), 4);
    EXPECT_EQ(corners.at(2, 13), white);
    const Pictures edges = draw_alike(box(square + "polygon_mode = 'line'"));
    EXPECT_EQ(edges.at(7, 2), white);
    EXPECT_EQ(edges.at(7, 7), white);
    EXPECT_EQ(edges.at(10, 5), black);
}

TEST(State, AWideLineIsThatManyPixelsHigh) {
    const Pictures drawn = draw_alike(
        "[[draw]]\nshaders = ['box.vert', 'paint.frag']\ntopology = 'lines'\ncount = 2\n"
        "line_width = 3\nuniforms.box = [-0.5, 0.0625, 0.5, 0]");
    EXPECT_EQ(drawn.at(8, 5), black);
    for (const int y : {6, 7, 8}) EXPECT_EQ(drawn.at(8, y), white);
    EXPECT_EQ(drawn.at(8, 9), black);
}

TEST(State, MultisamplingAveragesAHalfCoveredPixel) {
    const Pictures drawn = draw_alike(
        "samples = 4\n" + box("uniforms.paint = [0.8, 0, 0, 1]\nuniforms.box = [-1, -1, 0.0625, 1]"));
    EXPECT_EQ(drawn.at(7, 3), (Rgb{204, 0, 0}));
    EXPECT_EQ(drawn.at(8, 3), (Rgb{102, 0, 0}));
    EXPECT_EQ(drawn.at(9, 3), black);
}

TEST(State, AClearColourHalfWayBetweenTwoValuesRoundsAlike) {
    EXPECT_EQ(draw_alike("clear = [0.1, 0.5, 0.3]").count({26, 128, 77}), 256);
}

TEST(State, OneDrawsStateAndUniformsDoNotReachTheNext) {
    const Pictures drawn = draw_alike(box(in_red + "color_mask = 'r'\nblend = 'add'") + box(left_half));
    EXPECT_EQ(drawn.at(3, 3), white);
    EXPECT_EQ(drawn.at(12, 3), red);
}

}  // namespace
}  // namespace gsplay::test::small
