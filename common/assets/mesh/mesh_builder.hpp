#pragma once

#include <cstddef>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <span>
#include <vector>

#include "common/assets/mesh/mesh.hpp"

namespace gsplay {

struct MeshVertex {
    glm::vec3 position{0, 0, 0};
    glm::vec3 normal{0, 0, 0};  ///< Zero where it is to be made.
    glm::vec2 coordinates{0, 0};
    glm::vec4 color{1, 1, 1, 1};
    glm::vec4 tangent{0, 0, 0, 0};  ///< Zero where it is to be made.
};

struct PartBuilder {
    Topology topology = Topology::triangles;
    std::vector<std::uint32_t> indices{};
    std::string material{};
    std::optional<TextureSource> base_color{};
};

struct MeshMaterial {
    std::string name{};
    TextureSource base_color{};
};

/// A mesh while it is being put together.
struct MeshBuilder {
    std::vector<MeshVertex> vertices{};
    std::vector<PartBuilder> parts{};
    bool has_coordinates = false;
    bool has_colors = false;
    std::vector<MeshMaterial> materials{};
    std::map<std::pair<std::size_t, Topology>, std::size_t> part_of_material{};
    MeshProperties properties{};
};

/// Adds a point, a line or a polygon to the part for its kind and material, which need not be in `materials`.
void add_face(MeshBuilder& builder, std::size_t material, std::span<const std::uint32_t> corners);

/// Keeps the first of each set of equal vertices.
void merge_equal_vertices(MeshBuilder& builder);

/// Makes what is missing, and lays the vertices out as renderers take them. There must be a vertex.
Mesh finish_mesh(MeshBuilder builder);

/// For each of `count` keys, which are `bytes` long and `stride` bytes apart, the first with the same bytes.
std::vector<std::uint32_t> first_alike(const void* keys, std::size_t count, std::size_t bytes,
                                       std::size_t stride);

/// Cuts a polygon, which may be concave, into triangles that wind as it does. Returns three indices into
/// `corners` for each. A convex polygon becomes a fan.
std::vector<std::size_t> triangulate(const std::vector<glm::dvec3>& corners);

}  // namespace gsplay
