#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace gsplay::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

Finished inspect_with(std::initializer_list<Argument> given) {
    std::vector<std::string> arguments(given.begin(), given.end());
    arguments.emplace_back("--software");
    return run_gsplay(arguments);
}

TEST(EmittedCommand, GivesFourHousesOfThreeTrianglesOnBothApis) {
    const std::array<std::array<double, 2>, 9> corners{{{-0.2, -0.2},
                                                        {0.2, -0.2},
                                                        {-0.2, 0.2},
                                                        {-0.2, 0.2},
                                                        {0.2, -0.2},
                                                        {0.2, 0.2},
                                                        {-0.2, 0.2},
                                                        {0.2, 0.2},
                                                        {0, 0.4}}};
    const std::array<std::array<double, 2>, 4> centres{{{-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}}};
    const json colors = json::parse("[[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]]");
    for (const char* const api : {"gl", "vk"}) {
        const Finished run = inspect_with({"emitted", "5", "--api", api, "--json", "--validate"});
        ASSERT_EQ(run.exit_code, 0) << run;
        const json draw = json::parse(run.out).at("draws").at(0);
        EXPECT_EQ(draw.at("primitives_in"), 4);
        EXPECT_EQ(draw.at("primitives_out"), 12);
        ASSERT_EQ(draw.at("vertices").size(), 36U);
        for (std::size_t i = 0; i < 36; ++i) {
            const json& vertex = draw["vertices"][i];
            for (std::size_t axis = 0; axis < 2; ++axis)
                EXPECT_NEAR(vertex.at("gl_Position").at(axis), centres[i / 9][axis] + corners[i % 9][axis],
                            1e-6);
            EXPECT_EQ(vertex.at("paint"), colors[i / 9]);
            EXPECT_EQ(vertex.at("input_primitive"), i / 9);
        }
    }
}

TEST(EmittedCommand, WritesCsvAndObjForOneInputPrimitive) {
    const Finished csv = inspect_with({"emitted", "3", "--csv", "--primitive", "1"});
    EXPECT_THAT(csv.out,
                StartsWith("draw,part,input_primitive,primitive,vertex,gl_Position.x,gl_Position.y,"));
    EXPECT_THAT(csv.out, HasSubstr("\n1,1,1,0,0,0.4,0.5,0,1"));
    EXPECT_EQ(std::ranges::count(csv.out, '\n'), 3);

    const Scratch folder;
    EXPECT_EQ(inspect_with({"emitted", "3", "--primitive", "1", "-o", folder / "lines.OBJ"}).exit_code, 0);
    EXPECT_THAT(contents(folder / "lines.OBJ"),
                testing::EndsWith("o draw_1_part_1\nv 0.4 0.5 0\nv 0.6 0.5 0\nl 1 2\n"));
}

TEST(EmittedCommand, NumbersDrawsAsTheSceneDoesThoughOneHasManyObjects) {
    const Scratch folder;
    folder.write("a.vert", "#version 330 core\nin vec4 position;\nvoid main() { gl_Position = position; }\n");
    const std::string draw = "[[draw]]\nshaders = ['a.vert']\nobjects = 'two'\n";
    folder.write("a.toml", "objects.two = [{ mesh = 'quad' }, { mesh = 'cube' }]\n" + draw + draw + draw);
    const json draws =
        json::parse(inspect_with({"emitted", folder / "a.toml", "--draw", "2", "--json"}).out).at("draws");
    ASSERT_EQ(draws.size(), 2U);
    EXPECT_EQ(draws[1].at("draw"), 2);
    EXPECT_EQ(draws[1].at("part"), 2);
    EXPECT_EQ(draws[1].at("primitives_in"), 12);
}

TEST(EmittedCommand, WritesCsvWithNoFormulaAndNoHeadingTwice) {
    const Scratch folder;
    folder.write("a.vert",
                 "#version 330 core\nin vec4 p; out float vertex;\nvoid main() { gl_Position = p; vertex = "
                 "-1.0 / p.x; }\n");
    folder.write("a.toml", "[[draw]]\nshaders = ['a.vert']\ntopology = 'points'\nattributes.p = [[0, 0]]\n");
    EXPECT_THAT(inspect_with({"emitted", folder / "a.toml", "--csv"}).out,
                testing::EndsWith(",out vertex\n1,1,0,0,0,0,0,0,1, -inf\n"));
}

TEST(EmittedCommand, SaysWhenItCutsTheList) {
    const Finished run = inspect_with({"emitted", "5", "--limit", "6", "--json"});
    const json draw = json::parse(run.out).at("draws").at(0);
    EXPECT_EQ(draw.at("vertices").size(), 6U);
    EXPECT_EQ(draw.at("truncated"), true);
    EXPECT_THAT(run.err, HasSubstr("--limit 0"));
}

TEST(EmittedCommand, RefusesWhatIsNotThereAndNeverWritesOverAShader) {
    EXPECT_EQ(inspect_with({"emitted", "5", "--primitive", "4"}).exit_code, 2);
    EXPECT_EQ(inspect_with({"emitted", "5", "--draw", "2"}).exit_code, 2);
    const Scratch folder;
    EXPECT_EQ(inspect_with({"emitted", "5", "-o", folder.write("mine.geom", "mine")}).exit_code, 2);
    EXPECT_EQ(contents(folder / "mine.geom"), "mine");
}

TEST(ExplainCommand, ListsWhatTheHousesDependOnAndFailsWherePicturesDiffer) {
    const Finished same = inspect_with({"explain", "5", "--json", "--validate"});
    ASSERT_EQ(same.exit_code, 0) << same;
    EXPECT_THAT(
        json::parse(same.out).at("depends_on").get<std::vector<std::string>>(),
        testing::AllOf(testing::Contains("kept-outputs"), testing::Not(testing::Contains("point-size"))));

    const Finished apart = inspect_with(
        {"explain", source_folder() / "docs/differences/line-rule.toml", "--without", "line-rule", "--json"});
    EXPECT_EQ(apart.exit_code, 1) << apart;
    const json first = json::parse(apart.out).at("first_difference");
    EXPECT_EQ(first.at("draw"), 1);
    EXPECT_EQ(first.at("stage"), "coverage");
}

TEST(ExplainCommand, CountsOnlyTheSideThatCoversMore) {
    const Finished run = inspect_with(
        {"explain", source_folder() / "docs/differences/point-size.toml", "--without", "point-size"});
    EXPECT_THAT(run.out,
                testing::AllOf(HasSubstr("but OpenGL covers "), HasSubstr(" pixels that Vulkan does not")))
        << run;
}

TEST(ExplainCommand, DoesNotNameTheProvokingVertexWhereNothingIsFlat) {
    const Finished run = inspect_with({"explain", "particles", "--json"});
    EXPECT_THAT(json::parse(run.out).at("depends_on").get<std::vector<std::string>>(),
                testing::Not(testing::Contains("provoking-vertex")));
}

TEST(ExplainCommand, TakesTheToleranceThatCompareTakes) {
    EXPECT_EQ(inspect_with({"explain", "2", "--without", "row-order", "--max-pixels", "7"}).exit_code, 1);
    EXPECT_EQ(inspect_with({"explain", "2", "--without", "row-order", "--max-pixels", "8"}).exit_code, 0);
}

TEST(APortFromGlslc, WithNoNamesGetsItsValuesByTypeAndSaysWhereItGuessed) {
    const Scratch folder;
    folder.write("a.vert",
                 "#version 330 core\nin vec2 p; uniform float wide, high;\nvoid main() { gl_Position = "
                 "vec4(p * vec2(wide, high), 0, 1); }\n");
    folder.write("a.frag",
                 "#version 330 core\nuniform vec3 tint; uniform int spare; out vec4 c;\nvoid main() { c = "
                 "vec4(tint, 1); }\n");
    folder.write("p.vert",
                 "#version 450\nlayout(location = 0) in vec2 p; layout(push_constant) uniform P { "
                 "layout(offset = 16) float x; float y; };\n"
                 "void main() { gl_Position = vec4(p * vec2(x, -y), 0, 1); }\n");
    folder.write("p.frag",
                 "#version 450\nlayout(push_constant) uniform P { vec3 t; }; layout(location = 0) out vec4 "
                 "c;\nvoid main() { c = vec4(t, 1); }\n");
    ASSERT_EQ(run_program({"glslc", "-O", "-c", "p.vert", "p.frag"}, {.folder = folder.path()}).exit_code, 0);
    const std::string scene =
        "uniforms = { wide = 0.5, high = 0.25, tint = [1, 0, 1] }\n[[draw]]\nshaders = ['a.vert', 'a.frag']\n"
        "vk_shaders = ['p.vert.spv', 'p.frag.spv']\ntopology = 'triangle_strip'\nattributes.p = [[0, 0], [1, "
        "0], [0, 1], [1, 1]]\n";
    const Finished guessed = inspect_with({"compare", folder.write("a.toml", scene), "--validate"});
    EXPECT_THAT(guessed.out, HasSubstr("identical  0 differing pixels, 15000 drawn")) << guessed;
    EXPECT_THAT(guessed.err, HasSubstr("'push_constants.offset20' is taken for 'high'"));

    const Finished told = inspect_with(
        {"compare", "--strict",
         folder.write("b.toml", scene + "vulkan.uniforms.'push_constants.offset20' = '@high'\n"
                                        "vulkan.uniforms.'push_constants.offset16' = '@wide'\n")});
    EXPECT_EQ(told.exit_code, 0) << told;
}

TEST(ExportCommand, WritesArgumentsIntoTheirCallsUnlessTheFunctionChangesThem) {
    const Scratch folder;
    folder.write(
        "a.frag",
        "#version 330 core\nout vec4 c;\nfloat half_of(float x) { return x / 2.0; }\n"
        "float twice(float x) { x *= 2.0; return x; }\n"
        "void main() { float kept = half_of(0.5); float more = twice(kept); c = vec4(kept, more, 0, 1); }\n");
    ASSERT_EQ(inspect_with({"export", folder / "a.frag", "-o", folder / "port"}).exit_code, 0);
    EXPECT_THAT(contents(folder / "port/a.frag"), HasSubstr("half_of(0.5)"));
    EXPECT_THAT(inspect_with({"compare", folder / "port/scene.toml"}).out, HasSubstr("identical"));
}

TEST(ExportCommand, DescribesUniformsInputsAndState) {
    const Scratch folder;
    folder.write(
        "a.vert",
        "#version 330 core\nin vec2 position;\nuniform float size = 0.5;\nuniform vec3 hue = vec3(1, 0.5, "
        "0);\n"
        "flat out vec3 tint;\nvoid main() { gl_Position = vec4(position * size, 0, 1); tint = hue; }\n");
    folder.write(
        "a.frag",
        "#version 330 core\nflat in vec3 tint;\nout vec4 pixel;\nvoid main() { pixel = vec4(tint, 1); }\n");
    folder.write("a.toml",
                 "[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'lines'\nuniforms.size = 0.25\n"
                 "attributes.position = [[0, 0], [1, 1]]\n");
    const Finished run = inspect_with({"export", folder / "a.toml", "-o", folder / "port"});
    ASSERT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(contents(folder / "port/a.vert"),
                testing::AllOf(StartsWith("#version 450"), HasSubstr("tint")));

    const json description = json::parse(contents(folder / "port/pipeline.json"));
    EXPECT_EQ(
        description.at("extensions"),
        json::array({"VK_EXT_depth_clip_control", "VK_EXT_line_rasterization", "VK_EXT_provoking_vertex"}));
    const json& program = description.at("programs").at(0);
    EXPECT_EQ(program.at("descriptor_bindings").at(0).at("uniforms"), json::parse(R"([
        {"name": "size", "type": "float", "offset": 0, "default": 0.5},
        {"name": "hue", "type": "vec3", "offset": 16, "default": [1, 0.5, 0]}])"));
    EXPECT_EQ(program.at("vertex_inputs").at(0).at("format"), "VK_FORMAT_R32G32_SFLOAT");
    const json& draw = description.at("draws").at(0);
    EXPECT_EQ(draw.at("uniforms").at("size"), 0.25);
    EXPECT_EQ(draw.at("pipeline").at("rasterization").at("frontFace"), "VK_FRONT_FACE_CLOCKWISE");
}

/// Two triangles, of which the first has a port that leaves the flip to the scene's `[vulkan]` table.
std::filesystem::path half_ported_scene(const Scratch& folder) {
    folder.write("a.vert",
                 "#version 330 core\nin vec2 p; uniform float up;\nvoid main() { gl_Position = vec4(p.x, p.y "
                 "* up, 0, 1); }\n");
    folder.write("a.frag", "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1); }\n");
    folder.write(
        "p.vert",
        "#version 450\nlayout(location = 0) in vec2 p; layout(push_constant) uniform P { float up; };\n"
        "void main() { gl_Position = vec4(p.x, p.y * up, 0, 1); }\n");
    folder.write("p.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }\n");
    const std::string draw =
        "[[draw]]\nshaders = ['a.vert', 'a.frag']\nattributes.p = [[0, 0], [0.51, 0], [0, 0.73]]\n";
    return folder.write("a.toml", "size = [64, 64]\nuniforms.up = 1\nvulkan.uniforms.up = -1\n" + draw +
                                      "vk_shaders = ['p.vert', 'p.frag']\n" + draw);
}

TEST(ExportCommand, KeepsWhatTheScenesOwnVulkanTableSets) {
    const Scratch folder;
    ASSERT_EQ(inspect_with({"export", half_ported_scene(folder), "-o", folder / "port"}).exit_code, 0);
    const Finished run = inspect_with({"compare", folder / "port/scene.toml", "--strict"});
    EXPECT_EQ(run.exit_code, 0) << run;
    const std::string ported = contents(folder / "port/scene.toml");
    EXPECT_LT(ported.find("vk_shaders"), ported.rfind("vk_shaders"));
}

TEST(EmittedCommand, ListsAPortsVertexStageWithNoValidationMessage) {
    const Scratch folder;
    const Finished run = inspect_with({"emitted", half_ported_scene(folder), "--api", "vk", "--validate"});
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(run.out, HasSubstr("(0, -0.73, 0, 1)"));
}

TEST(ExportCommand, OverwritesNothingUnasked) {
    const Scratch folder;
    folder.write("scene.toml", "mine");
    EXPECT_EQ(inspect_with({"export", "5", "-o", folder.path()}).exit_code, 2);
    EXPECT_EQ(contents(folder / "scene.toml"), "mine");
    EXPECT_FALSE(std::filesystem::exists(folder / "pipeline.json"));
    EXPECT_EQ(inspect_with({"export", "5", "-o", folder.path(), "--force"}).exit_code, 0);
    EXPECT_THAT(contents(folder / "scene.toml"), HasSubstr("vk_shaders"));

    const std::string shader = contents(source_folder() / "shaders/04-houses/houses.geom");
    EXPECT_EQ(
        inspect_with({"export", folder.write("a.geom", shader), "-o", folder.path(), "--force"}).exit_code,
        2);
    EXPECT_EQ(contents(folder / "a.geom"), shader);
}

}  // namespace
}  // namespace gsplay::test
