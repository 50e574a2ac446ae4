#include <gtest/gtest.h>

#include <atomic>
#include <bit>
#include <glm/gtc/matrix_transform.hpp>
#include <thread>

#include "app/window/state/controls.hpp"
#include "app/window/state/events.hpp"
#include "app/window/state/file_watch.hpp"
#include "app/window/state/outlines.hpp"
#include "app/window/state/uniforms.hpp"
#include "tests/support/places.hpp"

namespace gsplay::window {
namespace {

TEST(UniformControls, ATrailingCommentGivesARange) {
    EXPECT_EQ(commented_range("uniform float a;  // 0..1"), (ValueRange{0, 1}));
    EXPECT_EQ(commented_range("uniform float a; // speed, -2.5 .. +3e1 a second\r"), (ValueRange{-2.5, 30}));
    EXPECT_EQ(commented_range("uniform int n = 3; /* hmm... [1...8] */"), (ValueRange{1, 8}));
    EXPECT_EQ(commented_range("uniform float a; // .5..2."), (ValueRange{0.5, 2}));
    for (const char* none : {"uniform float a;", "uniform float a; // 1..0", "uniform float a; // wait..."})
        EXPECT_EQ(commented_range(none), std::nullopt) << none;
}

TEST(UniformControls, AValueWithNoRangeGetsARoundOne) {
    EXPECT_EQ(range_around(0.4), (ValueRange{0, 1}));
    EXPECT_EQ(range_around(1), (ValueRange{0, 2}));
    EXPECT_EQ(range_around(-12), (ValueRange{-50, 50}));
    EXPECT_EQ(range_around(0), (ValueRange{-1, 1}));
}

TEST(UniformControls, ValuesAreCopiedInTheShapeThatASceneTakes) {
    const std::vector<UniformControl> controls{{"lamps[1].turn", {Scalar::real, 2, 2}, 0, Origin::scene},
                                               {"lit", {Scalar::boolean}, 4, Origin::initialiser},
                                               {"time", {}, 5, Origin::supplied},
                                               {"steps", {Scalar::integer, 1, 1, 1}, 6, Origin::scene}};
    Frame frame{to_words(Scalar::real, {0, 0.1, -1, 0})};
    frame.words.insert(frame.words.end(), {1, 0, 7});
    EXPECT_EQ(as_scene_text(controls, frame, {}),
              "[uniforms]\n\"lamps[1].turn\" = [[0, 0.1], [-1, 0]]\nlit = true\nsteps = [7]\n");
    EXPECT_EQ(as_set_options(controls, frame, {{"lamps[1].turn", {}}, {"time", {}}}),
              "--set 'lamps[1].turn=[[0,0.1],[-1,0]]' --set time=0");
}

TEST(Zooming, APictureFitsAtAWholeScaleWhereThatWastesLittle) {
    EXPECT_EQ(fitting_scale({800, 600}, {2000, 1300}), 2);
    EXPECT_EQ(fitting_scale({800, 600}, {2000, 900}), 1.5);
    EXPECT_EQ(fitting_scale({800, 600}, {400, 900}), 0.5);
}

TEST(Orbiting, TheCameraKeepsItsDistanceAndStopsShortOfThePole) {
    const Camera above = orbited({}, {0, 5});
    EXPECT_NEAR(glm::length(above.eye), 3, 1e-5);
    EXPECT_GT(above.eye.y, 2.99);
    EXPECT_GT(above.eye.z, 0);
}

TEST(EventQueue, APressAndItsReleaseNeverShareAFrame) {
    EventQueue inbox;
    for (const Event& event :
         std::vector<Event>{PointerMoved{}, Scrolled{}, ButtonChanged{0, true}, ButtonChanged{}})
        inbox.post(event);
    for (const std::size_t count : {2, 1, 1, 0}) EXPECT_EQ(inbox.take(false).size(), count);
}

Primitives primitives_at(Primitive kind, int corners, const std::vector<glm::vec4>& positions) {
    Primitives primitives{kind, corners, {{"gl_Position", {Scalar::real, 4}}}};
    for (const glm::vec4& position : positions)
        for (int at = 0; at < 4; ++at) primitives.words.push_back(std::bit_cast<std::uint32_t>(position[at]));
    return primitives;
}

TEST(Outlines, ALineIsCutAtTheNearPlaneAndLosesItsAdjacentVertices) {
    const auto line = primitives_at(Primitive::lines_adjacency, 4,
                                    {{9, 9, 0, 1}, {-1, 1, 0, 1}, {1, 1, -2, 1}, {9, 9, 0, 1}});
    const Outline outline = outline_of(line, 0, glm::mat4(1), {100, 50});
    ASSERT_EQ(outline.count, 2);
    EXPECT_TRUE(outline.corners[0] == glm::vec3(0, 0, 0));
    EXPECT_TRUE(outline.corners[1] == glm::vec3(50, 0, -1));
}

TEST(Outlines, AClickPicksTheNearestShapeUnderADepthTestAndElseTheLast) {
    OutlinedDraw draw{.on_screen = true, .depth_test = true};
    draw.emitted.outputs = primitives_at(
        Primitive::triangles, 3,
        {{-1, -1, 0, 1}, {1, -1, 0, 1}, {0, 1, 0, 1}, {-1, -1, 0.5, 1}, {1, -1, 0.5, 1}, {0, 1, 0.5, 1}});
    draw.emitted.made_by = {4, 9};
    EXPECT_EQ(pick_at({draw}, {50, 50}, {100, 100}, 6), (Pick{0, 4}));
    EXPECT_EQ(pick_at({draw}, {5, 5}, {100, 100}, 6), std::nullopt);
    draw.depth_test = false;
    EXPECT_EQ(pick_at({draw}, {50, 50}, {100, 100}, 6), (Pick{0, 9}));
}

TEST(Outlines, InputsAreProjectedByTheMatrixThatPutsThemNearTheirOutputs) {
    const glm::mat4 halving = glm::scale(glm::mat4(1), glm::vec3(0.5));
    inspection::EmittedDraw draw;
    draw.inputs = primitives_at(Primitive::points, 1, {{1, 1, 0, 1}});
    draw.outputs = primitives_at(Primitive::lines, 2, {{0.4, 0.5, 0, 1}, {0.6, 0.6, 0, 1}});
    draw.made_by = {0};
    EXPECT_TRUE(best_input_matrix(draw, {glm::mat4(1), halving}) == halving);
    draw.outputs = primitives_at(Primitive::points, 1, {{500, 500, 0, 1000}});
    EXPECT_TRUE(best_input_matrix(draw, {glm::mat4(1), halving}) == halving);
}

TEST(FileWatch, TellsOfASaveThroughALinkAndOfAFileInAFolderThatCameLater) {
    const test::Scratch folder;
    std::filesystem::create_symlink(folder.write("real/a.frag", "one"), folder / "link.frag");
    std::atomic<int> told = 0;
    FileWatch watch([&told] { ++told; });
    watch.watch({folder / "link.frag", folder / "later/b.glsl"}, std::filesystem::file_time_type::max());
    for (const char* name : {"real/a.frag", "later/b.glsl"}) {
        const int before = told;
        folder.write(name, "two");
        for (int waited = 0; told == before && waited < 6000; ++waited)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        EXPECT_GT(told, before) << name;
    }
}

}  // namespace
}  // namespace gsplay::window
