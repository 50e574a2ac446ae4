#pragma once

#include "common/scene/file/description.hpp"

namespace gsplay::scene {

/// Reads a scene file and its shaders. Throws `Refusal`.
std::unique_ptr<Description> describe_file(const std::filesystem::path& file, const SceneOptions& options,
                                           FileSet& files, Diagnostics& warnings);

}  // namespace gsplay::scene
