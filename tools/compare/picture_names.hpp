#pragma once

#include <string>
#include <vector>

#include "common/scene/scene.hpp"

/// Names for the files that a batch writes. They come from where each scene is, and never from what it says.
/// No two are the same, in any letter case, and none holds a path separator.
namespace gsplay {

/// As short as tells the scenes of this batch apart: "kites", "day__sky" and "night__sky".
std::vector<std::string> picture_names(const std::vector<SceneRef>& scenes);

/// By the way from the golden folder to the scene, so that it depends neither on other scenes, nor on the
/// working folder, nor on where the project is checked out: "scenes__day__sky" for "../scenes/day/sky.toml".
/// A way that cannot be read back from such a name gets a hash too.
std::string golden_name(const SceneRef& scene, const std::filesystem::path& golden);

/// Letters, digits, '-' and '_' of any script stay; all else becomes '_'.
std::string file_name_part(std::string_view text);

}  // namespace gsplay
