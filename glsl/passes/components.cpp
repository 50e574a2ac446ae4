#include <algorithm>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

/// The output vector that a store writes one component of, where the index is not constant.
std::optional<Path> indexed_vector(const Code& code, const Instruction& store, const Pointers& pointers) {
    if (store.op != spv::OpStore) return std::nullopt;
    const Spirv& module = code.module;
    Path path = pointers.at(store[0]);
    if (!module.variables.contains(path.variable) ||
        module.storage_of(path.variable) != spv::StorageClassOutput || path.indices.empty() ||
        module.constant(path.indices.back()))
        return std::nullopt;
    path.indices.pop_back();
    if (module.definition(code.type_at(path)).op != spv::OpTypeVector) return std::nullopt;
    return path;
}

/// Returns the label of the block that follows.
Id store_by_cases(Code& code, const Path& vector, Id index, Id value) {
    const Id end = code.module.new_id();
    std::vector<Id> cases(code.module.length_of(code.type_at(vector)));
    Operands choice{index, end};
    for (std::uint32_t i = 0; i < cases.size(); ++i) {
        cases[i] = code.module.new_id();
        choice.insert(choice.end(), {i, cases[i]});
    }
    code.statement(spv::OpSelectionMerge, {end, spv::SelectionControlDontFlattenMask});
    code.statement(spv::OpSwitch, choice);
    for (std::uint32_t i = 0; i < cases.size(); ++i) {
        code.label(cases[i]);
        code.store(code.within(vector, {i}), value);
        code.statement(spv::OpBranch, {end});
    }
    code.label(end);
    return end;
}

}  // namespace

void branch_on_component_index(Spirv& module) {
    const Pointers pointers = trace_pointers(module);
    std::map<Id, Id> last_parts;  // Of the blocks that are split.
    Id block = 0;
    edit_functions(module, [&](Code& code, Instruction& each) {
        if (each.op == spv::OpLabel) block = each.id;
        const std::optional<Path> vector = indexed_vector(code, each, pointers);
        if (!vector) return;
        last_parts[block] = store_by_cases(code, *vector, pointers.at(each[0]).indices.back(), each[1]);
        each.op = spv::OpNop;
    });
    edit_functions(module, [&](Code&, Instruction& each) {
        if (each.op == spv::OpPhi)
            for (const auto& [first, last] : last_parts) std::ranges::replace(each.operands, first, last);
    });
}

}  // namespace gsplay::glsl
