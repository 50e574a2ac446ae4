#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include "common/assets/texture/format.hpp"
#include "common/base/diagnostic.hpp"
#include "common/base/value_type.hpp"

namespace gsplay {

/// What a shader reads from it and writes to it.
constexpr Scalar scalar_of(Format format) {
    if (info(format).encoding == Encoding::sint) return Scalar::integer;
    return info(format).encoding == Encoding::uint ? Scalar::unsigned_integer : Scalar::real;
}

enum class TextureKind { d1, d2, d3, cube, rectangle, d1_array, d2_array, cube_array, buffer };

constexpr bool is_1d(TextureKind kind) {
    return kind == TextureKind::d1 || kind == TextureKind::d1_array;
}
constexpr bool is_cube(TextureKind kind) {
    return kind == TextureKind::cube || kind == TextureKind::cube_array;
}

/// Whether a draw into it chooses among layers.
constexpr bool is_layered(TextureKind kind) {
    return kind == TextureKind::d1_array || kind == TextureKind::d2_array || kind == TextureKind::d3 ||
           is_cube(kind);
}

/// What a shader reads a texture through, and so what the texture is made for. Each element of an array is
/// listed, as "maps[1]", and each member of a struct.
struct Sampler {
    std::string name;
    TextureKind kind = TextureKind::d2;
    Scalar scalar = Scalar::real;
    bool shadow = false;
    bool multisampled = false;
    bool read = true;
    std::optional<int> binding{};  ///< Where the source gives one.
    Location where{};
};

/// The shape of a texture or target.
struct TextureShape {
    TextureKind kind = TextureKind::d2;
    Format format = Format::rgba8;
    int width = 1;
    int height = 1;
    /// Slices of a 3D texture, or layers of an array. A cube has six: +x, -x, +y, -y, +z, -z.
    int layers = 1;

    /// The shape of a mipmap level.
    [[nodiscard]] TextureShape level(int index) const {
        const auto halved = [index](int size) { return std::max(size >> index, 1); };
        return {kind, format, halved(width), halved(height),
                kind == TextureKind::d3 ? halved(layers) : layers};
    }
    /// How many levels there are down to one texel.
    [[nodiscard]] int most_levels() const {
        if (kind == TextureKind::rectangle || kind == TextureKind::buffer) return 1;
        int count = 1;
        while (level(count) != level(count - 1)) ++count;
        return count;
    }
    [[nodiscard]] std::size_t bytes() const { return image_bytes(format, width, height, layers); }
    bool operator==(const TextureShape&) const = default;
};

/// Texels as `glTexImage` takes them: tightly packed, the row at t = 0 first, layer after layer. Mipmaps are
/// made here, since each driver's own filter would differ.
struct Texture {
    TextureShape shape{};
    std::vector<std::vector<std::uint8_t>> levels{};
};

/// An uncompressed texel as a shader reads it: sRGB colours are made linear. Stencil is the second channel.
glm::dvec4 load_texel(Format format, const std::uint8_t* bytes);
/// Rounds and clamps where the format needs it.
void store_texel(Format format, const glm::dvec4& value, std::uint8_t* bytes);

/// Adds levels down to one texel. Each texel is the mean, in linear light, of the area that it covers.
void add_mipmaps(Texture& texture);

}  // namespace gsplay
