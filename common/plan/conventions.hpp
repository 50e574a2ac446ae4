#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gsplay {

/// What the Vulkan renderer does to draw as OpenGL does.
enum class Convention {
    row_order,
    depth_range,
    provoking_vertex,
    line_rule,
    point_coord,
    point_size,
    kept_outputs,
    tess_origin,
    arithmetic_order,
};

struct ConventionInfo {
    Convention convention;
    std::string_view name;
    std::string_view reason;  ///< How the two APIs differ.
    std::string_view remedy;  ///< What a port does about it, in Vulkan terms.
};

inline constexpr std::array<ConventionInfo, 9> all_conventions{{
    {Convention::row_order, "row-order",
     "OpenGL counts rows from the bottom and Vulkan from the top. A negative viewport turns the picture "
     "over, but not gl_FragCoord, dFdy, sampled targets or the ties on pixel edges.",
     "Keep the viewport's height positive, invert frontFace, and flip only when presenting or reading back. "
     "Or flip y and mend the rest, as `export --flip` does."},
    {Convention::depth_range, "depth-range",
     "OpenGL clips z to -w..w and Vulkan to 0..w, which cuts off the near half of clip space.",
     "Set negativeOneToOne (VK_EXT_depth_clip_control), or write z = (z + w) / 2 in the last vertex stage."},
    {Convention::provoking_vertex, "provoking-vertex",
     "Flat varyings come from a primitive's last vertex in OpenGL and its first in Vulkan, which also "
     "rotates gl_in for strips and fans.",
     "Use VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT (VK_EXT_provoking_vertex), and give a geometry shader "
     "lists, whose order a driver keeps."},
    {Convention::line_rule, "line-rule",
     "OpenGL draws lines by the diamond-exit rule, and Vulkan by default as rectangles or parallelograms.",
     "Use VK_EXT_line_rasterization: Bresenham lines, or rectangular ones when multisampled."},
    {Convention::point_coord, "point-coord",
     "gl_PointCoord.y is 0 in a point's first row, which in OpenGL's row order is its bottom.",
     "When drawing in OpenGL's row order, read 1 - gl_PointCoord.y."},
    {Convention::point_size, "point-size",
     "OpenGL has a point size in its state. In Vulkan it is undefined unless a shader writes it.",
     "Write gl_PointSize in the last stage before the rasteriser, before each EmitVertex."},
    {Convention::kept_outputs, "kept-outputs",
     "Both specs leave outputs undefined after EmitVertex, but OpenGL drivers keep them and shaders rely "
     "on it.",
     "Write every output again before each EmitVertex."},
    {Convention::tess_origin, "tess-origin",
     "The tessellation domain starts at the lower left in OpenGL and the upper left in Vulkan, so patches "
     "wind the other way.",
     "Chain VkPipelineTessellationDomainOriginStateCreateInfo with the origin at the lower left."},
    {Convention::arithmetic_order, "arithmetic-order",
     "GLSL leaves the order of sums and products open, and a maker's OpenGL and Vulkan compilers choose "
     "differently. The last bit of a position can move an edge across a pixel.",
     "Spell out matrix products, dot, normalize and the like in the OpenGL driver's order, "
     "or allow a few lone pixels."},
}};

constexpr const ConventionInfo& info(Convention convention) {
    return all_conventions.at(static_cast<std::size_t>(convention));
}

constexpr std::optional<Convention> convention_named(std::string_view name) {
    for (const ConventionInfo& entry : all_conventions)
        if (entry.name == name) return entry.convention;
    return std::nullopt;
}

/// A set of conventions: all of them by default.
class Conventions {
public:
    static constexpr Conventions none() {
        Conventions empty;
        empty.bits_ = 0;
        return empty;
    }
    [[nodiscard]] constexpr bool has(Convention convention) const { return (bits_ & bit(convention)) != 0; }
    [[nodiscard]] constexpr Conventions with(Convention convention, bool on = true) const {
        Conventions changed = *this;
        changed.bits_ = on ? bits_ | bit(convention) : bits_ & ~bit(convention);
        return changed;
    }
    [[nodiscard]] constexpr Conventions without(Convention convention) const {
        return with(convention, false);
    }
    [[nodiscard]] constexpr Conventions operator&(Conventions other) const {
        other.bits_ &= bits_;
        return other;
    }
    bool operator==(const Conventions&) const = default;

private:
    static constexpr std::uint32_t bit(Convention convention) { return 1U << static_cast<int>(convention); }
    std::uint32_t bits_ = (1U << all_conventions.size()) - 1;
};

}  // namespace gsplay
