#pragma once

#include <cstdint>

#include "common/plan/conventions.hpp"
#include "common/plan/state.hpp"

namespace gsplay::glsl {

/// Whose OpenGL compiler `arithmetic-order` follows. With `plain`, the order is left to the Vulkan driver.
enum class Arithmetic : std::uint8_t { plain, mesa_before_24, mesa, nvidia };

/// What only some Vulkan drivers need. `vk/drivers.cpp` says which, and why.
struct Workarounds {
    bool unsigned_remainders = false;
    bool components_in_turn = false;
    bool tables_as_uniforms = false;
    bool wider_viewports = false;
    bool no_surplus_strips = false;
    bool unlisted_features = false;
    bool operator==(const Workarounds&) const = default;
};

/// The state of a draw that OpenGL keeps outside its shaders and Vulkan inside them. A ported program takes
/// no notice of it.
struct Options {
    Conventions conventions{};
    bool remap_depth = false;  ///< The device lacks depth clip control: write z = (z + w) / 2.
    /// Points reach the rasteriser, by topology, by a stage's output or by polygon mode.
    bool draws_points = false;
    float point_size = 1;
    bool program_point_size = false;  ///< Otherwise `point_size` replaces what the shader writes.
    std::uint32_t clip_planes = 0;    ///< A distance whose bit is clear must not clip.
    int color_count = 1;              ///< The colour attachments that `gl_FragColor` goes to.
    int target_height = 0;            ///< For a `gl_FragCoord` with `origin_upper_left`. Others ignore it.
    int patch_vertices = 3;           ///< For an evaluation shader with no control shader,
    TessLevels default_levels{};      ///< as are these.

    Arithmetic arithmetic = Arithmetic::plain;
    Workarounds workarounds{};

    std::array<float, 2> depth_range{0, 1};  ///< For `gl_DepthRange`.
    bool point_origin_at_bottom = false;
    /// The viewport is so many times as wide and high as the draw's, about its middle. It is a power of two,
    /// so that nothing rounds. The program must write no clip distances, since four then clip for it.
    float viewport_scale = 1;

    /// Whether the last stage's position is changed just before it is taken.
    [[nodiscard]] bool changes_position() const { return remap_depth || viewport_scale != 1; }

    bool operator==(const Options&) const = default;
};

}  // namespace gsplay::glsl
