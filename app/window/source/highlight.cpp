#include "app/window/source/highlight.hpp"

#include <algorithm>
#include <utility>

#include "common/base/text.hpp"
#include "common/base/value_type.hpp"
#include "common/shader/lines.hpp"

namespace gsplay::window {
namespace {

constexpr std::string_view glsl_keywords =
    "attribute break buffer case centroid const continue default discard do else flat for highp if in inout "
    "invariant layout lowp mediump noperspective out patch precise precision readonly return sample shared "
    "smooth struct switch uniform varying while writeonly";

/// The length of what a text starts with, and what that is.
using Piece = std::pair<std::size_t, Syntax>;

/// Up to and with `closer`, or else to the end.
std::size_t length_through(std::string_view text, std::size_t from, std::string_view closer) {
    const std::size_t at = text.find(closer, from);
    return at == std::string_view::npos ? text.size() : at + closer.size();
}

std::string_view rest_of_line(std::string_view text) {
    return text.substr(0, text.find('\n'));
}

bool is_digit_at(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::size_t number_length(std::string_view text) {
    if (!is_digit_at(text, text.starts_with('.') ? 1 : 0)) return 0;
    std::size_t length = 0;
    for (;; ++length) {
        length += leading_name(text.substr(length)).size();
        if (length == text.size()) return length;
        const bool signs_exponent = (text[length] == '-' || text[length] == '+') &&
                                    (text[length - 1] == 'e' || text[length - 1] == 'E') &&
                                    !text.starts_with("0x");
        if (text[length] != '.' && !signs_exponent) return length;
    }
}

Syntax syntax_of_name(std::string_view name, std::string_view after) {
    if (is_among(name, glsl_keywords)) return Syntax::keyword;
    if (name == "true" || name == "false") return Syntax::number;
    if (name.starts_with("gl_")) return Syntax::built_in;
    if (is_among(name, "EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive")) return Syntax::emit;
    const std::size_t sampler = name.find("sampler");
    const bool is_sampler = sampler < 2 && name.find_first_of("123CB") == sampler + 7;
    if (name == "void" || is_sampler || value_type_named(name)) return Syntax::type;
    return after.starts_with('(') ? Syntax::call : Syntax::plain;
}

Piece glsl_piece(std::string_view text) {
    if (text.starts_with("//")) return {rest_of_line(text).size(), Syntax::comment};
    if (text.starts_with("/*")) return {length_through(text, 2, "*/"), Syntax::comment};
    if (text.starts_with('#')) return {1 + leading_name(text.substr(1)).size(), Syntax::directive};
    if (text.starts_with('"')) return {length_through(rest_of_line(text), 1, "\""), Syntax::text};
    if (const std::size_t length = number_length(text)) return {length, Syntax::number};
    const std::string_view name = leading_name(text);
    if (name.empty()) return {1, Syntax::plain};
    return {name.size(), syntax_of_name(name, text.substr(name.size()))};
}

Piece toml_piece(std::string_view text) {
    if (text.starts_with('#')) return {rest_of_line(text).size(), Syntax::comment};
    for (const std::string_view quotes : {R"(""")", "'''"})
        if (text.starts_with(quotes)) return {length_through(text, 3, quotes), Syntax::text};
    if (text.starts_with('"') || text.starts_with('\''))
        return {length_through(rest_of_line(text), 1, text.substr(0, 1)), Syntax::text};
    if (text.starts_with("\n[")) return {1 + rest_of_line(text.substr(1)).size(), Syntax::keyword};
    if (const std::size_t length = number_length(text)) return {length, Syntax::number};
    const std::string_view name = leading_name(text);
    if (name == "true" || name == "false") return {name.size(), Syntax::number};
    return {std::max<std::size_t>(name.size(), 1), name.empty() ? Syntax::plain : Syntax::call};
}

std::vector<Syntax> syntax_by(Piece (*first_piece)(std::string_view), std::string_view text) {
    std::vector<Syntax> syntax;
    syntax.reserve(text.size());
    while (syntax.size() < text.size()) {
        const auto [length, kind] = first_piece(text.substr(syntax.size()));
        syntax.insert(syntax.end(), length, kind);
    }
    return syntax;
}

}  // namespace

std::vector<Syntax> glsl_syntax(std::string_view text) {
    return syntax_by(glsl_piece, text);
}

std::vector<Syntax> toml_syntax(std::string_view text) {
    return syntax_by(toml_piece, text);
}

}  // namespace gsplay::window
