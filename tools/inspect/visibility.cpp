#include "tools/inspect/visibility.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <span>

#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {
namespace {

using Corners = std::span<const glm::dvec4>;

struct ClipPlane {
    glm::dvec4 inward;
    std::string_view beyond;
};

std::vector<ClipPlane> clip_planes_of(const DrawState& state, ClipSpace space) {
    const double up = space.y_down != state.clip_y_down ? -1 : 1;
    space.z_from_zero |= state.clip_z_from_zero;
    std::vector<ClipPlane> planes{{{1, 0, 0, 1}, "left of it"},
                                  {{-1, 0, 0, 1}, "right of it"},
                                  {{0, up, 0, 1}, "below it"},
                                  {{0, -up, 0, 1}, "above it"}};
    if (!state.depth_clamp) {
        planes.push_back(
            {{0, 0, 1, space.z_from_zero ? 0 : 1},
             space.z_from_zero ? "before the near plane (z < 0)" : "before the near plane (z < -w)"});
        planes.push_back({{0, 0, -1, 1}, "past the far plane (z > w)"});
    }
    return planes;
}

/// Cuts the primitive by each plane in turn, and says whether anything is left.
bool survives_clipping(Corners corners, const std::vector<ClipPlane>& planes) {
    std::vector<glm::dvec4> polygon(corners.begin(), corners.end());
    for (const ClipPlane& plane : planes) {
        std::vector<glm::dvec4> kept;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const glm::dvec4& from = polygon[i];
            const glm::dvec4& to = polygon[(i + 1) % polygon.size()];
            const double here = glm::dot(plane.inward, from);
            const double there = glm::dot(plane.inward, to);
            if (here >= 0) kept.push_back(from);
            if ((here >= 0) != (there >= 0)) kept.push_back(from + (to - from) * (here / (here - there)));
        }
        polygon = std::move(kept);
    }
    return !polygon.empty();
}

/// Where a primitive lies that is outside the clip volume. Empty for one that is not.
std::string_view place_outside(Corners corners, const std::vector<ClipPlane>& planes) {
    if (std::ranges::all_of(corners, [](const glm::dvec4& corner) { return corner.w == 0; }))
        return "at w = 0, as where gl_Position is never written";
    if (std::ranges::all_of(corners, [](const glm::dvec4& corner) { return corner.w <= 0; }))
        return "behind the eye (w < 0)";
    for (const ClipPlane& plane : planes)
        if (std::ranges::all_of(corners,
                                [&](const glm::dvec4& at) { return glm::dot(plane.inward, at) < 0; }))
            return plane.beyond;
    return survives_clipping(corners, planes) ? "" : "off one of its corners";
}

bool cut_by_clip_distance(const Primitives& list, std::size_t first, std::uint32_t planes) {
    const auto column = std::ranges::find(list.columns, "gl_ClipDistance", &Column::name);
    if (column == list.columns.end()) return false;
    for (int corner = 0; corner < list.corners; ++corner) {
        const std::vector<double> distances = list.values(first + corner, *column);
        for (std::size_t plane = 0; plane < distances.size(); ++plane)
            if (distances[plane] >= 0) planes &= ~(1U << plane);
    }
    return (planes & ((1U << column->type.elements()) - 1)) != 0;
}

/// Positive for a triangle that runs counter-clockwise in the picture, whatever the signs of its w.
double winding_of(Corners corners, ClipSpace space) {
    const auto flat = [&](int i) { return glm::dvec3(corners[i].x, corners[i].y, corners[i].w); };
    const double area = glm::dot(flat(0), glm::cross(flat(1) - flat(0), flat(2) - flat(0)));
    return space.y_down ? -area : area;
}

bool is_number(const glm::vec4& position) {
    return std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z) &&
           std::isfinite(position.w);
}

/// What becomes of a draw's primitives. Counting stops at the first that can be seen.
struct Fates {
    bool any_visible = false;
    std::map<std::string_view, std::size_t> outside{};
    std::size_t clipped = 0;
    std::size_t culled = 0;
    std::size_t without_area = 0;
};

Fates fates_of(const Primitives& list, const DrawState& state, ClipSpace space) {
    const std::vector<ClipPlane> planes = clip_planes_of(state, space);
    Fates fates;
    std::vector<glm::dvec4> corners(list.corners);
    for (std::size_t first = 0; first < list.vertices() && !fates.any_visible; first += list.corners) {
        for (int corner = 0; corner < list.corners; ++corner) corners[corner] = list.position(first + corner);
        if (!std::ranges::all_of(corners, is_number)) continue;

        std::string_view outside = place_outside(corners, planes);
        if (outside.empty() && cut_by_clip_distance(list, first, state.clip_planes))
            outside = "at a negative gl_ClipDistance";
        const bool triangle = list.corners == 3;
        const double winding = triangle ? winding_of(corners, space) : 1;
        const Cull side = (winding > 0) != state.front_is_clockwise ? Cull::front : Cull::back;
        if (!outside.empty()) {
            ++fates.clipped;
            ++fates.outside[outside];
        } else if (triangle ? winding == 0 && state.polygon_mode == PolygonMode::fill
                            : list.corners == 2 && corners[0] == corners[1]) {
            ++fates.without_area;
        } else if (triangle && (state.cull == side || state.cull == Cull::both)) {
            ++fates.culled;
        } else {
            fates.any_visible = true;
        }
    }
    return fates;
}

std::string position_text(const glm::vec4& position) {
    return fmt::format("({:g}, {:g}, {:g}, {:g})", position.x, position.y, position.z, position.w);
}

void add_nan_notice(const Draw& draw, const Location& where, EmittedDraw& emitted) {
    const Primitives& list = emitted.outputs;
    std::size_t count = 0;
    std::size_t first = 0;
    for (std::size_t vertex = 0; vertex < list.vertices(); ++vertex)
        if (!is_number(list.position(vertex)) && count++ == 0) first = vertex;
    if (count == 0) return;
    const std::string maker = emitted.made_by.empty() ? fmt::format("vertex {}", first)
                                                      : fmt::format("from input primitive {}",
                                                                    emitted.made_by[first / list.corners]);
    emitted.notices.warning(
        "nan-position", where,
        fmt::format("{}: gl_Position is NaN or infinite in {} of {} vertices; the first, {}, is {}",
                    draw.name, count, list.vertices(), maker, position_text(list.position(first))),
        "look for normalize() of a zero vector, a division by zero, or a root of a negative number");
}

/// With no position, whatever becomes of the primitives is chance.
const Diagnostic* unwritten_position(const ProgramInterface& program) {
    for (const auto& [stage, found] : program.findings)
        if (found.id == "output-never-written" &&
            found.cause.find("never writes gl_Position") != std::string::npos)
            return &found;
    return nullptr;
}

}  // namespace

void add_visibility_notices(const Draw& draw, const ProgramInterface& program, ClipSpace space,
                            EmittedDraw& emitted) {
    const Primitives& list = emitted.outputs;
    if (draw.state.discard || list.size() == 0) return;
    if (const Diagnostic* const unwritten = unwritten_position(program))
        return emitted.notices.add(*unwritten);
    const Location where = program.position_where.value_or(draw.where);
    add_nan_notice(draw, where, emitted);

    const Fates fates = fates_of(list, draw.state, space);
    if (fates.any_visible) return;
    const auto which = [&](std::size_t count) {
        const bool all = list.size() == emitted.primitives_out;
        if (count == list.size() && all) return fmt::format("{}: all primitives ({})", draw.name, count);
        return fmt::format("{}: {} of {}{} primitives", draw.name, count, all ? "" : "the first ",
                           list.size());
    };
    if (fates.clipped > 0) {
        std::vector<std::string> places;
        places.reserve(fates.outside.size());
        for (const auto& [place, count] : fates.outside) places.push_back(fmt::format("{} {}", count, place));
        emitted.notices.warning(
            "all-clipped", where,
            fmt::format("{} are outside the clip volume: {}; the first gl_Position is {}",
                        which(fates.clipped), fmt::join(places, ", "), position_text(list.position(0))),
            "x, y and z must lie between -w and w: check the matrices, the camera and w");
    }
    if (fates.culled > 0)
        emitted.notices.warning("all-culled", where,
                                fmt::format("{} are culled by the way that they face", which(fates.culled)),
                                "emit the vertices in the other order, or change `cull` or `front_face`");
    if (fates.without_area > 0)
        emitted.notices.warning(
            "no-area", where,
            fmt::format("{} have no {}", which(fates.without_area), list.corners == 3 ? "area" : "length"),
            "give each vertex its own gl_Position, and check the uniforms that scale them");
}

}  // namespace gsplay::inspection
