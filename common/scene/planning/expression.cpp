
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"
#include "common/scene/planning/formulas.hpp"

namespace gsplay::planning {
namespace {

bool is_decimal_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool starts_a_name(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

/// A function with fixed parameters: `n` is a number, `3` a vec3, `s` either, `v` any number or vector, and
/// `m` a square matrix.
struct Signature {
    std::string_view name;
    std::string_view parameters;
    std::string_view usage;
    Formula::Op op;
    std::optional<ValueType> result{};  ///< The first argument's type, unless given.
};

constexpr std::array<Signature, 12> signatures{{
    {"inverse", "m", "a square matrix", Formula::Op::inverse},
    {"transpose", "m", "a square matrix", Formula::Op::transpose},
    {"normal_matrix", "m", "a square matrix", Formula::Op::inverse},
    {"mat3", "m", "a square matrix", Formula::Op::resize, matrix_type(3)},
    {"mat4", "m", "a square matrix", Formula::Op::resize, matrix_type(4)},
    {"normalize", "v", "a vector", Formula::Op::normalize},
    {"sin", "v", "a number or a vector", Formula::Op::sine},
    {"cos", "v", "a number or a vector", Formula::Op::cosine},
    {"translate", "3", "a vec3", Formula::Op::translate, matrix_type(4)},
    {"scale", "s", "a number or a vec3", Formula::Op::scale, matrix_type(4)},
    {"rotate", "n3", "degrees and a vec3 axis", Formula::Op::rotate, matrix_type(4)},
    {"cube_faces", "3nn", "a vec3 position, near and far", Formula::Op::cube_faces,
     ValueType{Scalar::real, 4, 4, 6}},
}};

bool fits_parameter(const ValueType& type, char parameter) {
    if (type.array_size > 0) return false;
    if (parameter == 'm') return type.columns > 1 && type.columns == type.rows;
    return type.columns == 1 &&
           (parameter == 'v' || (type.rows == 1 && parameter != '3') || (type.rows == 3 && parameter != 'n'));
}

/// sum = term {(+ | -) term};  term = factor {(* | /) factor};  factor = -factor | number | name | call |
/// (sum)
class ExpressionParser {
public:
    ExpressionParser(const scene::Value& value, Formulas& formulas, const NameResolver& resolve)
        : value_(value),
          rest_(std::string_view(value.text).substr(1)),
          formulas_(formulas),
          resolve_(resolve) {}

    FormulaId whole() {
        const FormulaId result = sum();
        if (peek(); !rest_.empty()) fail_wanting("+, -, * or /");
        return result;
    }

private:
    using Op = Formula::Op;

    [[noreturn]] void fail(const std::string& cause, std::string remedy = {}) const {
        refuse("bad-expression", value_.where(), fmt::format("in \"{:.200}\": {}", value_.text, cause),
               std::move(remedy));
    }

    [[noreturn]] void fail_wanting(std::string_view wanted) const {
        fail(fmt::format("expected {} {}", wanted,
                         rest_.empty() ? "at the end" : fmt::format("before \"{:.20}\"", rest_)));
    }

    char peek() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_.empty() ? '\0' : rest_.front();
    }

    bool take(char letter) {
        if (peek() != letter) return false;
        rest_.remove_prefix(1);
        return true;
    }

    FormulaId sum() {
        FormulaId result = term();
        for (char sign = peek(); sign == '+' || sign == '-'; sign = peek()) {
            take(sign);
            result = combine(sign, result, term());
        }
        return result;
    }

    FormulaId term() {
        FormulaId result = factor();
        for (char sign = peek(); sign == '*' || sign == '/'; sign = peek()) {
            take(sign);
            result = combine(sign, result, factor());
        }
        return result;
    }

    FormulaId factor() {
        if (++depth_ > limits::nesting)
            refuse("past-limit", value_.where(),
                   fmt::format("an expression nests deeper than the limit of {}", limits::nesting));
        const FormulaId result = take('-') ? negated(factor()) : primary();
        --depth_;
        return result;
    }

    FormulaId negated(FormulaId operand) { return combine('*', operand, formulas_.number(-1)); }

    FormulaId primary() {
        if (take('(')) {
            const FormulaId inner = sum();
            if (!take(')')) fail_wanting(")");
            return inner;
        }
        if (is_decimal_digit(peek()) || peek() == '.') return number();
        take('@');
        if (!starts_a_name(peek())) fail_wanting("a name, a number or (");
        const auto in_name = [](char c) {
            return starts_a_name(c) || is_decimal_digit(c) || c == '.' || c == '[' || c == ']';
        };
        const std::string name(rest_.begin(), std::ranges::find_if_not(rest_, in_name));
        rest_.remove_prefix(name.size());
        return take('(') ? call(name) : resolve_(name);
    }

    FormulaId number() {
        double number = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
        if (error != std::errc()) fail_wanting("a number");
        rest_.remove_prefix(end - rest_.data());
        if (rest_.starts_with('f')) rest_.remove_prefix(1);
        return formulas_.number(number);
    }

    FormulaId combine(char sign, FormulaId left, FormulaId right) {
        const ValueType a = formulas_.type(left);
        const ValueType b = formulas_.type(right);
        const bool has_scalar = a == ValueType{} || b == ValueType{};
        const bool arrays_agree = a.array_size == 0 || b.array_size == 0 || a.array_size == b.array_size;
        const bool is_product = sign == '*' && !has_scalar && (a.columns > 1 || b.columns > 1);
        if (is_product ? a.columns != b.rows || !arrays_agree : !has_scalar && a != b)
            fail(fmt::format("cannot work out {} {} {}", name_of(a), sign, name_of(b)));
        if (is_product) return formulas_.product(left, right);
        const Op op = sign == '+'   ? Op::add
                      : sign == '-' ? Op::subtract
                      : sign == '*' ? Op::multiply
                                    : Op::divide;
        return formulas_.make(op, a == ValueType{} ? b : a, {left, right});
    }

    FormulaId construct_vector(const std::string& name, const std::vector<FormulaId>& arguments) {
        const int wanted = name.back() - '0';
        int rows = 0;
        for (const FormulaId argument : arguments) {
            if (!fits_parameter(formulas_.type(argument), 'v')) fail(name + " takes numbers and vectors");
            rows += formulas_.type(argument).rows;
        }
        FormulaId result = arguments.front();
        if (rows == 1)
            return combine('*', result,
                           formulas_.constant(vector_type(wanted), std::vector<double>(wanted, 1)));
        if (arguments.size() == 1 && rows > wanted) return formulas_.resized(result, vector_type(wanted));
        if (rows != wanted) fail(fmt::format("{} takes {} numbers, not {}", name, wanted, rows));
        for (const FormulaId next : std::span(arguments).subspan(1))
            result =
                formulas_.make(Op::join, vector_type(formulas_.type(result).rows + formulas_.type(next).rows),
                               {result, next});
        return result;
    }

    const Signature& signature_of(const std::string& name) const {
        std::vector<std::string_view> names{"vec2", "vec3", "vec4"};
        for (const Signature& signature : signatures) {
            if (signature.name == name) return signature;
            names.push_back(signature.name);
        }
        fail(fmt::format("there is no function '{}'", name), suggestion(name, names, "functions"));
    }

    FormulaId call(const std::string& name) {
        std::vector<FormulaId> arguments{sum()};
        while (take(',')) arguments.push_back(sum());
        if (!take(')')) fail_wanting(", or )");
        if (name == "vec2" || name == "vec3" || name == "vec4") return construct_vector(name, arguments);

        const Signature& signature = signature_of(name);
        if (arguments.size() == 3 && (signature.op == Op::translate || signature.op == Op::scale))
            arguments = {construct_vector("vec3", arguments)};
        if (arguments.size() == 1 && signature.op == Op::resize &&
            formulas_.type(arguments[0]) == ValueType{})
            return combine('*', formulas_.resized(formulas_.number(1), *signature.result), arguments[0]);
        const auto fits = [&](FormulaId argument, char parameter) {
            return fits_parameter(formulas_.type(argument), parameter);
        };
        if (!std::ranges::equal(arguments, signature.parameters, fits))
            fail(fmt::format("{} takes {}", name, signature.usage));
        if (name == "normal_matrix") return formulas_.normal_matrix(arguments[0]);
        if (signature.op == Op::cube_faces) check_planes(arguments[1], arguments[2]);
        const ValueType result = signature.result.value_or(formulas_.type(arguments[0]));
        return formulas_.make(signature.op, result, std::move(arguments));
    }

    void check_planes(FormulaId near_plane, FormulaId far_plane) const {
        const std::optional<double> nearest = formulas_.fixed_number(near_plane);
        const std::optional<double> farthest = formulas_.fixed_number(far_plane);
        if ((nearest && *nearest <= 0) || (nearest && farthest && *farthest <= *nearest))
            fail("cube_faces needs near above 0, and far beyond it");
    }

    const scene::Value& value_;
    std::string_view rest_;
    Formulas& formulas_;
    const NameResolver& resolve_;
    int depth_ = 0;
};

}  // namespace

FormulaId parse_expression(const scene::Value& text, Formulas& formulas, const NameResolver& resolve) {
    if (text.text.size() > limits::expression_bytes)
        refuse("past-limit", text.where(),
               fmt::format("an expression is longer than the limit of {} bytes", limits::expression_bytes));
    return ExpressionParser(text, formulas, resolve).whole();
}

}  // namespace gsplay::planning
