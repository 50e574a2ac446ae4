#pragma once

#include <array>
#include <memory>

#include "common/assets/texture/texture.hpp"

namespace gsplay {

/// Where a texture's texels come from: `files`, else `embedded`, else `texels`, else a checkerboard.
struct TextureSource {
    /// One picture for each layer, slice or cube face (+x, -x, +y, -y, +z, -z). A single one fills them all.
    std::vector<std::filesystem::path> files{};
    /// The same for the mipmap levels after the first.
    std::vector<std::vector<std::filesystem::path>> further_levels{};
    /// The bytes of a picture file that a model holds.
    std::shared_ptr<const std::string> embedded{};
    /// RGBA, the row at t = 0 first, layer after layer: 0 to 1 for a float sampler, whole numbers for an
    /// integer one, and depth in the first channel for a shadow sampler.
    std::vector<std::array<double, 4>> texels{};
    /// Width, height and layers of `texels`. With none they are one row, or six faces of one texel each.
    /// Beside it, a file that is not named like a picture holds raw texels of `format`.
    std::optional<std::array<int, 3>> size{};
    std::optional<Format> format{};         ///< With none, one that fits the sampler and loses nothing.
    std::array<float, 4> tint{1, 1, 1, 1};  ///< Multiplies a picture, as a material's colour does.
    bool srgb = false;
    bool mipmaps = false;
    /// Whether a picture's bottom row is at t = 0. By default it is, but for cube faces.
    std::optional<bool> flip{};

    /// Those of every level.
    [[nodiscard]] std::vector<std::filesystem::path> all_files() const;
    bool operator==(const TextureSource&) const = default;
};

/// Whether the name ends as those of the pictures that can be read do, in any letter case.
bool is_picture_file(const std::filesystem::path& file);

/// Texels of the kind and scalar type that the sampler takes. Throws `Refusal`, placed at `where`.
Texture make_texture(const TextureSource& source, const Sampler& sampler, const Location& where);

}  // namespace gsplay
