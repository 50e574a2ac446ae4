#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/shader/program.hpp"
#include "glsl/text/outline.hpp"

// The values of GLSL's constant expressions, and its operators and constructors. A `float` is rounded to
// single precision after every step. What has no value, or is not valid GLSL, gives null.
namespace gsplay::glsl {

struct ConstantValue;
using Constant = std::shared_ptr<const ConstantValue>;
using Constants = std::vector<Constant>;

/// It also stands for a type: with no numbers, or as an array of one element.
struct ConstantValue {
    ValueType type{};                   ///< Of a scalar, vector or matrix.
    std::vector<double> numbers{};      ///< Its components, column by column.
    Constants parts{};                  ///< An array's elements, or a struct's members.
    std::vector<std::string> fields{};  ///< The names of those members.

    [[nodiscard]] bool is_aggregate() const { return !parts.empty(); }
    [[nodiscard]] bool is_real() const {
        return type.scalar == Scalar::real || type.scalar == Scalar::real64;
    }
};

/// Rounds or wraps the numbers to what the type holds.
Constant make_constant(ValueType type, std::vector<double> numbers);
Constant make_aggregate(Constants parts, std::vector<std::string> fields = {});

/// The scalar, vector or matrix type of this name.
Constant type_named(std::string_view name);
Constant read_literal(std::string_view text);
/// GLSL that has exactly the value of a scalar, vector or matrix.
std::string literal_of(const ConstantValue& value);

/// Calls `work` with the scalars at each place, and gathers its results. A scalar serves for every place.
Constant for_each_component(const Constants& values, const std::function<Constant(const Constants&)>& work);

Constant apply_unary(std::string_view op, const Constant& value);
Constant apply_binary(std::string_view op, const Constant& left, const Constant& right);
Constant choose(const Constant& condition, const Constant& if_true, const Constant& if_false);
Constant element_of(const Constant& value, std::size_t index);
/// A member or a swizzle.
Constant field_of(const Constant& value, std::string_view name);
Constant construct(const Constant& type, Constants arguments);
/// What a variable of the type holds when it is given the value.
Constant convert(const Constant& type, const Constant& value);

/// Works out a GLSL expression in which `x`, `y`, `z` and `w` are the arguments.
using Evaluate = std::function<Constant(std::string_view expression, const Constants& arguments)>;

/// A built-in function of constant arguments. Null for one that GLSL lacks or that is never constant.
/// `rough_arcs` approximates `asin` and `acos` as Mesa 22 does.
Constant call_built_in(std::string_view name, Constants arguments, bool rough_arcs, const Evaluate& evaluate);

/// The expression in `x`, `y` and `z` that defines a function of scalars, such as `mid3`.
std::string_view formula_of(std::string_view name);

/// Replaces each constant expression with its value. glslang would work it out in double precision where
/// drivers use single, and cannot work out many built-in functions at all. What is not understood here, valid
/// or not, stays for glslang to judge.
Tokens fold_constants(const Tokens& tokens, const Outline& outline, bool rough_arcs);

}  // namespace gsplay::glsl
