// GLSL leaves the order of a sum open, and the last bit of the result with it. That bit can move a vertex
// across a subpixel, and an edge across a pixel. These formulas have the orders that Mesa (on llvmpipe) and
// NVIDIA's OpenGL driver were measured to use.

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

struct Value {
    Id id = 0;
    Id type = 0;
};
using Values = std::vector<Value>;

/// Writes arithmetic on floats, vectors and matrices.
class Formulas {
public:
    Formulas(Code code, Id standard, Arithmetic driver)
        : code_(code), module_(code.module), standard_(standard), driver_(driver) {}

    /// Columns are added from the first.
    Value product(Value a, Value b) {
        if (!is_matrix(a)) return each_part(b, [&](Value column) { return dot(a, column); });
        if (is_matrix(b)) return each_part(b, [&](Value column) { return product(a, column); });
        Value sum = times(part(a, 0), part(b, 0));
        for (std::uint32_t i = 1; i < length(a); ++i) sum = plus(sum, times(part(a, i), part(b, i)));
        return sum;
    }

    Value dot(Value a, Value b) {
        Lines terms(length(a));
        std::iota(terms.begin(), terms.end(), 0);
        // NVIDIA fuses the left product into a sum of two, and its dot product rounds only the first.
        if (driver_ == Arithmetic::nvidia)
            std::swap(terms[0], terms[1]);
        else
            std::ranges::reverse(terms);
        Value sum;
        for (const std::uint32_t i : terms) {
            const Value term = times(part(a, i), part(b, i));
            sum = sum.id == 0 ? term : plus(sum, term);
        }
        return sum;
    }

    Value standard(std::uint32_t function, const Values& in) {
        const Value a = in.at(0);
        switch (function) {
            case GLSLstd450Sqrt:
                return make(spv::OpFDiv, a.type,
                            {composite(Values(length(a), number(1))).id, call(GLSLstd450InverseSqrt, a).id});
            case GLSLstd450Length: return call(GLSLstd450Sqrt, dot(a, a));
            case GLSLstd450Distance: return standard(GLSLstd450Length, {minus(a, in.at(1))});
            case GLSLstd450Normalize: return times(a, call(GLSLstd450InverseSqrt, dot(a, a)));
            case GLSLstd450Cross:
                return minus(times(turned(a, 1), turned(in.at(1), 2)),
                             times(turned(a, 2), turned(in.at(1), 1)));
            case GLSLstd450Reflect: return minus(a, times(times(in.at(1), dot(in.at(1), a)), number(2)));
            case GLSLstd450Refract: return refracted(a, in.at(1), in.at(2));
            case GLSLstd450FMix: return plus(a, times(minus(in.at(1), a), in.at(2)));
            default: return inverse(a);
        }
    }

private:
    using Lines = std::vector<std::uint32_t>;

    [[nodiscard]] bool is_matrix(Value value) const {
        return module_.definition(value.type).op == spv::OpTypeMatrix;
    }
    [[nodiscard]] std::uint32_t length(Value value) const { return module_.length_of(value.type); }
    Value make(spv::Op op, Id type, Operands operands) {
        return {code_.value(op, type, std::move(operands)), type};
    }
    Value number(float value) { return {module_.float_constant(value), module_.float_type()}; }
    Value part(Value whole, std::uint32_t i) {
        return make(spv::OpCompositeExtract, module_.part_of(whole.type, i), {whole.id, i});
    }
    Value plus(Value a, Value b) { return make(spv::OpFAdd, a.type, {a.id, b.id}); }
    Value minus(Value a, Value b) { return make(spv::OpFSub, a.type, {a.id, b.id}); }
    Value times(Value a, Value b) {
        return make(a.type == b.type ? spv::OpFMul : spv::OpVectorTimesScalar, a.type, {a.id, b.id});
    }
    Value call(std::uint32_t function, Value a) {
        return make(spv::OpExtInst, a.type, {standard_, function, a.id});
    }
    Value turned(Value a, std::uint32_t by) {
        return make(spv::OpVectorShuffle, a.type, {a.id, a.id, by, (by + 1) % 3, (by + 2) % 3});
    }

    Value composite(const Values& parts) {
        Operands ids;
        for (const Value each : parts) ids.push_back(each.id);
        const Operands shape{parts[0].type, static_cast<std::uint32_t>(parts.size())};
        return make(spv::OpCompositeConstruct,
                    module_.intern(length(parts[0]) > 0 ? spv::OpTypeMatrix : spv::OpTypeVector, 0, shape),
                    ids);
    }

    Value each_part(Value whole, const std::function<Value(Value)>& change) {
        Values parts;
        for (std::uint32_t i = 0; i < length(whole); ++i) parts.push_back(change(part(whole, i)));
        return composite(parts);
    }

    Value refracted(Value ray, Value normal, Value ratio) {
        const Value cosine = dot(normal, ray);
        const Value k = minus(number(1), times(ratio, times(ratio, minus(number(1), times(cosine, cosine)))));
        const Value bent =
            minus(times(ray, ratio), times(normal, plus(times(ratio, cosine), call(GLSLstd450Sqrt, k))));
        const Value reflects =
            make(spv::OpFOrdLessThan, module_.intern(spv::OpTypeBool, 0, {}), {k.id, number(0).id});
        return make(spv::OpSelect, ray.type,
                    {composite(Values(length(ray), reflects)).id, module_.zero(ray.type), bent.id});
    }

    static Lines without(Lines lines, std::uint32_t line) {
        std::erase(lines, line);
        return lines;
    }

    /// The determinant of some columns and rows, expanded along the first of those columns.
    Value minor_of(Value matrix, const Lines& columns, const Lines& rows) {
        Value& sum = minors_[{columns, rows}];
        if (sum.id != 0) return sum;
        if (rows.size() == 1)
            return sum =
                       make(spv::OpCompositeExtract, module_.float_type(), {matrix.id, columns[0], rows[0]});
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const Value element = minor_of(matrix, {columns[0]}, {rows[i]});
            const Value term =
                times(element, minor_of(matrix, without(columns, columns[0]), without(rows, rows[i])));
            sum = i == 0 ? term : i % 2 == 0 ? plus(sum, term) : minus(sum, term);
        }
        return sum;
    }

    Value inverse(Value matrix) {
        Lines all(length(matrix));
        std::iota(all.begin(), all.end(), 0);
        std::vector<Values> adjugate(all.size());
        for (const std::uint32_t column : all) {
            for (const std::uint32_t row : all) {
                const Value minor = minor_of(matrix, without(all, row), without(all, column));
                adjugate[column].push_back(
                    (column + row) % 2 == 0 ? minor : make(spv::OpFNegate, minor.type, {minor.id}));
            }
        }
        Values first_row;
        for (const Values& column : adjugate) first_row.push_back(column[0]);
        const Value determinant =
            all.size() == 4 ? dot(part(matrix, 0), composite(first_row)) : minor_of(matrix, all, all);
        const Value divisor = composite(Values(all.size(), determinant));
        Values columns;
        for (const Values& column : adjugate)
            columns.push_back(make(spv::OpFDiv, divisor.type, {composite(column).id, divisor.id}));
        return composite(columns);
    }

    Code code_;
    Spirv& module_;
    Id standard_;
    Arithmetic driver_;
    std::map<std::pair<Lines, Lines>, Value> minors_;
};

const std::map<std::uint32_t, std::string>& spelled_out_functions() {
    static const std::map<std::uint32_t, std::string> names{{GLSLstd450Length, "length"},
                                                            {GLSLstd450Distance, "distance"},
                                                            {GLSLstd450Normalize, "normalize"},
                                                            {GLSLstd450Cross, "cross"},
                                                            {GLSLstd450Reflect, "reflect"},
                                                            {GLSLstd450Refract, "refract"},
                                                            {GLSLstd450FMix, "mix"},
                                                            {GLSLstd450MatrixInverse, "inverse"},
                                                            {GLSLstd450Sqrt, "sqrt"}};
    return names;
}

/// Replaces operations by calls of functions that spell them out, which keeps an exported shader readable.
class ArithmeticOrderer {
public:
    ArithmeticOrderer(Spirv& module, Arithmetic driver) : module_(module), driver_(driver) {}

    void run() {
        for (Function& function : module_.functions) {
            count_uses(function);
            edit_function(module_, function, [&](Code& code, Instruction& each) {
                if (each.id != 0) made_[each.id] = each;
                if (each.op == spv::OpStore) stored_[each[0]] = each[1];
                if (each.op == spv::OpLabel) stored_.clear();
                if (driver_ != Arithmetic::nvidia && each.op == spv::OpLoad && stored_.contains(each[0]) &&
                    uses_.contains(each[0]) && uses_[each[0]] == 2)
                    made_[each.id] = origin(stored_[each[0]]);
                if (each.op == spv::OpMatrixTimesVector && is_spelled_out(each))
                    apply_right_to_left(code, each);
                if (is_spelled_out(each)) call_formula(each);
            });
        }
        for (Function& formula : formulas_) module_.functions.push_back(std::move(formula));
    }

private:
    /// Of local variables. To Mesa, one that is stored once and loaded once stands for its expression.
    void count_uses(const Function& function) {
        uses_.clear();
        for (const Instruction& each : function.body) {
            if (each.op == spv::OpVariable) uses_[each.id] = 0;
            if ((each.op == spv::OpLoad || each.op == spv::OpStore || each.op == spv::OpAccessChain) &&
                uses_.contains(each[0]))
                ++uses_[each[0]];
        }
    }

    [[nodiscard]] Instruction origin(Id value) const {
        return made_.contains(value) ? made_.at(value) : module_.definition(value);
    }

    [[nodiscard]] bool is_one(Id value) const {
        const Instruction made = origin(value);
        if (made.op == spv::OpConstantComposite)
            return std::ranges::all_of(made.operands, [&](Id part) { return is_one(part); });
        return module_.constant(value) == std::bit_cast<std::uint32_t>(1.0F);
    }

    [[nodiscard]] bool is_spelled_out(const Instruction& each) const {
        const bool is_product = each.op == spv::OpDot ||
                                (each.op >= spv::OpVectorTimesMatrix && each.op <= spv::OpMatrixTimesMatrix);
        if (!is_product && !(each.op == spv::OpExtInst && spelled_out_functions().contains(each[1])))
            return false;
        Id scalar = each.type;
        while (module_.length_of(scalar) > 0) scalar = module_.part_of(scalar, 0);
        if (module_.definition(scalar)[0] != 32 || module_.decoration(each.id, spv::DecorationNoContraction))
            return false;
        if (calls_standard(each, GLSLstd450Sqrt) && driver_ != Arithmetic::nvidia) return false;
        if (driver_ == Arithmetic::nvidia &&
            (calls_standard(each, GLSLstd450FMix) || calls_standard(each, GLSLstd450Cross) ||
             calls_standard(each, GLSLstd450MatrixInverse)))
            return false;
        // Both of Mesa's compilers have the same form for these cases of mix.
        if (calls_standard(each, GLSLstd450FMix)) return !module_.defines(each[4]) && !is_one(each[3]);
        return is_product || module_.length_of(origin(each[2]).type) > 0;
    }

    /// `(a * b) * v` becomes `a * (b * v)`. Mesa 22 goes on in both halves, where Mesa 25 and NVIDIA stop.
    /// NVIDIA leaves it where `v` is such a product.
    void apply_right_to_left(Code& code, Instruction& product) {
        for (Instruction left = origin(product[0]); left.op == spv::OpMatrixTimesMatrix;
             left = origin(product[0])) {
            if (driver_ == Arithmetic::nvidia && origin(product[1]).op == spv::OpMatrixTimesVector) return;
            Instruction inner{spv::OpMatrixTimesVector,
                              module_.part_of(origin(left[1]).type, 0),
                              module_.new_id(),
                              {left[1], product[1]}};
            made_[inner.id] = inner;
            if (driver_ == Arithmetic::mesa_before_24) apply_right_to_left(code, inner);
            call_formula(inner);
            product.operands = {left[0], inner.id};
            code.out.push_back(std::move(inner));
            if (driver_ != Arithmetic::mesa_before_24) return;
        }
    }

    void call_formula(Instruction& operation) {
        const bool is_standard = operation.op == spv::OpExtInst;
        Operands arguments(operation.operands.begin() + (is_standard ? 2 : 0), operation.operands.end());
        Operands signature{operation.type};
        for (const Id argument : arguments) signature.push_back(origin(argument).type);
        Id& function = functions_[{operation.op, is_standard ? operation[1] : 0, signature}];
        if (function == 0) function = define_formula(operation, signature);
        arguments.insert(arguments.begin(), function);
        module_.undecorate(operation.id, spv::DecorationRelaxedPrecision);
        operation = {spv::OpFunctionCall, operation.type, operation.id, arguments};
    }

    Id define_formula(const Instruction& operation, const Operands& signature) {
        const Id type = module_.intern(spv::OpTypeFunction, 0, signature);
        Function& function = formulas_.emplace_back(Function{
            {spv::OpFunction, signature[0], module_.new_id(), {spv::FunctionControlMaskNone, type}}});
        Code code{module_, function.body};
        Values in;
        for (std::size_t i = 1; i < signature.size(); ++i) {
            in.push_back({code.value(spv::OpFunctionParameter, signature[i], {}), signature[i]});
            module_.set_name(in.back().id, std::string(1, static_cast<char>('a' + i - 1)));
        }
        code.label(module_.new_id());
        Formulas formulas(code, operation[0], driver_);
        const auto finish = [&](const std::string& name, Value result) {
            code.statement(spv::OpReturnValue, {result.id});
            module_.set_name(function.head.id, "opengl_" + name);
            return function.head.id;
        };
        if (operation.op == spv::OpExtInst)
            return finish(spelled_out_functions().at(operation[1]), formulas.standard(operation[1], in));
        if (operation.op == spv::OpDot) return finish("dot", formulas.dot(in[0], in[1]));
        return finish("product", formulas.product(in[0], in[1]));
    }

    Spirv& module_;
    Arithmetic driver_;
    std::unordered_map<Id, Instruction> made_;
    std::map<Id, Id> stored_;
    std::map<Id, int> uses_;
    std::map<std::tuple<spv::Op, std::uint32_t, Operands>, Id> functions_;
    std::vector<Function> formulas_;
};

}  // namespace

void order_arithmetic(Spirv& module, Arithmetic driver) {
    ArithmeticOrderer(module, driver).run();
}

void make_remainders_unsigned(Spirv& module) {
    edit_functions(module, [&](Code& code, Instruction& each) {
        if (each.op != spv::OpSMod) return;
        const Id scalar = module.length_of(each.type) > 0 ? module.part_of(each.type, 0) : each.type;
        const Id type =
            module.vector_type(module.intern(spv::OpTypeInt, 0, {module.definition(scalar)[0], 0}),
                               std::max(module.length_of(each.type), 1U));
        for (Id& operand : each.operands) operand = code.value(spv::OpBitcast, type, {operand});
        each.operands = {code.value(spv::OpUMod, type, each.operands)};
        each.op = spv::OpBitcast;
    });
}

}  // namespace gsplay::glsl
