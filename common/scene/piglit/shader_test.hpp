#pragma once

#include <string_view>

#include "common/scene/scene.hpp"

namespace gsplay {

/// A piglit `shader_test` file as a scene. Throws `Refusal`.
std::unique_ptr<Scene> read_shader_test(const std::filesystem::path& file, const SceneOptions& options,
                                        FileSet& files, Diagnostics& warnings);

/// The same for text that is already read. `file` only names it in messages.
std::unique_ptr<Scene> parse_shader_test(std::string_view text, const std::filesystem::path& file,
                                         const SceneOptions& options, Diagnostics& warnings);

}  // namespace gsplay
