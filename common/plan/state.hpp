#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/assets/mesh/topology.hpp"

namespace gsplay {

enum class Comparison { never, less, equal, less_equal, greater, not_equal, greater_equal, always };
enum class StencilOp { keep, zero, replace, increment, decrement, invert, increment_wrap, decrement_wrap };
enum class Cull { none, front, back, both };
enum class PolygonMode { fill, line, point };
enum class BlendOp { add, subtract, reverse_subtract, min, max };
enum class BlendFactor {
    zero,
    one,
    src_color,
    one_minus_src_color,
    dst_color,
    one_minus_dst_color,
    src_alpha,
    one_minus_src_alpha,
    dst_alpha,
    one_minus_dst_alpha,
};

struct Blend {
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    BlendFactor source_alpha = BlendFactor::one;
    BlendFactor destination_alpha = BlendFactor::zero;
    BlendOp op = BlendOp::add;
    bool operator==(const Blend&) const = default;
};

struct StencilFace {
    Comparison test = Comparison::always;
    std::uint32_t reference = 0;
    std::uint32_t read_mask = 0xff;
    std::uint32_t write_mask = 0xff;
    StencilOp fail = StencilOp::keep;
    StencilOp depth_fail = StencilOp::keep;
    StencilOp pass = StencilOp::keep;
    bool operator==(const StencilFace&) const = default;
};

struct Stencil {
    StencilFace front{};
    StencilFace back{};
    bool operator==(const Stencil&) const = default;
};

/// The fixed-function state of one draw, in OpenGL's terms and with its defaults.
struct DrawState {
    bool depth_test = false;
    bool depth_write = true;
    bool depth_clamp = false;
    Comparison depth_function = Comparison::less;
    std::optional<Stencil> stencil{};
    Cull cull = Cull::none;
    bool front_is_clockwise = false;
    bool first_vertex_provokes =
        false;  ///< Flat varyings come from a primitive's first vertex, not its last.
    std::optional<Blend> blend{};
    std::array<bool, 4> color_mask{true, true, true, true};
    PolygonMode polygon_mode = PolygonMode::fill;
    float offset_factor = 0;
    float offset_units = 0;
    float line_width = 1;
    float point_size = 1;
    bool program_point_size = false;  ///< The shader's `gl_PointSize` counts, and not `point_size`.
    std::uint32_t clip_planes = 0;    ///< Bit i switches on `gl_ClipDistance[i]`.
    bool discard = false;             ///< Nothing is rasterised.
    bool operator==(const DrawState&) const = default;
};

/// How finely patches are divided where the program has no tessellation control shader.
struct TessLevels {
    std::array<float, 4> outer{1, 1, 1, 1};
    std::array<float, 2> inner{1, 1};
    bool operator==(const TessLevels&) const = default;
};

enum class Filter { nearest, linear };
enum class Wrap { repeat, mirrored_repeat, clamp_to_edge, clamp_to_border };
enum class Border { transparent_black, black, white };

struct Sampling {
    Filter filter = Filter::linear;
    std::optional<Filter> mip_filter{};  ///< With none, only the first level is read.
    Wrap wrap = Wrap::repeat;
    Border border = Border::transparent_black;
    std::optional<Comparison> compare{};  ///< For shadow samplers.
    bool operator==(const Sampling&) const = default;
};

}  // namespace gsplay
