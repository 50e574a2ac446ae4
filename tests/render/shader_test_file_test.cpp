#include <gtest/gtest.h>

#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"
#include "tools/compare/probes.hpp"

namespace gsplay::test {
namespace {

/// The lines of the probes that fail, on OpenGL and then on Vulkan.
std::vector<int> failing_probe_lines(const std::string& commands) {
    const Scratch folder;
    const auto file = folder.write("a.shader_test", "[test]\n" + commands + R"(
[require]
GLSL >= 1.50
SIZE 16 8
[vertex shader]
in vec4 piglit_vertex;
uniform float z;
void main() { gl_Position = piglit_vertex + vec4(gl_InstanceID, 0, z, 0); }
[fragment shader]
uniform vec4 color = vec4(0, 1, 0, 1);
uniform sampler2D picture;
void main() { gl_FragColor = color + texture(picture, gl_FragCoord.xy / vec2(16, 8)); }
)");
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
