#include <algorithm>
#include <utility>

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

class ParameterCopier {
public:
    explicit ParameterCopier(Spirv& module) : module_(module), pointers_(trace_pointers(module)) {
        for (const Function& function : module.functions) {
            for (const Instruction& each : function.body) {
                if (each.op != spv::OpFunctionParameter) continue;
                parameters_[function.head.id].push_back(each.id);
                if (points_to_uniform(module, each))
                    types_[each.id] = describe(module, module.definition(each.type)[1]);
            }
        }
    }

    /// GLSL has no recursion, so one global variable serves each parameter. The caller fills it.
    void run() {
        for (const auto& [parameter, type] : types_)
            if (type.contains(Type::Kind::value))
                copies_[parameter] =
                    module_.add_variable(without_samplers(module_, type), spv::StorageClassPrivate,
                                         module_.name(parameter) + "_values");
        for (Function& function : module_.functions) {
            Code code{module_, function.body};
            for (Instruction& each : std::exchange(function.body, {})) {
                for (const PointerUse& use : pointer_uses(each, pointers_)) redirect(code, each, use);
                function.body.push_back(std::move(each));
            }
        }
    }

private:
    void redirect(Code& code, Instruction& user, const PointerUse& use) {
        const bool copied = copies_.contains(use.path->variable);
        const Path values{copied ? copies_[use.path->variable] : use.path->variable, use.path->indices};
        if (user.op == spv::OpFunctionCall) {
            const Id parameter = parameters_.at(user[0]).at(use.operand - 1);
            if (copies_.contains(parameter))
                copy_values(code, types_[parameter], values, {copies_[parameter]});
        } else if (copied && (user.op != spv::OpLoad || user.type == code.type_at(values))) {
            user.operands[use.operand] = code.pointer(values);
        }
    }

    Spirv& module_;
    Pointers pointers_;
    std::map<Id, std::vector<Id>> parameters_;  ///< Of each function.
    std::map<Id, Type> types_;                  ///< Of the parameters that hold samplers.
    std::map<Id, Id> copies_;
};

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
    if (first && !drop_changes) ParameterCopier(module).run();
    return first;
}

}  // namespace gsplay::glsl
