#pragma once

#include "common/plan/plan.hpp"
#include "common/scene/file/value.hpp"

/// A scene's values as the numbers of a shader's types. `name` is what messages call the variable. All throw
/// `Refusal`.
namespace gsplay::planning {

constexpr ValueType element_type(ValueType type) {
    type.array_size = 0;
    return type;
}

[[noreturn]] void refuse_shape(const scene::Value& value, const ValueType& type, std::string_view name);

/// Column by column. An array must be given whole.
std::vector<double> to_numbers(const scene::Value& value, const ValueType& type, std::string_view name);

/// The type that a value has by itself: a number, a vector or a matrix.
std::optional<ValueType> natural_type(const scene::Value& value);

/// One value for each vertex, packed. A vector may have fewer rows than `type`.
struct PackedList {
    ValueType type{};
    std::vector<std::uint32_t> words{};
};
PackedList pack_list(const scene::Value& list, const ValueType& type, std::string_view name);

}  // namespace gsplay::planning
