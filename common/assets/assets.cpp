#include "common/assets/assets.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <unordered_map>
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
        bytes += mesh->properties.size() * mesh->vertex_count * sizeof(double);
        for (const MeshPart& part : mesh->parts) bytes += part.indices->size() * 4;
        for (const auto& [primitive, parts] : indices)
            for (const Words& part : parts) bytes += part ? part->size() * 4 : 0;
        return bytes;
    }
};

/// Tells nearly all requests apart.
std::size_t hash_of(const CachedAsset& asset) {
    if (const auto* mesh = std::get_if<MeshSource>(&asset.request))
        return std::filesystem::hash_value(mesh->file);
    const TextureSource& source = std::get<TextureRequest>(asset.request).source;
    std::size_t hash = std::hash<const void*>()(source.embedded.get());
    for (const std::filesystem::path& file : source.files)
        hash = hash * 31 + std::filesystem::hash_value(file);
    for (const auto& texel : source.texels)
        for (const double channel : texel) hash = hash * 31 + std::hash<double>()(channel);
    return hash;
}

}  // namespace

struct Assets::State {
    std::size_t spare_bytes = 0;
    std::list<CachedAsset> recent{};  ///< The last used is first.

    std::unordered_multimap<std::size_t, std::list<CachedAsset>::iterator> by_hash{};
    std::size_t kept_since_sweep = 0;

    /// Moves the asset to the front if it is there and its files are unchanged.
    bool recall(const CachedAsset& wanted) {
        const auto [first, last] = by_hash.equal_range(hash_of(wanted));
        const auto entry = std::find_if(
            first, last, [&](const auto& each) { return each.second->request == wanted.request; });
        if (entry == last) return false;
        const auto found = entry->second;
        const bool unchanged = std::ranges::all_of(
            found->stamps, [](const auto& stamped) { return stamp_of(stamped.first) == stamped.second; });
        if (unchanged) {
            recent.splice(recent.begin(), recent, found);
        } else {
            recent.erase(found);
            by_hash.erase(entry);
        }
        return unchanged;
    }

    void keep(CachedAsset asset) {
        // The longer the list, the more seldom it is gone through, so that many assets take linear time.
        if (++kept_since_sweep * 64 >= recent.size()) sweep();
        recent.push_front(std::move(asset));
        by_hash.emplace(hash_of(recent.front()), recent.begin());
    }

    void sweep() {
        kept_since_sweep = 0;
        std::size_t spare = 0;
        for (auto older = recent.begin(); older != recent.end();) {
            const std::size_t bytes = older->spare_bytes();
            spare += bytes;
            const auto looked_at = older++;
            if (bytes == 0 || spare <= spare_bytes) continue;
            const auto [first, last] = by_hash.equal_range(hash_of(*looked_at));
            by_hash.erase(
                std::find_if(first, last, [&](const auto& each) { return each.second == looked_at; }));
            recent.erase(looked_at);
        }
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
    const std::vector<std::filesystem::path> named = source.all_files();
    files.insert(named.begin(), named.end());
    CachedAsset asset{
        TextureRequest{source, sampler.kind, sampler.scalar, sampler.shadow, sampler.multisampled}};
    if (!state_->recall(asset)) {
        for (const std::filesystem::path& file : named) asset.stamps[file] = stamp_of(file);
        asset.texture = std::make_shared<Texture>(make_texture(source, sampler, where));
        state_->keep(std::move(asset));
    }
    return state_->recent.front().texture;
}

}  // namespace gsplay
