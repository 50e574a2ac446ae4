#include "common/scene/planning/formulas.hpp"

#include <algorithm>

namespace gsplay::planning {
namespace {

unsigned follows_by_itself(Formula::Op op, std::size_t subject) {
    using Op = Formula::Op;
    switch (op) {
        case Op::time:
        case Op::time_step:
        case Op::frame: return Formula::clock;
        case Op::mouse:
        case Op::adjustable: return Formula::user;
        case Op::eye:
        case Op::target:
        case Op::near_plane:
        case Op::far_plane:
        case Op::view:
        case Op::projection: return subject == 0 ? Formula::camera : Formula::light;
        default: return Formula::nothing;
    }
}

std::string formula_key(Formula::Op op, const ValueType& type) {
    std::string key(1, static_cast<char>(op));
    append_bytes(key, &type);
    return key;
}

}  // namespace

FormulaId Formulas::constant(const ValueType& type, const std::vector<double>& numbers) {
    std::string key = formula_key(Op::constant, type);
    append_bytes(key, numbers.data(), numbers.size());
    const auto [known, is_new] =
        known_.try_emplace(std::move(key), static_cast<FormulaId>(rules.formulas.size()));
    if (is_new) {
        rules.formulas.push_back({.type = type, .offset = rules.constants.size()});
        rules.constants.insert(rules.constants.end(), numbers.begin(), numbers.end());
    }
    return known->second;
}

FormulaId Formulas::make(Op op, const ValueType& type, std::vector<FormulaId> operands, std::size_t subject) {
    Formula formula{
        op, type, std::move(operands), subject, follows_by_itself(op, subject), rules.changing_numbers};
    for (const FormulaId operand : formula.operands) formula.follows |= follows(operand);
    if (formula.follows == Formula::nothing) {
        const std::size_t next = rules.formulas.size();
        const FormulaId folded = constant(type, fold(rules, formula));
        // A new matrix remembers how it was made, which is how an exported program spells it.
        if (folded == next && type.columns > 1 && op != Op::resize) {
            formula.offset = rules.formulas[folded].offset;
            rules.formulas[folded] = std::move(formula);
        }
        return folded;
    }

    std::string key = formula_key(op, type);
    append_bytes(key, &subject);
    append_bytes(key, formula.operands.data(), formula.operands.size());
    const auto [known, is_new] =
        known_.try_emplace(std::move(key), static_cast<FormulaId>(rules.formulas.size()));
    if (is_new) {
        rules.changing_numbers += type.components();
        rules.formulas.push_back(std::move(formula));
    }
    return known->second;
}

FormulaId Formulas::adjustable(const std::string& name, FormulaId value) {
    const auto [known, is_new] = name_indices_.try_emplace(name, rules.names.size());
    if (is_new) rules.names.push_back(name);
    return make(Op::adjustable, type(value), {value}, known->second);
}

FormulaId Formulas::product(FormulaId left, FormulaId right) {
    const ValueType a = type(left);
    const ValueType b = type(right);
    return make(Op::product, {Scalar::real, a.rows, b.columns, std::max(a.array_size, b.array_size)},
                {left, right});
}

FormulaId Formulas::resized(FormulaId value, const ValueType& wanted) {
    if (same_shape(type(value), wanted)) return value;
    return make(Op::resize, {Scalar::real, wanted.rows, wanted.columns}, {value});
}

std::optional<double> Formulas::fixed_number(FormulaId id) const {
    const Formula& formula = rules.formulas[id];
    if (formula.op == Op::adjustable) return fixed_number(formula.operands[0]);
    return formula.op == Op::constant ? std::optional(rules.constants[formula.offset]) : std::nullopt;
}

FormulaId Formulas::element(FormulaId array, int index) {
    return make(Op::element, {Scalar::real, type(array).rows, type(array).columns}, {array}, index);
}

FormulaId Formulas::normal_matrix(FormulaId transform) {
    const FormulaId inverse = make(Op::inverse, matrix_type(3), {resized(transform, matrix_type(3))});
    return make(Op::transpose, matrix_type(3), {inverse});
}

}  // namespace gsplay::planning
