#pragma once

#include <functional>
#include <unordered_map>

#include "common/plan/rules.hpp"
#include "common/scene/file/value.hpp"

namespace gsplay::planning {

constexpr ValueType vector_type(int rows) {
    return {Scalar::real, rows};
}

constexpr ValueType matrix_type(int side) {
    return {Scalar::real, side, side};
}

/// Whether two types have the same rows, columns and elements.
constexpr bool same_shape(const ValueType& a, const ValueType& b) {
    return a.rows == b.rows && a.columns == b.columns && a.array_size == b.array_size;
}

/// Adds formulas to the rules. Each distinct one is added once, so that 2,000 draws work out one view matrix,
/// and one of constants is worked out at once. The caller checks that types fit.
class Formulas {
public:
    using Op = Formula::Op;

    FormulaId constant(const ValueType& type, const std::vector<double>& numbers);
    FormulaId number(double value) { return constant({}, {value}); }
    FormulaId vector(glm::dvec3 value) { return constant(vector_type(3), {value.x, value.y, value.z}); }
    FormulaId make(Op op, const ValueType& type, std::vector<FormulaId> operands = {},
                   std::size_t subject = 0);
    FormulaId adjustable(const std::string& name, FormulaId value);
    FormulaId product(FormulaId left, FormulaId right);
    FormulaId resized(FormulaId value, const ValueType& type);
    FormulaId element(FormulaId array, int index);
    FormulaId normal_matrix(FormulaId transform);

    [[nodiscard]] ValueType type(FormulaId id) const { return rules.formulas[id].type; }
    [[nodiscard]] unsigned follows(FormulaId id) const { return rules.formulas[id].follows; }
    /// The number that a scalar stands for until a user adjusts it. None where it follows anything else.
    [[nodiscard]] std::optional<double> fixed_number(FormulaId id) const;

    FrameRules rules;

private:
    std::unordered_map<std::string, FormulaId> known_;
    std::unordered_map<std::string, std::size_t> name_indices_;
};

/// Adds the bytes of plain values to a key for a hash map.
template <typename Plain>
void append_bytes(std::string& key, const Plain* values, std::size_t count = 1) {
    if (count > 0) key.append(reinterpret_cast<const char*>(values), count * sizeof(Plain));
}

/// The formula for a name in an expression, such as "view" or "sun.position". Throws `Refusal`.
using NameResolver = std::function<FormulaId(const std::string& name)>;

/// Reads a text that starts with @, and checks its types. Throws `Refusal`.
FormulaId parse_expression(const scene::Value& text, Formulas& formulas, const NameResolver& resolve);

}  // namespace gsplay::planning
