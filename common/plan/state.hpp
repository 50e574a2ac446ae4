#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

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
    constant_color,
    one_minus_constant_color,
    constant_alpha,
    one_minus_constant_alpha,
    src_alpha_saturate,
    src1_color,
    one_minus_src1_color,
    src1_alpha,
    one_minus_src1_alpha,
};
enum class LogicOp {
    clear,
    both,
    and_reverse,
    copy,
    and_inverted,
    noop,
    differing,
    either,
    nor,
    equiv,
    invert,
    or_reverse,
    copy_inverted,
    or_inverted,
    nand,
    set,
};

/// A rectangle of pixels, from the bottom left as in OpenGL. It may reach outside its image.
struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    bool operator==(const Box&) const = default;
};

struct Blend {
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    BlendFactor source_alpha = BlendFactor::one;
    BlendFactor destination_alpha = BlendFactor::zero;
    BlendOp op = BlendOp::add;
    std::optional<BlendOp> op_alpha{};  ///< With none, `op`.

    [[nodiscard]] bool reads_second_source() const {
        return source >= BlendFactor::src1_color || destination >= BlendFactor::src1_color ||
               source_alpha >= BlendFactor::src1_color || destination_alpha >= BlendFactor::src1_color;
    }
    bool operator==(const Blend&) const = default;
};

/// How fragments reach one colour target.
struct ColorState {
    std::optional<Blend> blend{};
    std::array<bool, 4> mask{true, true, true, true};
    bool operator==(const ColorState&) const = default;
};

/// What `gl_ViewportIndex` chooses.
struct Viewport {
    std::optional<Box> box{};  ///< With none, the whole target.
    std::optional<Box> scissor{};
    std::array<float, 2> depth_range{0, 1};
    bool operator==(const Viewport&) const = default;
};

/// As many as every device has that has more than one.
inline constexpr std::size_t most_viewports = 16;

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
    /// None, one for every index, or `most_viewports`.
    std::vector<Viewport> viewports{};
    bool clip_y_down = false;       ///< `glClipControl`'s `GL_UPPER_LEFT`,
    bool clip_z_from_zero = false;  ///< and its `GL_ZERO_TO_ONE`.
    bool point_origin_at_bottom = false;
    bool line_smooth = false;
    bool polygon_smooth = false;
    /// For the second colour target on, where they differ from the first, which has `blend` and `color_mask`.
    std::vector<ColorState> other_colors{};
    std::array<float, 4> blend_color{};
    std::optional<LogicOp> logic_op{};
    // These count only in a multisampled target.
    bool multisample = true;
    bool alpha_to_coverage = false;
    bool alpha_to_one = false;
    std::uint32_t sample_mask = ~0U;

    [[nodiscard]] Viewport viewport(std::size_t index = 0) const {
        return viewports.empty() ? Viewport{} : viewports[index < viewports.size() ? index : 0];
    }
    [[nodiscard]] ColorState color(std::size_t index) const {
        return index > 0 && index <= other_colors.size() ? other_colors[index - 1]
                                                         : ColorState{blend, color_mask};
    }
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

constexpr std::array<Wrap, 3> all_axes(Wrap wrap) {
    return {wrap, wrap, wrap};
}

enum class Swizzle { red, green, blue, alpha, zero, one };

/// What a sampler sees of a texture. OpenGL keeps this in the texture, and Vulkan in an image view.
struct TextureView {
    int base_level = 0;
    int max_level = 1000;
    std::array<Swizzle, 4> swizzle{Swizzle::red, Swizzle::green, Swizzle::blue, Swizzle::alpha};
    bool operator==(const TextureView&) const = default;
};

struct Sampling {
    Filter filter = Filter::linear;
    std::optional<Filter> min_filter{};  ///< With none, `filter`.
    std::optional<Filter> mip_filter{};  ///< With none, only the base level is read.
    std::array<Wrap, 3> wrap = all_axes(Wrap::repeat);
    std::array<double, 4> border{};
    std::optional<Comparison> compare{};  ///< For shadow samplers.
    float anisotropy = 1;
    float lod_bias = 0;
    float min_lod = -1000;
    float max_lod = 1000;
    bool seamless = true;
    TextureView view{};

    [[nodiscard]] bool reaches_border() const {
        return wrap[0] == Wrap::clamp_to_border || wrap[1] == Wrap::clamp_to_border ||
               wrap[2] == Wrap::clamp_to_border;
    }
    bool operator==(const Sampling&) const = default;
};

}  // namespace gsplay
