#include "common/assets/mesh/topology.hpp"

#include <algorithm>
#include <array>

namespace gsplay {
namespace {

struct PrimitiveInfo {
    Primitive primitive;
    std::string_view name;
    Topology list;
    int vertices;
};

constexpr std::array primitive_table = std::to_array<PrimitiveInfo>({
    {Primitive::points, "points", Topology::points, 1},
    {Primitive::lines, "lines", Topology::lines, 2},
    {Primitive::lines_adjacency, "lines_adjacency", Topology::lines_adjacency, 4},
    {Primitive::triangles, "triangles", Topology::triangles, 3},
    {Primitive::triangles_adjacency, "triangles_adjacency", Topology::triangles_adjacency, 6},
    {Primitive::patches, "patches", Topology::patches, 1},
});

const PrimitiveInfo& info_of(Primitive primitive) {
    return *std::ranges::find(primitive_table, primitive, &PrimitiveInfo::primitive);
}

}  // namespace

std::string_view name_of(Primitive primitive) {
    return info_of(primitive).name;
}

Primitive assembled_primitive(Topology topology) {
    using enum Topology;
    switch (topology) {
        case points: return Primitive::points;
        case lines:
        case line_strip:
        case line_loop: return Primitive::lines;
        case triangles:
        case triangle_strip:
        case triangle_fan: return Primitive::triangles;
        case lines_adjacency:
        case line_strip_adjacency: return Primitive::lines_adjacency;
        case triangles_adjacency:
        case triangle_strip_adjacency: return Primitive::triangles_adjacency;
        case patches: break;
    }
    return Primitive::patches;
}

Topology list_of(Primitive primitive) {
    return info_of(primitive).list;
}

int vertices_of(Primitive primitive) {
    return info_of(primitive).vertices;
}

Topology list_topology(Topology topology) {
    return list_of(assembled_primitive(topology));
}

}  // namespace gsplay
