#include <algorithm>
#include <tuple>
#include <utility>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

Function copy_function(Spirv& module, Function function) {
    std::map<Id, Id> renamed;
    const auto rename = [&](Instruction& instruction) {
        if (instruction.id == 0) return;
        const Id fresh = module.new_id();
        module.copy_notes(instruction.id, fresh);
        renamed[std::exchange(instruction.id, fresh)] = fresh;
    };
    rename(function.head);
    std::ranges::for_each(function.body, rename);
    for (Instruction& instruction : function.body)
        for (std::size_t i = 0; i < instruction.operands.size(); ++i)
            if (const auto found = renamed.find(instruction[i]);
                found != renamed.end() && !is_literal_operand(instruction, i))
                instruction.operands[i] = found->second;
    return function;
}

class Specialiser {
public:
    explicit Specialiser(Spirv& module) : module_(module) {}

    /// A copy is appended to the module's functions, so its own calls come to be specialised in their turn.
    void run() {
        std::set<Id> general;
        for (const Function& function : module_.functions)
            if (std::ranges::any_of(function.body,
                                    [&](const Instruction& each) { return takes_aggregate(each); }))
                general.insert(function.head.id);
        if (general.empty()) return;

        for (std::size_t f = 0; f < module_.functions.size(); ++f) {
            if (general.contains(module_.functions[f].head.id)) continue;
            const Pointers pointers = trace_pointers(module_);
            std::vector<Instruction> body = module_.functions[f].body;
            for (Instruction& each : body)
                if (each.op == spv::OpFunctionCall && general.contains(each[0])) redirect(each, pointers);
            module_.functions[f].body = std::move(body);
        }
        module_.remove_uncalled_functions();
    }

private:
    /// For each parameter, the uniform that it stands for, with 0 for an index that the call passes.
    using Arguments = std::vector<std::vector<Id>>;

    [[nodiscard]] bool takes_aggregate(const Instruction& parameter) const {
        if (parameter.op != spv::OpFunctionParameter) return false;
        const Instruction& type = module_.definition(parameter.type);
        return type.op == spv::OpTypePointer && type[0] == spv::StorageClassUniformConstant &&
               module_.length_of(type[1]) > 0;
    }

    void redirect(Instruction& call, const Pointers& pointers) {
        const Function& callee = module_.function(call[0]);
        Arguments arguments(call.operands.size() - 1);
        Operands passed{0};
        std::vector<Id> index_types;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (!takes_aggregate(callee.body.at(i))) {
                passed.push_back(call[i + 1]);
                continue;
            }
            const Path& path = pointers.at(call[i + 1]);
            arguments[i].push_back(path.variable);
            for (const Id index : path.indices) {
                arguments[i].push_back(module_.constant(index) ? index : 0);
                if (module_.constant(index)) continue;
                passed.push_back(index);
                index_types.push_back(types_of_values(module_).at(index));
            }
        }
        Id& copy = copies_[{call[0], arguments, index_types}];
        if (copy == 0) copy = specialise(call[0], arguments, index_types);
        passed[0] = copy;
        call.operands = std::move(passed);
    }

    Id specialise(Id general, const Arguments& arguments, const std::vector<Id>& index_types) {
        constexpr std::size_t most_copies = 512;
        if (copies_.size() > most_copies)
            refuse("past-limit", {}, "structs with samplers are passed to functions in more than 512 ways");
        Function function = copy_function(module_, module_.function(general));
        std::vector<Instruction> parameters;
        std::vector<Instruction> chains;
        auto index_type = index_types.begin();
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const Instruction& parameter = function.body.at(i);
            if (arguments[i].empty()) {
                parameters.push_back(parameter);
                continue;
            }
            chains.push_back({spv::OpAccessChain, parameter.type, parameter.id, arguments[i]});
            for (Id& index : chains.back().operands) {
                if (index != 0) continue;
                index = Code{module_, parameters}.value(spv::OpFunctionParameter, *index_type++, {});
                module_.set_name(index, module_.name(parameter.id) + "_index");
            }
        }

        std::vector<Instruction>& body = function.body;
        body.insert(std::ranges::find_if(body,
                                         [](const Instruction& each) {
                                             return each.op != spv::OpFunctionParameter &&
                                                    each.op != spv::OpLabel && each.op != spv::OpVariable;
                                         }),
                    chains.begin(), chains.end());
        body.erase(body.begin(), body.begin() + static_cast<std::ptrdiff_t>(arguments.size()));
        body.insert(body.begin(), parameters.begin(), parameters.end());
        Operands signature{function.head.type};
        for (const Instruction& parameter : parameters) signature.push_back(parameter.type);
        function.head.operands.at(1) = module_.intern(spv::OpTypeFunction, 0, signature);
        return module_.functions.emplace_back(std::move(function)).head.id;
    }

    Spirv& module_;
    std::map<std::tuple<Id, Arguments, std::vector<Id>>, Id> copies_;
};

}  // namespace

void specialise_functions(Spirv& module) {
    Specialiser(module).run();
}

}  // namespace gsplay::glsl
