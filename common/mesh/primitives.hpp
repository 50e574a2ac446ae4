#pragma once

#include "common/mesh/mesh.hpp"

namespace gsplay {

/// The indices that draw a part as a list of `primitive`, or null where it has too few dimensions for that.
/// Vertices at the same position count as one.
/// - Points: each position once.
/// - Lines: each edge once. With adjacency, a line's neighbour at an end where no single line goes on is that
///   end itself.
/// - Triangles with adjacency: across an open edge stands the triangle's own third vertex, so that the
///   neighbour seems to face the other way. Triangles on a non-manifold edge pair off, in order, with those
///   that run along it in the other direction.
/// - Patches: the part's own points, lines or triangles.
Words indices_as(const Mesh& mesh, const MeshPart& part, Primitive primitive);

}  // namespace gsplay
