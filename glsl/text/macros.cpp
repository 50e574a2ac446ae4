#include "glsl/text/macros.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

Token number_token(int value, int line) {
    return {Token::Kind::number, std::to_string(value), line};
}

bool opens_arguments(const Tokens& pending) {
    const auto next = std::find_if(pending.rbegin(), pending.rend(), [](const Token& token) {
        return token.kind != Token::Kind::end_of_macro;
    });
    return next != pending.rend() && next->is("(");
}

Token paste_tokens(const Token& left, const Token& right, int line) {
    if (left.text.size() + right.text.size() > limits::name_length)
        refuse_at(line, "past-limit",
                  fmt::format("## makes a name of more than {} characters", limits::name_length));
    const Tokens pasted = tokenise(left.text + right.text);
    if (pasted.size() != 1)
        refuse_at(line, "shader-syntax",
                  fmt::format("'{}' ## '{}' does not make one token", left.text, right.text));
    return pasted[0];
}

}  // namespace

void Macros::define(std::span<const Token> definition, int line) {
    if (definition.empty() || !definition[0].is_name())
        refuse_at(line, "shader-syntax", "#define needs a name");
    Macro macro;
    std::size_t at = 1;
    if (at < definition.size() && definition[at].is("(") && !definition[at].follows_space) {
        std::vector<std::string> parameters;
        for (++at; at < definition.size() && (definition[at].is_name() || definition[at].is(",")); ++at)
            if (definition[at].is_name()) parameters.push_back(definition[at].text);
        if (at == definition.size() || !definition[at++].is(")"))
            refuse_at(line, "shader-syntax", "a macro's parameters must be names, closed by ')'");
        macro.parameters = std::move(parameters);
    }
    macro.body.assign(definition.begin() + static_cast<std::ptrdiff_t>(at), definition.end());
    macros_[definition[0].text] = std::move(macro);
}

void Macros::define(const std::string& name, int value) {
    macros_[name] = {.body = {number_token(value, 0)}};
}

bool Macros::defined(const std::string& name) const {
    return macros_.contains(name) || name == "__LINE__" || name == "__FILE__";
}

void Macros::renumber(int line_offset, std::optional<int> file) {
    line_offset_ = line_offset;
    file_ = file.value_or(file_);
}

void Macros::spend(std::size_t tokens, int line) {
    spent_ += tokens;
    if (spent_ > limits::tokens)
        refuse_at(line, "past-limit", fmt::format("macros expand to more than {} tokens", limits::tokens));
}

std::optional<Token> Macros::next(Tokens& pending) {
    while (!pending.empty()) {
        Token token = std::move(pending.back());
        pending.pop_back();
        if (token.kind != Token::Kind::end_of_macro) return token;
        macros_.at(token.text).expanding = false;
    }
    return std::nullopt;
}

Token Macros::test_defined(Tokens& pending, int line) {
    std::optional<Token> name = next(pending);
    const bool bracketed = name && name->is("(");
    if (bracketed) name = next(pending);
    if (!name || !name->is_name() || (bracketed && !next(pending).value_or(Token{}).is(")")))
        refuse_at(line, "shader-syntax", "'defined' needs the name of a macro");
    return number_token(defined(name->text) ? 1 : 0, line);
}

std::vector<Tokens> Macros::take_arguments(Tokens& pending, const Token& name, std::size_t count) {
    std::vector<Tokens> arguments(1);
    next(pending);
    for (int depth = 0;;) {
        std::optional<Token> token = next(pending);
        if (!token)
            refuse_at(name.line, "shader-syntax",
                      fmt::format("the call of macro '{}' has no ')'", name.text));
        spend(1, name.line);
        if (token->is("(")) ++depth;
        if (token->is(")") && depth-- == 0) break;
        if (token->is(",") && depth == 0) {
            arguments.emplace_back();
        } else {
            arguments.back().push_back(std::move(*token));
        }
    }
    if (count == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (arguments.size() != count)
        refuse_at(name.line, "shader-syntax",
                  fmt::format("macro '{}' takes {} arguments, not {}", name.text, count, arguments.size()));
    return arguments;
}

Tokens Macros::substitute(const Macro& macro, const std::vector<Tokens>& arguments, bool in_condition,
                          int line) {
    Tokens result;
    bool left_is_empty = true;
    for (std::size_t i = 0; i < macro.body.size(); ++i) {
        if (macro.body[i].is("##")) continue;
        const bool joins_left = i > 0 && macro.body[i - 1].is("##");
        const bool joins_right = i + 1 < macro.body.size() && macro.body[i + 1].is("##");
        Tokens piece{macro.body[i]};
        for (std::size_t p = 0; macro.parameters && p < arguments.size(); ++p)
            if (macro.body[i].is((*macro.parameters)[p]))
                piece = joins_left || joins_right ? arguments[p] : expand(arguments[p], in_condition);
        spend(piece.size(), line);

        auto first = piece.begin();
        if (joins_left && !left_is_empty && !piece.empty())
            result.back() = paste_tokens(result.back(), *first++, line);
        left_is_empty = piece.empty() && (left_is_empty || !joins_left);
        result.insert(result.end(), first, piece.end());
    }
    return result;
}

Tokens Macros::expand(Tokens tokens, bool in_condition) {
    if (++depth_ > limits::nesting && !tokens.empty())
        refuse_at(tokens[0].line, "past-limit",
                  fmt::format("macro calls nest more than {} deep", limits::nesting));
    Tokens pending = std::move(tokens);
    std::ranges::reverse(pending);
    Tokens result;
    result.reserve(pending.size());
    while (std::optional<Token> token = next(pending)) {
        const int line = token->line;
        const auto found = token->is_name() && !token->expanded ? macros_.find(token->text) : macros_.end();
        if (in_condition && token->is("defined")) {
            result.push_back(test_defined(pending, line));
        } else if (token->is("__LINE__") || token->is("__FILE__")) {
            result.push_back(number_token(token->is("__LINE__") ? line + line_offset_ : file_, line));
        } else if (found == macros_.end() || found->second.expanding ||
                   (found->second.parameters && !opens_arguments(pending))) {
            token->expanded |= found != macros_.end() && found->second.expanding;
            result.push_back(std::move(*token));
        } else {
            Macro& macro = found->second;
            std::vector<Tokens> arguments;
            if (macro.parameters) arguments = take_arguments(pending, *token, macro.parameters->size());
            Tokens body = substitute(macro, arguments, in_condition, line);
            macro.expanding = true;
            pending.push_back({Token::Kind::end_of_macro, token->text});
            for (auto each = body.rbegin(); each != body.rend(); ++each)
                pending.emplace_back(std::move(*each)).line = line;
        }
    }
    --depth_;
    return result;
}

}  // namespace gsplay::glsl
