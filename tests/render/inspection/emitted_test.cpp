#include "tools/inspect/emitted.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/render/inspection/scenes.hpp"
#include "tools/inspect/blank.hpp"

namespace gsplay::test {
namespace {

using inspection::EmittedDraw;
using inspection::EmittedOptions;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* three_points = "attributes.position = [[-0.5, 0], [0, 0], [0.5, 0]]\n";

/// `at(x, y)` emits a vertex that far from the first input vertex.
std::string geometry_shader(const std::string& layout, const std::string& body,
                            const std::string& version = "330") {
    return "#version " + version + " core\n" + layout +
           "\nvoid at(float x, float y) { gl_Position = gl_in[0].gl_Position + vec4(x, y, 0, 0); "
           "EmitVertex(); }\n"
           "void main() {" +
           body + "}\n";
}

Files scene_with(const std::string& geometry, const std::string& draw = three_points) {
    const std::string shaders = geometry.empty() ? "'a.vert', 'a.frag'" : "'a.vert', 'a.geom', 'a.frag'";
    return {{"scene.toml", "size = [16, 16]\n[[draw]]\nshaders = [" + shaders + "]\n" + draw},
            {"a.vert", passing_vertex_shader},
            {"a.geom", geometry},
            {"a.frag", green_fragment_shader}};
}

Files triangles_from(const std::string& body, const std::string& state = "") {
    return scene_with(
        geometry_shader("layout(points) in; layout(triangle_strip, max_vertices = 4) out;", body),
        three_points + state);
}

std::vector<double> all_values(const Primitives& list, const std::string& name, int component = 0) {
    const auto column = std::ranges::find(list.columns, name, &Column::name);
    std::vector<double> values;
    for (std::size_t vertex = 0; column != list.columns.end() && vertex < list.vertices(); ++vertex)
        values.push_back(list.values(vertex, *column).at(component));
    return values;
}

class Emitted : public testing::TestWithParam<Api> {
protected:
    static std::vector<EmittedDraw> capture_all(const Files& files, const EmittedOptions& options = {},
                                                const FrameInput& input = {}) {
        std::vector<EmittedDraw> draws =
            inspection::capture_emitted(session(), GetParam(), plan_of(files), input, options);
        Diagnostics validation;
        session().collect_validation(validation);
        EXPECT_EQ(to_text(validation), "");
        return draws;
    }
    static EmittedDraw capture(const Files& files, const EmittedOptions& options = {}) {
        return capture_all(files, options).at(0);
    }
};

INSTANTIATE_TEST_SUITE_P(OnBothApis, Emitted, testing::Values(Api::gl, Api::vk),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(Emitted, GroupsPrimitivesByTheInputThatMadeThem) {
    const EmittedDraw draw = capture(scene_with(geometry_shader(
        "layout(points) in; layout(line_strip, max_vertices = 4) out;",
        "if (gl_PrimitiveIDIn != 1) for (int i = 0; i < 2 + gl_PrimitiveIDIn; ++i) at(0.0, i * 0.25);")));
    EXPECT_EQ(draw.primitives_in, 3U);
    EXPECT_EQ(draw.primitives_out, 4U);
    EXPECT_THAT(draw.made_by, ElementsAre(0, 2, 2, 2));
    EXPECT_THAT(all_values(draw.outputs, "gl_Position", 1),
                ElementsAre(0, 0.25, 0, 0.25, 0.25, 0.5, 0.5, 0.75));
    EXPECT_THAT(ids_of(draw.notices), IsEmpty());
}

TEST_P(Emitted, TakesStripsApartInOpenGLsOrder) {
    const EmittedDraw draw = capture(
        triangles_from("at(0.0, 0.0); at(0.5, 0.125); at(0.0, 0.25); at(0.5, 0.5);"), {.primitive = 1});
    EXPECT_THAT(all_values(draw.outputs, "gl_Position", 1), ElementsAre(0, 0.125, 0.25, 0.25, 0.125, 0.5));
    EXPECT_THAT(draw.made_by, ElementsAre(1, 1));
    EXPECT_EQ(draw.primitives_out, 6U);
    EXPECT_FALSE(draw.cut);
}

TEST_P(Emitted, ListsEveryVaryingByNameEvenUnreadOnes) {
    const EmittedDraw draw = capture(scene_with(
        geometry_shader("layout(points) in; layout(points, max_vertices = 1) out;\n"
                        "flat out int id; out mat2 turn; out float steps[2]; out Look { vec3 hue; } look;",
                        "id = -gl_PrimitiveIDIn; turn = mat2(1, 2, 3, 4); steps[0] = 5.0; steps[1] = 6.0;"
                        "look.hue = vec3(7, 8, 9); gl_PointSize = 3.0; gl_PrimitiveID = 11; at(0.0, 0.0);")));
    EXPECT_THAT(all_values(draw.outputs, "id"), ElementsAre(0, -1, -2));
    EXPECT_THAT(all_values(draw.outputs, "turn", 2), ElementsAre(3, 3, 3));
    EXPECT_THAT(all_values(draw.outputs, "steps", 1), ElementsAre(6, 6, 6));
    EXPECT_THAT(all_values(draw.outputs, "Look.hue", 2), ElementsAre(9, 9, 9));
    EXPECT_THAT(all_values(draw.outputs, "gl_PointSize"), ElementsAre(3, 3, 3));
    EXPECT_THAT(all_values(draw.outputs, "gl_PrimitiveID"), ElementsAre(11, 11, 11));
}

TEST_P(Emitted, SaysNothingOfALayerThatIsWrittenOnlyInCodeThatIsSwitchedOff) {
    const EmittedDraw draw =
        capture(triangles_from("\n#if 0\ngl_Layer = 1;\n#endif\nat(0.0, 0.0); at(0.5, 0.0); at(0.0, 0.5);"));
    EXPECT_EQ(draw.outputs.columns.size(), 1U);
    EXPECT_EQ(draw.outputs.size(), 3U);
    EXPECT_THAT(ids_of(draw.notices), IsEmpty());
}

TEST_P(Emitted, RecordsAVertexWiderThanOneCapture) {
    const EmittedDraw draw = capture(scene_with(geometry_shader(
        "layout(points) in; layout(points, max_vertices = 1) out; out vec4 a[10]; out vec4 b[10];",
        "for (int i = 0; i < 10; ++i) { a[i] = vec4(i); b[i] = vec4(i + gl_PrimitiveIDIn); } at(0.0, "
        "0.0);")));
    EXPECT_THAT(all_values(draw.outputs, "gl_Position"), ElementsAre(-0.5, 0, 0.5));
    EXPECT_THAT(all_values(draw.outputs, "a", 39), ElementsAre(9, 9, 9));
    EXPECT_THAT(all_values(draw.outputs, "b", 39), ElementsAre(9, 10, 11));
}

TEST_P(Emitted, SaysThatAnArrayIsTooWideAndRecordsTheRest) {
    const EmittedDraw draw = capture(
        scene_with(geometry_shader("layout(points) in; layout(points, max_vertices = 1) out; out vec4 a[20];",
                                   "for (int i = 0; i < 20; ++i) a[i] = vec4(i); at(0.0, 0.0);")));
    EXPECT_THAT(all_values(draw.outputs, "gl_Position"), ElementsAre(-0.5, 0, 0.5));
    EXPECT_THAT(ids_of(draw.notices), ElementsAre("not-captured"));
}

TEST_P(Emitted, ReachesOnePrimitiveDeepInALargeOutput) {
    Files files = scene_with(
        geometry_shader("layout(points) in; layout(points, max_vertices = 15) out; out vec4 a[15];",
                        "a[0] = vec4(1); for (int i = 0; i < 15; ++i) at(0.0, 0.0);"),
        "count = 10000\ninstances = 2\n");
    files["a.vert"] =
        "#version 330 core\nvoid main() { gl_Position = vec4(gl_VertexID, gl_InstanceID, 0, 1e5); }\n";
    const EmittedDraw draw = capture(files, {.primitive = 19998});
    EXPECT_EQ(draw.primitives_out, 300'000U);
    ASSERT_EQ(draw.outputs.size(), 15U);
    EXPECT_EQ(draw.outputs.position(14), glm::vec4(9998, 1, 0, 1e5));
}

TEST_P(Emitted, WorksAtTheDevicesLimitOfOutputComponents) {
    const EmittedDraw draw =
        capture(scene_with(geometry_shader("layout(points) in; layout(line_strip, max_vertices = 256) out;",
                                           "for (int i = 0; i < 256; ++i) at(0.0, i / 256.0);")));
    EXPECT_EQ(draw.primitives_out, 3U * 255);
    EXPECT_EQ(draw.made_by.at(255), 1U);
}

TEST_P(Emitted, SeesEmitVertexInMacrosAndOtherFilesBehindConditionalExtensions) {
    Files files = scene_with(
        "#version 330 core\n#ifdef NEVER\nint unused;\n#else\n/* main */\n#extension GL_ARB_gpu_shader5 : "
        "enable\n"
        "/* a\ncomment */ layout(points) in; layout(points, max_vertices = 2) out;\n#endif\n"
        "#define PUT \\\n  EmitVertex ()\nvoid again();\n"
        "void main(void) { gl_Position = gl_in[0].gl_Position; PUT; if (gl_PrimitiveIDIn == 0) return; "
        "again(); } // end");
    files["b.geom"] = "#version 330 core\nvoid again() { gl_Position = vec4(0, 1, 0, 1); EmitVertex(); }\n";
    files["scene.toml"] = replaced(files["scene.toml"], "'a.geom'", "'a.geom', 'b.geom'");
    EXPECT_THAT(capture(files).made_by, ElementsAre(0, 1, 1, 2, 2));
}

TEST_P(Emitted, NumbersInputsThroughInstancesAndJoinsInvocations) {
    const EmittedDraw draw = capture(scene_with(
        geometry_shader("layout(points, invocations = 2) in; layout(points, max_vertices = 1) out;",
                        "if (gl_PrimitiveIDIn >= gl_InvocationID) at(0.0, gl_InvocationID * 0.5);", "400"),
        "attributes.position = [[0, 0], [0.5, 0]]\ninstances = 2\n"));
    EXPECT_EQ(draw.primitives_in, 4U);
    EXPECT_THAT(draw.made_by, ElementsAre(0, 1, 1, 2, 3, 3));
    EXPECT_THAT(all_values(draw.outputs, "gl_Position", 1), ElementsAre(0, 0, 0.5, 0, 0, 0.5));
}

TEST_P(Emitted, GivesInputsWithTheirAdjacentVertices) {
    const EmittedDraw draw = capture(
        scene_with(geometry_shader("layout(lines_adjacency) in; layout(points, max_vertices = 1) out;",
                                   "at(0.0, 0.0);"),
                   "topology = 'line_strip_adjacency'\nattributes.position = [[0], [1], [2], [3], [4]]\n"),
        {.inputs = true});
    EXPECT_THAT(all_values(draw.inputs, "gl_Position"), ElementsAre(0, 1, 2, 3, 1, 2, 3, 4));
    EXPECT_THAT(all_values(draw.outputs, "gl_Position"), ElementsAre(0, 1));
}

TEST_P(Emitted, ListsTheVertexStageWhereThereIsNoOther) {
    const EmittedDraw draw =
        capture(scene_with("",
                           "topology = 'triangle_strip'\nindices = [0, 1, 2, 3, -1, 3, 2, 0]\n"
                           "attributes.position = [[0, 0], [1, 0], [2, 1], [3, 1]]\n"));
    EXPECT_FALSE(draw.has_geometry_stage);
    EXPECT_EQ(draw.primitives_in, 3U);
    EXPECT_THAT(all_values(draw.outputs, "gl_Position"), ElementsAre(0, 1, 2, 2, 1, 3, 3, 2, 0));
}

TEST_P(Emitted, CountsWhatTessellationFeedsIt) {
    Files files = scene_with(geometry_shader("layout(triangles) in; layout(points, max_vertices = 2) out;",
                                             "at(0.0, 0.0); at(0.0, 0.5);", "400"),
                             "patch_vertices = 1\n" + std::string(three_points));
    files["a.tesc"] =
        "#version 400 core\nlayout(vertices = 1) out;\n"
        "void main() { gl_TessLevelInner = float[](32.0, 32.0); gl_TessLevelOuter = float[](32.0, 32.0, "
        "32.0, 32.0); }\n";
    files["a.tese"] =
        "#version 400 core\nlayout(quads) in;\nvoid main() { gl_Position = vec4(gl_TessCoord.xy, 0, 1); }\n";
    files["scene.toml"] = replaced(files["scene.toml"], "'a.geom'", "'a.tesc', 'a.tese', 'a.geom'");
    const EmittedDraw draw = capture(files);
    EXPECT_EQ(draw.primitives_in, 3U * 32 * 32 * 2);
    EXPECT_EQ(draw.primitives_out, 3U * 32 * 32 * 4);
    EXPECT_EQ(draw.outputs.size(), draw.primitives_out);
}

TEST_P(Emitted, StepsAFeedbackBufferToTheFrame) {
    const Files files{
        {"scene.toml",
         "size = [16, 16]\n[buffers.cells]\ncapacity = 64\ninitial.outAge = [0]\n"
         "[[draw]]\nshaders = ['a.vert', 'a.geom']\nfrom = 'cells'\ncapture = 'cells'\n"},
        {"a.vert", "#version 330 core\nin float inAge; out float age;\nvoid main() { age = inAge; }\n"},
        {"a.geom",
         "#version 330 core\nlayout(points) in; layout(points, max_vertices = 2) out;\nin float age[]; out "
         "float outAge;\n"
         "void main() { outAge = age[0] + 1.0; EmitVertex(); outAge = 0.0; EmitVertex(); }\n"}};
    const EmittedDraw draw = capture_all(files, {}, {.index = 2}).at(0);
    EXPECT_EQ(draw.primitives_in, 4U);
    EXPECT_THAT(all_values(draw.outputs, "outAge"), ElementsAre(3, 0, 1, 0, 2, 0, 1, 0));
    EXPECT_THAT(ids_of(draw.notices), IsEmpty());
}

TEST_P(Emitted, CutsALongListAndStillCountsAll) {
    const EmittedDraw draw = capture(
        triangles_from("at(0.0, 0.0); at(0.5, 0.0); at(0.0, 0.5); at(0.5, 0.5);"), {.max_vertices = 10});
    EXPECT_TRUE(draw.cut);
    EXPECT_EQ(draw.outputs.size(), 3U);
    EXPECT_EQ(draw.primitives_out, 6U);
}

TEST_P(Emitted, TellsWhatThePictureCannotShow) {
    const std::string triangle = "at(0.0, 0.0); at(0.5, 0.0); at(0.0, 0.5);";
    const auto notices = [](const Files& files) { return ids_of(capture(files).notices); };
    EXPECT_THAT(notices(triangles_from(triangle, "cull = 'back'")), IsEmpty());
    EXPECT_THAT(notices(triangles_from(triangle, "cull = 'front'")), ElementsAre("all-culled"));
    EXPECT_THAT(notices(triangles_from(triangle + "at(0.5, 0.5); at(0.0, 0.9);")),
                ElementsAre("dropped-vertices"));
    EXPECT_THAT(notices(triangles_from("at(0.0, 0.0); EndPrimitive();" + triangle)),
                ElementsAre("short-strip"));
    EXPECT_THAT(notices(triangles_from("EmitVertex(); EmitVertex(); EmitVertex();")),
                ElementsAre("output-never-written"));
    EXPECT_THAT(
        notices(triangles_from("for (int i = 0; i < 3; ++i) { gl_Position = vec4(0); EmitVertex(); }")),
        ElementsAre("all-clipped"));
    EXPECT_THAT(notices(triangles_from("")), ElementsAre("nothing-emitted"));
    EXPECT_THAT(notices(triangles_from("at(0.0, 2.0); at(0.5, 2.0); at(0.0, 3.0);")),
                ElementsAre("all-clipped"));
    EXPECT_THAT(notices(triangles_from("at(9.0, 0.0); at(9.0, 9.0); at(0.0, 9.0);")),
                ElementsAre("all-clipped"));
    EXPECT_THAT(notices(triangles_from("at(0.0, 0.0); at(0.5, 0.0); at(0.25, 0.0);")),
                ElementsAre("no-area"));
    EXPECT_THAT(
        notices(triangles_from(triangle + "at(1.0 / gl_in[0].gl_Position.z * gl_in[0].gl_Position.y, 0.0);")),
        ElementsAre("nan-position"));
}

TEST_P(Emitted, LeavesTheSceneLoaded) {
    const auto plan = plan_of(triangles_from("at(-9.0, -9.0); at(9.0, -9.0); at(0.0, 9.0);"));
    (void)inspection::capture_emitted(session(), GetParam(), plan, {}, {});
    session().draw_frame({});
    EXPECT_EQ(pixel(session().read(GetParam(), plan->screen), 8, 8), (Rgb{0, 255, 0}));
}

std::vector<std::string> blank_reasons(const Files& files) {
    return ids_of(inspection::why_blank(session(), plan_of(files), {}));
}

TEST(ABlankPicture, IsBlamedOnTheShaderThatNeverWritesThePosition) {
    const auto reasons = [](const Files& files) {
        const Diagnostics found = inspection::why_blank(session(), plan_of(files), {});
        std::vector<std::string> places;
        for (const Diagnostic& reason : found.all())
            places.push_back(reason.id + " " + reason.where.file.filename().string() + ":" +
                             std::to_string(reason.where.line));
        return places;
    };
    EXPECT_THAT(reasons(triangles_from("for (int i = 0; i < 3; ++i)\nEmitVertex();\nEndPrimitive();")),
                ElementsAre("output-never-written a.geom:5"));
    // A position that the geometry shader works out from an unwritten one is junk, and may be in view.
    Files files = triangles_from("at(0.0, 0.0); at(0.0, 0.0); at(0.0, 0.0);");
    files["a.vert"] = "#version 330 core\nin vec4 position; out vec4 v;\nvoid main() { v = position; }\n";
    EXPECT_THAT(reasons(files), ElementsAre("output-never-written a.vert:3"));
}

TEST(ABlankPicture, IsTracedToWhatStopsItsDraw) {
    const std::string triangle = "at(0.0, 0.0); at(0.5, 0.0); at(0.0, 0.5);";
    const auto shaded_by = [&](const std::string& body) {
        Files files = triangles_from(triangle);
        files["a.frag"] = replaced(green_fragment_shader, "pixel = vec4(0, 1, 0, 1);", body);
        return files;
    };
    EXPECT_THAT(blank_reasons(triangles_from("at(0.0, 0.0); at(0.5, 0.0);")), ElementsAre("short-strip"));
    EXPECT_THAT(blank_reasons(triangles_from(triangle, "cull = 'front'")), ElementsAre("all-culled"));
    EXPECT_THAT(blank_reasons(triangles_from("at(0.0, 0.0); at(0.01, 0.0); at(0.0, 0.01);")),
                ElementsAre("too-small"));
    EXPECT_THAT(blank_reasons(triangles_from(triangle, "depth_function = 'greater'")),
                ElementsAre("depth-test-fails"));
    EXPECT_THAT(blank_reasons(triangles_from(triangle, "stencil.test = 'never'")),
                ElementsAre("stencil-test-fails"));
    EXPECT_THAT(blank_reasons(triangles_from(triangle, "color_mask = false")), ElementsAre("no-colour"));
    EXPECT_THAT(blank_reasons(shaded_by("discard;")), ElementsAre("all-discarded"));
    EXPECT_THAT(blank_reasons(shaded_by("pixel = vec4(0, 0, 0, 1);")), ElementsAre("clear-coloured"));
}

}  // namespace
}  // namespace gsplay::test
