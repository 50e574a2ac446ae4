#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "glsl/passes/passes.hpp"

namespace gsplay::glsl {
namespace {

/// The components of a constant `float` or `vec`. None for any other id.
std::vector<float> constant_floats(const Spirv& module, Id id) {
    if (!module.defines(id)) return {};
    const Instruction& found = module.definition(id);
    const Instruction& type = module.definition(found.type);
    if (found.op == spv::OpConstant && type.op == spv::OpTypeFloat && type[0] == 32)
        return {std::bit_cast<float>(found[0])};
    std::vector<float> values;
    if (found.op == spv::OpConstantComposite && type.op == spv::OpTypeVector)
        for (const Id part : found.operands)
            for (const float value : constant_floats(module, part)) values.push_back(value);
    return values;
}

float worked_out(spv::Op op, float a, float b) {
    switch (op) {
        case spv::OpFNegate:
            return -a;
        case spv::OpFAdd:
            return a + b;
        case spv::OpFSub:
            return a - b;
        case spv::OpFDiv:
            return a / b;
        default:
            return a * b;
    }
}

/// The components of an instruction's result. None where it is not arithmetic on constants.
std::vector<float> constant_result(const Spirv& module, const Instruction& each) {
    constexpr std::array arithmetic{spv::OpFNegate, spv::OpFAdd, spv::OpFSub,
                                    spv::OpFMul,    spv::OpFDiv, spv::OpVectorTimesScalar};
    if (std::ranges::count(arithmetic, each.op) == 0) return {};
    std::vector<float> values = constant_floats(module, each[0]);
    const std::vector<float> others = constant_floats(module, each.operands.back());
    if (others.empty()) return {};
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = worked_out(each.op, values[i], others[i % others.size()]);
    return values;
}

bool gathers_constants(const Spirv& module, const Instruction& each) {
    return each.op == spv::OpCompositeConstruct && each.operands.size() == module.length_of(each.type) &&
           std::ranges::all_of(each.operands, [&](Id part) {
               return module.defines(part) && module.definition(part).op != spv::OpUndef &&
                      module.definition(module.definition(part).type).op != spv::OpTypeBool;
           });
}

/// The constant that an instruction comes to, under the same id.
std::optional<Instruction> as_constant(Spirv& module, const Instruction& each) {
    if (module.decoration(each.id, spv::DecorationNoContraction)) return std::nullopt;
    if (gathers_constants(module, each))
        return Instruction{spv::OpConstantComposite, each.type, each.id, each.operands};
    const std::vector<float> values = constant_result(module, each);
    if (values.empty()) return std::nullopt;
    if (values.size() == 1)
        return Instruction{spv::OpConstant, each.type, each.id, {std::bit_cast<std::uint32_t>(values[0])}};
    Instruction vector{spv::OpConstantComposite, each.type, each.id};
    for (const float value : values) vector.operands.push_back(module.float_constant(value));
    return vector;
}

}  // namespace

void fold_arithmetic(Spirv& module) {
    for (Function& function : module.functions) {
        for (Instruction& each : std::exchange(function.body, {})) {
            if (std::optional<Instruction> constant = as_constant(module, each)) {
                module.take_definition(std::move(*constant));
            } else {
                function.body.push_back(std::move(each));
            }
        }
    }
}

}  // namespace gsplay::glsl
