#pragma once

#include "common/assets/mesh/mesh_builder.hpp"
#include "common/assets/mesh/model.hpp"

/// One reader for each format. They add the further files that they look for to `files`, and throw `Refusal`.
namespace gsplay {

MeshBuilder read_obj(std::string_view bytes, const std::filesystem::path& file, FileSet& files,
                     Diagnostics& warnings);
/// Text or binary, as are the next two.
MeshBuilder read_gltf(std::string bytes, const std::filesystem::path& file, FileSet& files);
MeshBuilder read_ply(std::string_view bytes, const std::filesystem::path& file);
MeshBuilder read_stl(std::string_view bytes, const std::filesystem::path& file);

}  // namespace gsplay
