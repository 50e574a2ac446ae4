#include "glsl/arguments.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <sstream>
#include <vector>

namespace gsplay::glsl {
namespace {

/// Where a name stands in a line, as a whole word.
std::vector<std::size_t> places_of_word(const std::string& line, const std::string& word) {
    const auto in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    std::vector<std::size_t> places;
    for (std::size_t at = 0; (at = line.find(word, at)) != std::string::npos; ++at)
        if ((at == 0 || !in_name(line[at - 1])) && !in_name(line[at + word.size()])) places.push_back(at);
    return places;
}

struct CopiedArgument {
    std::string name;
    std::string value;
};

/// Reads "    vec2 param_3 = a + b;".
std::optional<CopiedArgument> copied_argument(const std::string& line) {
    std::istringstream words(line);
    std::string type;
    std::string sign;
    CopiedArgument argument;
    words >> type >> argument.name >> sign >> std::ws;
    std::getline(words, argument.value);
    if (!line.starts_with(' ') || sign != "=" || !argument.value.ends_with(';') ||
        !argument.name.starts_with("param") ||
        argument.name.find_first_not_of("_0123456789", 5) != std::string::npos)
        return std::nullopt;
    argument.value.pop_back();
    return argument;
}

/// The functions that write to a parameter, and so need a variable.
std::vector<std::string> writing_functions(const std::vector<std::string>& lines) {
    std::vector<std::string> names;
    for (const std::string& line : lines) {
        const std::size_t bracket = line.find('(');
        if (line.starts_with(' ') || !line.ends_with(')') || line.find("out ", bracket) == std::string::npos)
            continue;
        const std::size_t start = line.rfind(' ', bracket) + 1;
        names.push_back(line.substr(start, bracket - start));
    }
    return names;
}

/// Puts the value into the next statement, if that runs once and is the only one to use it.
bool put_in_place(const CopiedArgument& argument, const std::vector<std::string>& writers,
                  std::vector<std::string>& later) {
    std::string& next = later.back();
    const std::vector<std::size_t> places = places_of_word(next, argument.name);
    const bool runs_once = next.ends_with(';') || !places_of_word(next, "if").empty();
    const auto is_called = [&next](const std::string& name) { return !places_of_word(next, name).empty(); };
    if (places.size() != 1 || !runs_once || std::ranges::any_of(writers, is_called)) return false;
    const std::string_view before = std::string_view(next).substr(0, places[0]);
    const char after = next[places[0] + argument.name.size()];
    if ((!before.ends_with('(') && !before.ends_with(", ")) || (after != ',' && after != ')')) return false;
    for (auto line = later.rbegin() + 1; line != later.rend() && *line != "}"; ++line)
        if (!places_of_word(*line, argument.name).empty()) return false;
    next.replace(places[0], argument.name.size(), argument.value);
    return true;
}

}  // namespace

std::string with_arguments_in_place(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    const std::vector<std::string> writers = writing_functions(lines);

    std::vector<std::string> later;  // The lines that are kept, last first.
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
        const std::optional<CopiedArgument> argument = copied_argument(*line);
        if (!argument || later.empty() || !put_in_place(*argument, writers, later)) later.push_back(*line);
    }
    std::string joined;
    for (auto line = later.rbegin(); line != later.rend(); ++line) joined.append(*line).append("\n");
    return joined;
}

}  // namespace gsplay::glsl
