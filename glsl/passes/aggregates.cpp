// Puts right what glslang makes of whole arrays and structs.

#include <utility>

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

class TypeMatcher {
public:
    explicit TypeMatcher(Spirv& module) : module_(module) {
        for (const Instruction& each : module.definitions()) type_of_[each.id] = each.type;
        for (const auto& [id, variable] : module.variables) type_of_[id] = variable.type;
    }

    void match(Function& function) {
        Code code{module_, function.body};
        for (Instruction& each : std::exchange(function.body, {})) {
            type_of_[each.id] = each.type;
            if (each.op == spv::OpCompositeExtract && extracted_type(each) != each.type) {
                const Id type = extracted_type(each);
                code.converted(code.value(each.op, type, each.operands), type, each.type);
                function.body.back().id = each.id;
                continue;
            }
            if (each.op == spv::OpCompositeConstruct && module_.definition(each.type).op == spv::OpTypeBool) {
                code.converted(each[0], type_of_.at(each[0]), each.type);
                function.body.back().id = each.id;
                continue;
            }
            if (each.op == spv::OpStore)
                convert_second(code, each, module_.definition(type_of_.at(each[0]))[1]);
            const bool compares = each.op == spv::OpIEqual || each.op == spv::OpINotEqual ||
                                  each.op == spv::OpLogicalEqual || each.op == spv::OpLogicalNotEqual;
            // Booleans have the type of the result.
            if (compares && (type_of_.at(each[0]) == each.type || type_of_.at(each[1]) == each.type))
                convert_second(code, each, type_of_.at(each[0]));
            function.body.push_back(std::move(each));
        }
    }

private:
    void convert_second(Code& code, Instruction& user, Id wanted) const {
        user.operands[1] = code.converted(user[1], type_of_.at(user[1]), wanted);
    }

    [[nodiscard]] Id extracted_type(const Instruction& extract) const {
        Id type = type_of_.at(extract[0]);
        for (std::size_t i = 1; i < extract.operands.size(); ++i) type = module_.part_of(type, extract[i]);
        return type;
    }

    Spirv& module_;
    std::unordered_map<Id, Id> type_of_;
};

}  // namespace

void match_block_types(Spirv& module) {
    if (module.variables_in(spv::StorageClassUniform).empty()) return;
    TypeMatcher matcher(module);
    for (Function& function : module.functions) matcher.match(function);
}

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

}  // namespace gsplay::glsl
