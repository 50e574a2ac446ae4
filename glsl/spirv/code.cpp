#include "glsl/spirv/code.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <utility>

namespace gsplay::glsl {
namespace {

bool is_access_chain(const Instruction& instruction) {
    return instruction.op == spv::OpAccessChain || instruction.op == spv::OpInBoundsAccessChain;
}

bool ways_overlap(const std::vector<std::uint32_t>& a, const std::vector<std::uint32_t>& b) {
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
        if (a[i] != b[i] && a[i] != Usage::any && b[i] != Usage::any) return false;
    return true;
}

template <typename Ways>
bool any_way_overlaps(const Ways& ways, Id variable, const std::vector<std::uint32_t>& indices) {
    const auto found = ways.find(variable);
    if (found == ways.end()) return false;
    return found->second.contains(indices) ||
           std::ranges::any_of(found->second, [&](const auto& way) { return ways_overlap(way, indices); });
}

}  // namespace

Id Code::value(spv::Op op, Id type, Operands operands) {
    out.push_back({op, type, module.new_id(), std::move(operands)});
    return out.back().id;
}

Id Code::with_constant(spv::Op op, Id number, std::uint32_t constant) {
    return value(op, module.int_type(), {number, module.int_constant(constant)});
}

void Code::statement(spv::Op op, Operands operands) {
    out.push_back({op, 0, 0, std::move(operands)});
}

void Code::label(Id id) {
    out.push_back({spv::OpLabel, 0, id});
}

void Code::only_if(Id condition, const std::function<void()>& body) {
    const Id start = module.new_id();
    const Id end = module.new_id();
    statement(spv::OpSelectionMerge, {end, spv::SelectionControlMaskNone});
    statement(spv::OpBranchConditional, {condition, start, end});
    label(start);
    body();
    if (out.back().op != spv::OpKill) statement(spv::OpBranch, {end});
    label(end);
}

void Code::replace(Instruction& edited) {
    out.back().id = edited.id;
    edited.op = spv::OpNop;
}

Path Code::within(Path path, const std::vector<std::uint32_t>& indices) {
    for (const std::uint32_t index : indices) path.indices.push_back(module.int_constant(index));
    return path;
}

Id Code::type_at(const Path& path) const {
    Id type = module.type_in(path.variable);
    for (const Id index : path.indices) type = module.part_of(type, module.constant(index).value_or(0));
    return type;
}

Id Code::pointer(const Path& path) {
    if (path.indices.empty()) return path.variable;
    Operands operands{path.variable};
    for (const Id index : path.indices) operands.push_back(index);
    const Id type = module.intern(spv::OpTypePointer, 0, {module.storage_of(path.variable), type_at(path)});
    return value(spv::OpAccessChain, type, operands);
}

Id Code::load(const Path& path) {
    return value(spv::OpLoad, type_at(path), {pointer(path)});
}

void Code::store(const Path& path, Id stored) {
    statement(spv::OpStore, {pointer(path), stored});
}

Id Code::converted(Id from, Id type, Id wanted) {
    if (type == wanted) return from;
    const std::uint32_t length = module.length_of(wanted);
    const bool is_vector = module.definition(wanted).op == spv::OpTypeVector;
    if (module.definition(is_vector ? module.part_of(wanted, 0) : wanted).op == spv::OpTypeBool)
        return value(spv::OpINotEqual, wanted, {from, module.zero(type)});
    if (length == 0)
        return value(spv::OpSelect, wanted,
                     {from, module.intern(spv::OpConstant, wanted, {1}), module.zero(wanted)});
    Operands parts;
    for (std::uint32_t i = 0; i < length; ++i) {
        const Id part = value(spv::OpCompositeExtract, module.part_of(type, i), {from, i});
        parts.push_back(converted(part, module.part_of(type, i), module.part_of(wanted, i)));
    }
    return value(spv::OpCompositeConstruct, wanted, parts);
}

void edit_function(Spirv& module, Function& function, const Edit& edit) {
    Code code{module, function.body};
    for (Instruction& each : std::exchange(function.body, {})) {
        edit(code, each);
        if (each.op != spv::OpNop) function.body.push_back(std::move(each));
    }
}

void edit_functions(Spirv& module, const Edit& edit) {
    for (Function& function : module.functions) edit_function(module, function, edit);
}

std::unordered_map<Id, Id> types_of_values(const Spirv& module) {
    std::unordered_map<Id, Id> types;
    for (const Instruction& each : module.definitions()) types[each.id] = each.type;
    for (const auto& [id, variable] : module.variables) types[id] = variable.type;
    for (const Function& function : module.functions)
        for (const Instruction& each : function.body) types[each.id] = each.type;
    return types;
}

void at_start(Spirv& module, const Insertion& insert) {
    std::vector<Instruction> added;
    Code code{module, added};
    insert(code);
    std::vector<Instruction>& body = module.main().body;
    const auto first = std::ranges::find_if(
        body, [](const Instruction& each) { return each.op != spv::OpLabel && each.op != spv::OpVariable; });
    body.insert(first, added.begin(), added.end());
}

void before_outputs_are_taken(Spirv& module, const Insertion& insert) {
    const bool emits = module.entry.model == spv::ExecutionModelGeometry;
    const Edit edit = [&](Code& code, Instruction& each) {
        if (each.op == (emits ? spv::OpEmitVertex : spv::OpReturn)) insert(code);
    };
    emits ? edit_functions(module, edit) : edit_function(module, module.main(), edit);
}

Pointers trace_pointers(const Spirv& module) {
    Pointers pointers;
    for (const auto& variable : module.variables) pointers[variable.first] = {variable.first};
    for (const Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (each.op == spv::OpVariable || (each.op == spv::OpFunctionParameter &&
                                               module.definition(each.type).op == spv::OpTypePointer)) {
                pointers[each.id] = {each.id};
            } else if (is_access_chain(each) && pointers.contains(each[0])) {
                Path path = pointers[each[0]];
                path.indices.insert(path.indices.end(), each.operands.begin() + 1, each.operands.end());
                pointers[each.id] = std::move(path);
            }
        }
    }
    return pointers;
}

std::vector<PointerUse> pointer_uses(const Instruction& instruction, const Pointers& pointers) {
    std::vector<PointerUse> uses;
    const auto use = [&](std::size_t operand, bool reads, bool writes) {
        const auto found = pointers.find(instruction[operand]);
        if (found != pointers.end()) uses.push_back({operand, &found->second, reads, writes});
    };
    switch (instruction.op) {
        case spv::OpLoad: use(0, true, false); break;
        case spv::OpStore: use(0, false, true); break;
        case spv::OpCopyMemory:
            use(0, false, true);
            use(1, true, false);
            break;
        case spv::OpCopyObject: use(0, true, true); break;
        case spv::OpFunctionCall:
            for (std::size_t i = 1; i < instruction.operands.size(); ++i) use(i, true, true);
            break;
        case spv::OpExtInst: {
            const bool writes =
                calls_standard(instruction, GLSLstd450Modf) || calls_standard(instruction, GLSLstd450Frexp);
            for (std::size_t i = 2; i < instruction.operands.size(); ++i) use(i, !writes, writes);
            break;
        }
        default:
            if (instruction.op >= spv::OpAtomicLoad && instruction.op <= spv::OpAtomicXor) use(0, true, true);
    }
    return uses;
}

void rewrite_uses(Spirv& module, const std::function<bool(const Path&)>& chosen,
                  const std::function<void(Code&, Instruction&, const PointerUse&)>& rewrite) {
    const Pointers pointers = trace_pointers(module);
    edit_functions(module, [&](Code& code, Instruction& each) {
        if (is_access_chain(each) && chosen(pointers.at(each.id))) each.op = spv::OpNop;
        for (const PointerUse& use : pointer_uses(each, pointers))
            if (chosen(*use.path)) rewrite(code, each, use);
    });
}

Usage::Usage(const Spirv& module) {
    const Pointers pointers = trace_pointers(module);
    for (const Function& function : module.functions) {
        for (const Instruction& instruction : function.body) {
            for (const PointerUse& use : pointer_uses(instruction, pointers)) {
                if (!module.variables.contains(use.path->variable)) continue;
                std::vector<std::uint32_t> way;
                for (const Id index : use.path->indices) way.push_back(module.constant(index).value_or(any));
                if (use.reads) reads_[use.path->variable].insert(way);
                if (use.writes) writes_[use.path->variable].insert(way);
            }
        }
    }
}

bool Usage::reads(Id variable, const std::vector<std::uint32_t>& indices) const {
    return any_way_overlaps(reads_, variable, indices);
}

bool Usage::writes(Id variable, const std::vector<std::uint32_t>& indices) const {
    return any_way_overlaps(writes_, variable, indices);
}

std::size_t image_mask_operand(spv::Op op) {
    switch (op) {
        case spv::OpImageSampleImplicitLod:
        case spv::OpImageSampleExplicitLod:
        case spv::OpImageSampleProjImplicitLod:
        case spv::OpImageSampleProjExplicitLod:
        case spv::OpImageFetch: return 2;
        case spv::OpImageSampleDrefImplicitLod:
        case spv::OpImageSampleDrefExplicitLod:
        case spv::OpImageSampleProjDrefImplicitLod:
        case spv::OpImageSampleProjDrefExplicitLod:
        case spv::OpImageGather:
        case spv::OpImageDrefGather: return 3;
        default: return 0;
    }
}

bool is_literal_operand(const Instruction& instruction, std::size_t operand) {
    switch (instruction.op) {
        case spv::OpVariable: return operand == 0;
        case spv::OpExtInst: return operand == 1;
        case spv::OpLoad:
        case spv::OpArrayLength:
        case spv::OpCompositeExtract:
        case spv::OpSelectionMerge: return operand >= 1;
        case spv::OpStore:
        case spv::OpCompositeInsert:
        case spv::OpVectorShuffle:
        case spv::OpLoopMerge: return operand >= 2;
        case spv::OpBranchConditional: return operand >= 3;
        case spv::OpSwitch: return operand >= 2 && operand % 2 == 0;
        default: return operand > 0 && operand == image_mask_operand(instruction.op);
    }
}

std::vector<Id> branch_targets(const Instruction& branch) {
    if (branch.op == spv::OpBranch) return {branch[0]};
    if (branch.op == spv::OpBranchConditional) return {branch[1], branch[2]};
    std::vector<Id> targets;
    for (std::size_t i = 1; branch.op == spv::OpSwitch && i < branch.operands.size(); i += 2)
        targets.push_back(branch[i]);
    return targets;
}

bool is_emit(const Instruction& instruction) {
    return instruction.op == spv::OpEmitVertex || instruction.op == spv::OpEmitStreamVertex;
}

bool calls_standard(const Instruction& instruction, std::uint32_t function) {
    return instruction.op == spv::OpExtInst && instruction[1] == function;
}

}  // namespace gsplay::glsl
