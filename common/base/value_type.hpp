#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gsplay {

/// Every scalar is one 32-bit word, but for `real64`, which is two. A boolean is 0 or 1.
enum class Scalar { real, real64, integer, unsigned_integer, boolean };

constexpr bool is_real(Scalar scalar) {
    return scalar == Scalar::real || scalar == Scalar::real64;
}

/// A scalar, vector or matrix, or an array of one of them. `vec3` has 3 rows; `mat2x4` 2 columns of 4 rows.
struct ValueType {
    Scalar scalar = Scalar::real;
    int rows = 1;
    int columns = 1;
    int array_size = 0;  ///< 0 when it is no array.

    [[nodiscard]] int elements() const { return array_size > 0 ? array_size : 1; }
    [[nodiscard]] int components() const { return rows * columns * elements(); }
    [[nodiscard]] int words() const { return components() * (scalar == Scalar::real64 ? 2 : 1); }
    bool operator==(const ValueType&) const = default;
};

/// As GLSL spells it: "mat3x4", "uint[5]".
std::string name_of(const ValueType& type);

/// The scalar, vector or matrix of this name. A square matrix has two: "mat3" and "mat3x3".
std::optional<ValueType> value_type_named(std::string_view name);

}  // namespace gsplay
