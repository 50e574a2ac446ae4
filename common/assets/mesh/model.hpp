#pragma once

#include "common/assets/mesh/mesh.hpp"
#include "common/base/files.hpp"

namespace gsplay {

/// Whether the name ends in .obj, .gltf, .glb, .ply or .stl, in any letter case.
bool is_model_file(const std::filesystem::path& file);

/// Adds the file and those that it refers to to `files`. Throws `Refusal`.
Mesh read_model(const std::filesystem::path& file, const Location& named_at, FileSet& files,
                Diagnostics& warnings);

}  // namespace gsplay
