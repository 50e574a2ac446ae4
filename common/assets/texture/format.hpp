#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

/// The formats of textures and targets. This header stands alone, with nothing to link.
namespace gsplay {

// clang-format off
enum class Format {
    r8, rg8, rgb8, rgba8, r16, rg16, rgb16, rgba16, r8_snorm, rg8_snorm, rgb8_snorm, rgba8_snorm,
    r16_snorm, rg16_snorm, rgb16_snorm, rgba16_snorm, r16f, rg16f, rgb16f, rgba16f, r32f, rg32f, rgb32f,
    rgba32f, r8i, rg8i, rgb8i, rgba8i, r16i, rg16i, rgb16i, rgba16i, r32i, rg32i, rgb32i, rgba32i, r8ui,
    rg8ui, rgb8ui, rgba8ui, r16ui, rg16ui, rgb16ui, rgba16ui, r32ui, rg32ui, rgb32ui, rgba32ui, srgb8,
    srgb8_alpha8, rgb565, rgba4, rgb5_a1, rgb10_a2, rgb10_a2ui, r11f_g11f_b10f, rgb9_e5, depth16, depth24,
    depth32f, depth24_stencil8, depth32f_stencil8, rgtc1, signed_rgtc1, rgtc2, signed_rgtc2, rgb_dxt1,
    rgba_dxt1, dxt3, dxt5, srgb_dxt1, srgb_alpha_dxt1, srgb_dxt3, srgb_dxt5,
};
// clang-format on

/// What a format's channels hold. `depth` has the depth, and then the stencil if there is one.
enum class Encoding { unorm, snorm, srgb, real, sint, uint, depth };

enum class Packing {
    plain,       ///< Each channel has bytes of its own.
    high_first,  ///< They share a word, with the first in its highest bits,
    low_first,   ///< or in its lowest.
    blocks,      ///< Compressed, 4 by 4 texels at a time.
};

struct FormatInfo {
    Format format;
    std::string_view name;  ///< OpenGL's, in lower case.
    std::uint32_t gl_internal;
    /// Its raw bytes, as `glTexImage` and `glGetTexImage` name them. 0 for a compressed format.
    std::uint32_t gl_format;
    std::uint32_t gl_type;
    Encoding encoding;
    std::array<int, 4> bits;
    int bytes;  ///< Of a texel, or of a block.
    Packing packing;

    [[nodiscard]] constexpr int channels() const {
        return bits[3] > 0 ? 4 : bits[2] > 0 ? 3 : bits[1] > 0 ? 2 : 1;
    }
};

/// In the order of `Format`.
inline constexpr std::array format_table = [] {
    using enum Format;
    using enum Encoding;
    using enum Packing;
    // clang-format off
    return std::to_array<FormatInfo>({
        {r8, "r8", 0x8229, 0x1903, 0x1401, unorm, {8, 0, 0, 0}, 1, plain},
        {rg8, "rg8", 0x822B, 0x8227, 0x1401, unorm, {8, 8, 0, 0}, 2, plain},
        {rgb8, "rgb8", 0x8051, 0x1907, 0x1401, unorm, {8, 8, 8, 0}, 3, plain},
        {rgba8, "rgba8", 0x8058, 0x1908, 0x1401, unorm, {8, 8, 8, 8}, 4, plain},
        {r16, "r16", 0x822A, 0x1903, 0x1403, unorm, {16, 0, 0, 0}, 2, plain},
        {rg16, "rg16", 0x822C, 0x8227, 0x1403, unorm, {16, 16, 0, 0}, 4, plain},
        {rgb16, "rgb16", 0x8054, 0x1907, 0x1403, unorm, {16, 16, 16, 0}, 6, plain},
        {rgba16, "rgba16", 0x805B, 0x1908, 0x1403, unorm, {16, 16, 16, 16}, 8, plain},
        {r8_snorm, "r8_snorm", 0x8F94, 0x1903, 0x1400, snorm, {8, 0, 0, 0}, 1, plain},
        {rg8_snorm, "rg8_snorm", 0x8F95, 0x8227, 0x1400, snorm, {8, 8, 0, 0}, 2, plain},
        {rgb8_snorm, "rgb8_snorm", 0x8F96, 0x1907, 0x1400, snorm, {8, 8, 8, 0}, 3, plain},
        {rgba8_snorm, "rgba8_snorm", 0x8F97, 0x1908, 0x1400, snorm, {8, 8, 8, 8}, 4, plain},
        {r16_snorm, "r16_snorm", 0x8F98, 0x1903, 0x1402, snorm, {16, 0, 0, 0}, 2, plain},
        {rg16_snorm, "rg16_snorm", 0x8F99, 0x8227, 0x1402, snorm, {16, 16, 0, 0}, 4, plain},
        {rgb16_snorm, "rgb16_snorm", 0x8F9A, 0x1907, 0x1402, snorm, {16, 16, 16, 0}, 6, plain},
        {rgba16_snorm, "rgba16_snorm", 0x8F9B, 0x1908, 0x1402, snorm, {16, 16, 16, 16}, 8, plain},
        {r16f, "r16f", 0x822D, 0x1903, 0x140B, real, {16, 0, 0, 0}, 2, plain},
        {rg16f, "rg16f", 0x822F, 0x8227, 0x140B, real, {16, 16, 0, 0}, 4, plain},
        {rgb16f, "rgb16f", 0x881B, 0x1907, 0x140B, real, {16, 16, 16, 0}, 6, plain},
        {rgba16f, "rgba16f", 0x881A, 0x1908, 0x140B, real, {16, 16, 16, 16}, 8, plain},
        {r32f, "r32f", 0x822E, 0x1903, 0x1406, real, {32, 0, 0, 0}, 4, plain},
        {rg32f, "rg32f", 0x8230, 0x8227, 0x1406, real, {32, 32, 0, 0}, 8, plain},
        {rgb32f, "rgb32f", 0x8815, 0x1907, 0x1406, real, {32, 32, 32, 0}, 12, plain},
        {rgba32f, "rgba32f", 0x8814, 0x1908, 0x1406, real, {32, 32, 32, 32}, 16, plain},
        {r8i, "r8i", 0x8231, 0x8D94, 0x1400, sint, {8, 0, 0, 0}, 1, plain},
        {rg8i, "rg8i", 0x8237, 0x8228, 0x1400, sint, {8, 8, 0, 0}, 2, plain},
        {rgb8i, "rgb8i", 0x8D8F, 0x8D98, 0x1400, sint, {8, 8, 8, 0}, 3, plain},
        {rgba8i, "rgba8i", 0x8D8E, 0x8D99, 0x1400, sint, {8, 8, 8, 8}, 4, plain},
        {r16i, "r16i", 0x8233, 0x8D94, 0x1402, sint, {16, 0, 0, 0}, 2, plain},
        {rg16i, "rg16i", 0x8239, 0x8228, 0x1402, sint, {16, 16, 0, 0}, 4, plain},
        {rgb16i, "rgb16i", 0x8D89, 0x8D98, 0x1402, sint, {16, 16, 16, 0}, 6, plain},
        {rgba16i, "rgba16i", 0x8D88, 0x8D99, 0x1402, sint, {16, 16, 16, 16}, 8, plain},
        {r32i, "r32i", 0x8235, 0x8D94, 0x1404, sint, {32, 0, 0, 0}, 4, plain},
        {rg32i, "rg32i", 0x823B, 0x8228, 0x1404, sint, {32, 32, 0, 0}, 8, plain},
        {rgb32i, "rgb32i", 0x8D83, 0x8D98, 0x1404, sint, {32, 32, 32, 0}, 12, plain},
        {rgba32i, "rgba32i", 0x8D82, 0x8D99, 0x1404, sint, {32, 32, 32, 32}, 16, plain},
        {r8ui, "r8ui", 0x8232, 0x8D94, 0x1401, uint, {8, 0, 0, 0}, 1, plain},
        {rg8ui, "rg8ui", 0x8238, 0x8228, 0x1401, uint, {8, 8, 0, 0}, 2, plain},
        {rgb8ui, "rgb8ui", 0x8D7D, 0x8D98, 0x1401, uint, {8, 8, 8, 0}, 3, plain},
        {rgba8ui, "rgba8ui", 0x8D7C, 0x8D99, 0x1401, uint, {8, 8, 8, 8}, 4, plain},
        {r16ui, "r16ui", 0x8234, 0x8D94, 0x1403, uint, {16, 0, 0, 0}, 2, plain},
        {rg16ui, "rg16ui", 0x823A, 0x8228, 0x1403, uint, {16, 16, 0, 0}, 4, plain},
        {rgb16ui, "rgb16ui", 0x8D77, 0x8D98, 0x1403, uint, {16, 16, 16, 0}, 6, plain},
        {rgba16ui, "rgba16ui", 0x8D76, 0x8D99, 0x1403, uint, {16, 16, 16, 16}, 8, plain},
        {r32ui, "r32ui", 0x8236, 0x8D94, 0x1405, uint, {32, 0, 0, 0}, 4, plain},
        {rg32ui, "rg32ui", 0x823C, 0x8228, 0x1405, uint, {32, 32, 0, 0}, 8, plain},
        {rgb32ui, "rgb32ui", 0x8D71, 0x8D98, 0x1405, uint, {32, 32, 32, 0}, 12, plain},
        {rgba32ui, "rgba32ui", 0x8D70, 0x8D99, 0x1405, uint, {32, 32, 32, 32}, 16, plain},
        {srgb8, "srgb8", 0x8C41, 0x1907, 0x1401, srgb, {8, 8, 8, 0}, 3, plain},
        {srgb8_alpha8, "srgb8_alpha8", 0x8C43, 0x1908, 0x1401, srgb, {8, 8, 8, 8}, 4, plain},
        {rgb565, "rgb565", 0x8D62, 0x1907, 0x8363, unorm, {5, 6, 5, 0}, 2, high_first},
        {rgba4, "rgba4", 0x8056, 0x1908, 0x8033, unorm, {4, 4, 4, 4}, 2, high_first},
        {rgb5_a1, "rgb5_a1", 0x8057, 0x1908, 0x8034, unorm, {5, 5, 5, 1}, 2, high_first},
        {rgb10_a2, "rgb10_a2", 0x8059, 0x1908, 0x8368, unorm, {10, 10, 10, 2}, 4, low_first},
        {rgb10_a2ui, "rgb10_a2ui", 0x906F, 0x8D99, 0x8368, uint, {10, 10, 10, 2}, 4, low_first},
        {r11f_g11f_b10f, "r11f_g11f_b10f", 0x8C3A, 0x1907, 0x8C3B, real, {11, 11, 10, 0}, 4, low_first},
        {rgb9_e5, "rgb9_e5", 0x8C3D, 0x1907, 0x8C3E, real, {9, 9, 9, 0}, 4, low_first},
        {depth16, "depth_component16", 0x81A5, 0x1902, 0x1403, depth, {16, 0, 0, 0}, 2, plain},
        {depth24, "depth_component24", 0x81A6, 0x1902, 0x1405, depth, {24, 0, 0, 0}, 4, high_first},
        {depth32f, "depth_component32f", 0x8CAC, 0x1902, 0x1406, depth, {32, 0, 0, 0}, 4, plain},
        {depth24_stencil8, "depth24_stencil8", 0x88F0, 0x84F9, 0x84FA, depth, {24, 8, 0, 0}, 4, high_first},
        {depth32f_stencil8, "depth32f_stencil8", 0x8CAD, 0x84F9, 0x8DAD, depth, {32, 8, 0, 0}, 8, plain},
        {rgtc1, "compressed_red_rgtc1", 0x8DBB, 0x0000, 0x0000, unorm, {8, 0, 0, 0}, 8, blocks},
        {signed_rgtc1, "compressed_signed_red_rgtc1", 0x8DBC, 0x0000, 0x0000, snorm, {8, 0, 0, 0}, 8, blocks},
        {rgtc2, "compressed_rg_rgtc2", 0x8DBD, 0x0000, 0x0000, unorm, {8, 8, 0, 0}, 16, blocks},
        {signed_rgtc2, "compressed_signed_rg_rgtc2", 0x8DBE, 0x0000, 0x0000, snorm, {8, 8, 0, 0}, 16, blocks},
        {rgb_dxt1, "compressed_rgb_s3tc_dxt1", 0x83F0, 0x0000, 0x0000, unorm, {8, 8, 8, 0}, 8, blocks},
        {rgba_dxt1, "compressed_rgba_s3tc_dxt1", 0x83F1, 0x0000, 0x0000, unorm, {8, 8, 8, 8}, 8, blocks},
        {dxt3, "compressed_rgba_s3tc_dxt3", 0x83F2, 0x0000, 0x0000, unorm, {8, 8, 8, 8}, 16, blocks},
        {dxt5, "compressed_rgba_s3tc_dxt5", 0x83F3, 0x0000, 0x0000, unorm, {8, 8, 8, 8}, 16, blocks},
        {srgb_dxt1, "compressed_srgb_s3tc_dxt1", 0x8C4C, 0x0000, 0x0000, srgb, {8, 8, 8, 0}, 8, blocks},
        {srgb_alpha_dxt1, "compressed_srgb_alpha_s3tc_dxt1", 0x8C4D, 0x0000, 0x0000, srgb, {8, 8, 8, 8}, 8, blocks},
        {srgb_dxt3, "compressed_srgb_alpha_s3tc_dxt3", 0x8C4E, 0x0000, 0x0000, srgb, {8, 8, 8, 8}, 16, blocks},
        {srgb_dxt5, "compressed_srgb_alpha_s3tc_dxt5", 0x8C4F, 0x0000, 0x0000, srgb, {8, 8, 8, 8}, 16, blocks},
    });
    // clang-format on
}();

constexpr const FormatInfo& info(Format format) {
    return format_table.at(static_cast<std::size_t>(format));
}

/// For a sized internal format of OpenGL.
constexpr std::optional<Format> format_from_gl(std::uint32_t internal) {
    for (const FormatInfo& entry : format_table)
        if (entry.gl_internal == internal) return entry.format;
    return std::nullopt;
}

/// The shortest name that a scene has for it.
constexpr std::string_view name_of(Format format) {
    if (format == Format::depth32f) return "depth";
    return format == Format::depth32f_stencil8 ? "depth_stencil" : info(format).name;
}

constexpr bool is_depth(Format format) {
    return info(format).encoding == Encoding::depth;
}
constexpr bool has_stencil(Format format) {
    return is_depth(format) && info(format).bits[1] > 0;
}
constexpr bool is_srgb(Format format) {
    return info(format).encoding == Encoding::srgb;
}
constexpr bool is_compressed(Format format) {
    return info(format).packing == Packing::blocks;
}

constexpr bool is_integer(Format format) {
    return info(format).encoding == Encoding::sint || info(format).encoding == Encoding::uint;
}

constexpr bool is_renderable(Format format) {
    return !is_compressed(format) && format != Format::rgb9_e5;
}

/// Three plain channels become four, which is how Vulkan keeps them. Any other format stays.
constexpr Format with_alpha(Format format) {
    const bool widens = info(format).packing == Packing::plain && info(format).channels() == 3;
    return widens ? static_cast<Format>(static_cast<int>(format) + 1) : format;
}

/// The format that reads an sRGB one's bytes as they are. Any other stays.
constexpr Format without_srgb(Format format) {
    switch (format) {
        case Format::srgb8: return Format::rgb8;
        case Format::srgb8_alpha8: return Format::rgba8;
        case Format::srgb_dxt1: return Format::rgb_dxt1;
        case Format::srgb_alpha_dxt1: return Format::rgba_dxt1;
        case Format::srgb_dxt3: return Format::dxt3;
        case Format::srgb_dxt5: return Format::dxt5;
        default: return format;
    }
}

/// Of a texel, or of a compressed format's block.
constexpr std::size_t texel_bytes(Format format) {
    return static_cast<std::size_t>(info(format).bytes);
}

/// The raw bytes of one level.
constexpr std::size_t image_bytes(Format format, std::size_t width, std::size_t height, std::size_t layers) {
    if (is_compressed(format)) return texel_bytes(format) * ((width + 3) / 4) * ((height + 3) / 4) * layers;
    return texel_bytes(format) * width * height * layers;
}

}  // namespace gsplay
