
#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"
#include "glsl/spirv/types.hpp"

namespace gsplay::glsl {
namespace {

bool holds_samplers(const Type& type) {
    return type.contains(Type::Kind::opaque);
}

bool points_to_uniform(const Spirv& module, const Instruction& value) {
    return value.type != 0 && module.definition(value.type).op == spv::OpTypePointer &&
           module.definition(value.type)[0] == spv::StorageClassUniformConstant;
}

/// An integer keeps the place of each sampler, so that the same indices lead to the same members.
Id without_samplers(Spirv& module, const Type& type) {
    if (!holds_samplers(type)) return type.id;
    Operands parts;
    for (const Type& part : type.parts) parts.push_back(without_samplers(module, part));
    if (parts.empty()) return module.int_type();
    return type.kind == Type::Kind::array ? module.array_type(parts[0], type.length)
                                          : module.define(spv::OpTypeStruct, 0, parts);
}

void copy_values(Code& code, const Type& type, const Path& from, const Path& to) {
    if (!holds_samplers(type)) return code.store(to, code.load(from));
    for (std::uint32_t i = 0; i < code.module.length_of(type.id); ++i)
        copy_values(code, type.parts[type.kind == Type::Kind::array ? 0 : i], code.within(from, {i}),
                    code.within(to, {i}));
}

/// GLSL has no recursion, so one global variable serves each parameter. The caller fills it.
void copy_parameters(Spirv& module) {
    const Pointers pointers = trace_pointers(module);
    std::map<Id, std::vector<Id>> parameters;  // Of each function.
    std::map<Id, Type> types;                  // Of the parameters that hold samplers.
    for (const Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (each.op != spv::OpFunctionParameter) continue;
            parameters[function.head.id].push_back(each.id);
            if (points_to_uniform(module, each))
                types[each.id] = describe(module, module.definition(each.type)[1]);
        }
    }
    std::map<Id, Id> copies;
    for (const auto& [parameter, type] : types)
        if (type.contains(Type::Kind::value))
            copies[parameter] = module.add_variable(without_samplers(module, type), spv::StorageClassPrivate,
                                                    module.name(parameter) + "_values");

    edit_functions(module, [&](Code& code, Instruction& user) {
        for (const PointerUse& use : pointer_uses(user, pointers)) {
            const bool copied = copies.contains(use.path->variable);
            const Path values{copied ? copies[use.path->variable] : use.path->variable, use.path->indices};
            if (user.op == spv::OpFunctionCall) {
                const Id parameter = parameters.at(user[0]).at(use.operand - 1);
                if (copies.contains(parameter))
                    copy_values(code, types[parameter], values, {copies[parameter]});
            } else if (copied && (user.op != spv::OpLoad || user.type == code.type_at(values))) {
                user.operands[use.operand] = code.pointer(values);
            }
        }
    });
}

}  // namespace

std::optional<Instruction> lower_changed_parameters(Spirv& module, bool drop_changes) {
    std::set<Id> uniforms;
    std::optional<Instruction> first;
    const auto changes = [&](const Instruction& each) {
        return each.op == spv::OpStore && uniforms.contains(each[0]);
    };
    for (Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (points_to_uniform(module, each)) uniforms.insert(each.id);
            if (!first && changes(each)) first = each;
        }
        if (drop_changes) std::erase_if(function.body, changes);
    }
    if (first && !drop_changes) copy_parameters(module);
    return first;
}

}  // namespace gsplay::glsl
