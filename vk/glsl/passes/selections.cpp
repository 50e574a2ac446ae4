#include <utility>

#include "vk/glsl/passes/passes.hpp"
#include "vk/glsl/spirv/code.hpp"

namespace gsplay::vulkan::glsl {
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

void lower_array_selections(Spirv& module) {
    for (Function& function : module.functions) {
        Code code{module, function.body};
        for (Instruction& each : std::exchange(function.body, {})) {
            if (each.op != spv::OpSelect || module.definition(each.type).op != spv::OpTypeArray) {
                function.body.push_back(std::move(each));
                continue;
            }
            // It has also spread the condition into a vector, just before.
            const Instruction& before = function.body.back();
            const Id condition =
                before.id == each[0] && before.op == spv::OpCompositeConstruct ? before[0] : each[0];
            select_by_parts(code, each.type, condition, each[1], each[2]);
            function.body.back().id = each.id;
        }
    }
}

}  // namespace gsplay::vulkan::glsl
