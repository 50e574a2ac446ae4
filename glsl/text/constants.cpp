#include "glsl/text/constants.hpp"

#include <algorithm>
#include <utility>

namespace gsplay::glsl {
namespace {

bool is_float_literal(const Token& token) {
    return token.kind == Token::Kind::number && token.text.find_first_of(".eE") != std::string::npos &&
           token.text.find_first_of("xX") == std::string::npos;
}

bool ends_operand(const Token& token) {
    return token.kind == Token::Kind::symbol ? is_among(token.text, ") ] ++ --") : !token.is("return");
}

bool is_arithmetic(const Token& token) {
    return is_among(token.text, "+ - * / < > <= >= == !=");
}

/// The names in declarations such as `const float a = 1.0, b = 2.0;`, of any scope.
std::set<std::string> float_constants(const Tokens& tokens) {
    std::set<std::string> names;
    bool is_const = false;
    bool is_float = false;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.is(";") || token.is("{")) is_const = is_float = false;
        is_const |= token.is("const");
        is_float |= is_const && is_among(token.text, "float vec2 vec3 vec4") && tokens[i + 1].is_name();
        if (is_float && token.is_name() && tokens[i + 1].is("=")) names.insert(token.text);
    }
    return names;
}

/// Whether the tokens from `first` to `last` are all of an operand, or all of an argument of a function that
/// can turn a last bit into a whole step.
bool is_worked_on(const Tokens& tokens, std::size_t first, std::size_t last) {
    const Token& before = tokens[first - 1];
    const Token& after = tokens[last + 1];
    if (is_among(before.text, ". ++ --") || is_among(after.text, "( [ ++ --")) return false;
    return is_arithmetic(before) || is_arithmetic(after) ||
           (before.is("(") && is_among(tokens[first - 2].text, "floor ceil trunc fract mod step"));
}

}  // namespace

Unfoldable find_unfoldable(const Tokens& tokens, const Outline& outline) {
    Unfoldable found{{"transpose", "inverse", "determinant", "matrixCompMult", "sinh", "cosh", "tanh",
                      "asinh", "acosh", "atanh", "floatBitsToInt", "floatBitsToUint", "intBitsToFloat",
                      "uintBitsToFloat"}};
    int depth = 0;
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
        depth += at->is("{") || at->is("(") ? 1 : at->is("}") || at->is(")") ? -1 : 0;
        if (depth != 0 || !at->is("const")) continue;
        const auto end = std::find_if(at, tokens.end(), [](const Token& token) { return token.is(";"); });
        const auto start = std::exchange(at, end - 1);
        if (std::none_of(start, end, [&](const Token& token) { return found.names.contains(token.text); }))
            continue;
        found.const_keywords.insert(&*start);
        for (auto each = start; each != end; ++each)
            if (const auto declared = outline.declarations.find(each->text);
                declared != outline.declarations.end() &&
                declared->second.position == static_cast<std::size_t>(each - tokens.begin()))
                found.names.insert(each->text);
    }
    return found;
}

Tokens with_arithmetic_unfolded(const Tokens& tokens) {
    const std::set<std::string> constants = float_constants(tokens);
    Tokens out = tokens;
    int braces = 0;
    int brackets = 0;
    bool in_function = false;
    bool stays_constant = false;
    for (std::size_t i = 3; i + 1 < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.is("{") && braces++ == 0) in_function = tokens[i - 1].is(")");
        if (token.is("}") && --braces == 0) in_function = false;
        brackets += token.is("[") ? 1 : token.is("]") ? -1 : 0;
        if (token.is(";")) stays_constant = false;
        stays_constant |= in_function && token.is("const");
        if (!in_function || brackets > 0 || stays_constant) continue;
        if (!is_float_literal(token) && !constants.contains(token.text)) continue;

        const bool is_negated =
            tokens[i - 1].is("-") && !ends_operand(tokens[i - 2]) && !tokens[i + 1].is(".");
        const std::size_t first = is_negated ? i - 1 : i;
        if (!is_worked_on(tokens, first, i)) continue;
        out[first].text.insert(0, "(0, ");
        out[i].text += ')';
    }
    return out;
}

}  // namespace gsplay::glsl
