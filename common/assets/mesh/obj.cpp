#include <fmt/core.h>

#include <charconv>
#include <span>

#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/model_text.hpp"
#include "common/assets/mesh/named_files.hpp"
#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/base/text.hpp"
#include "common/base/utf16.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

/// A name may hold spaces and "#25".
std::string name_in(std::string_view rest_of_line) {
    return std::string(rest_of_line.substr(0, rest_of_line.find(" # ")));
}

/// What follows options such as "-clamp on" and "-s 2 2 2".
std::string picture_after_options(ModelText& text) {
    std::string_view word = text.word();
    while (word.starts_with('-') && !text.word().empty()) {
        const bool takes_more = word == "-o" || word == "-s" || word == "-t" || word == "-mm";
        do word = text.word();
        while (takes_more && number_in(word));
    }
    const std::string_view rest = text.rest_of_line();
    return name_in(rest.empty() ? word : std::string_view(word.data(), rest.data() + rest.size()));
}

class ObjReader {
public:
    ObjReader(std::string_view bytes, const fs::path& file, FileSet& files, Diagnostics& warnings)
        : text_(bytes, file), files_(files), warnings_(warnings) {}

    MeshBuilder read() {
        builder_.materials.push_back({"DefaultMaterial", {.texels = {{1, 1, 1, 1}}}});
        bool has_curves = false;
        while (text_.next_line()) {
            const std::string keyword = text_.keyword();
            if (keyword == "v") read_position();
            if (keyword == "vt") coordinates_.emplace_back(read_numbers(1));
            if (keyword == "vn") normals_.emplace_back(read_numbers(3));
            if (keyword == "f" || keyword == "l" || keyword == "p") read_element(keyword[0]);
            if (keyword == "usemtl") material_ = material_named(name_in(text_.rest_of_line()));
            if (keyword == "mtllib") read_libraries(name_in(text_.rest_of_line()));
            has_curves |= keyword == "cstype";
        }
        if (has_curves && elements_.empty())
            refuse("bad-model", {text_.file()}, "the model has only free-form curves or surfaces",
                   "Export it as polygons.");
        if (builder_.materials.size() == 1) builder_.materials.clear();
        for (const Element& element : elements_) add_element(element);
        if (elements_.empty()) add_point_cloud();
        return std::move(builder_);
    }

private:
    /// Of a position, texture coordinates and a normal, counted from 1. 0 for none.
    using Corner = std::array<std::int64_t, 3>;

    /// Kept until the end, since it may stand before its vertices.
    struct Element {
        char kind = 'f';
        std::size_t material = 0;
        std::size_t first = 0;
        std::size_t count = 0;
        std::string_view line{};
    };

    /// Up to a comment, and on over a backslash at the line's end.
    std::string_view next_word() {
        std::string_view word = text_.word();
        while (word == "\\" && text_.next_line()) word = text_.word();
        if (const std::size_t comment = word.find('#'); comment != std::string::npos) {
            text_.rest_of_line();
            return word.substr(0, comment);
        }
        return word.ends_with('\\') && text_.next_line() ? word.substr(0, word.size() - 1) : word;
    }

    /// Returns the first three, and leaves all in `numbers_`.
    glm::vec3 read_numbers(std::size_t fewest) {
        numbers_.clear();
        for (std::string_view word; !(word = next_word()).empty();) numbers_.push_back(text_.number(word));
        if (numbers_.size() < fewest) text_.refuse_line("the line has too few numbers");
        glm::vec3 first(0);
        for (int at = 0; at < 3 && at < std::ssize(numbers_); ++at)
            first[at] = static_cast<float>(numbers_[at]);
        return first;
    }

    /// Three numbers, and then a weight or a colour.
    void read_position() {
        auto& [position, color] = positions_.emplace_back(read_numbers(3), glm::vec4(1));
        if (numbers_.size() == 4) position /= numbers_[3];
        if (numbers_.size() == 5)
            text_.refuse_line("'v' takes 3 numbers, or 6 with a colour, and this one has 5");
        if (numbers_.size() < 6) return;
        color = {numbers_[3], numbers_[4], numbers_[5], 1};
        builder_.has_colors = true;
    }

    void read_element(char kind) {
        Element element{kind, material_, corners_.size(), 0, text_.line()};
        for (std::string_view word; !(word = next_word()).empty(); ++element.count)
            corners_.push_back(read_corner(word));
        // The format has no count and no end mark, so only a last line that is cut short gives it away.
        const auto lacks = [&](std::size_t list) {
            return corners_[element.first][list] != 0 && corners_.back()[list] == 0;
        };
        if (kind == 'f' && text_.unread().empty() && (element.count < 3 || lacks(1) || lacks(2)))
            text_.refuse_line("the model is truncated: its last line is cut short");
        elements_.push_back(element);
    }

    Corner read_corner(std::string_view word) const {
        const std::array sizes{std::ssize(positions_), std::ssize(coordinates_), std::ssize(normals_)};
        Corner corner{};
        const char* at = word.data();
        const char* end = at + word.size();
        for (std::size_t list = 0; list < 3 && at != end && (list == 0 || *at++ == '/'); ++list) {
            at = std::from_chars(at, end, corner.at(list)).ptr;
            if (corner.at(list) < 0 && corner.at(list) >= -sizes.at(list))
                corner.at(list) += sizes.at(list) + 1;
        }
        if (at != end)
            text_.refuse_line(fmt::format("'{:.40}' is not a corner such as 1, 1/2 or 1/2/3", word));
        return corner;
    }

    void add_element(const Element& element) {
        const auto look_up = [&](const auto& list, std::int64_t index, std::string_view plural) {
            if (index < 1 || index > std::ssize(list))
                text_.refuse_at(element.line, fmt::format("the index {} is out of range: there are {} {}",
                                                          index, list.size(), plural));
            return list[index - 1];
        };
        indices_.clear();
        for (const Corner& corner : std::span(corners_).subspan(element.first, element.count)) {
            indices_.push_back(builder_.vertices.size());
            MeshVertex& vertex = builder_.vertices.emplace_back();
            std::tie(vertex.position, vertex.color) = look_up(positions_, corner[0], "vertices");
            // Some exporters point into a list that they leave out.
            if (corner[2] != 0 && !normals_.empty()) vertex.normal = look_up(normals_, corner[2], "normals");
            if (corner[1] == 0 || coordinates_.empty()) continue;
            vertex.coordinates = look_up(coordinates_, corner[1], "texture coordinates");
            builder_.has_coordinates = true;
        }
        const std::size_t size = element.kind == 'p' ? 1 : element.kind == 'l' ? 2 : indices_.size();
        for (std::size_t at = 0; at + size <= indices_.size(); ++at)
            add_face(builder_, element.material, std::span(indices_).subspan(at, size));
    }

    void add_point_cloud() {
        for (const auto& [position, color] : positions_) {
            const std::size_t index = builder_.vertices.size();
            builder_.vertices.push_back({.position = position, .color = color});
            if (index < normals_.size()) builder_.vertices.back().normal = normals_[index];
        }
    }

    std::size_t material_named(const std::string& name) {
        const auto [found, is_new] = material_numbers_.try_emplace(name, builder_.materials.size());
        if (is_new) builder_.materials.push_back({name, {.texels = {{0.6F, 0.6F, 0.6F, 1}}}});
        return found->second;
    }

    /// One name that may hold spaces, or several. A model that was renamed often has its MTL file's name too.
    void read_libraries(const std::string& names) {
        if (read_library(names)) return;
        bool found = false;
        for (const std::string_view name : split(names, " \t")) found |= read_library(std::string(name));
        if (found) return;
        warnings_.warning("missing-material", {text_.file()},
                          "the material file that the model names is missing");
        read_library(text_.file().stem().string() + ".mtl");
    }

    /// Its last material holds until a usemtl, which a model with only one often leaves out.
    bool read_library(const std::string& name) {
        const fs::path home = text_.file().parent_path();
        const fs::path file = find_named_file(name, {home});
        refuse_private_asset(file, home, {text_.file()});
        files_.insert(file);
        if (std::error_code error; !fs::is_regular_file(file, error)) return false;
        const std::string bytes = from_utf16(read_file(file, limits::mesh_file_bytes));
        for (ModelText text(bytes, file); text.next_line();) {
            const std::string keyword = text.keyword();
            if (keyword == "newmtl") material_ = material_named(name_in(text.rest_of_line()));
            TextureSource& base_color = builder_.materials[material_].base_color;
            if (const std::string picture = keyword == "map_kd" ? picture_after_options(text) : "";
                !picture.empty())
                base_color = {.files = {find_named_file(picture, {file.parent_path(), home})}};
            if (keyword != "kd" || !base_color.files.empty()) continue;
            // One number is a grey. "spectral" and "xyz" are left at the default.
            if (const std::optional<double> red = number_in(text.word()))
                base_color.texels = {
                    {*red, number_in(text.word()).value_or(*red), number_in(text.word()).value_or(*red), 1}};
        }
        return true;
    }

    ModelText text_;
    FileSet& files_;
    Diagnostics& warnings_;
    MeshBuilder builder_;
    std::vector<std::pair<glm::vec3, glm::vec4>> positions_;  ///< With their colours.
    std::vector<glm::vec2> coordinates_;
    std::vector<glm::vec3> normals_;
    std::vector<Corner> corners_;
    std::vector<Element> elements_;
    std::map<std::string, std::size_t> material_numbers_;
    std::size_t material_ = 0;
    std::vector<double> numbers_;
    std::vector<std::uint32_t> indices_;
};

}  // namespace

MeshBuilder read_obj(std::string_view bytes, const fs::path& file, FileSet& files, Diagnostics& warnings) {
    return ObjReader(bytes, file, files, warnings).read();
}

}  // namespace gsplay
