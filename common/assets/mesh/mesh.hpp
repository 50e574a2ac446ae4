#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <map>

#include "common/assets/mesh/topology.hpp"
#include "common/assets/texture/texture_source.hpp"

namespace gsplay {

struct Bounds {
    glm::vec3 low{0, 0, 0};
    glm::vec3 high{0, 0, 0};
};

/// The primitives of one kind that share a material.
struct MeshPart {
    std::string material{};
    /// Points, triangles, lines, or for a built-in curve a line strip.
    Topology topology = Topology::triangles;
    Words indices{};
    /// The material's picture, or else one texel of its colour. None where the file has no materials.
    std::optional<TextureSource> base_color{};
};

/// What else a model says of its vertices: under each name, in lower case, one number for every vertex.
using MeshProperties = std::map<std::string, std::vector<double>>;

/// Vertices in the model's own units, with node transforms applied. Every list holds floats, tightly packed,
/// for every vertex. What the file lacks is made: normals and tangents from the faces, white for colours, and
/// zero for texture coordinates.
struct Mesh {
    std::uint32_t vertex_count = 0;
    Words positions{};    ///< 3 for each vertex.
    Words normals{};      ///< 3
    Words coordinates{};  ///< 2, with (0, 0) at a picture's bottom left.
    Words tangents{};     ///< 4: the last is 1 or -1, the side on which the bitangent lies.
    Words bitangents{};   ///< 3
    Words colors{};       ///< 4
    bool has_coordinates = false;
    bool has_colors = false;
    std::vector<MeshPart> parts{};  ///< At least one, and none is empty.
    Bounds bounds{};
    MeshProperties properties{};
};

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
