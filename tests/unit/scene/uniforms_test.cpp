#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/gtc/type_ptr.hpp>

#include "tests/unit/scene/planned.hpp"

namespace gsplay::test {
namespace {

auto is_about(const Numbers& numbers) {
    return testing::Pointwise(testing::DoubleNear(1e-5), numbers);
}

/// Where a matrix takes a point, after the division by w.
Numbers projected(const Numbers& matrices, glm::dvec3 point, std::size_t element = 0) {
    const glm::dvec4 clip = glm::make_mat4(&matrices.at(16 * element)) * glm::dvec4(point, 1);
    return {clip.x / clip.w, clip.y / clip.w, clip.z / clip.w};
}

TEST(SceneUniforms, TakeValuesOfEveryType) {
    const Planned planned = plan_uniforms(
        "uniform bool on; uniform uint u; uniform ivec2 i; uniform mat2x3 m; uniform mat2 flat_; uniform "
        "vec2 a[3];",
        "[uniforms]\non = true\nu = 4294967295\ni = [-1, 2]\nm = [[1, 2, 3], [4, 5, 6]]\nflat_ = [1, 2, 3, "
        "4]\na = [[1, 2]]\n'a[2]' = [5, 6]");
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(planned.uniform("on"), Numbers{1});
    EXPECT_EQ(planned.uniform("u"), Numbers{4294967295});
    EXPECT_EQ(planned.uniform("i"), (Numbers{-1, 2}));
    EXPECT_EQ(planned.uniform("m"), (Numbers{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(planned.uniform("flat_"), (Numbers{1, 2, 3, 4}));
    EXPECT_EQ(planned.uniform("a"), (Numbers{1, 2, 0, 0, 5, 6}));
}

TEST(SceneUniforms, StructsTakeDottedNamesAndNestedTables) {
    for (const char* text :
         {"'lamps[1].power' = 2\n'one.power' = 3", "lamps = [{}, { power = 2 }]\none.power = 3",
          "'lamps[1]' = { power = 2 }\n[uniforms.one]\npower = 3"}) {
        const Planned planned = plan_uniforms("struct Lamp { float power; }; uniform Lamp lamps[2], one;",
                                              std::string("[uniforms]\n") + text);
        EXPECT_EQ(planned.uniform("lamps[0].power"), Numbers{0}) << text;
        EXPECT_EQ(planned.uniform("lamps[1].power"), Numbers{2}) << text;
        EXPECT_EQ(planned.uniform("one.power"), Numbers{3}) << text;
    }
}

TEST(SceneUniforms, BlockMembersGoByBlockInstanceOrBareName) {
    const Planned planned = plan_uniforms(
        "uniform Fog { float a, b, c, d; } fog; uniform Sky { float e; }; uniform Row { float f; } rows[2]; "
        "uniform float d;",
        "[uniforms]\nFog.a = 1\nfog.b = 2\nc = 3\nd = 4\nSky.e = 5\n'rows[1].f' = 6");
    for (const auto& [name, value] : std::map<std::string, double>{{"Fog.a", 1},
                                                                   {"Fog.b", 2},
                                                                   {"Fog.c", 3},
                                                                   {"Fog.d", 0},
                                                                   {"d", 4},
                                                                   {"e", 5},
                                                                   {"Row[0].f", 0},
                                                                   {"Row[1].f", 6}})
        EXPECT_EQ(planned.uniform(name), Numbers{value}) << name;
}

TEST(SceneUniforms, AValueOfTheWrongShapeIsRefusedAtItsLine) {
    for (const char* text : {"v = [1, 2]", "v = 1", "v = [1, 2, 'x']", "v = 'red'", "v = '@time'",
                             "v = [1, 2, 1e39]", "i = 0.5", "i = 3e9", "u = -1", "b = 2", "m = [[1, 2], [3]]",
                             "a = [1, 2, 3]", "a = 1", "'a[2]' = 1", "'v[0]' = 1", "a = [true]"}) {
        const Planned planned = plan_uniforms(
            "uniform vec3 v; uniform int i; uniform uint u; uniform bool b; uniform mat2 m; uniform float "
            "a[2];",
            std::string("[uniforms]\n") + text);
        ASSERT_EQ(planned.ids(), "wrong-shape") << text;
        EXPECT_EQ(planned.first().where.line, 2) << text;
    }
}

TEST(SceneUniforms, TheOptionBeatsTheObjectTheDrawTheSceneAndTheInitialiser) {
    const Planned planned = plan_text(
        "[uniforms]\na = 2\nb = 2\nc = 2\nd = 2\n[[objects.one]]\nuniforms = { a = 4, b = 4 }\n" +
            triangle_draw + "objects = 'one'\nuniforms = { a = 3, b = 3, c = 3 }",
        {{"a.frag", "uniform float a = 1, b = 1, c = 1, d = 1, e = 1; void main() {}"}}, {.sets = {"a=5"}});
    double expected = 5;
    for (const char* name : {"a", "b", "c", "d", "e"})
        EXPECT_EQ(planned.uniform(name), Numbers{expected--}) << name;
    EXPECT_EQ(planned.slot("a").origin, Origin::option);
    EXPECT_EQ(planned.slot("d").note, "scene.toml:5");
    EXPECT_EQ(planned.slot("e").origin, Origin::initialiser);
}

TEST(SceneUniforms, SetTakesValuesAsPeopleTypeThem) {
    for (const char* text :
         {"v=1,0.5,-2", "v=[1, 0.5, -2]", "v = 1.f .5 -2", "v=@vec3(1, 1/2, -2)", "v=vec3(1, .5, -2)"})
        EXPECT_EQ(plan_uniforms("uniform vec3 v;", "", {.sets = {text}}).uniform("v"), (Numbers{1, 0.5, -2}))
            << text;
    EXPECT_EQ(plan_uniforms("uniform bool b;", "", {.sets = {"b=true"}}).uniform("b"), Numbers{1});
    for (const char* text : {"v", "=1", "v=", "v=red", "v=1]\nx=[2"})
        EXPECT_EQ(plan_uniforms("uniform vec3 v;", "", {.sets = {text}}).ids(), "bad-usage") << text;
}

TEST(SceneUniforms, AnUnknownNameIsAnErrorOnTheCommandLineAndAWarningInTheFile) {
    const Planned option = plan_uniforms("uniform float speed;", "", {.sets = {"sped=1"}});
    EXPECT_FALSE(option.plan);
    EXPECT_EQ(option.ids(), "unknown-uniform");
    EXPECT_THAT(option.first().remedy, testing::HasSubstr("'speed'"));
    const Planned file = plan_uniforms("uniform float speed;", "uniforms.sped = 1");
    EXPECT_TRUE(file.plan);
    EXPECT_EQ(file.ids(), "unknown-uniform");
}

TEST(SceneUniforms, OnlyOneThatIsReadAndUnsetGetsAWarning) {
    const Planned planned = plan_uniforms(
        "uniform float idle;\nuniform float gain; out vec4 c; void main() { c = vec4(gain); }", "");
    EXPECT_EQ(planned.ids(), "unset-uniform");
    EXPECT_EQ(planned.first().where.line, 3);
    EXPECT_EQ(planned.uniform("gain"), Numbers{0});
}

TEST(SuppliedValues, GoToTheirUsualNamesInTheSizeDeclared) {
    const Planned planned = plan_uniforms(
        "uniform float u_time = 9, iTimeDelta, dt = 7; uniform int iFrame; uniform vec3 iResolution; uniform "
        "ivec2 viewportSize;"
        "uniform vec4 iMouse; uniform Globals { vec4 viewPos; } globals; uniform int view;",
        "size = [40, 20]");
    const FrameInput input{.time = 2.5, .time_step = 0.25, .index = 3, .mouse = {4, 5}};
    for (const auto& [name, value] : std::map<std::string, Numbers>{{"u_time", {2.5}},
                                                                    {"iTimeDelta", {0.25}},
                                                                    {"dt", {7}},
                                                                    {"iFrame", {3}},
                                                                    {"iResolution", {40, 20, 1}},
                                                                    {"viewportSize", {40, 20}},
                                                                    {"iMouse", {4, 5, 0, 0}},
                                                                    {"Globals.viewPos", {0, 0, 3, 1}},
                                                                    {"view", {0}}})
        EXPECT_EQ(planned.uniform(name, input), value) << name;
}

TEST(SuppliedValues, ASceneIsAnimatedOnlyWhereTimeIsRead) {
    const std::string reads = "uniform float time; out vec4 c; void main() { c = vec4(time); }";
    EXPECT_TRUE(plan_uniforms(reads, "")->animated);
    EXPECT_FALSE(plan_uniforms(reads, "uniforms.time = 1")->animated);
    EXPECT_FALSE(plan_uniforms("uniform float time;", "")->animated);
}

TEST(SuppliedValues, TheModelScalesThenTurnsThenMovesAndNormalsUndoTheScale) {
    const Planned planned =
        plan_text(triangle_draw + "scale = [2, 4, 1]\nspin = [0, 0, 45]\ntranslate = [10, 0, 0]",
                  {{"a.frag", "uniform mat4 uModelMatrix; uniform mat3 normalMatrix; void main() {}"}});
    EXPECT_THAT(projected(planned.uniform("uModelMatrix", {.time = 2}), {1, 1, 1}), is_about({6, 2, 1}));
    EXPECT_THAT(planned.uniform("normalMatrix", {.time = 2}), is_about({0, 0.5, 0, -0.25, 0, 0, 0, 0, 1}));
}

TEST(SuppliedValues, ProductsFollowAModelThatTheSceneSets) {
    const Planned planned =
        plan_uniforms("uniform mat4 model, modelView;", "uniforms.model = '@translate(1, 2, 0)*model'");
    EXPECT_THAT(projected(planned.uniform("modelView"), {0, 0, 0}), is_about({1, 2, -3}));
}

TEST(SceneCamera, ProjectsAsWorkedOutByHand) {
    const auto mvp = [](const std::string& camera) {
        return plan_uniforms("uniform mat4 MVP;", "size = [200, 100]\n[camera]\nnear = 1\nfar = 3\n" + camera)
            .uniform("MVP");
    };
    EXPECT_THAT(projected(mvp("eye = [0, 0, 2]\nfov = 90"), {2, 1, 0}), is_about({0.5, 0.5, 0.5}));
    EXPECT_THAT(projected(mvp("eye = [0, 0, 2]\nfov = 90\naspect = 1"), {2, 1, 0}), is_about({1, 0.5, 0.5}));
    EXPECT_THAT(projected(mvp("eye = [0, 0, -2]\nfov = 90\nleft_handed = true"), {2, 1, 0}),
                is_about({0.5, 0.5, 0.5}));
    EXPECT_THAT(projected(mvp("eye = [0, 0, 2]\northographic = 4"), {2, 1, 1}), is_about({0.5, 0.5, -1}));
    EXPECT_THAT(projected(mvp("eye = [0, 2, 0]\northographic = 4"), {2, 0, -1}), is_about({0.5, 0.5, 0}));
}

TEST(SceneCamera, TheWindowsCameraReplacesThePlans) {
    const Planned planned = plan_uniforms("uniform vec3 viewPos; uniform mat4 view;", "");
    const FrameInput input{.camera = Camera{.eye = {0, 0, 7}}};
    EXPECT_EQ(planned.uniform("viewPos", input), (Numbers{0, 0, 7}));
    EXPECT_THAT(projected(planned.uniform("view", input), {0, 0, 0}), is_about({0, 0, -7}));
}

TEST(SceneCamera, FramesAMeshOfAnySizeAndPlaceWithoutRescalingIt) {
    for (const char* size : {"[800, 600]", "[100, 400]"})
        for (const double scale : {0.001, 1.0, 5000.0}) {
            const Planned planned =
                plan_text(fmt::format("size = {}\n{}mesh = 'cube'\nscale = {}\ntranslate = [{}, 0, 0]", size,
                                      camera_draw, scale, 20 * scale));
            double widest = 0;
            for (int corner = 0; corner < 8; ++corner) {
                const Numbers point = projected(
                    planned.uniform("MVP"), {(corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) / 2 - 1});
                EXPECT_THAT(point, testing::Each(testing::AllOf(testing::Gt(-1), testing::Lt(1)))) << scale;
                widest = std::max({widest, std::abs(point[0]), std::abs(point[1])});
            }
            EXPECT_GT(widest, 0.6) << scale;
        }
}

TEST(SceneCamera, FramesFromTheSideAndAtTheZoomGiven) {
    // The ball around the cube has a radius of the root of 3, and fills 60 degrees from twice as far.
    const Camera camera = plan_text("[camera]\nfrom = [5, 0, 0]\nzoom = 2\nfov = 60\n" + camera_draw +
                                    "mesh = 'cube'\ntranslate = [0, 7, 0]")
                              ->camera;
    EXPECT_THAT((Numbers{camera.eye.x, camera.eye.y, camera.eye.z}), is_about({std::sqrt(3), 7, 0}));
}

TEST(SceneCamera, CullingLeavesOutObjectsBeyondTheMargin) {
    std::string text = "size = [100, 100]\n[camera]\neye = [0, 0, 5]\northographic = 4\n";
    for (const char* place : {"0, 0, 0", "3.4, 0, 0", "3.6, 0, 0", "0, 0, 9"})
        text += fmt::format("[[objects.row]]\nmesh = 'cube'\ntranslate = [{}]\n", place);
    const auto culled = [&](const std::string& key) {
        return evaluate(*plan_text(text + camera_draw + "objects = 'row'\n" + key).operator->(), {}).culled;
    };
    EXPECT_EQ(culled("frustum_cull = 0.5"), (std::vector{false, false, true, true}));
    EXPECT_EQ(culled("frustum_cull = true"), (std::vector{false, true, true, true}));
    EXPECT_TRUE(culled("").empty());
}

TEST(SceneExpressions, KeepGlslsPrecedenceAndTypes) {
    const Planned planned =
        plan_uniforms("uniform float f, base = 10; uniform vec4 v; uniform vec2 pair[2];",
                      "[uniforms]\nk = 2\nf = '@base - k*(1 + time)/4 - -1'\nv = "
                      "'@scale(k)*vec4(normalize(vec2(3, 4)), cos(0), 1)'\npair = [[1, 2], '@vec2(f)']");
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(planned.uniform("f", {.time = 3}), Numbers{9});
    EXPECT_THAT(planned.uniform("v"), is_about({1.2, 1.6, 2, 1}));
    EXPECT_EQ(planned.uniform("pair", {.time = 3}), (Numbers{1, 2, 9, 9}));
}

TEST(SceneExpressions, FaultsAreRefused) {
    for (const auto& [text, id] : Texts{{"@", "bad-expression"},
                                        {"@view*", "bad-expression"},
                                        {"@(view", "bad-expression"},
                                        {"@view model", "bad-expression"},
                                        {"@view*viewPos", "bad-expression"},
                                        {"@invers(view)", "bad-expression"},
                                        {"@inverse(time)", "bad-expression"},
                                        {"@cube_faces(viewPos, 0, 1)", "bad-expression"},
                                        {"@loop", "bad-expression"},
                                        {"@veiw", "unknown-name"},
                                        {"@camera.veiw", "unknown-name"},
                                        {"@time", "wrong-shape"}})
        EXPECT_EQ(
            plan_uniforms("uniform mat4 toClip;", "[uniforms]\nloop = '@toClip'\ntoClip = '" + text + "'")
                .ids(),
            id)
            << text;
}

TEST(SceneExpressions, CubeFacesLookAlongEachAxisAndFollowTheirUniform) {
    const Planned planned =
        plan_uniforms("uniform mat4 faces[6]; uniform vec3 lightPos;",
                      "[uniforms]\nlightPos = [1, 2, 3]\nfaces = '@cube_faces(lightPos, 1, 3)'");
    // From OpenGL's cube map table: these directions all have s = 3/4 and t = 5/8 on their faces.
    const std::array<glm::dvec3, 6> directions{
        {{2, -0.5, -1}, {-2, -0.5, 1}, {1, 2, 0.5}, {1, -2, -0.5}, {1, -0.5, 2}, {-1, -0.5, -2}}};
    const FrameInput moved{.uniforms = {{"lightPos", {-5, 0, 0}}}};
    for (std::size_t face = 0; face < 6; ++face) {
        EXPECT_THAT(projected(planned.uniform("faces"), glm::dvec3(1, 2, 3) + directions.at(face), face),
                    is_about({0.5, 0.25, 0.5}))
            << face;
        EXPECT_THAT(
            projected(planned.uniform("faces", moved), glm::dvec3(-5, 0, 0) + directions.at(face), face),
            is_about({0.5, 0.25, 0.5}))
            << face;
    }
    EXPECT_EQ(planned.uniform("lightPos", moved), (Numbers{-5, 0, 0}));
    EXPECT_EQ(planned.uniform("lightPos", {.uniforms = {{"lightPos", {1}}}}), (Numbers{1, 2, 3}));
}

TEST(SceneLights, GiveTheSameMatrixToThePassThatDrawsAndTheOneThatLooksUp) {
    const Planned planned = plan_text(
        "[uniforms]\nat = [0, 0, 2]\n[lights.sun]\neye = '@at'\northographic = 4\nnear = 1\nfar = "
        "3\n[targets.map]\nformat = 'depth'\nsize = 16\n"
        "[[draw]]\nshaders = ['camera.vert']\nmesh = 'quad'\ntarget = 'map'\ncamera = 'sun'\n" +
        camera_draw + "mesh = 'quad'\nuniforms.MVP = '@sun'");
    EXPECT_EQ(planned.ids(), "");
    EXPECT_THAT(projected(planned.uniform("MVP"), {1, 2, 0}), is_about({0.5, 1, 0}));
    EXPECT_EQ(planned.uniform("MVP", {}, 1), planned.uniform("MVP"));
    EXPECT_THAT(projected(planned.uniform("MVP", {.uniforms = {{"at", {0, 0, 3}}}}), {1, 2, 0}),
                is_about({0.5, 1, 1}));
}

TEST(SceneUniforms, OneWarningStandsForAnArrayOfStructs) {
    const Planned planned = plan_uniforms(
        "struct Lamp { vec4 hue; }; uniform Lamp lamps[32]; out vec4 c;"
        "void main() { c = lamps[int(gl_FragCoord.x)].hue; }",
        "uniforms.lamps = [{ hue = [1, 1, 1, 1] }]");
    EXPECT_EQ(planned.ids(), "unset-uniform");
    EXPECT_THAT(planned.first().cause, testing::HasSubstr("lamps[1].hue"));
}

TEST(SceneUniforms, NamesFromDirect3dAreSupplied) {
    const Planned planned =
        plan_uniforms("uniform mat4 gWVP, MVP; uniform vec3 gEyeWorldPos;", "camera.eye = [1, 2, 3]");
    EXPECT_EQ(planned.uniform("gWVP"), planned.uniform("MVP"));
    EXPECT_EQ(planned.uniform("gEyeWorldPos"), (Numbers{1, 2, 3}));
}

TEST(SceneUniforms, TheMeshRadiusIsHalfTheModelsLongestSide) {
    const Planned planned = plan_text(
        plain_draw + "mesh = 'a.obj'\n" + plain_draw + "mesh = 'knot'",
        {{"a.obj", "v 10 0 0\nv 14 0 0\nv 10 30 0\nf 1 2 3\n"},
         {"a.frag", "uniform float meshRadius; out vec4 c; void main() { c = vec4(meshRadius); }"}});
    EXPECT_EQ(planned.uniform("meshRadius"), Numbers{15});
    EXPECT_EQ(planned.uniform("meshRadius", {}, 1), Numbers{1});
}

}  // namespace
}  // namespace gsplay::test
