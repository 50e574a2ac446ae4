#include "common/assets/mesh/model.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <mutex>
#include <span>

#include "common/assets/mesh/draft.hpp"
#include "common/assets/mesh/named_files.hpp"
#include "common/assets/mesh/obj_text.hpp"
#include "common/assets/mesh/shapes.hpp"
#include "common/assets/mesh/truncation.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_model(const fs::path& file, const std::string& cause) {
    refuse("bad-model", {file}, cause);
}

std::string without_byte_order_mark(std::string bytes) {
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
    return bytes;
}

void check_whole(std::string_view bytes, const fs::path& file) {
    if (bytes.empty()) refuse_model(file, "the model is empty");
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
        refuse("utf-16", {file}, "the model is saved as UTF-16", "Save it as UTF-8.");
    if (bytes.starts_with("version https://git-lfs"))
        refuse("bad-model", {file}, "this is a Git LFS pointer, not the model",
               "Fetch it with git lfs pull.");
    if (const auto cause = truncation_of(bytes, lower_case_extension(file)))
        refuse_model(file, "the model is truncated or damaged: " + *cause);
}

std::string as_assimp_needs(std::string bytes, const fs::path& file) {
    const std::string extension = lower_case_extension(file);
    if (extension == ".obj") return checked_obj(bytes, file);
    if (extension == ".stl") bytes.resize(std::min(bytes.size(), binary_stl_size(bytes)));
    // Where a binary PLY's first byte happens to be a line feed, Assimp may take it as part of the header's
    // end.
    // An edge of one byte, which nothing reads, goes first instead.
    constexpr std::string_view mark = "end_header\n";
    const std::size_t end = extension == ".ply" ? bytes.find(mark) : std::string::npos;
    if (end != std::string::npos && bytes[end + mark.size()] == '\n' && bytes.find("format binary") < end &&
        bytes.find("\nelement ") < end) {
        bytes.insert(end + mark.size(), 1, '\0');
        bytes.insert(bytes.find("\nelement "), "\nelement edge 1\nproperty uchar unused");
    }
    return bytes;
}

/// Gives Assimp whole files from memory, and notes each that it asks for.
class ModelFiles : public Assimp::IOSystem {
public:
    ModelFiles(const fs::path& model, std::string bytes, FileSet& files)
        : folders{model.parent_path()}, files_(files) {
        contents_[model] = std::move(bytes);
    }

    bool Exists(const char* file) const override { return find(file) != nullptr; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }
    Assimp::IOStream* Open(const char* file, const char* /*mode*/) override {
        const std::string* bytes = find(file);
        if (bytes == nullptr) return nullptr;
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes->data()),
                                          bytes->size());
    }

    /// Where the materials' pictures are looked for: beside their MTL files, then beside the model.
    mutable std::vector<fs::path> folders;

private:
    const std::string* find(const fs::path& asked) const {
        if (contents_.contains(asked)) return &contents_[asked];
        const bool is_materials = lower_case_extension(asked).starts_with(".mtl");
        const fs::path& home = folders.back();
        const fs::path within = asked.lexically_relative(home);
        const fs::path file =
            is_materials && !within.empty() ? find_named_file(within.string(), {home}) : asked;
        files_.insert(file);
        try {
            std::string bytes = read_file(file, limits::mesh_file_bytes);
            if (is_materials) folders.insert(folders.end() - 1, file.parent_path());
            return &(contents_[asked] =
                         is_materials ? without_byte_order_mark(std::move(bytes)) : std::move(bytes));
        } catch (const Refusal&) {
            return nullptr;
        }
    }

    FileSet& files_;
    mutable std::map<fs::path, std::string> contents_;
};

/// Assimp reports dropped faces and missing materials only in its log, of which a process has one.
class AssimpLog : public Assimp::LogStream {
public:
    AssimpLog() {
        Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)
            ->attachStream(this, Assimp::Logger::Warn | Assimp::Logger::Err);
    }
    ~AssimpLog() override {
        Assimp::DefaultLogger::get()->detachStream(this, Assimp::Logger::Warn | Assimp::Logger::Err);
        Assimp::DefaultLogger::kill();
    }
    AssimpLog(const AssimpLog&) = delete;
    AssimpLog& operator=(const AssimpLog&) = delete;

    void write(const char* message) override { text_ += message; }
    [[nodiscard]] bool says(std::string_view words) const { return text_.find(words) != std::string::npos; }

private:
    inline static std::mutex in_use;
    std::scoped_lock<std::mutex> lock_{in_use};
    std::string text_;
};

/// Assimp's own validation refuses point clouds, and its triangulation trusts every index.
void check_indices(const aiScene& scene, const fs::path& file) {
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        if (mesh->mVertices == nullptr && mesh->mNumVertices > 0)
            refuse_model(file, "the model has a mesh with no positions");
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mFaces != nullptr ? mesh->mNumFaces : 0))
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices))
                if (index >= mesh->mNumVertices)
                    refuse_model(file, fmt::format("the index {} is out of range: there are {} vertices",
                                                   index, mesh->mNumVertices));
    }
}

bool has_polygons(const aiScene& scene) {
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes))
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mFaces != nullptr ? mesh->mNumFaces : 0))
            if (face.mNumIndices > 3) return true;
    return false;
}

TextureSource base_color_of(const aiScene& scene, const aiMaterial& material, const fs::path& file,
                            const std::vector<fs::path>& folders) {
    aiColor4D color(1, 1, 1, 1);
    const bool multiplies = material.Get(AI_MATKEY_BASE_COLOR, color) == AI_SUCCESS;
    if (!multiplies && material.GetName() != aiString(AI_DEFAULT_MATERIAL_NAME))
        material.Get(AI_MATKEY_COLOR_DIFFUSE, color);

    aiString name;
    if (material.GetTexture(aiTextureType_BASE_COLOR, 0, &name) != AI_SUCCESS &&
        material.GetTexture(aiTextureType_DIFFUSE, 0, &name) != AI_SUCCESS)
        return {.texels = {{color.r, color.g, color.b, color.a}}};

    TextureSource source;
    if (multiplies) source.tint = {color.r, color.g, color.b, color.a};
    const aiTexture* held = scene.GetEmbeddedTexture(name.C_Str());
    if (held != nullptr && held->mHeight == 0)
        source.embedded =
            std::make_shared<std::string>(reinterpret_cast<const char*>(held->pcData), held->mWidth);
    else
        source.files = {find_named_file(
            lower_case_extension(file).starts_with(".gl") ? decoded_uri(name.C_Str()) : name.C_Str(),
            folders)};
    return source;
}

/// Gathers every node's meshes into one draft, with a part for each material and kind of primitive.
class ModelFlattener {
public:
    ModelFlattener(const aiScene& scene, const fs::path& file, const std::vector<fs::path>& folders)
        : scene_(scene), file_(file), folders_(folders) {}

    MeshDraft flatten() {
        std::vector<std::pair<const aiNode*, glm::mat4>> waiting{{scene_.mRootNode, glm::mat4(1)}};
        while (!waiting.empty()) {
            const aiNode& node = *waiting.back().first;
            const glm::mat4 transform =
                waiting.back().second * glm::transpose(glm::make_mat4(&node.mTransformation.a1));
            waiting.pop_back();
            for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
                if (index < scene_.mNumMeshes) add_mesh(*scene_.mMeshes[index], transform);
            for (unsigned child = node.mNumChildren; child > 0; --child)
                waiting.emplace_back(node.mChildren[child - 1], transform);
        }
        if (draft_.parts.empty()) refuse_model(file_, "the model has no vertices");
        return std::move(draft_);
    }

private:
    void add_mesh(const aiMesh& mesh, const glm::mat4& transform) {
        const auto first = static_cast<std::uint32_t>(draft_.vertices.size());
        if (first + std::size_t{mesh.mNumVertices} > limits::vertices)
            refuse("past-limit", {file_},
                   fmt::format("the model has more than {} vertices", limits::vertices));
        add_vertices(mesh, transform);

        const bool mirrored = glm::determinant(glm::mat3(transform)) < 0;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
            if (face.mNumIndices < 1 || face.mNumIndices > 3) continue;
            std::vector<std::uint32_t>& indices = indices_for(mesh.mMaterialIndex, face.mNumIndices);
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices))
                indices.push_back(first + index);
            if (mirrored && face.mNumIndices == 3) std::iter_swap(indices.end() - 2, indices.end() - 1);
        }
        for (unsigned index = 0; !mesh.HasFaces() && index < mesh.mNumVertices; ++index)
            indices_for(mesh.mMaterialIndex, 1).push_back(first + index);
    }

    void add_vertices(const aiMesh& mesh, const glm::mat4& transform) {
        const glm::mat3 linear(transform);
        const glm::mat3 for_normals = glm::transpose(glm::inverse(linear));
        const auto vector = [](const aiVector3D& v) { return glm::vec3(v.x, v.y, v.z); };
        const bool has_coordinates = mesh.HasTextureCoords(0);
        const bool has_colors = mesh.HasVertexColors(0);
        const std::size_t first = draft_.vertices.size();
        draft_.vertices.resize(first + mesh.mNumVertices);
        draft_.has_coordinates |= has_coordinates;
        draft_.has_colors |= has_colors;
        for (unsigned index = 0; index < mesh.mNumVertices; ++index) {
            DraftVertex& vertex = draft_.vertices[first + index];
            vertex.position = transform * glm::vec4(vector(mesh.mVertices[index]), 1);
            if (!std::isfinite(vertex.position.x + vertex.position.y + vertex.position.z))
                refuse_model(file_, "the model has a position that is not a finite number");
            if (mesh.HasNormals()) vertex.normal = for_normals * vector(mesh.mNormals[index]);
            if (has_coordinates) vertex.coordinates = vector(mesh.mTextureCoords[0][index]);
            if (has_colors) vertex.color = glm::make_vec4(&mesh.mColors[0][index].r);
            if (!mesh.HasTangentsAndBitangents()) continue;
            const glm::vec3 tangent = linear * vector(mesh.mTangents[index]);
            const glm::vec3 bitangent = linear * vector(mesh.mBitangents[index]);
            vertex.tangent = {tangent, glm::sign(glm::dot(glm::cross(vertex.normal, tangent), bitangent))};
        }
    }

    std::vector<std::uint32_t>& indices_for(unsigned material, unsigned corners) {
        const auto [found, is_new] = parts_.try_emplace({material, corners}, draft_.parts.size());
        if (is_new) {
            DraftPart part{
                std::array{Topology::points, Topology::lines, Topology::triangles}.at(corners - 1)};
            if (material < scene_.mNumMaterials && has_materials()) {
                part.material = scene_.mMaterials[material]->GetName().C_Str();
                part.base_color = base_color_of(scene_, *scene_.mMaterials[material], file_, folders_);
            }
            draft_.parts.push_back(std::move(part));
        }
        return draft_.parts[found->second].indices;
    }

    /// Assimp adds one material of its own to these formats.
    [[nodiscard]] bool has_materials() const {
        return scene_.mNumMaterials > 1 || scene_.mMaterials[0]->GetTextureCount(aiTextureType_DIFFUSE) > 0;
    }

    const aiScene& scene_;
    const fs::path& file_;
    const std::vector<fs::path>& folders_;
    MeshDraft draft_;
    std::map<std::pair<unsigned, unsigned>, std::size_t> parts_;
};

MeshDraft import_model(const fs::path& file, const Location& named_at, FileSet& files,
                       Diagnostics& warnings) {
    files.insert(file);
    std::string bytes = without_byte_order_mark(read_file(file, limits::mesh_file_bytes, named_at));
    check_whole(bytes, file);
    bytes = as_assimp_needs(std::move(bytes), file);

    const AssimpLog log;
    Assimp::Importer importer;
    auto* model_files = new ModelFiles(file, std::move(bytes), files);
    importer.SetIOHandler(model_files);  // It takes them over.
    const aiScene* scene = importer.ReadFile(file.string(), 0);
    if (log.says("out-of-range")) refuse_model(file, "the model has an index that is out of range");
    if (scene != nullptr) check_indices(*scene, file);
    if (scene != nullptr && has_polygons(*scene)) scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    if (lower_case_extension(file).starts_with(".gl") &&
        std::string_view(importer.GetErrorString()).starts_with("No suitable reader"))
        refuse_model(file, "the model is truncated or damaged, or it is not glTF 2.0");
    if (scene == nullptr || scene->mRootNode == nullptr)
        refuse_model(file, fmt::format("cannot read the model: {}", importer.GetErrorString()));
    if (log.says("Unable to locate material file"))
        warnings.warning("missing-material", {file}, "the material file that the model names is missing");
    return ModelFlattener(*scene, file, model_files->folders).flatten();
}

}  // namespace

bool is_model_file(const fs::path& file) {
    const std::string extension = lower_case_extension(file);
    return extension == ".obj" || extension == ".gltf" || extension == ".glb" || extension == ".ply" ||
           extension == ".stl";
}

Mesh read_model(const fs::path& file, const Location& named_at, FileSet& files, Diagnostics& warnings) {
    if (!is_model_file(file))
        refuse("bad-model", named_at.file.empty() ? Location{file} : named_at,
               fmt::format("{} is not named as an OBJ, glTF, PLY or STL file", file.string()),
               file.has_extension()
                   ? "Convert it to one of those."
                   : scene::suggestion(file.string(), {shape_names.begin(), shape_names.end()},
                                       "built-in shapes"));
    MeshDraft draft = import_model(file, named_at, files, warnings);
    merge_equal_vertices(draft);
    return finish_mesh(std::move(draft));
}

}  // namespace gsplay
