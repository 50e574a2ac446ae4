#pragma once

#include "common/assets/mesh/mesh.hpp"
#include "common/assets/mesh/mesh_builder.hpp"
#include "common/base/files.hpp"

namespace gsplay {

/// Whether the name ends in .obj, .gltf, .glb, .ply or .stl, in any letter case.
bool is_model_file(const std::filesystem::path& file);

/// Adds the file and those that it refers to to `files`. Throws `Refusal`.
Mesh read_model(const std::filesystem::path& file, const Location& named_at, FileSet& files,
                Diagnostics& warnings);

// One reader for each format. They add the further files that they look for to `files`, and throw `Refusal`.

MeshBuilder read_obj(std::string_view bytes, const std::filesystem::path& file, FileSet& files,
                     Diagnostics& warnings);
/// Text or binary, as are the next two.
MeshBuilder read_gltf(std::string bytes, const std::filesystem::path& file, FileSet& files);
MeshBuilder read_ply(std::string_view bytes, const std::filesystem::path& file);
MeshBuilder read_stl(std::string_view bytes, const std::filesystem::path& file);

}  // namespace gsplay
