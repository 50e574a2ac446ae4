#include "common/assets/mesh/mesh_builder.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>

namespace gsplay {
namespace {

glm::vec3 unit_or(const glm::dvec3& direction, const glm::vec3& otherwise) {
    const double length = glm::length(direction);
    return length > 0 && std::isfinite(length) ? glm::vec3(direction / length) : otherwise;
}

/// Calls `visit(a, b, c)` for each corner `a` of each triangle, with `b` and `c` after it.
template <typename Visit>
void for_each_corner(const MeshBuilder& builder, Visit visit) {
    for (const PartBuilder& part : builder.parts)
        for (std::size_t at = 0; part.topology == Topology::triangles && at < part.indices.size(); at += 3) {
            const std::uint32_t* corners = &part.indices[at];
            visit(corners[0], corners[1], corners[2]);
            visit(corners[1], corners[2], corners[0]);
            visit(corners[2], corners[0], corners[1]);
        }
}

/// The faces round a position count by their angle there, so that how they are divided does not matter.
void make_normals(MeshBuilder& builder) {
    std::vector<MeshVertex>& vertices = builder.vertices;
    bool missing = false;
    for (MeshVertex& vertex : vertices) {
        vertex.normal = unit_or(vertex.normal, {0, 0, 0});
        missing = missing || vertex.normal == glm::vec3(0);
    }
    if (!missing) return;

    const std::vector<std::uint32_t> welded =
        first_alike(&vertices[0].position, vertices.size(), sizeof(glm::vec3), sizeof(MeshVertex));
    std::vector<glm::vec3> sums(vertices.size(), glm::vec3(0));
    for_each_corner(builder, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const glm::dvec3 first = vertices[b].position - vertices[a].position;
        const glm::dvec3 second = vertices[c].position - vertices[a].position;
        const glm::dvec3 across = glm::cross(first, second);
        const double angle = std::atan2(glm::length(across), glm::dot(first, second));
        sums[welded[a]] += unit_or(across, {0, 0, 0}) * static_cast<float>(angle);
    });
    for (std::size_t index = 0; index < vertices.size(); ++index)
        if (vertices[index].normal == glm::vec3(0))
            vertices[index].normal = unit_or(sums[welded[index]], {0, 0, 1});
}

/// A tangent points where the first texture coordinate grows, and is square to the normal.
void make_tangents(MeshBuilder& builder) {
    std::vector<MeshVertex>& vertices = builder.vertices;
    std::vector<glm::vec4> sums(vertices.size(), glm::vec4(0));
    const auto add_corner = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const glm::vec2 to_b = vertices[b].coordinates - vertices[a].coordinates;
        const glm::vec2 to_c = vertices[c].coordinates - vertices[a].coordinates;
        const glm::vec3 first = vertices[b].position - vertices[a].position;
        const glm::vec3 second = vertices[c].position - vertices[a].position;
        const float winding = glm::sign(to_b.x * to_c.y - to_c.x * to_b.y);
        const float facing = glm::sign(glm::dot(glm::cross(first, second), vertices[a].normal));
        sums[a] += winding * glm::vec4(unit_or(first * to_c.y - second * to_b.y, {0, 0, 0}), facing);
    };
    if (builder.has_coordinates) for_each_corner(builder, add_corner);

    for (std::size_t index = 0; index < vertices.size(); ++index) {
        MeshVertex& vertex = vertices[index];
        const glm::vec4 wanted = vertex.tangent.w != 0 ? vertex.tangent : sums[index];
        const auto across_normal = [&](const glm::vec3& direction, const glm::vec3& otherwise) {
            return unit_or(direction - vertex.normal * glm::dot(vertex.normal, direction), otherwise);
        };
        const glm::vec3 any = std::abs(vertex.normal.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 0, -1);
        vertex.tangent = {across_normal(wanted, across_normal(any, any)), wanted.w < 0 ? -1 : 1};
    }
}

template <typename Read>
Words stream_of(const std::vector<MeshVertex>& vertices, Read read) {
    constexpr std::size_t size = sizeof(read(vertices[0]));
    auto words = std::make_shared<std::vector<std::uint32_t>>(vertices.size() * size / 4);
    std::uint32_t* next = words->data();
    for (const MeshVertex& vertex : vertices) {
        const auto value = read(vertex);
        std::memcpy(next, &value, size);
        next += size / 4;
    }
    return words;
}

}  // namespace

std::vector<std::uint32_t> first_alike(const void* keys, std::size_t count, std::size_t bytes,
                                       std::size_t stride) {
    const auto key = [&](std::size_t index) {
        return std::string_view(static_cast<const char*>(keys) + index * stride, bytes);
    };
    // One flat table, since a map's node for each of millions of vertices takes several times as long.
    constexpr std::uint32_t vacant = 0xffffffff;
    std::vector<std::uint32_t> table(std::bit_ceil(count * 2), vacant);
    const std::size_t mask = table.size() - 1;
    std::vector<std::uint32_t> firsts(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        std::size_t slot = std::hash<std::string_view>()(key(index)) & mask;
        while (table[slot] != vacant && key(table[slot]) != key(index)) slot = (slot + 1) & mask;
        if (table[slot] == vacant) table[slot] = index;
        firsts[index] = table[slot];
    }
    return firsts;
}

void add_face(MeshBuilder& builder, std::size_t material, std::span<const std::uint32_t> corners) {
    if (corners.empty()) return;
    const Topology topology = corners.size() == 1   ? Topology::points
                              : corners.size() == 2 ? Topology::lines
                                                    : Topology::triangles;
    const auto [found, is_new] =
        builder.part_of_material.try_emplace({material, topology}, builder.parts.size());
    PartBuilder& part =
        is_new ? builder.parts.emplace_back(PartBuilder{topology}) : builder.parts[found->second];
    if (is_new && material < builder.materials.size()) {
        part.material = builder.materials[material].name;
        part.base_color = builder.materials[material].base_color;
    }
    if (corners.size() <= 3) {
        part.indices.insert(part.indices.end(), corners.begin(), corners.end());
        return;
    }
    std::vector<glm::dvec3> positions;
    for (const std::uint32_t corner : corners) positions.emplace_back(builder.vertices[corner].position);
    for (const std::size_t at : triangulate(positions)) part.indices.push_back(corners[at]);
}

void merge_equal_vertices(MeshBuilder& builder) {
    std::vector<MeshVertex>& vertices = builder.vertices;
    std::vector<std::uint32_t> moved =
        first_alike(vertices.data(), vertices.size(), sizeof(MeshVertex), sizeof(MeshVertex));
    for (const auto& [name, values] : builder.properties) {
        std::vector<std::array<double, 2>> keys(vertices.size());
        for (std::size_t index = 0; index < keys.size(); ++index)
            keys[index] = {static_cast<double>(moved[index]), values[index]};
        moved = first_alike(keys.data(), keys.size(), sizeof keys[0], sizeof keys[0]);
    }
    for (auto& [name, values] : builder.properties) {
        std::size_t next = 0;
        for (std::size_t index = 0; index < moved.size(); ++index)
            if (moved[index] == index) values[next++] = values[index];
        values.resize(next);
    }
    std::uint32_t kept = 0;
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        if (moved[index] == index) vertices[kept] = vertices[index];
        moved[index] = moved[index] == index ? kept++ : moved[moved[index]];
    }
    vertices.resize(kept);
    for (PartBuilder& part : builder.parts)
        for (std::uint32_t& index : part.indices) index = moved[index];
}

Mesh finish_mesh(MeshBuilder builder) {
    Mesh mesh{.vertex_count = static_cast<std::uint32_t>(builder.vertices.size()),
              .has_coordinates = builder.has_coordinates,
              .has_colors = builder.has_colors,
              .bounds = {builder.vertices[0].position, builder.vertices[0].position},
              .properties = std::move(builder.properties)};
    for (MeshVertex& vertex : builder.vertices) {
        vertex.position += 0.0F;  // Turns -0 into 0, so that equal positions have equal bytes.
        mesh.bounds = {glm::min(mesh.bounds.low, vertex.position),
                       glm::max(mesh.bounds.high, vertex.position)};
    }
    make_normals(builder);
    make_tangents(builder);

    mesh.positions = stream_of(builder.vertices, [](const MeshVertex& v) { return v.position; });
    mesh.normals = stream_of(builder.vertices, [](const MeshVertex& v) { return v.normal; });
    mesh.coordinates = stream_of(builder.vertices, [](const MeshVertex& v) { return v.coordinates; });
    mesh.tangents = stream_of(builder.vertices, [](const MeshVertex& v) { return v.tangent; });
    mesh.bitangents = stream_of(builder.vertices, [](const MeshVertex& v) {
        return glm::cross(v.normal, glm::vec3(v.tangent)) * v.tangent.w;
    });
    mesh.colors = stream_of(builder.vertices, [](const MeshVertex& v) { return v.color; });
    for (PartBuilder& part : builder.parts)
        mesh.parts.push_back({std::move(part.material), part.topology,
                              std::make_shared<std::vector<std::uint32_t>>(std::move(part.indices)),
                              std::move(part.base_color)});
    return mesh;
}

}  // namespace gsplay
