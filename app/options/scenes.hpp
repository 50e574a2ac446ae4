#pragma once

#include "common/scene/scene.hpp"

namespace gsplay {

/// The folder that holds `examples/` and `shaders/`: the checkout, or the installed copy.
std::filesystem::path data_folder();

/// The shipped examples, in order.
std::vector<SceneRef> examples();
/// Those, and then the course's broken scenes, which a command takes only where they are named.
std::vector<SceneRef> lesson_scenes();

/// The scenes that command-line arguments stand for. Throws `Refusal`.
std::vector<SceneRef> find_scenes(const std::vector<std::string>& arguments);
/// The same, or all examples where there is no argument. Never empty.
std::vector<SceneRef> find_scenes_or_examples(const std::vector<std::string>& arguments);
/// The same, for a command that takes exactly one.
SceneRef find_scene(const std::vector<std::string>& arguments);

/// Whether a file's name is that of a scene, a piglit test or a shader.
bool names_a_scene_or_shader(const std::filesystem::path& file);

}  // namespace gsplay
