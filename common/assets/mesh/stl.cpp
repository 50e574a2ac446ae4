#include <numeric>

#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/model_text.hpp"

namespace gsplay {
namespace {

constexpr std::size_t stl_header_bytes = 84;  ///< The last four are the count of facets.
constexpr std::size_t stl_facet_bytes = 50;

/// The vertices from `first` on.
void add_facet(MeshBuilder& builder, std::size_t first) {
    std::vector<std::uint32_t> corners(builder.vertices.size() - first);
    std::iota(corners.begin(), corners.end(), first);
    add_face(builder, 0, corners);
}

/// Five bits a channel. Materialise, which says COLOR= in the header, has red lowest and clears the top bit
/// for a colour. Others have blue lowest and set it.
std::optional<glm::vec4> facet_color(unsigned bits, bool from_materialise) {
    if (bits == 0 || (bits >> 15 != 0) == from_materialise) return std::nullopt;
    const glm::vec3 channels = glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0F;
    return from_materialise ? glm::vec4(channels, 1) : glm::vec4(channels.z, channels.y, channels.x, 1);
}

MeshBuilder read_binary_stl(std::string_view bytes, const std::filesystem::path& file) {
    require_size(bytes, stl_header_bytes, file);
    const std::size_t facets = binary_number<std::uint32_t>(&bytes[stl_header_bytes - 4]);
    require_size(bytes, stl_header_bytes + facets * stl_facet_bytes, file);
    const bool from_materialise = bytes.substr(0, stl_header_bytes).find("COLOR=") != std::string::npos;
    MeshBuilder builder;
    for (std::size_t index = 0; index < facets; ++index) {
        const char* facet = &bytes[stl_header_bytes + index * stl_facet_bytes];
        const auto vector = [&](std::size_t at) {
            return glm::vec3(binary_number<float>(facet + at), binary_number<float>(facet + at + 4),
                             binary_number<float>(facet + at + 8));
        };
        const auto color = facet_color(binary_number<std::uint16_t>(facet + 48), from_materialise);
        builder.has_colors |= color.has_value();
        for (const std::size_t at : {12, 24, 36})
            builder.vertices.push_back(
                {.position = vector(at), .normal = vector(0), .color = color.value_or(glm::vec4(1))});
        add_facet(builder, index * 3);
    }
    return builder;
}

MeshBuilder read_text_stl(ModelText& text) {
    const auto next_word = [&] {
        std::string word = text.keyword();
        return word.empty() && text.next_line() ? text.keyword() : word;
    };
    MeshBuilder builder;
    glm::vec3 normal(0);
    bool in_loop = false;  // Outside a loop, a word may be of a solid's name.
    std::size_t loop_start = 0;
    bool ended = false;
    for (std::string before, word; !(word = next_word()).empty(); before = word) {
        if (before == "facet" && word == "normal") {
            // Exporters spell the normal of a facet with no area in many ways.
            for (int axis = 0; axis < 3; ++axis)
                normal[axis] = static_cast<float>(number_in(next_word()).value_or(0));
            ended = false;
        } else if (before == "outer" && word == "loop") {
            in_loop = true;
            loop_start = builder.vertices.size();
        } else if (in_loop && word == "vertex") {
            MeshVertex& vertex = builder.vertices.emplace_back(MeshVertex{.normal = normal});
            for (int axis = 0; axis < 3; ++axis)
                vertex.position[axis] = static_cast<float>(text.number(next_word()));
        } else if (in_loop) {
            if (!word.starts_with("end") || builder.vertices.size() < loop_start + 3)
                text.refuse_line("a facet needs three vertices, and then endloop");
            add_facet(builder, loop_start);
            in_loop = false;
        } else if (word.starts_with("endsolid") || (before == "end" && word == "solid")) {
            ended = true;
        }
    }
    if (!ended) refuse_truncated(text.file(), "it does not end with endsolid");
    return builder;
}

}  // namespace

MeshBuilder read_stl(std::string_view bytes, const std::filesystem::path& file) {
    // A binary file may start with "solid" too, but the top byte of its count is no character of a text.
    const bool has_count =
        bytes.size() >= stl_header_bytes && static_cast<unsigned char>(bytes[stl_header_bytes - 1]) < '\t';
    ModelText text(bytes, file);
    if (has_count) return read_binary_stl(bytes, file);
    if (!text.next_line() || !text.keyword().starts_with("solid"))
        text.refuse_line("this is no STL file: it neither starts with 'solid' nor has a count of facets");
    return read_text_stl(text);
}

}  // namespace gsplay
