#include "glsl/text/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/diagnostic.hpp"
#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/// Text without its line continuations, and where each line of the original starts in it.
struct Spliced {
    std::string text;
    std::vector<std::size_t> line_starts{0};
};

Spliced splice_lines(std::string_view source) {
    Spliced spliced;
    spliced.text.reserve(source.size());
    for (std::size_t i = 0; i < source.size(); ++i) {
        if (source[i] == '\\' && source.substr(i + 1, 1) == "\n") {
            i += 1;
        } else if (source[i] == '\\' && source.substr(i + 1, 2) == "\r\n") {
            i += 2;
        } else {
            spliced.text += source[i];
        }
        if (source[i] == '\n') spliced.line_starts.push_back(spliced.text.size());
    }
    return spliced;
}

std::size_t number_length(std::string_view rest) {
    const bool hexadecimal = rest.starts_with("0x") || rest.starts_with("0X");
    std::size_t end = 1;
    for (; end < rest.size(); ++end) {
        const bool exponent_sign = !hexadecimal && (rest[end] == '+' || rest[end] == '-') &&
                                   (rest[end - 1] == 'e' || rest[end - 1] == 'E');
        if (!is_word_letter(rest[end]) && rest[end] != '.' && !exponent_sign) break;
    }
    return end;
}

Token first_token(std::string_view rest) {
    if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1])))
        return {Token::Kind::number, std::string(rest.substr(0, number_length(rest)))};
    if (is_word_letter(rest[0]))
        return {Token::Kind::name, std::string(rest.begin(), std::ranges::find_if_not(rest, is_word_letter))};
    std::size_t length = 1;
    if (rest.size() > 1 && (rest[1] == '=' || rest[1] == rest[0])) {
        if (is_among(rest.substr(0, 2), "## ++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^="))
            length = 2;
        if (rest.starts_with("<<=") || rest.starts_with(">>=")) length = 3;
    }
    return {Token::Kind::symbol, std::string(rest.substr(0, length))};
}

}  // namespace

Tokens tokenise(std::string_view text) {
    const Spliced spliced = splice_lines(text);
    Tokens tokens;
    std::size_t line = 1;
    bool starts_line = true;
    bool follows_space = false;
    for (std::size_t at = 0; at < spliced.text.size();) {
        while (line < spliced.line_starts.size() && spliced.line_starts[line] <= at) ++line;
        const std::string_view rest = std::string_view(spliced.text).substr(at);
        std::size_t blank = 0;
        if (rest[0] == '\n' || rest[0] == '\r') {
            starts_line = true;
            blank = 1;
        } else if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\v' || rest[0] == '\f') {
            blank = 1;
        } else if (rest.starts_with("//")) {
            blank = std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            if (end == std::string_view::npos)
                refuse_at(static_cast<int>(line), "shader-syntax", "this comment is never closed");
            blank = end + 2;
        }
        at += blank;
        if (blank > 0) {
            follows_space = true;
            continue;
        }
        Token& token = tokens.emplace_back(first_token(rest));
        token.line = static_cast<int>(line);
        token.starts_line = std::exchange(starts_line, false);
        token.follows_space = std::exchange(follows_space, false);
        at += token.text.size();
        if (tokens.size() > limits::tokens)
            refuse_at(token.line, "past-limit",
                      fmt::format("the shader has more than {} tokens", limits::tokens));
    }
    return tokens;
}

std::string to_source(const Tokens& tokens) {
    std::string text;
    int line = 1;
    const auto new_line = [&] {
        text += '\n';
        ++line;
    };
    for (const Token& token : tokens) {
        while (line < token.line) new_line();
        const bool directive = token.kind == Token::Kind::directive;
        if (directive && !text.empty() && text.back() != '\n') new_line();
        text += token.text;
        text += ' ';
        if (directive) new_line();
    }
    return text;
}

void refuse_at(int line, std::string id, std::string cause, std::string remedy) {
    refuse(std::move(id), {{}, line}, std::move(cause), std::move(remedy));
}

int precedence(std::string_view op) {
    constexpr std::array<std::string_view, 11> levels{"||",    "^^",        "&&",    "|",   "^",    "&",
                                                      "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (std::size_t i = 0; i < levels.size(); ++i)
        if (is_among(op, levels[i])) return static_cast<int>(i) + 1;
    return 0;
}

std::int64_t integer_operation(std::string_view op, std::int64_t a, std::int64_t b) {
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    if (op == "||") return a != 0 || b != 0;
    if (op == "&&") return a != 0 && b != 0;
    if (op == "|") return a | b;
    if (op == "^") return a ^ b;
    if (op == "&") return a & b;
    if (op == "^^") return (a != 0) != (b != 0);
    if (op == "==") return a == b;
    if (op == "!=") return a != b;
    if (op == "<") return a < b;
    if (op == ">") return a > b;
    if (op == "<=") return a <= b;
    if (op == ">=") return a >= b;
    if (op == "<<") return static_cast<std::int64_t>(x << (y % 64));
    if (op == ">>") return a >> (y % 64);
    if (op == "+") return static_cast<std::int64_t>(x + y);
    if (op == "-") return static_cast<std::int64_t>(x - y);
    if (op == "*" || (op == "/" && b == -1)) return static_cast<std::int64_t>(x * y);
    if (b == 0 || b == -1) return 0;
    return op == "/" ? a / b : a % b;
}

}  // namespace gsplay::glsl
