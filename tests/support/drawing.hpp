#pragma once

#include <array>
#include <map>
#include <string>

#include "tools/session.hpp"

namespace gsplay::test {

/// Both APIs on llvmpipe and lavapipe, with validation, shared by the tests of one process. With
/// GSPLAY_TEST_GPU set in the environment it takes the default device.
Session& session();

using Rgb = std::array<int, 3>;

/// A scene drawn by both APIs.
struct Pictures {
    Loaded loaded;
    Image gl;
    Image vk;

    /// A pixel of the OpenGL picture, from the top left.
    [[nodiscard]] Rgb at(int x, int y) const;
    /// How many pixels of the OpenGL picture have this colour.
    [[nodiscard]] int count(Rgb color) const;
    /// How many pixels differ between the two, in any channel.
    [[nodiscard]] int differing() const;
};

Rgb pixel(const Image& image, int x, int y);

struct Drawing {
    SceneOptions options{};
    Conventions conventions{};
    FrameInput input{};
};

/// Draws a scene file. Throws, which fails the test, on an error or a validation message.
Pictures draw_file(const std::filesystem::path& scene, const Drawing& how = {});

/// Texts by file name. The scene is "scene.toml".
using Files = std::map<std::string, std::string>;

Pictures draw(const Files& files, const Drawing& how = {});
/// Loads and does not draw, for scenes that must be refused or warned about.
Diagnostics diagnose(const Files& files, const SceneOptions& options = {});

}  // namespace gsplay::test
