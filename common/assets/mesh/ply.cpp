#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/named_files.hpp"
#include "common/assets/mesh/ply_file.hpp"
#include "common/base/text.hpp"

namespace gsplay {
namespace {

/// The names that exporters give to each component of a vector, and to the lists of a face.
namespace ply_names {
using Vector = std::array<std::string_view, 4>;
constexpr Vector position{"x", "y", "z"};
constexpr Vector normal{"nx normal_x", "ny normal_y", "nz normal_z"};
constexpr Vector coordinates{"s u texture_u texture_s tx", "t v texture_v texture_t ty"};
constexpr Vector color{"red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue",
                       "alpha a diffuse_alpha"};
constexpr Vector ends{"vertex1", "vertex2"};
constexpr std::string_view corners = "vertex_indices vertex_index";
constexpr std::string_view corner_coordinates = "texcoord";
constexpr std::string_view picture = "texnumber";
}  // namespace ply_names

const PlyProperty* find_property(const PlyElement& element, std::string_view names, bool is_list = false) {
    for (const PlyProperty& property : element.properties)
        if (is_among(property.name, names) && property.list_ends.empty() != is_list) return &property;
    return nullptr;
}

/// The properties of an element that make up one vector.
class PlyVector {
public:
    PlyVector(const PlyElement& element, const ply_names::Vector& names) {
        for (int at = 0; at < 4; ++at) components_.at(at) = find_property(element, names.at(at));
    }

    [[nodiscard]] bool exists() const { return components_[0] != nullptr && components_[1] != nullptr; }

    [[nodiscard]] bool takes(const PlyProperty& property) const {
        return exists() && std::ranges::count(components_, &property) > 0;
    }

    [[nodiscard]] glm::dvec4 at(std::size_t row) const { return read(row, false); }
    /// From 0 to 1, and white where there is none.
    [[nodiscard]] glm::dvec4 color_at(std::size_t row) const { return read(row, true); }

private:
    [[nodiscard]] glm::dvec4 read(std::size_t row, bool is_color) const {
        glm::dvec4 vector(is_color ? 1 : 0);
        for (int at = 0; at < 4 && exists(); ++at)
            if (const PlyProperty* component = components_.at(at))
                vector[at] = component->values[row] / (is_color ? component->full_scale : 1);
        return vector;
    }

    std::array<const PlyProperty*, 4> components_{};
};

class PlyMesh {
public:
    explicit PlyMesh(const std::filesystem::path& file) : file_(file) {}

    MeshBuilder make(const PlyFile& ply) {
        for (const std::string& name : ply.pictures)
            builder_.materials.push_back({name, {.files = {find_named_file(name, {file_.parent_path()})}}});
        const auto for_each = [&](std::string_view name, void (PlyMesh::*add)(const PlyElement&)) {
            for (const PlyElement& element : ply.elements)
                if (element.name == name && element.rows > 0) (this->*add)(element);
        };
        for_each("vertex", &PlyMesh::add_vertices);
        for_each("face", &PlyMesh::add_faces);
        for_each("tristrips", &PlyMesh::add_strips);
        if (builder_.parts.empty()) for_each("edge", &PlyMesh::add_edges);
        return std::move(builder_);
    }

private:
    void add_vertices(const PlyElement& element) {
        const PlyVector position(element, ply_names::position);
        const PlyVector normal(element, ply_names::normal);
        const PlyVector coordinates(element, ply_names::coordinates);
        const PlyVector color(element, ply_names::color);
        if (!position.exists()) refuse("bad-model", {file_}, "the vertices have no properties x and y");
        builder_.has_coordinates = coordinates.exists();
        builder_.has_colors = color.exists();
        for (std::size_t row = 0; row < element.rows; ++row)
            builder_.vertices.push_back(
                {position.at(row), normal.at(row), coordinates.at(row), color.color_at(row)});
        for (const PlyProperty& property : element.properties)
            if (property.list_ends.empty() && !position.takes(property) && !normal.takes(property) &&
                !coordinates.takes(property) && !color.takes(property)) {
                std::vector<double>& values = builder_.properties[property.name];
                values.resize(vertex_count_);
                values.insert(values.end(), property.values.begin(), property.values.end());
            }
        vertex_count_ = builder_.vertices.size();
        for (auto& [name, values] : builder_.properties) values.resize(vertex_count_);
    }

    /// A face with texture coordinates or a colour of its own gets vertices of its own.
    void add_faces(const PlyElement& element) {
        const PlyProperty& lists = corner_lists(element);
        const PlyProperty* coordinates = find_property(element, ply_names::corner_coordinates, true);
        const PlyProperty* picture = find_property(element, ply_names::picture);
        const PlyVector color(element, ply_names::color);
        const bool takes_color = color.exists() && !builder_.has_colors;
        builder_.has_colors |= takes_color;
        builder_.has_coordinates |= coordinates != nullptr && !coordinates->values.empty();
        std::vector<std::uint32_t> corners;
        for (std::size_t row = 0; row < element.rows; ++row) {
            corners.clear();
            for (const double index : lists.row(row)) corners.push_back(vertex_at(index));
            const auto pairs = coordinates != nullptr ? coordinates->row(row) : std::span<const double>();
            for (std::size_t at = 0; at < corners.size() && (takes_color || !pairs.empty()); ++at) {
                MeshVertex own = builder_.vertices[corners[at]];
                if (at * 2 + 1 < pairs.size()) own.coordinates = {pairs[at * 2], pairs[at * 2 + 1]};
                if (takes_color) own.color = color.color_at(row);
                for (auto& [name, values] : builder_.properties) values.push_back(values[corners[at]]);
                corners[at] = builder_.vertices.size();
                builder_.vertices.push_back(own);
            }
            const double material = picture != nullptr ? picture->values[row] : 0;
            add_face(builder_, material > 0 && material < UINT32_MAX ? static_cast<std::size_t>(material) : 0,
                     corners);
        }
    }

    /// -1 starts a new strip, and so do triangles with no area.
    void add_strips(const PlyElement& element) {
        const PlyProperty& lists = corner_lists(element);
        for (std::size_t row = 0; row < element.rows; ++row) {
            std::array<std::uint32_t, 3> corners{};
            std::size_t length = 0;
            for (const double index : lists.row(row)) {
                length = index == -1 ? 0 : length + 1;
                if (length == 0) continue;
                const auto [a, b, c] = corners = {corners[1], corners[2], vertex_at(index)};
                if (length >= 3 && a != b && b != c && a != c)
                    add_face(builder_, 0, length % 2 == 1 ? corners : std::array{b, a, c});
            }
        }
    }

    void add_edges(const PlyElement& element) {
        const PlyVector ends(element, ply_names::ends);
        for (std::size_t row = 0; row < element.rows && ends.exists(); ++row)
            add_face(builder_, 0, std::array{vertex_at(ends.at(row).x), vertex_at(ends.at(row).y)});
    }

    [[nodiscard]] const PlyProperty& corner_lists(const PlyElement& element) const {
        if (const PlyProperty* lists = find_property(element, ply_names::corners, true)) return *lists;
        refuse("bad-model", {file_}, fmt::format("the element {} has no list vertex_indices", element.name));
    }

    [[nodiscard]] std::uint32_t vertex_at(double index) const {
        if (!(index >= 0 && index < static_cast<double>(vertex_count_)) || index != std::floor(index))
            refuse("bad-model", {file_},
                   fmt::format("the index {} is out of range: there are {} vertices", index, vertex_count_));
        return static_cast<std::uint32_t>(index);
    }

    const std::filesystem::path& file_;
    MeshBuilder builder_;
    std::size_t vertex_count_ = 0;
};

}  // namespace

MeshBuilder read_ply(std::string_view bytes, const std::filesystem::path& file) {
    return PlyMesh(file).make(parse_ply(bytes, file));
}

}  // namespace gsplay
