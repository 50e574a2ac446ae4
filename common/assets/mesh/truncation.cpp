#include "common/assets/mesh/truncation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <vector>

namespace gsplay {
namespace {

constexpr std::string_view model_blanks = " \t\r\n";

/// Takes the next word off the front of `text`. Empty at the end.
std::string_view take_word(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(model_blanks), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(model_blanks));
    text.remove_prefix(word.size());
    return word;
}

std::optional<std::uint64_t> count_written(std::string_view word) {
    std::uint64_t count = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), count).ec != std::errc()) return std::nullopt;
    return count;
}

struct PlyProperty {
    std::size_t size = 0;
    std::size_t count_size = 0;  ///< Of a list's length. 0 where it is no list.
};

struct PlyElement {
    std::string_view name;
    std::uint64_t count = 0;
    std::vector<PlyProperty> properties{};
};

/// 0 for a word that is no type.
std::size_t ply_type_size(std::string_view type) {
    static const std::map<std::string_view, std::size_t> sizes{
        {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
        {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
        {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    return sizes.contains(type) ? sizes.at(type) : 0;
}

/// Takes one property's values off the front of `body`, or says that they are not all there.
bool take_ply_property(std::string_view& body, const PlyProperty& property, std::string_view format) {
    if (format == "ascii") {
        const std::optional<std::uint64_t> count =
            property.count_size > 0 ? count_written(take_word(body)) : 1;
        for (std::uint64_t taken = 0; taken < count.value_or(0); ++taken)
            if (take_word(body).empty()) return false;
        return count.has_value();
    }
    if (body.size() < property.count_size) return false;
    std::uint64_t count = property.count_size > 0 ? 0 : 1;
    for (std::size_t byte = 0; byte < property.count_size; ++byte)
        count = count << 8 | static_cast<std::uint8_t>(
                                 body[format == "binary_big_endian" ? byte : property.count_size - 1 - byte]);
    body.remove_prefix(property.count_size);
    if (count > body.size() / property.size) return false;
    body.remove_prefix(count * property.size);
    return true;
}

std::optional<std::string> ply_truncation(std::string_view rest) {
    std::string_view format;
    std::vector<PlyElement> elements;
    for (std::string_view keyword; keyword != "end_header";) {
        const std::size_t end = rest.find('\n');
        if (end == std::string_view::npos) return "its header has no end_header line";
        std::string_view line = rest.substr(0, end);
        rest.remove_prefix(end + 1);
        keyword = take_word(line);
        const std::string_view first = take_word(line);
        if (keyword == "format") format = first;
        if (keyword == "element") elements.push_back({first, count_written(take_word(line)).value_or(0)});
        if (keyword != "property" || elements.empty()) continue;
        const std::size_t count_size = first == "list" ? ply_type_size(take_word(line)) : 0;
        const std::size_t size = ply_type_size(first == "list" ? take_word(line) : first);
        if (size == 0) return "its header has a property of no known type";
        elements.back().properties.push_back({size, count_size});
    }
    for (const PlyElement& element : elements) {
        if (element.properties.empty() && element.count > 0)
            return "its header has an element with no property";
        for (std::uint64_t index = 0; index < element.count; ++index)
            for (const PlyProperty& property : element.properties)
                if (!take_ply_property(rest, property, format))
                    return fmt::format("it ends in {} {} of {}", element.name, index + 1, element.count);
    }
    return std::nullopt;
}

/// The little-endian number at `start`, or 0 where the bytes end before it does.
std::size_t count_at(std::string_view bytes, std::size_t start) {
    std::size_t count = 0;
    for (std::size_t byte = start + 4; bytes.size() >= start + 4 && byte > start; --byte)
        count = count << 8 | static_cast<std::uint8_t>(bytes[byte - 1]);
    return count;
}

std::optional<std::string> size_truncation(std::string_view bytes, std::size_t needed) {
    if (bytes.size() >= needed) return std::nullopt;
    return fmt::format("it has {} bytes, and needs {}", bytes.size(), needed);
}

std::optional<std::string> stl_truncation(std::string_view bytes) {
    std::string_view words = bytes;
    if (take_word(words).starts_with("solid") && bytes.find('\0') == std::string_view::npos) {
        const std::size_t end = bytes.rfind("endsolid");
        if (end != std::string_view::npos && bytes.find("facet normal", end) == std::string_view::npos)
            return std::nullopt;
        return "it does not end with endsolid";
    }
    return size_truncation(bytes, binary_stl_size(bytes));
}

/// The format has no count and no end mark, so only a last line that is cut short gives it away.
std::optional<std::string> obj_truncation(std::string_view bytes) {
    std::string_view line = bytes.substr(0, bytes.find_last_not_of(model_blanks) + 1);
    line.remove_prefix(line.find_last_of("\r\n") + 1);
    line = line.substr(0, line.find('#'));
    const std::string_view keyword = take_word(line);
    std::vector<std::string_view> words;
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line))
        words.push_back(word);

    const auto slashes = [](std::string_view word) { return std::ranges::count(word, '/'); };
    const bool needs_three = keyword == "f" || keyword == "v" || keyword == "vn";
    if (needs_three && (words.size() < 3 || slashes(words.back()) != slashes(words.front()) ||
                        (words.back().ends_with('/') && !words.front().ends_with('/'))))
        return "its last line is cut short";
    return std::nullopt;
}

}  // namespace

std::size_t binary_stl_size(std::string_view bytes) {
    constexpr std::size_t header = 84;
    constexpr std::size_t facet = 50;
    return header + count_at(bytes, header - 4) * facet;
}

std::optional<std::string> truncation_of(std::string_view bytes, std::string_view extension) {
    if (bytes.starts_with("glTF")) return size_truncation(bytes, count_at(bytes, 8));
    if (extension == ".ply") return ply_truncation(bytes);
    if (extension == ".stl") return stl_truncation(bytes);
    if (extension == ".obj") return obj_truncation(bytes);
    return std::nullopt;
}

}  // namespace gsplay
