#pragma once

#include "common/assets/mesh/mesh.hpp"

namespace gsplay {

/// For each part, the indices that draw it as a list of `primitive`, or null where it has too few dimensions
/// for that. Vertices at the same position count as one.
/// - Points: each position of a line or surface once.
/// - Lines: each edge of a surface once. With adjacency, a line's neighbour at an end where no single line
///   goes on is that end itself.
/// - Triangles with adjacency: neighbours are found in all parts. Across an open edge stands the triangle's
///   own third vertex, so that the neighbour seems to face the other way. Triangles on a non-manifold edge
///   pair off, in order, with those that run along it in the other direction, and any left over are open.
/// - Patches: the part's own points, lines or triangles.
std::vector<Words> indices_as(const Mesh& mesh, Primitive primitive);

}  // namespace gsplay
