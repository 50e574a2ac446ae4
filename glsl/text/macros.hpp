#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "glsl/text/tokens.hpp"

namespace gsplay::glsl {

/// The macros of one shader. All their expansions share one budget of tokens.
class Macros {
public:
    /// Takes what follows `#define`.
    void define(std::span<const Token> definition, int line);
    void define(const std::string& name, int value);
    void undefine(const std::string& name) { macros_.erase(name); }
    [[nodiscard]] bool defined(const std::string& name) const;
    /// What `#line` does: `__LINE__` becomes the real line plus the offset.
    void renumber(int line_offset, std::optional<int> file);

    /// In the condition of an `#if`, `defined` is an operator.
    Tokens expand(Tokens tokens, bool in_condition = false);

private:
    struct Macro {
        std::optional<std::vector<std::string>> parameters{};
        Tokens body{};
        bool expanding = false;
    };

    /// `pending` holds the tokens still to be read, the next one last.
    std::optional<Token> next(Tokens& pending);
    Token test_defined(Tokens& pending, int line);
    std::vector<Tokens> take_arguments(Tokens& pending, const Token& name, std::size_t count);
    Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, bool in_condition, int line);
    void spend(std::size_t tokens, int line);

    std::unordered_map<std::string, Macro> macros_;
    std::size_t spent_ = 0;
    std::size_t depth_ = 0;
    int line_offset_ = 0;
    int file_ = 0;
};

}  // namespace gsplay::glsl
