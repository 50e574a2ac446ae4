#pragma once

#include <glm/vec4.hpp>
#include <span>

#include "common/plan/primitives.hpp"
#include "common/plan/renderer.hpp"

/// Vertices as transform feedback records them.
namespace gsplay {

/// The vertices of one primitive, adjacent ones included. A patch counts as one.
inline int corners_of(Primitive primitive) {
    return primitive == Primitive::patches ? 1 : vertices_of(primitive);
}

/// One variable of a captured vertex.
struct Column {
    std::string name;
    ValueType type{};
    int offset = 0;  ///< In words.
};

/// Those of a feedback buffer that the program writes.
std::vector<Column> captured_columns(const Program& program);

/// Captured primitives as a list: primitive `p` has the vertices from `p * corners` on.
struct Primitives {
    Primitive kind = Primitive::points;
    int corners = 1;                ///< Vertices in each primitive, adjacent ones included.
    std::vector<Column> columns{};  ///< `gl_Position` comes first.
    int stride = 4;                 ///< Words for each vertex.
    std::vector<std::uint32_t> words{};

    [[nodiscard]] std::size_t vertices() const { return words.size() / stride; }
    [[nodiscard]] std::size_t size() const { return vertices() / corners; }
    /// `gl_Position` as the stage wrote it. What enters a geometry stage need not be in clip space yet.
    [[nodiscard]] glm::vec4 position(std::size_t vertex) const;
    [[nodiscard]] std::vector<double> values(std::size_t vertex, const Column& column) const;
};

/// How the clip space that an API takes from a draw stands to OpenGL's.
struct ClipSpace {
    bool y_down = false;
    bool z_from_zero = false;

    [[nodiscard]] glm::vec4 from_opengl(glm::vec4 position) const;
    bool operator==(const ClipSpace&) const = default;
};

ClipSpace clip_space_of(Api api, const Draw& draw, Conventions allowed);

/// "point", "adjacency line".
std::string_view noun_for(Primitive primitive);

/// The shortest text that reads back as the same value of its type.
std::string number_text(Scalar scalar, double value);

/// "0.5", or "(1, 0, 0.5)".
std::string value_text(Scalar scalar, std::span<const double> values);

/// Nests a value in square brackets as a scene file does: elements, then columns, then rows.
std::string nested_text(ValueType type, std::span<const double> values,
                        std::string (*scalar_text)(Scalar, double));

}  // namespace gsplay
