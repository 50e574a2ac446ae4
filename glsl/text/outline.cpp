#include "glsl/text/outline.hpp"

#include <fmt/core.h>

#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

bool opens_bracket(const Token& token) {
    return token.is("(") || token.is("[") || token.is("{");
}

bool closes_bracket(const Token& token) {
    return token.is(")") || token.is("]") || token.is("}");
}

class OutlineReader {
public:
    OutlineReader(const Tokens& tokens, std::size_t file, Outline& outline)
        : tokens_(tokens), file_(file), outline_(outline) {}

    void read() {
        while (at_ < tokens_.size()) statement("");
    }

private:
    /// What the start of a statement says of the names that it declares.
    struct Qualifiers {
        bool boolean = false;
        bool has_binding = false;
        std::size_t members = 1;  ///< Of the type, once flattened.
        std::string stage_layout{};
    };

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        static const Token end{Token::Kind::symbol, ";"};
        return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end;
    }

    [[nodiscard]] Declaration here(const Qualifiers& said) const {
        const bool unsized = peek(1).is("[") && peek(2).is("]") && is_among(peek(3).text, "; ,");
        return {file_, peek().line, at_, said.boolean, said.has_binding, unsized};
    }

    /// Steps over one token, or over brackets with all that is in them.
    void skip() {
        int depth = 0;
        do {
            depth += opens_bracket(peek()) ? 1 : closes_bracket(peek()) ? -1 : 0;
        } while (++at_ < tokens_.size() && depth > 0);
    }

    void layout(Qualifiers& said) {
        const std::size_t start = at_++;
        skip();
        std::string text;
        bool of_stage = false;
        for (std::size_t i = start; i < at_ && i < tokens_.size(); ++i) {
            text += tokens_[i].text + " ";
            said.has_binding |= tokens_[i].is("binding");
            outline_.origin_upper_left |= tokens_[i].is("origin_upper_left");
            outline_.pixel_center_integer |= tokens_[i].is("pixel_center_integer");
            of_stage |=
                is_among(tokens_[i].text, "lines lines_adjacency triangles triangles_adjacency vertices");
            of_stage |= tokens_[i].is("points") && peek().is("in");
        }
        if (of_stage) said.stage_layout += text;
    }

    void stage_layout(const Qualifiers& said) {
        Declaration& first = peek().is("in") ? outline_.input_layout : outline_.output_layout;
        if (first.line == 0) first = here(said);
        if (!said.stage_layout.empty()) {
            outline_.stage_layout = said.stage_layout + peek().text + ";";
            outline_.files_with_stage_layout.insert(file_);
        }
        ++at_;
    }

    void aggregate(Qualifiers& said) {
        const Token& name = peek();
        outline_.declarations.emplace(name.text, here(said));
        said.members = 0;
        for (at_ += 2; at_ < tokens_.size() && !peek().is("}");) said.members += statement(name.text + ".");
        ++at_;
        if (said.members > limits::members)
            refuse_at(name.line, "past-limit",
                      fmt::format("'{}' has more than {} members, with those of its structs", name.text,
                                  limits::members));
        struct_members_[name.text] = said.members;
    }

    /// Returns how many members it declares, once flattened.
    std::size_t statement(const std::string& owner) {
        Qualifiers said;
        std::size_t members = 0;
        while (!peek().is(";") && (owner.empty() || !peek().is("}"))) {
            const Token& token = peek();
            if (token.is("{")) {
                skip();
                return members;
            }
            if (token.is("=")) {
                while (!peek().is(";") && !peek().is(",")) skip();
            } else if (!token.is_name()) {
                skip();
            } else if (token.is("layout")) {
                layout(said);
            } else if ((token.is("in") || token.is("out")) && peek(1).is(";")) {
                stage_layout(said);
            } else if (peek(1).is("{")) {
                aggregate(said);
            } else {
                members += word(owner, said);
            }
        }
        if (peek().is(";")) ++at_;
        return members;
    }

    std::size_t word(const std::string& owner, Qualifiers& said) {
        const std::string& text = peek().text;
        std::size_t members = 0;
        if (peek(1).is("(")) {
            outline_.functions[text].push_back(here(said));

        } else if (is_among(text, "bool bvec2 bvec3 bvec4")) {
            said.boolean = true;
        } else if (struct_members_.contains(text) && (peek(1).is_name() || peek(1).is("["))) {
            said.members = struct_members_[text];
        } else if (is_among(peek(1).text, "; , [ =")) {
            outline_.declarations.emplace(owner + text, here(said));
            members = said.members;
        }
        ++at_;
        return members;
    }

    const Tokens& tokens_;
    std::size_t file_;
    Outline& outline_;
    std::size_t at_ = 0;
    std::map<std::string, std::size_t> struct_members_;
};

}  // namespace

void Outline::add_file(const Tokens& tokens, std::size_t file) {
    OutlineReader(tokens, file, *this).read();
}

Declaration Outline::find(const std::string& name) const {
    const auto found = declarations.find(name);
    return found == declarations.end() ? Declaration{} : found->second;
}

void check_nesting(const Tokens& tokens) {
    struct Level {
        std::size_t inherited = 0;  ///< The operators of the expressions around it.
        bool is_list = false;       ///< Its commas part arguments or initialisers, and are not operators.
        std::size_t operators = 0;
    };
    std::vector<Level> levels{{0, true}};
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.text.size() > limits::name_length)
            refuse_at(token.line, "past-limit",
                      fmt::format("a name has more than {} characters", limits::name_length));
        if (token.kind != Token::Kind::symbol) continue;
        Level& level = levels.back();
        if (token.is(";") || (token.is(",") && level.is_list)) {
            level.operators = 0;
        } else if (closes_bracket(token)) {
            if (levels.size() > 1) levels.pop_back();
        } else if (!token.is("{") && level.inherited + ++level.operators > limits::operators) {
            refuse_at(token.line, "past-limit",
                      fmt::format("an expression has more than {} operators", limits::operators));
        }
        if (!opens_bracket(token)) continue;
        const Token& before = tokens[i > 0 ? i - 1 : 0];
        const bool is_call =
            before.is("]") || (before.is_name() && !is_among(before.text, "if while for switch return"));
        const bool is_list = token.is("{") ? is_among(before.text, "= ,") : token.is("(") && is_call;
        levels.push_back({token.is("{") ? 0 : level.inherited + level.operators, is_list});
        if (levels.size() > limits::nesting + 1)
            refuse_at(token.line, "past-limit",
                      fmt::format("brackets nest more than {} deep", limits::nesting));
    }
}

}  // namespace gsplay::glsl
