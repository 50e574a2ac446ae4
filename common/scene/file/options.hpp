#pragma once

#include <glm/vec2.hpp>

#include "common/plan/via.hpp"
#include "common/shader/source.hpp"

namespace gsplay {

/// What the command line changes in a scene. The strings are as typed.
struct SceneOptions {
    std::optional<glm::ivec2> size{};
    std::vector<std::string> sets{};     ///< NAME=VALUE
    std::vector<std::string> defines{};  ///< NAME or NAME=VALUE
    std::vector<std::filesystem::path> include_folders{};
    std::string mesh{};                   ///< A file or a built-in shape.
    std::vector<std::string> textures{};  ///< NAME=FILE
    bool without_geometry_stage = false;
    std::optional<Via> via{};

    [[nodiscard]] ShaderOptions for_shaders() const { return {defines, include_folders}; }
};

}  // namespace gsplay
