#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace gsplay {

/// Vertex data or indices. Renderers upload each once and know it again by its address, as they do a
/// `Texture`, so a reload that reuses the pointer costs nothing.
using Words = std::shared_ptr<const std::vector<std::uint32_t>>;

/// The index that ends a strip, where a draw has `restart`.
inline constexpr std::uint32_t restart_index = 0xffffffff;

enum class Topology {
    points,
    lines,
    line_strip,
    line_loop,
    triangles,
    triangle_strip,
    triangle_fan,
    lines_adjacency,
    line_strip_adjacency,
    triangles_adjacency,
    triangle_strip_adjacency,
    patches,
};

enum class Primitive { points, lines, lines_adjacency, triangles, triangles_adjacency, patches };

/// As the enumerator is spelt.
std::string_view name_of(Primitive primitive);

/// The primitives that a topology is made of.
Primitive assembled_primitive(Topology topology);
Topology list_of(Primitive primitive);
/// The vertices of one primitive, adjacent ones included. A patch, whose size the draw gives, counts as one.
int vertices_of(Primitive primitive);

/// The list topology with the same primitives.
Topology list_topology(Topology topology);

}  // namespace gsplay
