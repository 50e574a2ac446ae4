#include <assimp/MemoryIOWrapper.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <mutex>
#include <span>

#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/model_text.hpp"
#include "common/assets/mesh/named_files.hpp"
#include "common/base/files.hpp"
#include "common/base/limits.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

/// Gives Assimp whole files from memory, and notes each that it asks for.
class GltfFiles : public Assimp::IOSystem {
public:
    GltfFiles(const fs::path& model, std::string bytes, FileSet& files) : model_(model), files_(files) {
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

    /// Why a file that is there was not handed over.
    mutable std::optional<Diagnostic> refusal;

private:
    const std::string* find(const fs::path& file) const {
        if (contents_.contains(file)) return &contents_[file];
        try {
            refuse_private_asset(file, model_.parent_path(), {model_});
            files_.insert(file);
            return &(contents_[file] = read_file(file, limits::mesh_file_bytes));
        } catch (const Refusal& refused) {
            if (refused.diagnostic.id != "missing-file") refusal = refused.diagnostic;
            return nullptr;
        }
    }

    const fs::path& model_;
    FileSet& files_;
    mutable std::map<fs::path, std::string> contents_;
};

/// Assimp reports dropped faces only in its log, of which a process has one.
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

    void write(const char* message) override { text_ += message; }
    [[nodiscard]] bool says(std::string_view words) const { return text_.find(words) != std::string::npos; }

private:
    inline static std::mutex in_use;
    std::scoped_lock<std::mutex> lock_{in_use};
    std::string text_;
};

TextureSource base_color_of(const aiScene& scene, const aiMaterial& material, const fs::path& file) {
    aiColor4D color(1, 1, 1, 1);
    if (material.Get(AI_MATKEY_BASE_COLOR, color) != AI_SUCCESS) material.Get(AI_MATKEY_COLOR_DIFFUSE, color);

    aiString name;
    if (material.GetTexture(aiTextureType_BASE_COLOR, 0, &name) != AI_SUCCESS &&
        material.GetTexture(aiTextureType_DIFFUSE, 0, &name) != AI_SUCCESS)
        return {.texels = {{color.r, color.g, color.b, color.a}}};

    TextureSource source{.tint = {color.r, color.g, color.b, color.a}};
    const aiTexture* held = scene.GetEmbeddedTexture(name.C_Str());
    if (held != nullptr && held->mHeight == 0)
        source.embedded =
            std::make_shared<std::string>(reinterpret_cast<const char*>(held->pcData), held->mWidth);
    else
        source.files = {find_named_file(decoded_uri(name.C_Str()), {file.parent_path()})};
    return source;
}

void add_gltf_vertices(const aiMesh& mesh, const glm::mat4& transform, MeshBuilder& builder) {
    const glm::mat3 linear(transform);
    const glm::mat3 for_normals = glm::transpose(glm::inverse(linear));
    const auto vector = [](const aiVector3D& v) { return glm::vec3(v.x, v.y, v.z); };
    const bool has_coordinates = mesh.HasTextureCoords(0);
    const bool has_colors = mesh.HasVertexColors(0);
    builder.has_coordinates |= has_coordinates;
    builder.has_colors |= has_colors;
    for (unsigned index = 0; index < mesh.mNumVertices; ++index) {
        MeshVertex& vertex = builder.vertices.emplace_back();
        vertex.position = transform * glm::vec4(vector(mesh.mVertices[index]), 1);
        if (mesh.HasNormals()) vertex.normal = for_normals * vector(mesh.mNormals[index]);
        if (has_coordinates) vertex.coordinates = vector(mesh.mTextureCoords[0][index]);
        if (has_colors) vertex.color = glm::make_vec4(&mesh.mColors[0][index].r);
        if (!mesh.HasTangentsAndBitangents()) continue;
        const glm::vec3 tangent = linear * vector(mesh.mTangents[index]);
        const glm::vec3 bitangent = linear * vector(mesh.mBitangents[index]);
        vertex.tangent = {tangent, glm::sign(glm::dot(glm::cross(vertex.normal, tangent), bitangent))};
    }
}

void add_gltf_mesh(const aiMesh& mesh, const glm::mat4& transform, const fs::path& file,
                   MeshBuilder& builder) {
    const auto first = static_cast<std::uint32_t>(builder.vertices.size());
    if (first + std::size_t{mesh.mNumVertices} > limits::vertices)
        refuse("past-limit", {file}, fmt::format("the model has more than {} vertices", limits::vertices));
    if (mesh.mVertices == nullptr && mesh.mNumVertices > 0)
        refuse("bad-model", {file}, "the model has a mesh with no positions");
    add_gltf_vertices(mesh, transform, builder);

    const bool mirrored = glm::determinant(glm::mat3(transform)) < 0;
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
        corners.clear();
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            if (index >= mesh.mNumVertices)
                refuse("bad-model", {file}, "the model has an index that is out of range");
            corners.push_back(first + index);
        }
        if (mirrored && corners.size() == 3) std::swap(corners[1], corners[2]);
        add_face(builder, mesh.mMaterialIndex, corners);
    }
    for (std::uint32_t point = first; !mesh.HasFaces() && point < builder.vertices.size(); ++point)
        add_face(builder, mesh.mMaterialIndex, {&point, 1});
}

/// Gathers every node's meshes into one.
MeshBuilder flattened(const aiScene& scene, const fs::path& file) {
    MeshBuilder builder;
    // Assimp adds one material of its own.
    for (const aiMaterial* material :
         std::span(scene.mMaterials, scene.mNumMaterials > 1 ? scene.mNumMaterials : 0))
        builder.materials.push_back({material->GetName().C_Str(), base_color_of(scene, *material, file)});
    std::vector<std::pair<const aiNode*, glm::mat4>> waiting{{scene.mRootNode, glm::mat4(1)}};
    while (!waiting.empty()) {
        const aiNode& node = *waiting.back().first;
        const glm::mat4 transform =
            waiting.back().second * glm::transpose(glm::make_mat4(&node.mTransformation.a1));
        waiting.pop_back();
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
            if (index < scene.mNumMeshes) add_gltf_mesh(*scene.mMeshes[index], transform, file, builder);
        for (unsigned child = node.mNumChildren; child > 0; --child)
            waiting.emplace_back(node.mChildren[child - 1], transform);
    }
    return builder;
}

}  // namespace

MeshBuilder read_gltf(std::string bytes, const fs::path& file, FileSet& files) {
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
    if (bytes.starts_with("glTF") && bytes.size() >= 12)
        require_size(bytes, binary_number<std::uint32_t>(&bytes[8]), file);

    const AssimpLog log;
    Assimp::Importer importer;
    auto* gltf_files = new GltfFiles(file, std::move(bytes), files);
    importer.SetIOHandler(gltf_files);  // It takes them over.
    const aiScene* scene = importer.ReadFile(file.string(), 0);
    if (gltf_files->refusal) throw Refusal(*gltf_files->refusal);
    if (log.says("out-of-range")) refuse("bad-model", {file}, "the model has an index that is out of range");
    if (std::string_view(importer.GetErrorString()).starts_with("No suitable reader"))
        refuse("bad-model", {file}, "the model is truncated or damaged, or it is not glTF 2.0");
    if (scene == nullptr || scene->mRootNode == nullptr)
        refuse("bad-model", {file}, fmt::format("cannot read the model: {}", importer.GetErrorString()));
    return flattened(*scene, file);
}

}  // namespace gsplay
