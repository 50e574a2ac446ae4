#include "common/assets/assets.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <variant>

#include "common/assets/mesh/mesh.hpp"
#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/shapes.hpp"
#include "common/base/system.hpp"

namespace gsplay {
namespace {

using system::FileStamp;
using system::stamp_of;

struct TextureRequest {
    TextureSource source;
    TextureKind kind = TextureKind::d2;
    Scalar scalar = Scalar::real;
    bool shadow = false;
    bool multisampled = false;

    bool operator==(const TextureRequest&) const = default;
};

struct CachedAsset {
    std::variant<MeshSource, TextureRequest> request;
    std::map<std::filesystem::path, FileStamp> stamps{};
    Diagnostics warnings{};
    std::shared_ptr<const Mesh> mesh{};
    std::map<Primitive, std::vector<Words>> indices{};
    std::shared_ptr<const Texture> texture{};

    /// Its size, or 0 while another holds it: dropping it would then free nothing.
    [[nodiscard]] std::size_t spare_bytes() const {
        if (texture.use_count() > 1 || mesh.use_count() > 1 || (mesh && mesh->positions.use_count() > 1))
            return 0;
        // Small things count for more than their size, which keeps the list short to search.
        std::size_t bytes = 64 << 10;
        if (texture) {
            for (const auto& level : texture->levels) bytes += level.size();
            const TextureSource& source = std::get<TextureRequest>(request).source;
            return bytes + source.texels.size() * sizeof(source.texels[0]) +
                   (source.embedded ? source.embedded->size() : 0);
        }
        for (const Words& stream : {mesh->positions, mesh->normals, mesh->coordinates, mesh->tangents,
                                    mesh->bitangents, mesh->colors})
            bytes += stream->size() * 4;
        for (const MeshPart& part : mesh->parts) bytes += part.indices->size() * 4;
        for (const auto& [primitive, parts] : indices)
            for (const Words& part : parts) bytes += part ? part->size() * 4 : 0;
        return bytes;
    }
};

}  // namespace

struct Assets::State {
    std::size_t spare_bytes = 0;
    std::list<CachedAsset> recent{};  ///< The last used is first.

    /// Moves the asset to the front if it is there and its files are unchanged.
    bool recall(const CachedAsset& wanted) {
        const auto found = std::ranges::find(recent, wanted.request, &CachedAsset::request);
        if (found == recent.end()) return false;
        const bool unchanged = std::ranges::all_of(
            found->stamps, [](const auto& stamped) { return stamp_of(stamped.first) == stamped.second; });
        if (unchanged)
            recent.splice(recent.begin(), recent, found);
        else
            recent.erase(found);
        return unchanged;
    }

    void keep(CachedAsset asset) {
        std::size_t spare = 0;
        recent.remove_if([&](const CachedAsset& older) {
            const std::size_t bytes = older.spare_bytes();
            spare += bytes;
            return bytes > 0 && spare > spare_bytes;
        });
        recent.push_front(std::move(asset));
    }
};

Assets::Assets(std::size_t spare_bytes) : state_(std::make_unique<State>(State{spare_bytes})) {}

Assets::~Assets() = default;

std::shared_ptr<const Mesh> Assets::mesh(const MeshSource& source, const Location& where, FileSet& files,
                                         Diagnostics& warnings) {
    CachedAsset asset{source};
    if (!state_->recall(asset)) {
        if (source.file.empty()) {
            asset.mesh = std::make_shared<Mesh>(make_shape(source.shape, source.detail, where));
        } else {
            // Stamped before it is read, so that a save in the meantime is not missed.
            asset.stamps[source.file] = stamp_of(source.file);
            FileSet opened;
            try {
                asset.mesh = std::make_shared<Mesh>(read_model(source.file, where, opened, asset.warnings));
            } catch (const Refusal&) {
                files.merge(opened);
                throw;
            }
            for (const std::filesystem::path& file : opened) asset.stamps.emplace(file, stamp_of(file));
        }
        state_->keep(std::move(asset));
    }
    const CachedAsset& kept = state_->recent.front();
    for (const auto& [file, stamp] : kept.stamps) files.insert(file);
    warnings.add(kept.warnings);
    return kept.mesh;
}

Words Assets::indices(const std::shared_ptr<const Mesh>& mesh, std::size_t part, Primitive primitive) {
    const auto asset = std::ranges::find(state_->recent, mesh, &CachedAsset::mesh);
    if (asset == state_->recent.end()) return indices_as(*mesh, primitive).at(part);
    if (!asset->indices.contains(primitive)) asset->indices[primitive] = indices_as(*mesh, primitive);
    return asset->indices[primitive].at(part);
}

std::shared_ptr<const Texture> Assets::texture(const TextureSource& source, const Sampler& sampler,
                                               const Location& where, FileSet& files) {
    files.insert(source.files.begin(), source.files.end());
    CachedAsset asset{
        TextureRequest{source, sampler.kind, sampler.scalar, sampler.shadow, sampler.multisampled}};
    if (!state_->recall(asset)) {
        for (const std::filesystem::path& file : source.files) asset.stamps[file] = stamp_of(file);
        asset.texture = std::make_shared<Texture>(make_texture(source, sampler, where));
        state_->keep(std::move(asset));
    }
    return state_->recent.front().texture;
}

}  // namespace gsplay
