#include "glsl/text/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "glsl/text/tokens.hpp"

namespace gsplay::glsl {
namespace {

double held_by(Scalar scalar, double number) {
    if (scalar == Scalar::real64) return number;
    if (scalar == Scalar::real) return static_cast<float>(number);
    if (scalar == Scalar::boolean) return number != 0 ? 1 : 0;
    const auto word =
        static_cast<std::uint32_t>(std::abs(number) < 0x1p62 ? std::llround(std::trunc(number)) : 0);
    if (scalar == Scalar::integer) return static_cast<std::int32_t>(word);
    return word;
}

bool are_numeric(const Constants& values) {
    return std::ranges::all_of(values, [](const Constant& each) { return each && !each->is_aggregate(); });
}

/// What implicit conversions make of two operands.
std::optional<Scalar> common_scalar(Scalar a, Scalar b) {
    if (a != b && (a == Scalar::boolean || b == Scalar::boolean)) return std::nullopt;
    for (const Scalar wider : {Scalar::real64, Scalar::real, Scalar::unsigned_integer})
        if (a == wider || b == wider) return wider;
    return a;
}

bool are_equal(const Constant& a, const Constant& b) {
    return a->numbers == b->numbers && std::ranges::equal(a->parts, b->parts, are_equal);
}

Constant with_scalar(Scalar scalar, const Constant& value) {
    return make_constant({scalar, value->type.rows, value->type.columns}, value->numbers);
}

Constant scalar_operation(std::string_view op, const ConstantValue& left, double b) {
    const double a = left.numbers[0];
    const auto truth = [](bool holds) { return make_constant({Scalar::boolean}, {holds ? 1.0 : 0.0}); };
    if (left.type.scalar == Scalar::boolean) {
        if (op == "&&") return truth(a != 0 && b != 0);
        if (op == "||") return truth(a != 0 || b != 0);
        return op == "^^" ? truth(a != b) : nullptr;
    }
    if (op == "<") return truth(a < b);
    if (op == ">") return truth(a > b);
    if (op == "<=") return truth(a <= b);
    if (op == ">=") return truth(a >= b);
    if (left.is_real()) {
        if (!is_among(op, "+ - * /")) return nullptr;
        return make_constant(left.type, {op == "+" ? a + b : op == "-" ? a - b : op == "*" ? a * b : a / b});
    }
    if (is_among(op, "&& || ^^")) return nullptr;
    const std::int64_t result = integer_operation(op, std::llround(a), std::llround(b));
    return make_constant(left.type, {static_cast<double>(static_cast<std::uint32_t>(result))});
}

/// A vector on the left is a row, and one on the right a column.
Constant matrix_product(const ConstantValue& a, const ConstantValue& b) {
    const int rows = a.type.columns > 1 ? a.type.rows : 1;
    const int terms = b.type.rows;
    if (a.type.components() != rows * terms) return nullptr;
    const auto held = [&](double number) { return held_by(a.type.scalar, number); };
    std::vector<double> sums(static_cast<std::size_t>(rows * b.type.columns));
    for (int i = 0; i < std::ssize(sums); ++i)
        for (int k = 0; k < terms; ++k)
            sums[i] = held(sums[i] + held(a.numbers[k * rows + i % rows] * b.numbers[i / rows * terms + k]));
    if (rows == 1) return make_constant({a.type.scalar, b.type.columns}, sums);
    return make_constant({a.type.scalar, rows, b.type.columns}, sums);
}

/// From one scalar, or from another matrix. What that lacks comes from the identity.
Constant resized_matrix(const ValueType& type, const ConstantValue& from) {
    const bool scalar = from.numbers.size() == 1;
    std::vector<double> numbers;
    for (int column = 0; column < type.columns; ++column) {
        for (int row = 0; row < type.rows; ++row) {
            const bool given = column < from.type.columns && row < from.type.rows;
            numbers.push_back(given           ? from.numbers[column * from.type.rows + row]
                              : row != column ? 0
                              : scalar        ? from.numbers[0]
                                              : 1);
        }
    }
    return make_constant(type, numbers);
}

std::string scalar_literal(Scalar scalar, double number) {
    if (scalar == Scalar::boolean) return number != 0 ? "true" : "false";
    if (std::isnan(number)) return scalar == Scalar::real ? "(0.0 / 0.0)" : "(0.0lf / 0.0lf)";
    if (std::signbit(number)) return "(-" + scalar_literal(scalar, -number) + ")";
    if (std::isinf(number)) return scalar == Scalar::real ? "(1.0 / 0.0)" : "(1.0lf / 0.0lf)";
    if (scalar == Scalar::real || scalar == Scalar::real64)
        return fmt::format("{:.16e}{}", number, scalar == Scalar::real64 ? "lf" : "");
    return fmt::format("{}{}", std::llround(number), scalar == Scalar::integer ? "" : "u");
}

}  // namespace

Constant make_constant(ValueType type, std::vector<double> numbers) {
    for (double& number : numbers) number = held_by(type.scalar, number);
    return std::make_shared<ConstantValue>(ConstantValue{type, std::move(numbers)});
}

Constant make_aggregate(Constants parts, std::vector<std::string> fields) {
    if (parts.empty() || std::ranges::count(parts, nullptr) > 0) return nullptr;
    return std::make_shared<ConstantValue>(ConstantValue{{}, {}, std::move(parts), std::move(fields)});
}

Constant type_named(std::string_view name) {
    const std::optional<ValueType> type = value_type_named(name);
    return type ? make_constant(*type, {}) : nullptr;
}

Constant read_literal(std::string_view text) {
    if (text == "true" || text == "false")
        return make_constant({Scalar::boolean}, {text == "true" ? 1.0 : 0.0});
    const std::string whole(text);
    char* end = nullptr;
    const unsigned long long integer = std::strtoull(whole.c_str(), &end, 0);
    if (end == whole.c_str() && text[0] != '.') return nullptr;
    if ((*end == 0 || is_among(end, "u U")) && integer <= 0xffffffff)
        return make_constant({*end == 0 ? Scalar::integer : Scalar::unsigned_integer},
                             {static_cast<double>(integer)});
    double real = 0;
    const auto [suffix, error] = std::from_chars(whole.data(), whole.data() + whole.size(), real);
    if (error != std::errc() || text.find_first_of(".eE") == std::string_view::npos) return nullptr;
    if (*suffix == 0 || is_among(suffix, "f F")) return make_constant({Scalar::real}, {real});
    return is_among(suffix, "lf LF") ? make_constant({Scalar::real64}, {real}) : nullptr;
}

std::string literal_of(const ConstantValue& value) {
    std::vector<std::string> parts;
    for (const double number : value.numbers) parts.push_back(scalar_literal(value.type.scalar, number));
    return parts.size() == 1 ? parts[0] : fmt::format("{}({})", name_of(value.type), fmt::join(parts, ", "));
}

Constant for_each_component(const Constants& values, const std::function<Constant(const Constants&)>& work) {
    if (values.empty() || !are_numeric(values)) return nullptr;
    ValueType type =
        std::ranges::max(values, {}, [](const Constant& each) { return each->numbers.size(); })->type;
    std::vector<double> numbers;
    for (int i = 0; i < type.components(); ++i) {
        Constants scalars;
        for (const Constant& each : values) {
            const bool scalar = each->numbers.size() == 1;
            if (!scalar && (each->type.rows != type.rows || each->type.columns != type.columns))
                return nullptr;
            scalars.push_back(scalar ? each : make_constant({each->type.scalar}, {each->numbers[i]}));
        }
        const Constant result = work(scalars);
        if (!result) return nullptr;
        type.scalar = result->type.scalar;
        numbers.push_back(result->numbers.at(0));
    }
    return make_constant(type, numbers);
}

Constant apply_unary(std::string_view op, const Constant& value) {
    if (op == "!") return apply_binary("^^", value, read_literal("true"));
    if (op == "~") return apply_binary("^", value, read_literal("0xffffffff"));
    if (op == "-") return apply_binary("*", value, read_literal("0xffffffff"));
    return op == "+" ? apply_binary("*", value, read_literal("1")) : nullptr;
}

Constant apply_binary(std::string_view op, const Constant& left, const Constant& right) {
    if (left && right && left->is_aggregate() && left->parts.size() == right->parts.size() &&
        is_among(op, "== !="))
        return read_literal(are_equal(left, right) == (op == "==") ? "true" : "false");
    if (!are_numeric({left, right})) return nullptr;
    std::optional<Scalar> scalar = common_scalar(left->type.scalar, right->type.scalar);
    if (scalar && is_among(op, "<< >>") && !right->is_real()) scalar = left->type.scalar;
    if (!scalar) return nullptr;
    const Constant a = with_scalar(*scalar, left);
    const Constant b = with_scalar(*scalar, right);
    if (is_among(op, "== !=")) {
        if (a->type != b->type) return nullptr;
        return read_literal(are_equal(a, b) == (op == "==") ? "true" : "false");
    }
    if (is_among(op, "< > <= >= && || ^^") && a->numbers.size() + b->numbers.size() > 2) return nullptr;
    if (op == "*" && a->type.rows > 1 && b->type.rows > 1 && a->type.columns + b->type.columns > 2)
        return matrix_product(*a, *b);
    return for_each_component(
        {a, b}, [&](const Constants& pair) { return scalar_operation(op, *pair[0], pair[1]->numbers[0]); });
}

Constant choose(const Constant& condition, const Constant& if_true, const Constant& if_false) {
    if (!condition || !if_true || !if_false || condition->type != ValueType{Scalar::boolean}) return nullptr;
    const Constant& chosen = condition->numbers[0] != 0 ? if_true : if_false;
    if (chosen->is_aggregate()) return chosen;
    const std::optional<Scalar> scalar = common_scalar(if_true->type.scalar, if_false->type.scalar);
    return scalar && if_true->numbers.size() == if_false->numbers.size() ? with_scalar(*scalar, chosen)
                                                                         : nullptr;
}

Constant element_of(const Constant& value, std::size_t index) {
    if (!value) return nullptr;
    if (value->is_aggregate()) return index < value->parts.size() ? value->parts[index] : nullptr;
    const int size = value->type.columns > 1 ? value->type.rows : 1;
    if (index >= value->numbers.size() / size) return nullptr;
    const auto first = value->numbers.begin() + static_cast<std::ptrdiff_t>(index * size);
    return make_constant({value->type.scalar, size}, {first, first + size});
}

Constant field_of(const Constant& value, std::string_view name) {
    if (!value || value->type.columns > 1) return nullptr;
    if (value->is_aggregate()) {
        const auto found = std::ranges::find(value->fields, name);
        return found == value->fields.end() ? nullptr : value->parts[found - value->fields.begin()];
    }
    for (const std::string_view letters : {"xyzw", "rgba", "stpq"}) {
        if (name.size() > 4 ||
            name.find_first_not_of(letters.substr(0, value->type.rows)) != std::string::npos)
            continue;
        std::vector<double> numbers;
        for (const char letter : name) numbers.push_back(value->numbers.at(letters.find(letter)));
        return make_constant({value->type.scalar, static_cast<int>(name.size())}, numbers);
    }
    return nullptr;
}

Constant construct(const Constant& type, Constants arguments) {
    if (!type || arguments.empty()) return nullptr;
    if (type->is_aggregate()) {
        if (!type->fields.empty() && arguments.size() != type->fields.size()) return nullptr;
        for (std::size_t i = 0; i < arguments.size(); ++i)
            arguments[i] = convert(type->parts[type->fields.empty() ? 0 : i], arguments[i]);
        return make_aggregate(std::move(arguments), type->fields);
    }
    if (!are_numeric(arguments)) return nullptr;
    const ConstantValue& first = *arguments[0];
    const auto count = static_cast<std::size_t>(type->type.components());
    if (arguments.size() == 1 && type->type.columns > 1 &&
        (first.numbers.size() == 1 || first.type.columns > 1))
        return resized_matrix(type->type, first);
    if (arguments.size() == 1 && first.numbers.size() == 1)
        return make_constant(type->type, std::vector(count, first.numbers[0]));
    std::vector<double> numbers;
    for (const Constant& argument : arguments) {
        if (numbers.size() >= count) return nullptr;
        numbers.insert(numbers.end(), argument->numbers.begin(), argument->numbers.end());
    }
    if (numbers.size() < count) return nullptr;
    numbers.resize(count);
    return make_constant(type->type, numbers);
}

Constant convert(const Constant& type, const Constant& value) {
    if (!type || !value || type->is_aggregate() != value->is_aggregate()) return nullptr;
    if (value->is_aggregate()) return value;
    if (common_scalar(type->type.scalar, value->type.scalar) != type->type.scalar) return nullptr;
    const Constant converted = with_scalar(type->type.scalar, value);
    return converted->type == type->type ? converted : nullptr;
}

}  // namespace gsplay::glsl
