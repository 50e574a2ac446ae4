// SPIR-V cannot index a constant by a variable, so glslang copies a whole table wherever it is read. lavapipe
// compiles that copy word by word, which takes minutes for the tables of marching cubes.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

constexpr std::size_t least_table_words = 128;
/// Of all a program's tables: half of the block that they share with its loose uniforms.
constexpr std::size_t most_table_words = 8192;

/// False where the constant has a scalar that is not one word.
bool append_words(const Spirv& module, Id constant, std::vector<double>& words) {
    const Instruction& found = module.definition(constant);
    if (found.op == spv::OpConstantComposite)
        return words.size() < most_table_words && std::ranges::all_of(found.operands, [&](Id part) {
                   return append_words(module, part, words);
               });
    if (found.op == spv::OpConstant && module.definition(found.type)[0] != 32) return false;
    words.push_back(found.op == spv::OpConstant ? found[0] : found.op == spv::OpConstantTrue ? 1 : 0);
    return true;
}

/// The variables that are only ever given one constant, and are read in parts, with that constant.
std::map<Id, Id> find_tables(const Spirv& module) {
    const Pointers pointers = trace_pointers(module);
    std::map<Id, Id> tables;
    std::set<Id> others;
    for (const Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (each.op == spv::OpFunctionParameter) others.insert(each.id);
            for (const PointerUse& use : pointer_uses(each, pointers)) {
                const Id variable = use.path->variable;
                const bool whole = use.path->indices.empty();
                const bool fills = each.op == spv::OpStore && whole && module.defines(each[1]) &&
                                   tables.emplace(variable, each[1]).second;
                if (!fills && (each.op != spv::OpLoad || whole)) others.insert(variable);
            }
        }
    }
    for (const Id output : module.variables_in(spv::StorageClassOutput)) others.insert(output);
    std::erase_if(tables, [&](const auto& table) { return others.contains(table.first); });
    return tables;
}

/// Reads parts of a constant from an array of `uvec4` that holds its words with no gaps.
class TableReader {
public:
    TableReader(Code& code, Id uniform) : code_(code), module_(code.module), uniform_(uniform) {}

    Id read(Id type, const std::vector<Id>& indices) {
        Id word = module_.int_constant(0);
        for (const Id index : indices) {
            const bool is_struct = module_.definition(type).op == spv::OpTypeStruct;
            const std::uint32_t member = is_struct ? module_.constant(index).value_or(0) : 0;
            const Id part = module_.part_of(type, member);
            const Id step = is_struct ? module_.int_constant(words_before(type, member))
                                      : code_.with_constant(spv::OpIMul, index, words_in(part));
            word = code_.value(spv::OpIAdd, module_.int_type(), {word, step});
            type = part;
        }
        return value_at(word, type);
    }

private:
    [[nodiscard]] std::uint32_t words_before(Id type, std::uint32_t part) const {
        std::uint32_t words = 0;
        for (std::uint32_t i = 0; i < part; ++i) words += words_in(module_.part_of(type, i));
        return words;
    }

    [[nodiscard]] std::uint32_t words_in(Id type) const {
        return std::max(words_before(type, module_.length_of(type)), 1U);
    }

    Id value_at(Id word, Id type) {
        Operands parts;
        for (std::uint32_t i = 0; i < module_.length_of(type); ++i)
            parts.push_back(value_at(code_.with_constant(spv::OpIAdd, word, words_before(type, i)),
                                     module_.part_of(type, i)));
        if (!parts.empty()) return code_.value(spv::OpCompositeConstruct, type, parts);

        const Path path{uniform_,
                        {code_.with_constant(spv::OpShiftRightLogical, word, 2),
                         code_.with_constant(spv::OpBitwiseAnd, word, 3)}};
        const Id bits = code_.load(path);
        const Id stored = code_.type_at(path);
        if (type == stored || module_.definition(type).op == spv::OpTypeBool)
            return code_.converted(bits, stored, type);
        return code_.value(spv::OpBitcast, type, {bits});
    }

    Code& code_;
    Spirv& module_;
    Id uniform_;
};

void read_from_uniform(Spirv& module, Id variable, Id constant, Id uniform) {
    rewrite_uses(
        module, [&](const Path& path) { return path.variable == variable; },
        [&](Code& code, Instruction& user, const PointerUse& use) {
            if (std::exchange(user.op, spv::OpNop) != spv::OpLoad) return;
            TableReader(code, uniform).read(module.definition(constant).type, use.path->indices);
            code.replace(user);
        });
}

}  // namespace

void make_tables_uniforms(Units& units, std::vector<Uniform>& uniforms) {
    std::size_t room = most_table_words;
    for (Unit& unit : units) {
        Spirv& module = unit.module;
        std::map<Id, Id> made;
        for (const auto& [variable, constant] : find_tables(module)) {
            if (!made.contains(constant)) {
                std::vector<double> words;
                if (!append_words(module, constant, words) || words.size() < least_table_words ||
                    words.size() > room)
                    continue;
                room -= words.size();
                const auto length = static_cast<std::uint32_t>((words.size() + 3) / 4);
                const std::string name = fmt::format("constant table {}", uniforms.size());
                const Id row = module.vector_type(module.intern(spv::OpTypeInt, 0, {32, 0}), 4);
                made[constant] = module.add_variable(module.array_type(row, length),
                                                     spv::StorageClassUniformConstant, name);
                uniforms.push_back({.name = name,
                                    .type = {Scalar::unsigned_integer, 4, 1, static_cast<int>(length)},
                                    .initialiser = std::move(words)});
            }
            read_from_uniform(module, variable, constant, made[constant]);
        }
    }
}

}  // namespace gsplay::glsl
