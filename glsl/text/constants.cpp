
#include <optional>
#include <utility>

#include "glsl/text/values.hpp"

namespace gsplay::glsl {
namespace {

/// Copies tokens to its output as it reads them, and takes back those of an expression that has a value. Of
/// statements it follows only the scopes and declarations.
class ConstantFolder {
public:
    ConstantFolder(const Tokens& tokens, const Outline& outline, bool rough_arcs)
        : tokens_(tokens), outline_(outline), rough_arcs_(rough_arcs) {}

    Tokens fold() {
        while (at_ < tokens_.size()) {
            const std::size_t before = at_;
            step();
            if (at_ == before) take();
        }
        return std::move(out_);
    }

private:
    struct Symbol {
        Constant value{};  ///< Or the type, of a struct.
        bool is_struct = false;
        Constant length{};  ///< Of an array, constant or not.
    };
    struct Scope {
        bool ends_with_statement = false;  ///< It is a loop's or a function's, and has no braces of its own.
        std::map<std::string, Symbol> symbols{};
        std::vector<std::string> order{};
        std::optional<std::string> struct_name{};  ///< Its symbols are then the members, with their types.
    };

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
        static const Token end;
        return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end;
    }
    const std::string& take() {
        if (at_ == tokens_.size()) return peek().text;
        out_.push_back(peek());
        return tokens_[at_++].text;
    }
    bool take_if(std::string_view text) { return peek().is(text) && !take().empty(); }

    [[nodiscard]] Symbol find(const std::string& name) const {
        for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope)
            if (const auto found = scope->symbols.find(name);
                found != scope->symbols.end() && !scope->struct_name)
                return found->second;
        return {};
    }
    [[nodiscard]] Constant type_of(const std::string& name) const {
        const Symbol symbol = find(name);
        return symbol.is_struct ? symbol.value : type_named(name);
    }

    // Statements.

    void step() {
        if (take_if("const")) {
            is_const_ = true;
        } else if (take_if("struct")) {
            scopes_.push_back({.struct_name = peek().is_name() ? take() : ""});
            take_if("{");
        } else if (take_if("{")) {
            scopes_.emplace_back();
        } else if (take_if("}")) {
            close_scope();
        } else if (take_if(";")) {
            end_statement();
        } else if (take_if(")")) {
            open_headers_ -= open_headers_ > 0 ? 1 : 0;
        } else if (is_among(peek().text, "if for while switch")) {
            open_header(is_among(take(), "for while"));
        } else if (take_if("else") || take_if("do")) {
            return;
        } else if (!take_if("return") && !take_if("case") && peek().is_name() &&
                   (peek(1).is_name() || (peek(1).is("[") && type_of(peek().text)))) {
            declarators(array_of(type_of(take())));
        } else {
            sequence();
        }
    }

    void open_header(bool has_scope) {
        open_headers_ += take_if("(") ? 1 : 0;
        if (has_scope) scopes_.push_back({.ends_with_statement = true});
    }

    void end_statement() {
        if (!scopes_.back().struct_name) is_const_ = false;
        if (open_headers_ > 0 || is_among(peek().text, "else while")) return;
        while (scopes_.back().ends_with_statement) scopes_.pop_back();
    }

    void close_scope() {
        if (scopes_.size() == 1) return;
        Scope scope = std::move(scopes_.back());
        scopes_.pop_back();
        if (!scope.struct_name) return end_statement();
        Constants members;
        for (const std::string& name : scope.order) members.push_back(scope.symbols[name].value);
        const Constant type = make_aggregate(members, scope.order);
        scopes_.back().symbols[*scope.struct_name] = {type, true};
        declarators({type, true});
    }

    /// Reads any square brackets after a type or a declared name.
    Symbol array_of(Constant element) {
        Symbol type{std::move(element)};
        while (take_if("[")) {
            const Constant length = sequence();
            take_if("]");
            type = {make_aggregate({type.value}), false, type.length ? type.length : length};
        }
        return type;
    }

    [[nodiscard]] bool at_declarator() const {
        return peek().is_name() && is_among(peek(1).text, "= , ; ( ) [") && !type_of(peek().text);
    }

    void declarators(const Symbol& base) {
        while (at_declarator()) {
            const std::string& name = take();
            if (peek().is("(")) return open_header(true);
            Symbol symbol = array_of(base.value);
            if (!symbol.length) symbol.length = base.length;
            if (!scopes_.back().struct_name) {
                const Constant value = take_if("=") ? initialiser(symbol.value) : nullptr;
                symbol.value = is_const_ ? value : nullptr;
            }
            scopes_.back().symbols[name] = symbol;
            scopes_.back().order.push_back(name);
            if (!take_if(",")) break;
        }
        if (open_headers_ > 0) is_const_ = false;
    }

    Constant initialiser(const Constant& type) {
        if (!take_if("{")) return convert(type, expression());
        Constants parts;
        do {
            if (peek().is("}")) break;
            Constant part = type ? element_of(type, type->fields.empty() ? 0 : parts.size()) : nullptr;
            if (type && !type->is_aggregate())
                part = make_constant({type->type.scalar, type->type.columns > 1 ? type->type.rows : 1}, {});
            parts.push_back(initialiser(part));
        } while (take_if(","));
        return take_if("}") ? construct(type, parts) : nullptr;
    }

    // Expressions. Each gives null where it has no value.

    /// Puts a value in the place of what has been written from `start` on.
    Constant replace(std::size_t start, Constant value) {
        if (!value || value->is_aggregate() || !writes_) return value;
        const int line = out_.at(start).line;
        out_.resize(start);
        out_.push_back({Token::Kind::number, literal_of(*value), line});
        return value;
    }

    Constant sequence() {
        Constant value = expression();
        for (; take_if(","); value = nullptr) expression();
        return value;
    }

    Constant expression() {
        const std::size_t start = out_.size();
        Constant value = binary(1);
        if (take_if("?")) {
            const Constant if_true = sequence();
            return take_if(":") ? replace(start, choose(value, if_true, expression())) : nullptr;
        }
        if (!peek().text.ends_with('=')) return value;
        take();
        expression();
        return nullptr;
    }

    Constant binary(int lowest) {
        const std::size_t start = out_.size();
        Constant left = unary();
        while (precedence(peek().text) >= lowest) {
            const std::string& op = take();
            left = replace(start, apply_binary(op, left, binary(precedence(op) + 1)));
        }
        return left;
    }

    Constant unary() {
        const std::size_t start = out_.size();
        if (is_among(peek().text, "+ - ! ~ ++ --")) {
            const std::string& op = take();
            return replace(start, apply_unary(op, unary()));
        }
        Constant length = peek().is_name() ? find(peek().text).length : nullptr;
        Constant value = primary();
        for (; is_among(peek().text, "[ . ++ --"); length = nullptr)
            value = replace(start, postfix(value, length));
        return value;
    }

    Constant postfix(const Constant& value, const Constant& length) {
        if (take_if("[")) {
            const Constant index = sequence();
            const bool valid = take_if("]") && convert(type_named("uint"), index) && index->numbers[0] >= 0;
            return valid ? element_of(value, static_cast<std::size_t>(index->numbers[0])) : nullptr;
        }
        if (take() != "." || !peek().is_name()) return nullptr;
        const std::string& name = take();
        if (!take_if("(")) return field_of(value, name);
        if (!take_if(")") || name != "length") return nullptr;
        if (value && value->is_aggregate())
            return make_constant({Scalar::integer}, {static_cast<double>(value->parts.size())});
        return construct(type_named("int"), {length});
    }

    Constant primary() {
        const std::size_t start = out_.size();
        if (peek().kind == Token::Kind::number || is_among(peek().text, "true false")) {
            const Constant value = read_literal(take());
            return value && value->is_real() ? replace(start, value) : value;
        }
        if (take_if("(")) {
            const Constant value = sequence();
            return take_if(")") ? value : nullptr;
        }
        if (!peek().is_name()) return nullptr;
        const std::string& name = take();
        const Constant type = type_of(name) ? array_of(type_of(name)).value : nullptr;
        if (!take_if("(")) return type ? nullptr : find(name).value;
        Constants arguments;
        do {
            arguments.push_back(expression());
        } while (take_if(","));
        if (!take_if(")")) return nullptr;
        return replace(start, type ? construct(type, arguments) : call(name, arguments));
    }

    [[nodiscard]] Constant call(const std::string& name, const Constants& arguments) const {
        if (writes_ && (outline_.functions.contains(name) || name.ends_with('_'))) return nullptr;
        return call_built_in(name, arguments, rough_arcs_,
                             [&](std::string_view formula, const Constants& values) {
                                 const Tokens tokens = tokenise(formula);
                                 ConstantFolder inner(tokens, outline_, rough_arcs_);
                                 inner.writes_ = false;
                                 for (std::size_t i = 0; i < values.size() && i < 4; ++i)
                                     inner.scopes_[0].symbols[{"xyzw"[i]}] = {values[i]};
                                 return inner.expression();
                             });
    }

    const Tokens& tokens_;
    const Outline& outline_;
    bool rough_arcs_;
    bool writes_ = true;  ///< False within the formula of a built-in function.
    std::size_t at_ = 0;
    Tokens out_;
    std::vector<Scope> scopes_ = std::vector<Scope>(1);
    int open_headers_ = 0;  ///< The brackets after `for`, `if` or a function's name.
    bool is_const_ = false;
};

}  // namespace

Tokens fold_constants(const Tokens& tokens, const Outline& outline, bool rough_arcs) {
    return ConstantFolder(tokens, outline, rough_arcs).fold();
}

}  // namespace gsplay::glsl
