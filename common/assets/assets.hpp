#pragma once

#include <memory>

#include "common/assets/mesh/mesh.hpp"
#include "common/assets/texture/texture_source.hpp"
#include "common/base/files.hpp"

namespace gsplay {

/// A model file, or else a built-in shape.
struct MeshSource {
    std::filesystem::path file{};
    std::string shape{};
    std::optional<int> detail{};

    bool operator==(const MeshSource&) const = default;
};

/// Gives the same pointers again while the files behind them stay the same. Of the things that nobody else
/// holds, it keeps the most recently used up to `spare_bytes`. Every call adds the files that its result
/// depends on to `files`, also when it throws `Refusal`. One thread uses it at a time.
class Assets {
public:
    explicit Assets(std::size_t spare_bytes = std::size_t{256} << 20);
    ~Assets();

    std::shared_ptr<const Mesh> mesh(const MeshSource& source, const Location& where, FileSet& files,
                                     Diagnostics& warnings);
    /// `indices_as` for one of the mesh's parts.
    Words indices(const std::shared_ptr<const Mesh>& mesh, std::size_t part, Primitive primitive);
    std::shared_ptr<const Texture> texture(const TextureSource& source, const Sampler& sampler,
                                           const Location& where, FileSet& files);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gsplay
