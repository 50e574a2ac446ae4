#include "common/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

namespace gsplay {

std::string printable(std::string_view text) {
    constexpr std::string_view replacement = "\xef\xbf\xbd";
    const std::string quoted =
        nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    std::string shown;
    for (const char letter : nlohmann::json::parse(quoted).get<std::string>()) {
        if (letter == '\r') continue;
        if (std::iscntrl(static_cast<unsigned char>(letter)) != 0 && letter != '\n' && letter != '\t')
            shown += replacement;
        else
            shown += letter;
        // XML has no U+FFFE and no U+FFFF.
        if (shown.ends_with("\xef\xbf\xbe") || shown.ends_with("\xef\xbf\xbf"))
            shown.back() = replacement.back();
    }
    return shown;
}

std::string one_line(std::string_view text) {
    std::string line = printable(text);
    std::ranges::replace_if(
        line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    return line;
}

std::string markup_text(std::string_view text) {
    std::string escaped;
    for (const char letter : printable(text)) {
        if (std::string_view("<>&\"'").find(letter) == std::string_view::npos)
            escaped += letter;
        else
            escaped += fmt::format("&#{};", static_cast<int>(letter));
    }
    return escaped;
}

std::string url_text(std::string_view name) {
    std::string escaped;
    for (const unsigned char letter : name) {
        if (letter < 128 && (std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.'))
            escaped += static_cast<char>(letter);
        else
            escaped += fmt::format("%{:02X}", letter);
    }
    return escaped;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, at);
        pieces.push_back(text.substr(at, end - at));
        at = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view several) {
    if (count == 1) return fmt::format("1 {}", one);
    return several.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, several);
}

bool is_among(std::string_view word, std::string_view list) {
    if (word.empty() || word.find(' ') != std::string_view::npos) return false;
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
    }
    return false;
}

std::string broken_into_lines(std::string_view text, std::size_t indent, std::size_t width) {
    std::string lines;
    std::size_t column = indent;
    for (const std::string_view word : split(text, " ")) {
        if (column + word.size() > width && !lines.empty()) column = indent;
        if (!lines.empty()) lines += column == indent ? '\n' + std::string(indent, ' ') : " ";
        lines += word;
        column += word.size() + 1;
    }
    return lines + '\n';
}

}  // namespace gsplay
