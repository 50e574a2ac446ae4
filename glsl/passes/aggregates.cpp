// Puts right what glslang makes of whole arrays and structs.

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

/// `condition` is a scalar.
Id select_by_parts(Code& code, Id type, Id condition, Id if_true, Id if_false) {
    Operands parts;
    for (std::uint32_t i = 0; i < code.module.length_of(type); ++i) {
        const Id part = code.module.part_of(type, i);
        const Id first = code.value(spv::OpCompositeExtract, part, {if_true, i});
        const Id second = code.value(spv::OpCompositeExtract, part, {if_false, i});
        parts.push_back(select_by_parts(code, part, condition, first, second));
    }
    if (parts.empty()) return code.value(spv::OpSelect, type, {condition, if_true, if_false});
    return code.value(spv::OpCompositeConstruct, type, parts);
}

}  // namespace

void match_block_types(Spirv& module) {
    if (module.variables_in(spv::StorageClassUniform).empty()) return;
    const std::unordered_map<Id, Id> types = types_of_values(module);
    edit_functions(module, [&](Code& code, Instruction& each) {
        const auto convert_second = [&](Id wanted) {
            each.operands[1] = code.converted(each[1], types.at(each[1]), wanted);
        };
        if (each.op == spv::OpCompositeExtract) {
            Id type = types.at(each[0]);
            for (std::size_t i = 1; i < each.operands.size(); ++i) type = module.part_of(type, each[i]);
            if (type == each.type) return;
            code.converted(code.value(each.op, type, each.operands), type, each.type);
            return code.replace(each);
        }
        if (each.op == spv::OpCompositeConstruct && module.definition(each.type).op == spv::OpTypeBool) {
            code.converted(each[0], types.at(each[0]), each.type);
            return code.replace(each);
        }
        if (each.op == spv::OpStore) convert_second(module.definition(types.at(each[0]))[1]);
        const bool compares = each.op == spv::OpIEqual || each.op == spv::OpINotEqual ||
                              each.op == spv::OpLogicalEqual || each.op == spv::OpLogicalNotEqual;
        // Booleans have the type of the result.
        if (compares && (types.at(each[0]) == each.type || types.at(each[1]) == each.type))
            convert_second(types.at(each[0]));
    });
}

void lower_array_selections(Spirv& module) {
    edit_functions(module, [&](Code& code, Instruction& each) {
        if (each.op != spv::OpSelect || module.definition(each.type).op != spv::OpTypeArray) return;
        // It has also spread the condition into a vector, just before.
        const Instruction& before = code.out.back();
        const Id condition =
            before.id == each[0] && before.op == spv::OpCompositeConstruct ? before[0] : each[0];
        select_by_parts(code, each.type, condition, each[1], each[2]);
        code.replace(each);
    });
}

}  // namespace gsplay::glsl
