#pragma once

#include <gtest/gtest.h>

#include "tests/support/drawing.hpp"

namespace gsplay::test::small {

inline constexpr Rgb black{0, 0, 0};
inline constexpr Rgb white{255, 255, 255};
inline constexpr Rgb red{255, 0, 0};
inline constexpr Rgb green{0, 255, 0};

/// A draw of the rectangle in the uniform `box`, at depth `z`, with `uv` from 0 to 1 across it.
inline std::string box(const std::string& keys, const std::string& shaders = "'paint.frag'") {
    return "[[draw]]\nshaders = ['box.vert', " + shaders + "]\ntopology = 'triangle_strip'\ncount = 4\n" +
           keys + "\n";
}

inline std::string glsl(const std::string& text) {
    return "#version 330 core\n" + text + "\n";
}

/// The files of a scene of 16x16 pixels, with `box.vert` and with `paint.frag`, which draws its uniform
/// `paint`.
inline Files small_scene(const std::string& scene, Files files = {}) {
    files["scene.toml"] = "size = [16, 16]\n" + scene;
    files["box.vert"] = glsl(R"(uniform vec4 box = vec4(-1, -1, 1, 1); uniform float z = 0.0; out vec2 uv;
        void main() {
            uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
            gl_Position = vec4(mix(box.xy, box.zw, uv), z, 1);
        })");
    files["paint.frag"] =
        glsl("uniform vec4 paint = vec4(1); out vec4 color; void main() { color = paint; }");
    return files;
}

/// Draws a small scene, and expects the same pixels from both APIs.
inline Pictures draw_alike(const std::string& scene, const Files& files = {}, const Drawing& how = {}) {
    Pictures pictures = draw(small_scene(scene, files), how);
    EXPECT_EQ(pictures.differing(), 0);
    return pictures;
}

}  // namespace gsplay::test::small
