#pragma once

#include <array>
#include <string_view>

#include "common/assets/mesh/mesh.hpp"

namespace gsplay {

/// Each fills the box from -1 to 1 as far as it can, and is wound counter-clockwise seen from outside.
///
/// | shape       | what it is                               | `detail`, and its default |
/// | ----------- | ---------------------------------------- | ------------------------- |
/// | quad        | a square in the xy plane, facing +z      | squares along a side, 1   |
/// | grid        | squares in the xz plane, facing +y       | squares along a side, 16  |
/// | cube        | with flat faces                          | squares along an edge, 1  |
/// | sphere      | of meridians and parallels               | meridians, 32             |
/// | icosphere   | an icosahedron, divided and rounded      | pieces of each edge, 4    |
/// | torus       | round the y axis, with a tube of 0.3     | rings, 48                 |
/// | knot        | a tube along a trefoil knot, facing +z   | rings, 192                |
/// | point_grid  | points in the xz plane                   | points along a side, 16   |
/// | point_cloud | points scattered in a ball               | points, 1000              |
/// | curve       | a line strip that coils round the y axis | segments, 64              |
inline constexpr std::array<std::string_view, 10> shape_names{
    "quad", "grid", "cube", "sphere", "icosphere", "torus", "knot", "point_grid", "point_cloud", "curve"};

bool is_shape(std::string_view name);

/// Throws `Refusal`, placed at `where`, for an unknown name or a `detail` out of range.
Mesh make_shape(std::string_view name, std::optional<int> detail = {}, const Location& where = {});

}  // namespace gsplay
