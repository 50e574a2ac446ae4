#include "common/assets/mesh/topology.hpp"

#include <array>

namespace gsplay {

std::string_view name_of(Primitive primitive) {
    constexpr std::array<std::string_view, 6> names{
        "points", "lines", "lines_adjacency", "triangles", "triangles_adjacency", "patches"};
    return names.at(static_cast<std::size_t>(primitive));
}

Primitive assembled_primitive(Topology topology) {
    using enum Topology;
    switch (topology) {
        case points:
            return Primitive::points;
        case lines:
        case line_strip:
        case line_loop:
            return Primitive::lines;
        case triangles:
        case triangle_strip:
        case triangle_fan:
            return Primitive::triangles;
        case lines_adjacency:
        case line_strip_adjacency:
            return Primitive::lines_adjacency;
        case triangles_adjacency:
        case triangle_strip_adjacency:
            return Primitive::triangles_adjacency;
        case patches:
            break;
    }
    return Primitive::patches;
}

Topology list_of(Primitive primitive) {
    constexpr std::array lists{Topology::points,
                               Topology::lines,
                               Topology::lines_adjacency,
                               Topology::triangles,
                               Topology::triangles_adjacency,
                               Topology::patches};
    return lists.at(static_cast<std::size_t>(primitive));
}

int vertices_of(Primitive primitive) {
    return std::array{1, 2, 4, 3, 6}.at(static_cast<std::size_t>(primitive));
}

Topology list_topology(Topology topology) {
    return list_of(assembled_primitive(topology));
}

}  // namespace gsplay
