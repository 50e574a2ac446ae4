#include <fmt/core.h>
#include <gmock/gmock.h>

#include "common/shader/readings.hpp"
#include "tests/render/small_scene.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

using namespace small;
using testing::AllOf;
using testing::HasSubstr;

TEST(Reference, AMacroExistsOnlyIfTheDriversCompilerDefinesIt) {
    const Pictures pictures =
        draw_file(source_folder() / "tests/faults/parity/api-extension-is-no-macro/scene.toml");
    EXPECT_EQ(pictures.count({0, 255, 255}), 64 * 64);
    EXPECT_EQ(pictures.differing(), 0);

    const Files files{{"a.frag", glsl(R"(#define HAS(name) GL_ARB_##name
        out vec4 color;
        #if defined(gl_MaxDrawBuffers) || defined(GL_KHR_debug) || !defined(GL_core_profile)
        void main() { color = vec4(1, 0, 0, 1); }
        #elif HAS(gpu_shader5)
        void main() { color = vec4(0, gl_MaxDrawBuffers >= 8, 0, 1); }
        #endif)")}};
    EXPECT_EQ(draw_alike(box("", "'a.frag'"), files).count(green), 256);
}

TEST(Reference, WhatASceneLeavesOfAnInitialiserIsTheDrivers) {
    const Scratch folder;
    for (const auto& [name, text] : small_scene(
             box("uniforms.'steps[1]' = 0.5\nuniforms.copy = '@turn'", "'a.frag'"), {{"a.frag", glsl(R"(
        uniform float steps[2] = float[2](asin(0.4) * exp(1.1), 0.0); uniform float turn = pow(1.1, 7.3); uniform float copy;
        out vec4 color;
        void main() { color = vec4(steps[0], steps[1], turn, copy); })")}}))
        folder.write(name, text);
    const Loaded loaded = session().prepare({.files = {folder.path() / "scene.toml"}}, {});
    ASSERT_TRUE(loaded.plan) << to_text(loaded.diagnostics);
    const Bindings& bindings = loaded.plan->draws[0].bindings;
    Diagnostics none;
    const ProgramInterface drivers = session().gl()->inspect(bindings.program->source, none).value();
    const auto drivers_value = [&](const char* name) {
        return std::ranges::find(drivers.uniforms, name, &Uniform::name)->initialiser.at(0);
    };
    const auto planned = [&](const char* name) {
        const UniformSlot& slot = *std::ranges::find(bindings.uniforms, name, &UniformSlot::name);
        return from_words(slot.type, &loaded.plan->uniform_words[slot.offset]);
    };
    EXPECT_NEAR(drivers_value("steps"), 1.23626, 1e-3);
    EXPECT_THAT(planned("steps"), testing::ElementsAre(drivers_value("steps"), 0.5));
    EXPECT_THAT(planned("copy"), testing::ElementsAre(drivers_value("turn")));
}

TEST(Reference, AnElementThatTheSceneSetsLeavesTheOthersAlone) {
    const Pictures pictures =
        draw_file(source_folder() / "tests/faults/parity/partial-initialiser/scene.toml");
    EXPECT_EQ(pictures.count(green), 64 * 64);
    EXPECT_EQ(pictures.differing(), 0);
}

TEST(Reference, AnInitialiserSurvivesAnEarlierScenesValue) {
    EXPECT_EQ(draw_alike(box("uniforms.paint = [1, 0, 0, 1]")).count(red), 256);
    EXPECT_EQ(draw_alike(box("")).count(white), 256);
}

TEST(Reference, OpenGlAloneAsksTheDriverForPointSizeClipPlanesAndOutputs) {
    const auto reading = [](const std::string& vertex, const std::string& fragment) {
        Diagnostics none;
        return session()
            .gl()
            ->inspect(
                {{{Stage::vertex, "a.vert", glsl(vertex)}, {Stage::fragment, "a.frag", glsl(fragment)}}},
                none)
            .value();
    };
    const ProgramInterface plain =
        reading("// gl_PointSize gl_ClipDistance[0]\nvoid main() { gl_Position = vec4(1); }",
                "/* out vec4 color; */ void main() {}");
    EXPECT_FALSE(plain.writes_point_size);
    EXPECT_EQ(plain.clip_distances, 0);
    EXPECT_TRUE(plain.stages.back().outputs.empty());

    const ProgramInterface rich = reading(
        "out float gl_ClipDistance[3]; void main() { gl_Position = vec4(1); gl_PointSize = 2.0; for (int i = "
        "0; i < 3; ++i) gl_ClipDistance[i] = 1.0; }",
        "layout(location = 2) out vec4 color; void main() { color = vec4(1); }");
    EXPECT_TRUE(rich.writes_point_size);
    EXPECT_EQ(rich.clip_distances, 3);
    EXPECT_EQ(rich.stages.back().outputs.at(0).location, 2);
}

TEST(Reference, WhatADriverMayDropOrShortenIsNoDisagreement) {
    const Files files{{"a.vert", glsl(R"(in vec4 idle; in vec4 few[3]; out vec4 unread;
            out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; };
            void main() { unread = idle; gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 0) * 4.0 + vec4(-1, -1, 0, 1) + few[1].x; })")},
                      {"a.frag", glsl(R"(struct Lamp { vec2 place; bool on; };
            uniform Lamp lamps[2] = Lamp[2](Lamp(vec2(1, 2), false), Lamp(vec2(3, 4), true));
            uniform float steps[5] = float[5](1.0, 2.0, 3.0, 4.0, 5.0); uniform mat2x3 turn = mat2x3(1, 2, 3, 4, 5, 6);
            uniform uint big = 4000000001u; uniform sampler2D maps[3];
            layout(std140) uniform Block { float a; bool b; mat3 c[2]; } blocks[2];
            layout(location = 0) out vec4 color; layout(location = 1) out vec4 unwritten;
            void main() {
                bool right = lamps[1].on && steps[2] == 3.0 && turn[1][0] == 4.0 && big == 4000000001u;
                color = vec4(blocks[1].a, right, 0, textureSize(maps[1], 0).x);
            })")}};
    EXPECT_EQ(draw_alike("[[draw]]\nshaders = ['a.vert', 'a.frag']\ncount = 3\n"
                         "textures.'maps[1]' = { texels = [[0, 0, 0, 1]], size = [1, 1] }",
                         files)
                  .count(green),
              256);
}

/// The errors when the two compilers really read other text: ours is told that the driver defines a macro.
std::string disagreements(Stage stage, const std::string& drivers_text, const std::string& our_text) {
    ProgramSource source{{{Stage::vertex, "a.vert", glsl("void main() { gl_Position = vec4(1); }")}}};
    if (stage == Stage::vertex) source.shaders.clear();
    source.shaders.push_back(
        {stage, "split.glsl",
         glsl(fmt::format("#ifdef GL_ARB_made_up\n{}\n#else\n{}\n#endif", our_text, drivers_text))});
    source.shaders.back().driver_macros["GL_ARB_made_up"] = true;
    Diagnostics found;
    joined_readings(session().compiler().inspect(source, found).value(),
                    session().gl()->inspect(source, found).value(), source, found);
    for (const Diagnostic& error : found.all()) EXPECT_EQ(error.id, "readings-disagree");
    return to_text(found);
}

auto says(const std::string& subject, const std::string& drivers, const std::string& ours) {
    return AllOf(HasSubstr("split.glsl"), HasSubstr(subject + " is " + drivers + " to OpenGL"),
                 HasSubstr("and " + ours + " to gsplay"));
}

TEST(Reference, ADisagreementNamesTheVariableAndBothReadings) {
    const auto vertex = [](const std::string& drivers, const std::string& ours, const std::string& position) {
        return disagreements(Stage::vertex,
                             drivers + " void main() { gl_Position = vec4(" + position + "); }",
                             ours + " void main() {}");
    };
    EXPECT_THAT(vertex("uniform float gain;", "", "gain"), says("'gain'", "float", "not declared"));
    EXPECT_THAT(vertex("uniform int gain;", "uniform float gain;", "gain"), says("'gain'", "int", "float"));
    EXPECT_THAT(vertex("uniform float a[3];", "uniform float a[2];", "a[2]"),
                says("'a'", "float[3]", "float[2]"));
    EXPECT_THAT(vertex("uniform B { float a; };", "uniform float a;", "a"),
                says("'a'", "float in the block B", "float"));
    EXPECT_THAT(vertex("uniform vec2 a[2] = vec2[2](vec2(1), vec2(29, 1));",
                       "uniform vec2 a[2] = vec2[2](vec2(1), vec2(28, 1));", "a[1], a[0]"),
                says("'a[1][0]'", "29", "28"));
    EXPECT_THAT(vertex("uniform float a = 2900.0;", "uniform float a = 2899.0;", "a"),
                says("'a'", "2900", "2899"));
    EXPECT_THAT(vertex("uniform int a;", "uniform int a = 1;", "a"),
                AllOf(says("'a'", "0", "1"), HasSubstr("NVIDIA")));
    EXPECT_THAT(vertex("uniform int a = 100000001;", "uniform int a = 100000000;", "a"),
                says("'a'", "100000001", "100000000"));
    EXPECT_THAT(vertex("uniform isampler2D map;", "uniform sampler3D map;", "textureSize(map, 0).x"),
                says("'map'", "isampler2D at binding 0", "sampler3D at binding 0"));
    EXPECT_THAT(vertex("in vec4 place;", "", "place"), says("'place'", "vec4", "not declared"));
    EXPECT_THAT(vertex("layout(location = 2) in vec4 a;", "layout(location = 1) in vec4 a;", "a"),
                says("'a'", "2", "1"));

    const auto writing = [](const char* code) {
        return fmt::format("void main() {{ gl_Position = vec4(1); {} }}", code);
    };
    EXPECT_THAT(disagreements(Stage::vertex, writing("gl_PointSize = 2.0;"), writing("")),
                says("'gl_PointSize'", "written", "never written"));
    EXPECT_THAT(
        disagreements(Stage::vertex, writing("gl_ClipDistance[0] = gl_ClipDistance[1] = 1.0;"), writing("")),
        says("'gl_ClipDistance'", "2", "0"));
    EXPECT_THAT(disagreements(Stage::fragment, "out vec4 a; void main() { a = vec4(1); }",
                              "out vec4 b; void main() { b = vec4(1); }"),
                says("'a'", "vec4", "not declared"));
    const auto emitting = [](int most) {
        return fmt::format(
            "layout(points) in; layout(points, max_vertices = {}) out; void main() {{ gl_Position = vec4(1); "
            "EmitVertex(); }}",
            most);
    };
    EXPECT_THAT(
        disagreements(Stage::geometry, emitting(2), emitting(1)),
        says("layout", "points to points with max_vertices = 2", "points to points with max_vertices = 1"));
}

}  // namespace
}  // namespace gsplay::test
