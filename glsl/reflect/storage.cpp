#include "glsl/reflect/storage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/spirv/code.hpp"
#include "glsl/spirv/types.hpp"

namespace gsplay::glsl {
namespace {

/// Nothing where the result depends on signs, or the operation is not one that finds an index.
std::optional<std::int64_t> index_arithmetic(spv::Op op, std::int64_t a, std::int64_t b) {
    // clang-format off
    switch (op) {
        case spv::OpIAdd: return a + b;
        case spv::OpISub: return a - b;
        case spv::OpIMul: return a * b;
        case spv::OpBitwiseAnd: return a & b;
        case spv::OpSDiv: case spv::OpUDiv: if (b > 0) return a / b; break;
        case spv::OpSMod: case spv::OpSRem: case spv::OpUMod: if (b > 0) return a % b; break;
        case spv::OpShiftLeftLogical: if (b < 32) return a << b; break;
        case spv::OpShiftRightLogical: case spv::OpShiftRightArithmetic: if (b < 32) return a >> b; break;
        default: break;
    }
    // clang-format on
    return std::nullopt;
}

/// Follows the whole numbers of `main` up to its first branch. See `StorageBlock::reach`.
std::int64_t reach_of(const Spirv& module, Id block, std::uint32_t vertex, std::uint32_t instance) {
    std::map<Id, std::optional<std::int64_t>> known;  // Of a variable, what it holds.
    for (const Id input : module.variables_in(spv::StorageClassInput)) {
        if (module.decoration(input, spv::DecorationBuiltIn) == spv::BuiltInVertexIndex)
            known[input] = vertex;
        if (module.decoration(input, spv::DecorationBuiltIn) == spv::BuiltInInstanceIndex)
            known[input] = instance;
    }
    const auto value = [&](Id id) -> std::optional<std::int64_t> {
        const std::optional<std::int64_t> found = module.constant(id) ? *module.constant(id) : known[id];
        return found && *found >= 0 && *found <= INT32_MAX ? found : std::nullopt;
    };
    std::map<Id, std::int64_t> elements;
    std::int64_t reach = -1;
    for (const Instruction& each : module.function(module.entry.function).body) {
        if (each.op == spv::OpBranch || each.op == spv::OpBranchConditional || each.op == spv::OpSwitch)
            break;
        if (each.op == spv::OpFunctionCall)
            known.clear();
        else if (each.op == spv::OpStore)
            known[each[0]] = value(each[1]);
        else if (each.op == spv::OpAccessChain && each[0] == block && each.operands.size() > 2)
            elements[each.id] = value(each[2]).value_or(-1);
        else if (each.op == spv::OpLoad && elements.contains(each[0]))
            reach = std::max(reach, elements[each[0]]);
        else if (each.op == spv::OpLoad || each.op == spv::OpBitcast)
            known[each.id] = value(each[0]);
        else if (each.operands.size() == 2 && value(each[0]) && value(each[1]))
            known[each.id] = index_arithmetic(each.op, *value(each[0]), *value(each[1]));
    }
    return reach;
}

void refuse_writes(const Unit& unit, Id variable, const std::string& name) {
    const Pointers pointers = trace_pointers(unit.module);
    for (const Function& function : unit.module.functions) {
        for (const Instruction& each : function.body) {
            const bool atomic = each.op >= spv::OpAtomicLoad && each.op <= spv::OpAtomicXor;
            if (!atomic && each.op != spv::OpStore && each.op != spv::OpCopyMemory) continue;
            if (const auto to = pointers.find(each[0]);
                to != pointers.end() && to->second.variable == variable)
                refuse(
                    "writes-storage", unit.where(each),
                    fmt::format(
                        "the shader writes to the storage block '{}', which only a compute shader may", name),
                    "Declare it readonly, and keep results in a target or in captured vertices.");
        }
    }
}

StorageBlock::Member member_at(const Leaf& leaf) {
    StorageBlock::Member member{leaf.value};
    for (int element = 0; element < leaf.value.elements(); ++element)
        for (int column = 0; column < leaf.value.columns; ++column)
            for (int row = 0; row < leaf.value.rows; ++row) {
                const bool by_rows = leaf.row_major && leaf.value.columns > 1;
                member.offsets.push_back((leaf.offset + element * leaf.array_stride +
                                          (by_rows ? row : column) * leaf.matrix_stride) /
                                             4 +
                                         (by_rows ? column : row));
            }
    return member;
}

void describe_array(const Spirv& module, Id type, StorageBlock& block) {
    const bool has_one_member =
        module.definition(type).op == spv::OpTypeStruct && module.length_of(type) == 1;
    const Instruction& array = module.definition(has_one_member ? module.part_of(type, 0) : type);
    if (!has_one_member || (array.op != spv::OpTypeArray && array.op != spv::OpTypeRuntimeArray) ||
        module.decoration(type, spv::DecorationOffset, 0) != 0U)
        refuse("shader-unsupported", block.where,
               fmt::format("the storage block '{}' is not one block that holds one array", block.name),
               "Give each array a block of its own, and move other values to a uniform block.");
    block.length = module.length_of(array.id);
    block.stride = module.decoration(array.id, spv::DecorationArrayStride).value_or(0) / 4;

    Type element = describe(module, array[0]);
    element.matrix_stride = module.decoration(type, spv::DecorationMatrixStride, 0).value_or(0);
    element.row_major = module.decoration(type, spv::DecorationRowMajor, 0).has_value();
    for (const Leaf& leaf : leaves_of({.kind = Type::Kind::structure, .parts = {element}}, "")) {
        if (leaf.value.scalar == Scalar::real64)
            refuse("shader-unsupported", block.where,
                   fmt::format("the storage block '{}' holds doubles", block.name), "Make them floats.");
        block.members.push_back(member_at(leaf));
    }
}

bool is_used(const Spirv& module, Id variable) {
    const Usage usage(module);
    return usage.reads(variable) || usage.writes(variable) ||
           std::ranges::any_of(module.functions, [&](const Function& function) {
               return std::ranges::any_of(function.body, [&](const Instruction& each) {
                   return each.op == spv::OpArrayLength && each[0] == variable;
               });
           });
}

}  // namespace

bool is_storage_block(const Spirv& module, Id variable) {
    Id type = module.type_in(variable);
    while (module.definition(type).op == spv::OpTypeArray ||
           module.definition(type).op == spv::OpTypeRuntimeArray)
        type = module.definition(type)[0];
    return module.storage_of(variable) == spv::StorageClassStorageBuffer ||
           module.decoration(type, spv::DecorationBufferBlock);
}

std::vector<StorageBlock> storage_blocks_of(const Unit& unit) {
    const Spirv& module = unit.module;
    std::vector<StorageBlock> blocks;
    for (const auto& variable : module.variables) {
        const Id id = variable.first;
        if (!is_storage_block(module, id)) continue;
        Id type = module.type_in(id);
        if (module.definition(type).op != spv::OpTypeStruct) type = module.part_of(type, 0);
        StorageBlock& block = blocks.emplace_back(
            StorageBlock{.name = module.name(type),
                         .has_name = !module.name(type).empty(),
                         .set = module.decoration(id, spv::DecorationDescriptorSet).value_or(0),
                         .binding = module.decoration(id, spv::DecorationBinding).value_or(0),
                         .read = is_used(module, id),
                         .where = unit.where(module.name(type))});
        if (!block.has_name) block.name = fmt::format("set{}_binding{}", block.set, block.binding);
        if (unit.stage != Stage::compute) refuse_writes(unit, id, block.name);
        if (block.read) describe_array(module, module.type_in(id), block);
        if (block.read && unit.stage == Stage::vertex)
            block.reach = [module, id](std::uint32_t vertex, std::uint32_t instance) {
                return reach_of(module, id, vertex, instance);
            };
    }
    return blocks;
}

}  // namespace gsplay::glsl
