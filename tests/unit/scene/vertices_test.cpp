#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/scene/planned.hpp"

namespace gsplay::test {
namespace {

using Indices = std::vector<std::uint32_t>;

const std::string geometry_draw = "[[draw]]\nshaders = ['a.vert', 'a.geom', 'a.frag']\n";

Texts geometry_taking(const std::string& primitive) {
    return {{"a.geom", "layout(" + primitive +
                           ") in; layout(points, max_vertices = 1) out; void main() { gl_Position = "
                           "gl_in[0].gl_Position; EmitVertex(); }"}};
}

Planned plan_bare(const Texts& texts, const std::vector<std::string>& named,
                  const SceneOptions& options = {}) {
    const Scratch folder;
    write_texts(folder, texts);
    SceneRef ref{SceneRef::Kind::shader_files};
    for (const std::string& name : named) ref.files.push_back(folder / name);
    return plan_ref(ref, options);
}

std::vector<std::string> shader_names_of(const Planned& planned) {
    std::vector<std::string> names;
    for (const ShaderSource& shader : planned->draws.at(0).bindings.program->source.shaders)
        names.push_back(shader.file.filename().string());
    return names;
}

TEST(SceneAttributes, MayBeShortIntegerMatricesOrPerInstance) {
    const Planned planned =
        plan_text(plain_draw +
                      "topology = 'points'\nattributes = { position = [[1, 2], [3, 4]], id = [-1, 7], wide = "
                      "[[1, 2, 3], [4, 5, 6]] }\n"
                      "instance_attributes.turn = [[[1, 2], [3, 4]], [5, 6, 7, 8], [0, 0, 0, 0]]",
                  {{"a.vert",
                    "in vec4 position; in int id; in vec2 wide; in mat2 turn; void main() { gl_Position = "
                    "position + vec4(turn * wide, id, 0); }"}});
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(planned.attribute("position").type, (ValueType{Scalar::real, 2}));
    EXPECT_EQ(numbers_in(planned.attribute("id")), (Numbers{-1, 7}));
    EXPECT_EQ(numbers_in(planned.attribute("wide")), (Numbers{1, 2, 4, 5}));
    EXPECT_EQ(numbers_in(planned.attribute("turn")), (Numbers{1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0}));
    EXPECT_TRUE(planned.attribute("turn").per_instance);
    EXPECT_EQ(planned->draws[0].instances, 3);
    EXPECT_EQ(planned->draws[0].count, 2);
}

TEST(SceneAttributes, FlatOrRaggedListsAreRefused) {
    for (const char* list :
         {"[0, 0, 1, 0, 0, 1]", "[[0, 0], [1, 0, 0], [0, 1]]",
          "[[0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]]", "[[0, 'x'], [0, 0], [0, 0]]"})
        EXPECT_EQ(plan_text(plain_draw + "attributes.position = " + list).ids(), "wrong-shape") << list;
}

TEST(SceneAttributes, AnUnfedInputReadsTheDefaultWithAWarning) {
    const Planned planned = plan_text(plain_draw + "count = 3");
    EXPECT_EQ(planned.ids(), "unfed-input");
    EXPECT_EQ(planned.attribute("position").stride, 0);
    EXPECT_EQ(numbers_in(planned.attribute("position")), (Numbers{0, 0, 0, 1}));
}

TEST(SceneAttributes, AMisspeltNameIsAnErrorAndASpareOneAWarning) {
    const Planned misspelt = plan_text(plain_draw + "attributes.postion = [[0], [0], [0]]");
    EXPECT_FALSE(misspelt.plan);
    EXPECT_TRUE(misspelt.diagnostics.has("unknown-input"));
    const Planned spare = plan_text(triangle_draw + "attributes.age = [1, 2, 3]");
    EXPECT_TRUE(spare.plan);
    EXPECT_EQ(spare.ids(), "unknown-input");
}

TEST(SceneIndices, RestartAtMinusOneOrTheIndexGivenAndStartAtFirst) {
    const Planned planned = plan_text(
        triangle_draw +
        "topology = 'line_strip'\nindices = [2, 0, 1, -1, 1, 65535, 2]\nrestart = 65535\nfirst = 1");
    const Draw& draw = planned->draws.at(0);
    EXPECT_EQ(*draw.indices, (Indices{0, 1, restart_index, 1, restart_index, 2}));
    EXPECT_TRUE(draw.restart);
    EXPECT_EQ(std::pair(draw.first, draw.count), std::pair(0U, 6U));
}

TEST(SceneTopology, DefaultsToTheGeometryInputAndMustFitIt) {
    const std::string two = geometry_draw + "attributes.position = [[0], [1]]\n";
    EXPECT_EQ(plan_text(two, geometry_taking("lines"))->draws.at(0).topology, Topology::lines);
    const Planned planned = plan_text(two + "topology = 'points'", geometry_taking("lines"));
    EXPECT_EQ(planned.ids(), "topology-mismatch");
    EXPECT_EQ(planned.first().where.line, 4);
    EXPECT_THAT(planned.first().remedy, testing::HasSubstr("lines, line_strip, line_loop."));
    EXPECT_EQ(plan_text(triangle_draw + "topology = 'patches'").ids(), "topology-mismatch");
    EXPECT_EQ(plan_text(plain_draw + "attributes.position = [[0], [1], [2], [3]]").ids(),
              "incomplete-primitive");
}

TEST(SceneTopology, StaysAsItWasWithoutTheGeometryStage) {
    const Planned planned = plan_text(geometry_draw + "attributes.position = [[0]]",
                                      geometry_taking("points"), {.without_geometry_stage = true});
    EXPECT_THAT(shader_names_of(planned), testing::ElementsAre("a.vert", "a(supplied).geom", "a.frag"));
    EXPECT_EQ(planned->draws[0].topology, Topology::points);
}

TEST(SceneState, PointSizeAndClipDistancesAreOnWhereWritten) {
    const Planned planned = plan_text(
        plain_draw + "count = 3",
        {{"a.vert", "void main() { gl_PointSize = 2; gl_ClipDistance[0] = 1; gl_ClipDistance[1] = 1; }"}});
    EXPECT_TRUE(planned->draws.at(0).state.program_point_size);
    EXPECT_EQ(planned->draws.at(0).state.clip_planes, 3);
}

TEST(SceneMeshes, FeedInputsByNameAndOnlyThePositionByLocation) {
    const Planned planned =
        plan_text(plain_draw + "mesh = 'quad'\nattributes.way = 'normal'",
                  {{"a.vert",
                    "layout(location = 0) in vec3 xyz; layout(location = 1) in vec3 second; in vec2 "
                    "aTexCoords; in vec3 way; in vec3 a_color;"
                    "void main() { gl_Position = vec4(xyz + second + way + a_color, aTexCoords.x); }"}});
    EXPECT_EQ(planned.ids(), "unfed-input");
    EXPECT_EQ(planned.attribute("second").stride, 0);
    EXPECT_THAT(numbers_in(planned.attribute("xyz")), testing::Contains(-1));
    EXPECT_EQ(numbers_in(planned.attribute("way")), (Numbers{0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}));
    EXPECT_EQ(planned.attribute("aTexCoords").stride, 2);
    EXPECT_EQ(std::pair(planned.attribute("a_color").type.rows, planned.attribute("a_color").stride),
              std::pair(3, 4));
    EXPECT_TRUE(planned->draws[0].state.depth_test);
}

TEST(SceneMeshes, AreDrawnAsWhatTheGeometryShaderTakes) {
    for (const auto& [primitive, count] : std::map<std::string, std::uint32_t>{
             {"points", 8}, {"lines", 36}, {"triangles", 36}, {"triangles_adjacency", 72}})
        EXPECT_EQ(plan_text(geometry_draw + "mesh = 'cube'", geometry_taking(primitive))->draws.at(0).count,
                  count)
            << primitive;
    EXPECT_EQ(plan_text(geometry_draw + "mesh = 'point_grid'", geometry_taking("triangles")).ids(),
              "topology-mismatch");
}

TEST(SceneMeshes, AReloadKeepsTheSameVerticesIndicesAndTexels) {
    const Scratch folder;
    Texts texts = geometry_taking("lines");
    texts.insert({{"m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
                  {"t.ppm", "P6 1 1 255 abc"},
                  {"a.vert", "in vec4 position; void main() { gl_Position = position; }"},
                  {"a.frag", "uniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(0)); }"},
                  {"scene.toml", geometry_draw + "mesh = 'm.obj'\ntextures.t = 't.ppm'"}});
    write_texts(folder, texts);
    Assets assets;
    const Planned first = plan_ref({.files = {folder / "scene.toml"}}, {}, &assets);
    const Planned second = plan_ref({.files = {folder / "scene.toml"}}, {}, &assets);
    EXPECT_EQ(first.attribute("position").words, second.attribute("position").words);
    EXPECT_EQ(first->draws[0].indices, second->draws[0].indices);
    EXPECT_EQ(first->draws[0].bindings.textures.at(0).source,
              second->draws[0].bindings.textures.at(0).source);
    EXPECT_THAT(second.files, testing::IsSupersetOf({folder / "m.obj", folder / "t.ppm"}));
}

TEST(SceneMeshes, TheOptionReplacesTheSubjectAndLeavesTheFloor) {
    const Planned planned =
        plan_text(camera_draw + "mesh = 'quad'\n" + camera_draw + "mesh = 'torus'", {}, {.mesh = "cube"});
    EXPECT_EQ(planned->draws.at(0).count, 6);
    EXPECT_EQ(planned->draws.at(1).count, 36);
    EXPECT_EQ(plan_text(triangle_draw, {}, {.mesh = "cube"})->draws.at(0).count, 36);
    EXPECT_EQ(plan_text("format = 1", {}, {.mesh = "cube"}).ids(), "bad-usage");
}

TEST(SceneMeshes, TheOptionMovesTheScenesCameraOnlyForAModelThatItWouldMiss) {
    const Scratch folder;
    const std::string scene = "[camera]\neye = [0, 0, 4]\n" + camera_draw + "mesh = 'torus'";
    EXPECT_EQ(plan_text(scene, {}, {.mesh = "cube"})->camera.eye, glm::vec3(0, 0, 4));
    const std::filesystem::path far_off =
        folder.write("far.obj", "v 500 0 0\nv 600 0 0\nv 500 100 0\nf 1 2 3\n");
    EXPECT_EQ(plan_text(scene, {}, {.mesh = far_off.string()})->camera.target, glm::vec3(550, 50, 0));
}

TEST(BareShaders, ALoneGeometryShaderGetsFourColouredPointsAndBothOtherStages) {
    const Planned planned =
        plan_bare({{"a.geom",
                    "layout(points) in; layout(points, max_vertices = 1) out; in Corner { vec3 color; flat "
                    "int id; } corners[];"
                    "out vec3 fColor; void main() { fColor = corners[0].color; gl_Position = "
                    "gl_in[0].gl_Position; EmitVertex(); }"}},
                  {"a.geom"});
    EXPECT_EQ(planned.ids(), "");
    EXPECT_EQ(shader_names_of(planned).size(), 3);
    EXPECT_EQ(numbers_in(planned.attribute("aPosition")),
              (Numbers{-0.5, 0.5, 0.5, 0.5, 0.5, -0.5, -0.5, -0.5}));
    EXPECT_EQ(numbers_in(planned.attribute("aColor")), (Numbers{1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0}));
}

TEST(BareShaders, ACameraThatAnOptionHandsOverIsNotAppliedAgain) {
    const Texts texts{{"a.geom",
                       "layout(triangles) in; layout(points, max_vertices = 1) out; uniform mat4 toClip;"
                       "void main() { gl_Position = toClip * gl_in[0].gl_Position; EmitVertex(); }"}};
    SceneOptions options{.sets = {"toClip=@projection*view*model"}};
    for (const char* mesh : {"", "torus"}) {
        options.mesh = mesh;
        const Planned planned = plan_bare(texts, {"a.geom"}, options);
        EXPECT_EQ(planned->draws.at(0).bindings.uniforms.size(), 1);
        EXPECT_EQ(planned.attribute("aPosition").note, "the mesh's positions");
    }
}

TEST(BareShaders, ALoneFragmentShaderThatReadsNormalsGetsAMesh) {
    const Planned planned =
        plan_bare({{"a.frag", "in vec3 Normal; out vec4 c; void main() { c = Normal.xyzz; }"}}, {"a.frag"});
    EXPECT_EQ(planned.attribute("aNormal").note, "the mesh's normals");
}

TEST(BareShaders, SiblingsCompleteALoneFileButJoinNoWholeProgram) {
    const Texts texts{{"Fur_vert.glsl", "in vec4 p; void main() { gl_Position = p; }"},
                      {"fur_geom.glsl", geometry_taking("points")["a.geom"]},
                      {"fur.FS", "void main() {}"},
                      {"other.frag", "broken"}};
    EXPECT_THAT(shader_names_of(plan_bare(texts, {"fur_geom.glsl"})),
                testing::ElementsAre("Fur_vert.glsl", "fur_geom.glsl", "fur.FS"));
    EXPECT_THAT(shader_names_of(plan_bare(texts, {"fur.FS", "Fur_vert.glsl"})),
                testing::ElementsAre("Fur_vert.glsl", "fur.FS"));
}

TEST(BareShaders, EveryGeometryInputGetsATopologyThatFits) {
    for (const char* primitive : {"points", "lines", "lines_adjacency", "triangles", "triangles_adjacency"}) {
        const Planned planned = plan_bare(geometry_taking(primitive), {"a.geom"});
        EXPECT_EQ(planned.ids(), "") << primitive;
        EXPECT_GE(planned->draws.at(0).count, 3) << primitive;
    }
}

TEST(BareShaders, ASamplerGetsACheckerboardWithAWarningOrTheOptionsPicture) {
    const Texts texts{
        {"a.frag", "in vec2 uv; uniform sampler2D map; out vec4 c; void main() { c = texture(map, uv); }"}};
    const Planned planned = plan_bare(texts, {"a.frag"});
    EXPECT_EQ(planned.ids(), "missing-texture");
    EXPECT_EQ(planned->draws.at(0).bindings.textures.at(0).note, "a checkerboard");
    const Scratch folder;
    const std::string picture = folder.write("t.ppm", "P6 1 1 255 abc").string();
    EXPECT_EQ(plan_bare(texts, {"a.frag"}, {.textures = {"map=" + picture}}).ids(), "");
    EXPECT_TRUE(
        plan_bare(texts, {"a.frag"}, {.textures = {"mpa=" + picture}}).diagnostics.has("unknown-sampler"));
}

TEST(SceneInputs, OneThatTheStageBeforeDoesNotWriteIsWarnedOf) {
    EXPECT_EQ(plan_uniforms("in vec4 tint; out vec4 c; void main() { c = tint; }", "").ids(),
              "output-never-written");
}

TEST(SceneMaterials, AMissingPictureIsTheModelsFault) {
    const Planned planned = plan_text(
        plain_draw + "mesh = 'a.obj'",
        {{"a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
         {"a.mtl", "newmtl m\nmap_Kd gone.png\n"},
         {"a.frag", "uniform sampler2D skin; out vec4 c; void main() { c = texture(skin, vec2(0)); }"}});
    EXPECT_EQ(planned.ids(), "missing-file");
    EXPECT_EQ(planned.first().where.file.filename(), "a.obj");
    EXPECT_THAT(planned.first().cause, testing::HasSubstr("gone.png"));
}

}  // namespace
}  // namespace gsplay::test
