#include "common/assets/mesh/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <numbers>
#include <numeric>
#include <random>

#include "common/assets/mesh/mesh_builder.hpp"

namespace gsplay {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// The point `step` of `steps` round the unit circle. The last is exactly the first, so that seams weld.
glm::dvec2 on_circle(int step, int steps) {
    const double angle = full_turn * (step % steps) / steps;
    const auto exact = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
    return {exact(std::cos(angle)), exact(std::sin(angle))};
}

/// From -1 to 1, and exactly opposite for opposite steps.
double across_box(int step, int steps) {
    return static_cast<double>(2 * step - steps) / steps;
}

void add_triangle(MeshBuilder& builder, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const auto at = [&](std::uint32_t index) { return builder.vertices[index].position; };
    if (builder.parts.empty()) builder.parts.emplace_back();
    std::vector<std::uint32_t>& indices = builder.parts[0].indices;
    if (at(a) != at(b) && at(b) != at(c) && at(c) != at(a)) indices.insert(indices.end(), {a, b, c});
}

/// Squares between the vertices `place(column, row)`. Seen from the front, columns go right and rows up.
template <typename Place>
void add_sheet(MeshBuilder& builder, int columns, int rows, Place place) {
    builder.has_coordinates = true;
    for (int row = 0; row <= rows; ++row)
        for (int column = 0; column <= columns; ++column) {
            const auto index = static_cast<std::uint32_t>(builder.vertices.size());
            builder.vertices.push_back(place(column, row));
            builder.vertices.back().coordinates = glm::vec2(column, row) / glm::vec2(columns, rows);
            if (row == 0 || column == 0) continue;
            const std::uint32_t below = index - static_cast<std::uint32_t>(columns) - 1;
            add_triangle(builder, below - 1, below, index);
            add_triangle(builder, below - 1, index, index - 1);
        }
}

void add_square(MeshBuilder& builder, int detail, const glm::dvec3& right, const glm::dvec3& up,
                double offset) {
    const glm::dvec3 normal = glm::cross(right, up);
    add_sheet(builder, detail, detail, [&](int column, int row) {
        return MeshVertex{normal * offset + right * across_box(column, detail) + up * across_box(row, detail),
                          normal};
    });
}

void make_quad(MeshBuilder& builder, int detail) {
    add_square(builder, detail, {1, 0, 0}, {0, 1, 0}, 0);
}

void make_grid(MeshBuilder& builder, int detail) {
    add_square(builder, detail, {1, 0, 0}, {0, 0, -1}, 0);
}

void make_cube(MeshBuilder& builder, int detail) {
    for (const double side : {1, -1}) {
        add_square(builder, detail, {0, 0, -side}, {0, 1, 0}, 1);
        add_square(builder, detail, {1, 0, 0}, {0, 0, -side}, 1);
        add_square(builder, detail, {side, 0, 0}, {0, 1, 0}, 1);
    }
}

/// Out from the y axis, starting at the back and passing -x, so that a texture's middle faces +z.
glm::dvec3 outward(int step, int steps) {
    const glm::dvec2 round = on_circle(step, steps);
    return {-round.y, 0, -round.x};
}

void make_sphere(MeshBuilder& builder, int detail) {
    const int parallels = (detail + 1) / 2;
    add_sheet(builder, detail, parallels, [&](int column, int row) {
        const glm::dvec2 up = on_circle(row, parallels * 2);
        const glm::dvec3 normal = outward(column, detail) * up.y + glm::dvec3(0, -up.x, 0);
        return MeshVertex{normal, normal};
    });
}

void make_torus(MeshBuilder& builder, int detail) {
    const int sides = std::max(detail / 2, 3);
    add_sheet(builder, detail, sides, [&](int column, int row) {
        const glm::dvec2 tube = on_circle(row, sides);
        const glm::dvec3 normal = outward(column, detail) * -tube.x + glm::dvec3(0, -tube.y, 0);
        return MeshVertex{outward(column, detail) * 0.7 + normal * 0.3, normal};
    });
}

void make_knot(MeshBuilder& builder, int detail) {
    const auto centre = [&](int step) {
        const glm::dvec2 once = on_circle(step, detail);
        const glm::dvec2 twice = on_circle(step * 2, detail);
        return 0.27 * glm::dvec3(once.y + 2 * twice.y, once.x - 2 * twice.x, -on_circle(step * 3, detail).y);
    };
    const int sides = std::max(detail / 8, 3);
    add_sheet(builder, detail, sides, [&](int column, int row) {
        const glm::dvec3 along = glm::normalize(centre(column + 1) - centre(column + detail - 1));
        const glm::dvec3 side = glm::normalize(glm::cross(along, {0, 0, 1}));
        const glm::dvec2 tube = on_circle(row, sides);
        const glm::dvec3 normal = side * tube.x + glm::cross(side, along) * tube.y;
        return MeshVertex{centre(column) + normal * 0.17, normal};
    });
}

void add_rounded_face(MeshBuilder& builder, int detail, const glm::dvec3& a, const glm::dvec3& b,
                      const glm::dvec3& c) {
    for (int row = 0; row <= detail; ++row)
        for (int column = 0; column <= row; ++column) {
            const glm::dvec3 normal =
                glm::normalize(a * static_cast<double>(detail - row) + b * static_cast<double>(row - column) +
                               c * static_cast<double>(column));
            const auto index = static_cast<std::uint32_t>(builder.vertices.size());
            const std::uint32_t above = index - static_cast<std::uint32_t>(row);
            builder.vertices.push_back({normal, normal});
            if (column > 0) add_triangle(builder, above - 1, index - 1, index);
            if (column > 0 && column < row) add_triangle(builder, above - 1, index, above);
        }
}

/// An icosahedron's corners are those of three golden rectangles, and its faces the triples that touch.
void make_icosphere(MeshBuilder& builder, int detail) {
    // With a float's digits the sums along an edge are exact, and so the same for both its faces.
    constexpr double golden = std::numbers::phi_v<float>;
    std::vector<glm::dvec3> corners;
    for (const double a : {-1, 1})
        for (const double b : {-golden, golden})
            corners.insert(corners.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    const auto touch = [&](int a, int b) { return glm::dot(corners[a], corners[b]) > 0; };
    for (int a = 0; a < 12; ++a)
        for (int b = a + 1; b < 12; ++b)
            for (int c = a + 1; c < 12; ++c)
                if (b != c && touch(a, b) && touch(b, c) && touch(c, a) &&
                    glm::dot(corners[a], glm::cross(corners[b], corners[c])) > 0)
                    add_rounded_face(builder, detail, corners[a], corners[b], corners[c]);
    merge_equal_vertices(builder);
}

void join_in_order(MeshBuilder& builder, Topology topology) {
    builder.parts.push_back({topology, std::vector<std::uint32_t>(builder.vertices.size())});
    std::iota(builder.parts[0].indices.begin(), builder.parts[0].indices.end(), 0U);
    builder.has_coordinates = true;
}

void make_point_grid(MeshBuilder& builder, int detail) {
    for (int row = 0; row < detail; ++row)
        for (int column = 0; column < detail; ++column) {
            const glm::dvec2 at{across_box(column, detail - 1), across_box(row, detail - 1)};
            builder.vertices.push_back({{at.x, 0, -at.y}, {0, 1, 0}, at * 0.5 + 0.5});
        }
    join_in_order(builder, Topology::points);
}

void make_point_cloud(MeshBuilder& builder, int detail) {
    std::mt19937 random;  // The standard fixes its numbers, though not those of its distributions.
    const auto next = [&] { return static_cast<float>(random() >> 8) * 0x1p-23F - 1; };
    while (std::ssize(builder.vertices) < detail) {
        const glm::vec3 at{next(), next(), next()};
        if (glm::dot(at, at) <= 1) builder.vertices.push_back({at, at, glm::vec2(at) * 0.5F + 0.5F});
    }
    join_in_order(builder, Topology::points);
}

void make_curve(MeshBuilder& builder, int detail) {
    for (int step = 0; step <= detail; ++step) {
        const glm::dvec3 out = outward(step * 3, detail);
        const double height = across_box(step, detail);
        builder.vertices.push_back({out + glm::dvec3(0, height, 0), out, {height * 0.5 + 0.5, 0}});
    }
    join_in_order(builder, Topology::line_strip);
}

struct ShapeMaker {
    void (*make)(MeshBuilder&, int);
    int least_detail;
    int usual_detail;
    int most_detail;  ///< It gives about four million vertices.
};

/// In the order of `shape_names`.
constexpr std::array<ShapeMaker, shape_names.size()> shape_makers{{{make_quad, 1, 1, 2048},
                                                                   {make_grid, 1, 16, 2048},
                                                                   {make_cube, 1, 1, 1024},
                                                                   {make_sphere, 3, 32, 3072},
                                                                   {make_icosphere, 1, 4, 640},
                                                                   {make_torus, 3, 48, 3072},
                                                                   {make_knot, 12, 192, 6144},
                                                                   {make_point_grid, 2, 16, 2048},
                                                                   {make_point_cloud, 1, 1000, 4'000'000},
                                                                   {make_curve, 1, 64, 4'000'000}}};

}  // namespace

bool is_shape(std::string_view name) {
    return std::ranges::find(shape_names, name) != shape_names.end();
}

Mesh make_shape(std::string_view name, std::optional<int> detail, const Location& where) {
    if (!is_shape(name))
        refuse("unknown-shape", where, fmt::format("there is no shape {}", name),
               fmt::format("The shapes are {}.", fmt::join(shape_names, ", ")));
    const ShapeMaker& maker = shape_makers.at(std::ranges::find(shape_names, name) - shape_names.begin());
    const int chosen = detail.value_or(maker.usual_detail);
    if (chosen < maker.least_detail || chosen > maker.most_detail)
        refuse(chosen > maker.most_detail ? "past-limit" : "out-of-range", where,
               fmt::format("the detail of a {} goes from {} to {}", name, maker.least_detail,
                           maker.most_detail));
    MeshBuilder builder;
    maker.make(builder, chosen);
    return finish_mesh(std::move(builder));
}

}  // namespace gsplay
