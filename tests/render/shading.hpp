#pragma once

#include <gtest/gtest.h>

#include "tests/support/drawing.hpp"

namespace gsplay::test {

/// One triangle over an 8 by 8 picture.
struct Shading {
    std::string version = "330 core";
    std::string vertex{};  ///< Declarations.
    std::string vertex_body{};
    std::string fragment{};
    std::string color{};  ///< A vec3.
    std::string draw{};   ///< Keys of the scene's draw.
};

inline const std::string cover =
    "gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);";

inline Files files_of(const Shading& shading) {
    const std::string version = "#version " + shading.version + "\n";
    return {
        {"scene.toml", "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ncount = 3\n" + shading.draw},
        {"a.vert", version + shading.vertex + "\nvoid main() { " + cover + shading.vertex_body + " }"},
        {"a.frag", version + shading.fragment + "\nout vec4 result; void main() { result = vec4(vec3(" +
                       shading.color + ") / 255.0, 1); }"}};
}

inline Pictures drawn_alike(const Files& files) {
    Pictures pictures = draw(files);
    EXPECT_EQ(pictures.differing(), 0) << "Vulkan has " << testing::PrintToString(pixel(pictures.vk, 0, 0));
    return pictures;
}

inline Rgb shade(const Shading& shading) {
    return drawn_alike(files_of(shading)).at(0, 0);
}

}  // namespace gsplay::test
