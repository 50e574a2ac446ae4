#include <gtest/gtest.h>

#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"
#include "tools/compare/frames.hpp"

namespace gsplay::test {
namespace {

/// The lines of the probes that fail, on OpenGL and then on Vulkan.
std::vector<int> failing_probe_lines(const std::string& commands, const std::string& shaders = R"(
[vertex shader]
in vec4 piglit_vertex;
uniform float z;
void main() { gl_Position = piglit_vertex + vec4(gl_InstanceID, 0, z, 0); }
[fragment shader]
uniform vec4 color = vec4(0, 1, 0, 1);
uniform sampler2D picture;
void main() { gl_FragColor = color + texture(picture, gl_FragCoord.xy / vec2(16, 8)); }
)") {
    const Scratch folder;
    const auto file = folder.write("a.shader_test",
                                   "[test]\n" + commands + "\n[require]\nGLSL >= 1.50\nSIZE 16 8" + shaders);
    const Loaded loaded = session().load({SceneRef::Kind::shader_test, "a", {file}}, {});
    if (loaded.diagnostics.failed()) throw std::runtime_error(to_text(loaded.diagnostics));
    session().draw_frame({});
    std::vector<int> lines;
    for (const Api api : {Api::gl, Api::vk})
        for (const Probe& probe : loaded.plan->probes)
            if (check_probe(probe, session().read(api, probe.target).view()))
                lines.push_back(probe.where.line);
    Diagnostics messages;
    session().collect_validation(messages);
    EXPECT_EQ(to_text(messages), "");
    return lines;
}

TEST(DrawnShaderTest, ProbesSeeThePictureOfTheirMomentFromTheBottomLeft) {
    EXPECT_EQ(failing_probe_lines("draw instanced rect ortho 2 0 0 4 2\n"
                                  "probe rect rgba (8, 0, 4, 2) (0, 1, 0, 1)\n"
                                  "probe rect rgba (8, 0, 4, 3) (0, 1, 0, 1)\n"
                                  "clear color 0 0 1 0\n"
                                  "clear\n"
                                  "probe all rgba 0 0 1 0\n"
                                  "probe rgba 0 0 0 0 1 1"),
              (std::vector{4, 8, 4, 8}));
}

TEST(DrawnShaderTest, TexturesAndDepthWork) {
    EXPECT_EQ(failing_probe_lines("enable GL_DEPTH_TEST\n"
                                  "uniform vec4 color 0 0 0 0\n"
                                  "texture rgbw 0 (8, 8)\n"
                                  "draw rect -1 -1 2 2\n"
                                  "probe depth 3 3 0.5\n"
                                  "probe depth 3 3 0.6\n"
                                  "uniform float z 0.5\n"
                                  "uniform vec4 color 1 1 1 1\n"
                                  "draw rect -1 -1 2 2\n"
                                  "relative probe rgb (0, 0) (1, 0, 0)\n"
                                  "relative probe rgb (1, 0) (0, 1, 0)\n"
                                  "relative probe rgb (0, 1) (0, 0, 1)"),
              (std::vector{7, 7}));
}

TEST(DrawnShaderTest, EitherVertexProvokesInEveryTopology) {
    const std::string shaders = R"(
[vertex shader]
const vec2 corners[3] = vec2[3](vec2(-1, -1), vec2(3, -1), vec2(-1, 3));
uniform int skipped;
out Corner { flat vec4 color; } corner;
void main() {
    // Only the last triangle of a strip or fan of four vertices has an area.
    gl_Position = vec4(corners[max(gl_VertexID - skipped, 0)], 0, 1);
    corner.color = vec4(gl_VertexID / 4.0);
}
[fragment shader]
in Corner { flat vec4 color; } corner;
void main() { gl_FragColor = corner.color; }
)";
    const std::string passing_on = R"([geometry shader]
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in Corner { flat vec4 color; } corners[];
out Corner { flat vec4 color; } corner;
void main() {
    for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; corner.color = corners[i].color; EmitVertex(); }
}
)";
    for (const std::string& more : {std::string(), passing_on})
        EXPECT_EQ(failing_probe_lines("provoking vertex first\n"
                                      "draw arrays GL_TRIANGLES 0 3\nprobe all rgb 0 0 0\n"
                                      "uniform int skipped 1\n"
                                      "draw arrays GL_TRIANGLE_STRIP 0 4\nprobe all rgb 0.25 0.25 0.25\n"
                                      "draw arrays GL_TRIANGLE_FAN 0 4\nprobe all rgb 0.5 0.5 0.5\n"
                                      "provoking vertex last\n"
                                      "draw arrays GL_TRIANGLE_STRIP 0 4\nprobe all rgb 0.75 0.75 0.75",
                                      shaders + more),
                  std::vector<int>{})
            << more;
}

TEST(DrawnShaderTest, DefaultLevelsReachAnEvaluationShaderWithNoControlShader) {
    EXPECT_EQ(failing_probe_lines("draw rect patch -1 -1 2 2\nprobe all rgba 0.125 0.125 0.125 0.125\n"
                                  "patch parameter default level outer 2 1 1 4\n"
                                  "patch parameter default level inner 6 8\n"
                                  "draw rect patch -1 -1 2 2\nprobe all rgba 0.25 0.5 0.75 1",
                                  R"(
[vertex shader passthrough]
[tessellation evaluation shader]
#version 400
layout(quads) in;
out vec4 levels;
void main() {
    gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0, 1);
    levels = vec4(gl_TessLevelOuter[0], gl_TessLevelOuter[3], gl_TessLevelInner[0], gl_TessLevelInner[1]) / 8;
}
[fragment shader]
in vec4 levels;
void main() { gl_FragColor = levels; }
)"),
              std::vector<int>{});
}

TEST(DrawnShaderTest, HexadecimalIsBitsWithNoSignAndAValueWithOne) {
    EXPECT_EQ(failing_probe_lines("uniform ivec3 whole -0x10 0xfffffff0 -0x80000000\n"
                                  "uniform vec2 real -0x10 0x3f800000\n"
                                  "draw rect -0x1 -0x1 2 2\nprobe all rgb 1 1 0",
                                  R"(
[vertex shader passthrough]
[fragment shader]
uniform ivec3 whole;
uniform vec2 real;
void main() { gl_FragColor = vec4(whole == ivec3(-16, -16, 1 << 31), real == vec2(-16, 1), 0, 1); }
)"),
              std::vector<int>{});
}

TEST(DrawnShaderTest, GetsAVertexShaderWhereItHasOnlyAFragmentShader) {
    const Scratch folder;
    const auto file =
        folder.write("a.shader_test",
                     "[require]\nGLSL >= 1.20\n[fragment shader]\nvoid main() { gl_FragColor = vec4(1); }\n"
                     "[test]\ndraw rect -1 -1 1 2\nprobe rgb 124 0 1 1 1\nprobe rgb 125 0 0 0 0\n");
    const Loaded loaded = session().load({SceneRef::Kind::shader_test, "a", {file}}, {});
    ASSERT_FALSE(loaded.diagnostics.failed()) << to_text(loaded.diagnostics);
    session().draw_frame({});
    for (const Api api : {Api::gl, Api::vk})
        for (const Probe& probe : loaded.plan->probes)
            EXPECT_FALSE(check_probe(probe, session().read(api, probe.target).view()));
}

}  // namespace
}  // namespace gsplay::test
