#include "common/assets/mesh/model.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/assets/mesh/named_files.hpp"
#include "common/assets/mesh/shapes.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"
#include "common/base/text.hpp"
#include "common/base/utf16.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

MeshBuilder parse_model(std::string bytes, const fs::path& file, FileSet& files, Diagnostics& warnings) {
    if (bytes.empty()) refuse("bad-model", {file}, "the model is empty");
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
        refuse("utf-16", {file}, "the model is broken UTF-16", "Save it as UTF-8.");
    if (bytes.starts_with("version https://git-lfs"))
        refuse("bad-model", {file}, "this is a Git LFS pointer, not the model",
               "Fetch it with git lfs pull.");
    const std::string extension = lower_case_extension(file);
    if (extension == ".obj") return read_obj(bytes, file, files, warnings);
    if (extension == ".ply") return read_ply(bytes, file);
    if (extension == ".stl") return read_stl(bytes, file);
    return read_gltf(std::move(bytes), file, files);
}

void check_model(const MeshBuilder& builder, const fs::path& file) {
    if (builder.vertices.empty()) refuse("bad-model", {file}, "the model has no vertices");
    if (builder.vertices.size() > limits::vertices)
        refuse("past-limit", {file}, fmt::format("the model has more than {} vertices", limits::vertices));
    for (const MeshVertex& vertex : builder.vertices)
        if (!std::isfinite(vertex.position.x + vertex.position.y + vertex.position.z))
            refuse("bad-model", {file}, "the model has a position that is not a finite number");
    for (const MeshMaterial& material : builder.materials)
        for (const fs::path& picture : material.base_color.files)
            refuse_private_asset(picture, file.parent_path(), {file});
}

}  // namespace

bool is_model_file(const fs::path& file) {
    return is_among(lower_case_extension(file), ".obj .gltf .glb .ply .stl");
}

Mesh read_model(const fs::path& file, const Location& named_at, FileSet& files, Diagnostics& warnings) {
    if (!is_model_file(file))
        refuse("bad-model", named_at.file.empty() ? Location{file} : named_at,
               fmt::format("{} is not named as an OBJ, glTF, PLY or STL file", file.string()),
               file.has_extension()
                   ? "Convert it to one of those."
                   : suggestion(file.string(), {shape_names.begin(), shape_names.end()}, "built-in shapes"));
    files.insert(file);
    MeshBuilder builder =
        parse_model(from_utf16(read_file(file, limits::mesh_file_bytes, named_at)), file, files, warnings);
    check_model(builder, file);
    if (builder.parts.empty())
        for (std::uint32_t point = 0; point < builder.vertices.size(); ++point)
            add_face(builder, 0, {&point, 1});
    merge_equal_vertices(builder);
    return finish_mesh(std::move(builder));
}

}  // namespace gsplay
