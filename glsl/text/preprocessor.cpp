#include "glsl/text/preprocessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "glsl/text/extensions.hpp"
#include "glsl/text/limits.hpp"
#include "glsl/text/macros.hpp"

namespace gsplay::glsl {
namespace {

/// Works out the integer expression of an `#if` or `#line`, whose macros have been expanded.
class ConditionReader {
public:
    ConditionReader(Tokens tokens, int line) : tokens_(std::move(tokens)), line_(line) {}

    [[nodiscard]] bool done() const { return at_ == tokens_.size(); }

    /// Where it is not `live`, the other side of an `&&` or `||` has decided, and nothing is an error.
    std::int64_t expression(int lowest = 1, bool live = true) {
        std::int64_t left = operand(live);
        while (!done() && precedence(tokens_[at_].text) >= lowest) {
            const std::string op = tokens_[at_++].text;
            const bool decided = (op == "&&" && left == 0) || (op == "||" && left != 0);
            const std::int64_t right = expression(precedence(op) + 1, live && !decided);
            if (live && right == 0 && (op == "/" || op == "%")) fail("division by zero");
            left = integer_operation(op, left, right);
        }
        return left;
    }

    [[noreturn]] void fail(std::string_view cause) const {
        refuse_at(line_, "shader-syntax", fmt::format("{} in the expression of this directive", cause));
    }

private:
    std::int64_t operand(bool live) {
        if (done()) fail("a value is missing");
        if (++depth_ > limits::nesting)
            refuse_at(line_, "past-limit",
                      fmt::format("the expression nests more than {} deep", limits::nesting));
        const std::int64_t value = operand_from(tokens_[at_++], live);
        --depth_;
        return value;
    }

    std::int64_t operand_from(const Token& token, bool live) {
        if (token.is_name()) return 0;
        if (token.is("+")) return operand(live);
        if (token.is("-")) return integer_operation("-", 0, operand(live));
        if (token.is("~")) return ~operand(live);
        if (token.is("!")) return operand(live) == 0;
        if (token.is("(")) {
            const std::int64_t value = expression(1, live);
            if (done() || !tokens_[at_++].is(")")) fail("')' is missing");
            return value;
        }
        char* end = nullptr;
        const auto value = static_cast<std::int64_t>(std::strtoull(token.text.c_str(), &end, 0));
        if (token.kind != Token::Kind::number || (*end != 0 && !is_among(end, "u U")))
            fail(fmt::format("'{}' is not an integer", token.text));
        return value;
    }

    Tokens tokens_;
    int line_;
    std::size_t at_ = 0;
    std::size_t depth_ = 0;
};

std::string joined_tokens(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) text += (token.follows_space && !text.empty() ? " " : "") + token.text;
    return text;
}

class Preprocessor {
public:
    explicit Preprocessor(const DriverMacros& predefined) : predefined_(predefined) {
        for (const auto& [name, value] : predefined)
            if (value != 0) macros_.define(name, value);
    }

    Preprocessed run(Tokens tokens) {
        for (auto at = tokens.begin(); at != tokens.end();) {
            const auto end = std::find_if(at + 1, tokens.end(), [](const Token& t) { return t.starts_line; });
            if (!at->is("#")) {
                if (active()) std::move(at, end, std::back_inserter(waiting_));
            } else if (at + 1 != end) {
                directive(at[1].text, {at + 2, end}, at->line);
            }
            at = end;
        }
        if (!conditions_.empty())
            refuse_at(conditions_.back().line, "shader-syntax", "this #if has no #endif");
        expand_waiting();
        return std::move(result_);
    }

private:
    struct Condition {
        int line = 0;
        bool active = false;
        bool settled = false;  ///< No later branch can be taken.
    };

    [[nodiscard]] bool active() const { return conditions_.empty() || conditions_.back().active; }

    /// Text waits until a macro changes, so that the arguments of a call may hold an `#if`.
    void expand_waiting() {
        std::ranges::move(macros_.expand(std::exchange(waiting_, {})), std::back_inserter(result_.tokens));
    }

    static const std::string& macro_named(std::span<const Token> rest, int line) {
        if (rest.empty() || !rest[0].is_name())
            refuse_at(line, "shader-syntax", "the name of a macro is missing");
        return rest[0].text;
    }

    bool holds(const std::string& name, std::span<const Token> rest, int line) {
        if (name == "else") return true;
        if (name == "ifdef" || name == "ifndef")
            return macros_.defined(macro_named(rest, line)) == (name == "ifdef");
        ConditionReader reader(macros_.expand({rest.begin(), rest.end()}, true), line);
        const bool value = reader.expression() != 0;
        if (!reader.done()) reader.fail("an operator is missing");
        return value;
    }

    void conditional(const std::string& name, std::span<const Token> rest, int line) {
        if (name.starts_with("if")) conditions_.push_back({line, false, !active()});
        if (conditions_.empty()) refuse_at(line, "shader-syntax", fmt::format("#{} has no #if", name));
        if (name == "endif") return conditions_.pop_back();
        Condition& condition = conditions_.back();
        condition.active = !condition.settled && holds(name, rest, line);
        condition.settled |= condition.active;
    }

    void directive(const std::string& name, std::span<const Token> rest, int line) {
        if (is_among(name, "if ifdef ifndef elif else endif")) return conditional(name, rest, line);
        if (!active()) return;
        expand_waiting();
        if (name == "define") return macros_.define(rest, line);
        if (name == "undef") return macros_.undefine(macro_named(rest, line));
        if (name == "version") return version(rest, line);
        if (name == "line") return renumber(rest, line);
        if (name == "extension") return extension(rest, line);
        if (name == "error") refuse_at(line, "shader-syntax", "#error " + joined_tokens(rest));
        if (name != "pragma") refuse_at(line, "shader-syntax", fmt::format("#{} is not a directive", name));
        if (!rest.empty() && rest[0].is("STDGL"))
            result_.tokens.push_back({Token::Kind::directive, "#pragma " + joined_tokens(rest), line});
    }

    void version(std::span<const Token> rest, int line) {
        if (rest.empty() || rest[0].text.size() != 3 || rest[0].kind != Token::Kind::number ||
            rest.size() > 2)
            refuse_at(line, "shader-syntax",
                      "#version needs a number and at most a profile, such as 330 core");
        if (!result_.tokens.empty()) refuse_at(line, "shader-syntax", "#version must come before all else");
        result_.version = std::atoi(rest[0].text.c_str());
        if (!is_among(rest[0].text, "100 110 120 130 140 150 300 310 320 330 400 410 420 430 440 450 460") ||
            (rest.size() > 1 && !is_among(rest[1].text, "core compatibility es")))
            refuse_at(line, "shader-syntax", "GLSL has no version " + joined_tokens(rest),
                      "Write #version 330 core.");
        result_.version_line = line;
        if (rest.size() > 1) result_.profile = rest[1].text;
        macros_.define("__VERSION__", result_.version);
        const auto imply = [&](const char* name) {
            if (!predefined_.contains(name)) macros_.define(name, 1);
        };
        if (result_.version >= 130) imply("GL_FRAGMENT_PRECISION_HIGH");
        if (result_.version >= 150)
            imply(result_.profile == "compatibility" ? "GL_compatibility_profile" : "GL_core_profile");
    }

    void renumber(std::span<const Token> rest, int line) {
        ConditionReader reader(macros_.expand({rest.begin(), rest.end()}), line);
        // Before GLSL 3.30 the number is that of the directive's own line.
        const auto next =
            static_cast<int>(reader.expression() % 1'000'000'000) + (result_.version < 330 ? 1 : 0);
        std::optional<int> file;
        if (!reader.done() && !rest.back().is("\"")) file = static_cast<int>(reader.expression());
        macros_.renumber(next - line - 1, file);
    }

    /// What the driver has is not required of glslang, which may not know it by that name.
    void extension(std::span<const Token> rest, int line) {
        if (rest.size() != 3 || !rest[1].is(":"))
            refuse_at(line, "shader-syntax",
                      "#extension needs a name, a colon and a behaviour, such as enable");
        if (rest[2].is("disable")) return;
        result_.extensions.insert(rest[0].text);
        const bool driver_has = rest[2].is("require") && macros_.defined(rest[0].text);
        result_.tokens.push_back({Token::Kind::directive,
                                  fmt::format("#extension {} : {}", glslang_extension(rest[0].text),
                                              driver_has ? "enable" : rest[2].text),
                                  line});
    }

    const DriverMacros& predefined_;
    Macros macros_;
    std::vector<Condition> conditions_;
    Tokens waiting_;
    Preprocessed result_;
};

}  // namespace

Preprocessed preprocess(std::string_view text, const DriverMacros& predefined) {
    return Preprocessor(predefined).run(tokenise(text));
}

}  // namespace gsplay::glsl
