#include "common/shader/insertion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace gsplay {
namespace {

/// The text with spaces for its comments and line continuations, so that every place in it is the same.
std::string blanked_comments(std::string text) {
    const auto blank = [&text](std::size_t from, std::size_t to) {
        to = std::min(to, text.size());
        text.replace(from, to - from, to - from, ' ');
    };
    for (const std::string_view joint : {"\\\r\n", "\\\n"})
        for (std::size_t at = 0; (at = text.find(joint, at)) != std::string::npos;)
            blank(at, at + joint.size());
    for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos; ++at) {
        if (text.compare(at, 2, "//") == 0) blank(at, text.find_first_of("\r\n", at));
        if (text.compare(at, 2, "/*") == 0) blank(at, std::min(text.find("*/", at + 2), text.size()) + 2);
    }
    return text;
}

}  // namespace

bool has_word(const std::string& text, std::string_view word) {
    const std::string code = ' ' + blanked_comments(text) + ' ';
    const auto in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    for (std::size_t at = 0; (at = code.find(word, at)) != std::string::npos; ++at)
        if (!in_name(code[at - 1]) && !in_name(code[at + word.size()])) return true;
    return false;
}

std::string before_first_code(const std::string& text, const std::string& lines, std::string_view guard) {
    // Conditionals decide where the first code is, so the lines go, guarded, wherever code follows a
    // directive, and the preprocessor keeps the first that it reaches.
    const std::string guarded = fmt::format("\n#ifndef {0}\n#define {0}\n{1}#endif\n", guard, lines);
    const std::string code = blanked_comments(text);
    std::string changed;
    std::size_t copied = 0;
    bool after_directive = true;
    for (std::size_t at = 0; (at = code.find_first_not_of(" \t\v\f\r\n", at)) != std::string::npos;) {
        const bool directive = code[at] == '#';
        if (after_directive && !directive) {
            changed.append(text, copied, at - copied).append(guarded);
            copied = at;
        }
        after_directive = directive;
        at = code.find_first_of("\r\n", at);
    }
    return changed.append(text, copied);
}

}  // namespace gsplay
