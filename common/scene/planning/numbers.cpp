#include "common/scene/planning/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/plan/frame.hpp"

namespace gsplay::planning {
namespace {

using scene::Value;

std::string wanted_in_words(const ValueType& type) {
    if (type.array_size > 0)
        return fmt::format("a list of {}, each {}", type.array_size, wanted_in_words(element_type(type)));
    if (type.columns > 1) return fmt::format("a list of {} columns of {} numbers", type.columns, type.rows);
    const bool boolean = type.scalar == Scalar::boolean;
    if (type.rows > 1) return fmt::format("a list of {} {}", type.rows, boolean ? "booleans" : "numbers");
    if (type.scalar == Scalar::integer) return "a whole number that fits in 32 bits";
    if (type.scalar == Scalar::unsigned_integer) return "a whole number from 0 to 4294967295";
    return boolean ? "true or false" : "a number";
}

template <typename Integer>
bool is_whole(double number) {
    using Range = std::numeric_limits<Integer>;
    return number == std::floor(number) && number >= Range::min() && number <= Range::max();
}

bool holds_scalar(const Value& value, Scalar scalar) {
    // Vulkan's blocks hold no booleans, so a port has integers for them.
    if (value.is(Value::Kind::boolean)) return !is_real(scalar);
    if (!value.is(Value::Kind::number)) return false;
    switch (scalar) {
        case Scalar::boolean: return value.number == 0 || value.number == 1;
        case Scalar::integer: return is_whole<std::int32_t>(value.number);
        case Scalar::unsigned_integer: return is_whole<std::uint32_t>(value.number);
        case Scalar::real:
            return !std::isfinite(value.number) ||
                   std::abs(value.number) <= std::numeric_limits<float>::max();
        default: return true;
    }
}

bool is_list_of(const Value& value, int length) {
    return value.is(Value::Kind::list) && std::ssize(value.items) == length;
}

/// Returns the part that does not fit, or null.
const Value* append_numbers(const Value& value, const ValueType& type, std::vector<double>& numbers) {
    if (type.array_size == 0 && type.components() == 1) {
        numbers.push_back(value.number);
        return holds_scalar(value, type.scalar) ? nullptr : &value;
    }
    ValueType part{type.scalar};
    int parts = type.components();
    if (type.array_size > 0) {
        part = element_type(type);
        parts = type.array_size;
    } else if (type.columns > 1 && !is_list_of(value, parts)) {
        part.rows = type.rows;
        parts = type.columns;
    }
    if (!is_list_of(value, parts)) return &value;
    for (const Value& item : value.items)
        if (const Value* misfit = append_numbers(item, part, numbers)) return misfit;
    return nullptr;
}

void append_or_refuse(const Value& value, const ValueType& type, std::string_view name,
                      std::vector<double>& numbers) {
    const Value* misfit = append_numbers(value, type, numbers);
    if (misfit == &value) refuse_shape(value, type, name);
    if (misfit != nullptr)
        refuse("wrong-shape", misfit->where(),
               fmt::format("'{}' is of type {}, and {} does not fit in it", name, name_of(type),
                           describe(*misfit)),
               fmt::format("It takes {}.", wanted_in_words(type)));
}

}  // namespace

void refuse_shape(const Value& value, const ValueType& type, std::string_view name) {
    const bool lacks_sign = value.is(Value::Kind::text) && !value.is_expression();
    refuse("wrong-shape", value.where(),
           fmt::format("'{}' is of type {} and takes {}, not {}", name, name_of(type), wanted_in_words(type),
                       describe(value)),
           lacks_sign ? "Numbers take no quotes, and an expression starts with @." : "");
}

std::vector<double> to_numbers(const Value& value, const ValueType& type, std::string_view name) {
    std::vector<double> numbers;
    append_or_refuse(value, type, name, numbers);
    return numbers;
}

std::optional<ValueType> natural_type(const Value& value) {
    if (value.is(Value::Kind::number)) return ValueType{};
    if (value.is(Value::Kind::boolean)) return ValueType{Scalar::boolean};
    const auto length = static_cast<int>(value.items.size());
    if (!value.is(Value::Kind::list) || length < 2) return std::nullopt;
    const auto rows = static_cast<int>(value.items[0].items.size());
    if (rows == 0 && length == 9) return ValueType{Scalar::real, 3, 3};
    if (rows == 0 && length == 16) return ValueType{Scalar::real, 4, 4};
    if (length > 4 || rows > 4 || rows == 1) return std::nullopt;
    return rows == 0 ? ValueType{Scalar::real, length} : ValueType{Scalar::real, rows, length};
}

PackedList pack_list(const Value& list, const ValueType& type, std::string_view name) {
    std::vector<double> numbers;
    if (type.columns > 1 || type.array_size > 0 || list.items.empty()) {
        for (const Value& item : list.items) append_or_refuse(item, type, name, numbers);
        return {type, to_words(type.scalar, numbers)};
    }
    const Value& first = list.items.front();
    const auto given = static_cast<int>(one_or_more(first).size());
    if (given < 1 || given > 4 || (type.rows > 1 && !first.is(Value::Kind::list)))
        refuse(
            "wrong-shape", first.where(),
            fmt::format("'{}' is of type {}, and each of its values must be a list of 1 to 4 numbers, not {}",
                        name, name_of(type), describe(first)),
            "Give each vertex a list of its own: [[0, 1], [1, 0]].");
    const ValueType packed{type.scalar, std::min(given, type.rows)};
    for (const Value& item : list.items) {
        const std::span<const Value> parts = one_or_more(item);
        if (std::ssize(parts) != given)
            refuse("wrong-shape", item.where(),
                   fmt::format("value {} of '{}' has {} numbers, but the first has {}", &item - &first + 1,
                               name, parts.size(), given));
        for (const Value& part : parts) append_or_refuse(part, {type.scalar}, name, numbers);
        numbers.resize(numbers.size() - (given - packed.rows));
    }
    return {packed, to_words(type.scalar, numbers)};
}

}  // namespace gsplay::planning
