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

Finished inspect_with(std::vector<std::string> arguments) {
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
    EXPECT_THAT(csv.out, StartsWith("draw,part,input_primitive,primitive,vertex,gl_Position.x,gl_Position.y,"));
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
    const json draws = json::parse(inspect_with({"emitted", folder / "a.toml", "--draw", "2", "--json"}).out).at("draws");
    ASSERT_EQ(draws.size(), 2U);
    EXPECT_EQ(draws[1].at("draw"), 2);
    EXPECT_EQ(draws[1].at("part"), 2);
    EXPECT_EQ(draws[1].at("primitives_in"), 12);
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

TEST(ExportCommand, EveryExamplePassesSpirvValAndGlslcAndComesBackTheSame) {
    const Scratch folder;
    std::vector<std::string> glslc{"glslc", "--target-env=vulkan1.2", "-c"};
    std::vector<std::string> compare{"compare", "--validate", "--time", "1.5", "--frame", "3"};
    for (const auto& example : std::filesystem::directory_iterator(source_folder() / "examples")) {
        if (example.path().extension() != ".toml") continue;
        const std::filesystem::path port = folder / example.path().stem();
        const Finished run = inspect_with({"export", example.path(), "-o", port, "--size", "200x150"});
        ASSERT_EQ(run.exit_code, 0) << run;
        compare.push_back(port / "scene.toml");
        for (std::filesystem::path file : std::filesystem::directory_iterator(port)) {
            if (file.extension() != ".spv") continue;
            const Finished checked = run_program({"spirv-val", "--target-env", "vulkan1.2", file});
            EXPECT_EQ(checked.exit_code, 0) << file << checked;
            glslc.push_back(file.replace_extension());
        }
    }
    ASSERT_GT(glslc.size(), 20U);
    const Finished compiled = run_program(glslc, {.folder = folder.path()});
    EXPECT_EQ(compiled.exit_code, 0) << compiled;
    const Finished compared = inspect_with(compare);
    EXPECT_EQ(compared.exit_code, 0) << compared;
}

}  // namespace
}  // namespace gsplay::test
