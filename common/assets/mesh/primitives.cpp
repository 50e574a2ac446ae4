
#include <algorithm>
#include <span>
#include <unordered_map>

#include "common/assets/mesh/mesh.hpp"
#include "common/assets/mesh/mesh_builder.hpp"

namespace gsplay {
namespace {

using Indices = std::vector<std::uint32_t>;

/// One side of a triangle: from a corner to the next.
struct HalfEdge {
    std::uint64_t ends = 0;  ///< The welded ends, the lower first.
    std::uint32_t corner = 0;
    bool rising = false;  ///< It runs from the lower end to the higher.
};

std::size_t next_corner(std::size_t corner, std::size_t steps = 1) {
    return corner - corner % 3 + (corner + steps) % 3;
}

/// Calls `visit` with the half-edges along each edge, in their triangles' order. Triangles with two corners
/// in one place have no area, and are left out.
template <typename Visit>
void for_each_edge(const Indices& triangles, const Indices& welded, Visit visit) {
    std::vector<HalfEdge> halves;
    halves.reserve(triangles.size());
    for (std::uint32_t corner = 0; corner < triangles.size(); ++corner) {
        const std::uint64_t from = welded[triangles[corner]];
        const std::uint64_t to = welded[triangles[next_corner(corner)]];
        const std::uint64_t third = welded[triangles[next_corner(corner, 2)]];
        if (from != to && from != third && to != third)
            halves.push_back({std::min(from, to) << 32 | std::max(from, to), corner, from < to});
    }
    std::stable_sort(halves.begin(), halves.end(),
                     [](const HalfEdge& a, const HalfEdge& b) { return a.ends < b.ends; });
    for (std::size_t first = 0, end = 0; first < halves.size(); first = end) {
        while (end < halves.size() && halves[end].ends == halves[first].ends) ++end;
        visit(std::span(halves).subspan(first, end - first));
    }
}

Indices triangles_with_adjacency(const Indices& triangles, const Indices& welded) {
    Indices six(triangles.size() * 2);
    const auto third = [&](std::size_t corner) { return triangles[next_corner(corner, 2)]; };
    for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
        six[corner * 2] = triangles[corner];
        six[corner * 2 + 1] = third(corner);
    }
    const auto join = [&](const HalfEdge& a, const HalfEdge& b) {
        six[a.corner * std::size_t{2} + 1] = third(b.corner);
        six[b.corner * std::size_t{2} + 1] = third(a.corner);
    };
    for_each_edge(triangles, welded, [&](std::span<HalfEdge> halves) {
        if (halves.size() == 2) return join(halves[0], halves[1]);
        const auto falling =
            std::stable_partition(halves.begin(), halves.end(), [](const HalfEdge& h) { return h.rising; });
        for (auto a = halves.begin(), b = falling; a != falling && b != halves.end(); ++a, ++b) join(*a, *b);
    });
    return six;
}

Indices lines_of(const MeshPart& part, const Indices& welded) {
    const Indices& own = *part.indices;
    if (part.topology == Topology::lines) return own;
    Indices lines;
    if (part.topology == Topology::line_strip)
        for (std::size_t at = 1; at < own.size(); ++at) lines.insert(lines.end(), {own[at - 1], own[at]});
    if (part.topology != Topology::triangles) return lines;

    std::vector<bool> first_on_edge(own.size());
    for_each_edge(own, welded, [&](std::span<HalfEdge> halves) { first_on_edge[halves[0].corner] = true; });
    for (std::size_t corner = 0; corner < own.size(); ++corner)
        if (first_on_edge[corner]) lines.insert(lines.end(), {own[corner], own[next_corner(corner)]});
    return lines;
}

Indices lines_with_adjacency(const Indices& lines, const Indices& welded) {
    struct Joint {
        std::size_t count = 0;
        std::size_t sum_of_ends = 0;  ///< Where two meet, this less one end is the other.
    };
    std::unordered_map<std::uint32_t, Joint> joints;
    for (std::size_t end = 0; end < lines.size(); ++end) {
        Joint& joint = joints[welded[lines[end]]];
        joint = {joint.count + 1, joint.sum_of_ends + end};
    }
    const auto beyond = [&](std::size_t end) {
        const Joint& joint = joints[welded[lines[end]]];
        return joint.count == 2 ? lines[(joint.sum_of_ends - end) ^ 1U] : lines[end];
    };
    Indices four;
    for (std::size_t end = 0; end < lines.size(); end += 2)
        four.insert(four.end(), {beyond(end), lines[end], lines[end + 1], beyond(end + 1)});
    return four;
}

/// `seen` is all false before and after.
Indices points_of(const MeshPart& part, const Indices& welded, std::vector<bool>& seen) {
    Indices points;
    for (const std::uint32_t index : *part.indices) {
        if (!seen[welded[index]]) points.push_back(index);
        seen[welded[index]] = true;
    }
    for (const std::uint32_t index : points) seen[welded[index]] = false;
    std::ranges::sort(points);
    return points;
}

Words shared_or_null(Indices indices) {
    return indices.empty() ? nullptr : std::make_shared<Indices>(std::move(indices));
}

std::vector<Words> parts_with_adjacency(const Mesh& mesh, const Indices& welded) {
    Indices triangles;
    for (const MeshPart& part : mesh.parts)
        if (part.topology == Topology::triangles)
            triangles.insert(triangles.end(), part.indices->begin(), part.indices->end());
    const Indices six = triangles_with_adjacency(triangles, welded);

    std::vector<Words> parts;
    auto next = six.begin();
    for (const MeshPart& part : mesh.parts) {
        const auto count = part.topology == Topology::triangles ? std::ssize(*part.indices) * 2 : 0;
        parts.push_back(shared_or_null(Indices(next, next + count)));
        next += count;
    }
    return parts;
}

}  // namespace

std::vector<Words> indices_as(const Mesh& mesh, Primitive primitive) {
    const bool as_they_are = primitive == Primitive::triangles || primitive == Primitive::patches;
    const Indices welded = first_alike(mesh.positions->data(), as_they_are ? 0 : mesh.vertex_count, 12, 12);
    if (primitive == Primitive::triangles_adjacency) return parts_with_adjacency(mesh, welded);

    std::vector<bool> seen(welded.size());
    const auto indices_of = [&](const MeshPart& part) -> Words {
        switch (primitive) {
            case Primitive::points:
                return part.topology == Topology::points ? part.indices
                                                         : shared_or_null(points_of(part, welded, seen));
            case Primitive::lines: return shared_or_null(lines_of(part, welded));
            case Primitive::lines_adjacency:
                return shared_or_null(lines_with_adjacency(lines_of(part, welded), welded));
            case Primitive::patches:
                return part.topology == Topology::line_strip ? shared_or_null(lines_of(part, welded))
                                                             : part.indices;
            default: return part.topology == Topology::triangles ? part.indices : nullptr;
        }
    };
    std::vector<Words> parts(mesh.parts.size());
    std::ranges::transform(mesh.parts, parts.begin(), indices_of);
    return parts;
}

}  // namespace gsplay
