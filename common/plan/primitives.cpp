#include "common/plan/primitives.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace gsplay {
namespace {

std::size_t vertices_in_primitive(const Draw& draw) {
    const Primitive primitive = assembled_primitive(draw.topology);
    return primitive == Primitive::patches ? draw.patch_vertices : vertices_of(primitive);
}

/// Appends the primitives of one run of vertices, as section 2.6.1 of the OpenGL 3.3 spec has them.
void append_primitives(const Draw& draw, std::span<const std::uint32_t> run, bool first_provokes,
                       std::vector<std::uint32_t>& list) {
    const std::size_t count = run.size();
    const auto add = [&](std::initializer_list<std::size_t> corners) {
        for (const std::size_t corner : corners) list.push_back(run[corner]);
    };
    const auto add_triangle = [&](bool starts_elsewhere, std::initializer_list<std::size_t> corners) {
        add(corners);
        const auto start = list.end() - std::ssize(corners);
        if (first_provokes && starts_elsewhere)
            std::rotate(start, start + std::ssize(corners) / 3, list.end());
    };
    switch (draw.topology) {
        case Topology::line_strip:
        case Topology::line_loop:
            for (std::size_t i = 0; i + 1 < count; ++i) add({i, i + 1});
            if (draw.topology == Topology::line_loop && count > 1) add({count - 1, 0});
            return;
        case Topology::line_strip_adjacency:
            for (std::size_t i = 0; i + 3 < count; ++i) add({i, i + 1, i + 2, i + 3});
            return;
        case Topology::triangle_strip:
            for (std::size_t i = 0; i + 2 < count; ++i)
                add_triangle(i % 2 == 1, {i + i % 2, i + 1 - i % 2, i + 2});
            return;
        case Topology::triangle_fan:
            for (std::size_t i = 0; i + 2 < count; ++i) add_triangle(true, {0, i + 1, i + 2});
            return;
        case Topology::triangle_strip_adjacency:
            for (std::size_t i = 0; i + 5 < count; i += 2) {
                const std::size_t behind = i == 0 ? 1 : i - 2;
                const std::size_t ahead = i + 7 < count ? i + 6 : i + 5;
                if (i % 4 == 0)
                    add({i, behind, i + 2, ahead, i + 4, i + 3});
                else
                    add_triangle(true, {i + 2, behind, i, i + 3, i + 4, ahead});
            }
            return;
        default:
            const auto whole = run.first(count - count % vertices_in_primitive(draw));
            list.insert(list.end(), whole.begin(), whole.end());
    }
}

}  // namespace

Primitive final_primitive(Topology topology, const ProgramInterface& interface) {
    if (interface.geometry) return interface.geometry->output;
    if (interface.tessellated) return *interface.tessellated;
    const Primitive assembled = assembled_primitive(topology);
    if (assembled == Primitive::lines_adjacency) return Primitive::lines;
    return assembled == Primitive::triangles_adjacency ? Primitive::triangles : assembled;
}

Primitive rasterised_primitive(const Draw& draw, const ProgramInterface& interface) {
    const Primitive primitive = final_primitive(draw.topology, interface);
    if (primitive != Primitive::triangles || draw.state.polygon_mode == PolygonMode::fill) return primitive;
    return draw.state.polygon_mode == PolygonMode::line ? Primitive::lines : Primitive::points;
}

std::vector<std::uint32_t> list_indices(const Draw& draw, int rotation, bool first_vertex_provokes) {
    std::vector<std::uint32_t> vertices(draw.count);
    if (draw.indices)
        std::copy_n(draw.indices->begin(), draw.count, vertices.begin());
    else
        std::iota(vertices.begin(), vertices.end(), draw.first);

    std::vector<std::uint32_t> list;
    for (auto start = vertices.begin(); start != vertices.end();) {
        const auto end = draw.restart ? std::find(start, vertices.end(), restart_index) : vertices.end();
        append_primitives(draw, {start, end}, first_vertex_provokes, list);
        start = end == vertices.end() ? end : end + 1;
    }
    const auto size = static_cast<std::ptrdiff_t>(vertices_in_primitive(draw));
    for (auto first = list.begin(); rotation != 0 && first != list.end(); first += size)
        std::rotate(first, first + size - rotation * (size / 3), first + size);
    return list;
}

}  // namespace gsplay
