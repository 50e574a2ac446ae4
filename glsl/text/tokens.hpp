#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/text.hpp"

namespace gsplay::glsl {

struct Token {
    /// A directive is a whole line that the preprocessor leaves for the compiler.
    enum class Kind { name, number, symbol, directive, end_of_macro } kind = Kind::symbol;
    std::string text{};
    int line = 0;  ///< Of the text as it stands, whatever `#line` says.
    bool starts_line = false;
    bool follows_space = false;
    bool expanded = false;  ///< A macro's name within its own expansion, which stays as it is.

    [[nodiscard]] bool is(std::string_view other) const { return text == other; }
    [[nodiscard]] bool is_name() const { return kind == Kind::name; }
};

using Tokens = std::vector<Token>;

/// Drops comments and joins continued lines. Like all that reads tokens, it throws a `Refusal` whose location
/// has only a line of the text.
Tokens tokenise(std::string_view text);

/// Text with each token on the line that it came from.
std::string to_source(const Tokens& tokens);

[[noreturn]] void refuse_at(int line, std::string id, std::string cause, std::string remedy = {});

/// How tightly a binary operator binds, from 1 up. 0 for any other text.
int precedence(std::string_view op);
/// What a binary operator gives. Arithmetic wraps, and division by zero gives zero.
std::int64_t integer_operation(std::string_view op, std::int64_t a, std::int64_t b);

}  // namespace gsplay::glsl
