#include <gtest/gtest.h>

#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

/// Draws one shader file with no scene, at 100 by 100.
Pictures draw_lone_shader(const std::string& name, const std::string& text, const std::string& mesh = {}) {
    const Scratch folder;
    const SceneRef ref{SceneRef::Kind::shader_files, name, {folder.write(name, text)}};
    const Loaded loaded = session().load(ref, {.size = glm::ivec2(100, 100), .mesh = mesh});
    if (loaded.diagnostics.failed()) throw std::runtime_error(to_text(loaded.diagnostics));
    session().draw_frame({});
    return {loaded, session().read(Api::gl, loaded.plan->screen),
            session().read(Api::vk, loaded.plan->screen)};
}

TEST(ShortScenes, ALoneFragmentShaderFillsThePictureWithCoordinatesFromTheBottomLeft) {
    const Pictures pictures = draw_lone_shader(
        "a.frag",
        "#version 330 core\nin vec2 vUv; out vec4 c; void main() { c = vec4(step(0.5, vUv), 1, 1); }");
    EXPECT_EQ(pictures.at(0, 99), (Rgb{0, 0, 255}));
    EXPECT_EQ(pictures.at(99, 99), (Rgb{255, 0, 255}));
    EXPECT_EQ(pictures.count({255, 255, 255}), 2500);
    EXPECT_EQ(pictures.differing(), 0);
}

TEST(ShortScenes, AGeometryShaderThatProjectsGetsPositionsAndNormalsInViewSpace) {
    const Pictures pictures = draw_lone_shader("a.geom", R"(#version 330 core
layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
in Corner { vec3 normal; } corners[]; uniform mat4 projection; out vec3 color;
void main() {
    vec3 face = normalize(cross(gl_in[1].gl_Position.xyz - gl_in[0].gl_Position.xyz, gl_in[2].gl_Position.xyz - gl_in[0].gl_Position.xyz));
    for (int i = 0; i < 3; ++i) {
        color = dot(face, corners[i].normal) > 0.999 ? vec3(0, 0, 1) : vec3(1, 0, 0);
        gl_Position = projection * gl_in[i].gl_Position;
        EmitVertex();
    }
})",
                                               "cube");
    EXPECT_EQ(pictures.at(50, 50), (Rgb{0, 0, 255}));
    EXPECT_EQ(pictures.count({255, 0, 0}), 0);
    EXPECT_NE(pictures.at(0, 0), (Rgb{0, 0, 255}));
    EXPECT_EQ(pictures.differing(), 0);
}

TEST(ShortScenes, ASkyBoxSurroundsTheEyeAndTakesSixFacesFromOneOption) {
    const Scratch folder;
    folder.write("sky.frag",
                 "#version 330 core\nin vec3 d; uniform samplerCube sky; out vec4 c; void main() { c = "
                 "texture(sky, d); }");
    const std::filesystem::path vertex =
        folder.write("sky.vert",
                     "#version 330 core\nin vec4 aPos; out vec3 d; uniform mat4 projection, view;"
                     "void main() { d = aPos.xyz; gl_Position = (projection * view * aPos).xyww; }");
    std::string option = "sky=";
    for (const char face : std::string("abcdef"))
        option +=
            folder.write(face + std::string(".ppm"), "P6 2 2 255\n" + std::string(12, face)).string() + ",";
    const Loaded loaded = session().load({SceneRef::Kind::shader_files, "sky", {vertex}},
                                         {.size = glm::ivec2(100, 100), .textures = {option}});
    ASSERT_EQ(to_text(loaded.diagnostics), "");
    session().draw_frame({});
    const Pictures pictures{loaded, session().read(Api::gl, loaded.plan->screen),
                            session().read(Api::vk, loaded.plan->screen)};
    // The eye looks along (-0.4, -0.5, -1). The top right corner is then in the middle of the last face, -z.
    EXPECT_EQ(pictures.at(99, 0), (Rgb{'f', 'f', 'f'}));
    EXPECT_EQ(pictures.differing(), 0);
}

TEST(ShortScenes, APointLightsShadowIsAsLargeAsSimilarTrianglesSay) {
    const std::string scene = R"(size = [80, 80]
camera = { eye = [0, 0, 1], orthographic = 8 }
uniforms = { lamp = [1, 0, 4], faces = '@cube_faces(lamp, 1, 10)' }
targets.distances = { kind = "cube", format = "depth", size = 128 }
objects.room = [{ mesh = "quad", scale = 4 }, { mesh = "quad", scale = 0.5, translate = [0, 1, 2] }]
[[draw]]
objects = "room"
target = "distances"
shaders = ["world.vert", "faces.geom", "distance.frag"]
[[draw]]
objects = "room"
shaders = ["seen.vert", "lit.frag"])";
    const Pictures pictures = draw(
        {{"scene.toml", scene},
         {"world.vert",
          "#version 330 core\nin vec4 aPos; uniform mat4 model; void main() { gl_Position = model * aPos; }"},
         {"faces.geom",
          "#version 330 core\nlayout(triangles) in; layout(triangle_strip, max_vertices = 18) out; uniform "
          "mat4 faces[6]; out vec3 place;\n"
          "void main() { for (int f = 0; f < 6; ++f) { for (int i = 0; i < 3; ++i) { gl_Layer = f; place = "
          "gl_in[i].gl_Position.xyz;\n"
          "gl_Position = faces[f] * gl_in[i].gl_Position; EmitVertex(); } EndPrimitive(); } }"},
         {"distance.frag",
          "#version 330 core\nin vec3 place; uniform vec3 lamp; void main() { gl_FragDepth = distance(place, "
          "lamp) / 10; }"},
         {"seen.vert",
          "#version 330 core\nin vec4 aPos; uniform mat4 model, MVP; out vec3 place; void main() { place = "
          "(model * aPos).xyz; gl_Position = MVP * aPos; }"},
         {"lit.frag",
          "#version 330 core\nin vec3 place; uniform vec3 lamp; uniform samplerCube distances; out vec4 c;\n"
          "void main() { c = texture(distances, place - lamp).r * 10 < distance(place, lamp) - 1 ? vec4(0, "
          "0, 1, 1) : vec4(1); }"}});
    // The small quad is behind the camera and half way to the lamp: its shadow is 2 by 2, around (-1, 2).
    EXPECT_EQ(pictures.count({0, 0, 255}), 400);
    EXPECT_EQ(pictures.at(20, 10), (Rgb{0, 0, 255}));
    EXPECT_EQ(pictures.at(39, 29), (Rgb{0, 0, 255}));
    EXPECT_EQ(pictures.differing(), 0);
}

}  // namespace
}  // namespace gsplay::test
