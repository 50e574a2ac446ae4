#pragma once

#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "glsl/spirv/module.hpp"

namespace gsplay::glsl {

/// A part of a variable: what an access chain points to.
struct Path {
    Id variable = 0;
    std::vector<Id> indices{};
};

/// Appends instructions to a function's body. Its paths start at global variables.
struct Code {
    Spirv& module;
    std::vector<Instruction>& out;

    Id value(spv::Op op, Id type, Operands operands);
    /// An operation on an integer and a constant.
    Id with_constant(spv::Op op, Id number, std::uint32_t constant);
    void statement(spv::Op op, Operands operands = {});
    void label(Id id);
    /// What `body` adds runs only where the condition holds.
    void only_if(Id condition, const std::function<void()>& body);
    /// The value that was added last takes the id and the place of an instruction that is being edited.
    void replace(Instruction& edited);
    /// The path, with constant indices added.
    Path within(Path path, const std::vector<std::uint32_t>& indices);
    [[nodiscard]] Id type_at(const Path& path) const;
    Id pointer(const Path& path);
    Id load(const Path& path);
    void store(const Path& path, Id stored);
    /// A block has its own types for structs and arrays, and unsigned integers for booleans. This takes a
    /// value from either form to the other.
    Id converted(Id from, Id type, Id wanted);
};

/// Sees each instruction in order. That follows what the edit adds, unless the edit makes it an `OpNop`.
using Edit = std::function<void(Code&, Instruction&)>;
void edit_function(Spirv& module, Function& function, const Edit& edit);
void edit_functions(Spirv& module, const Edit& edit);

/// The type of each constant, variable and value that the module now has.
std::unordered_map<Id, Id> types_of_values(const Spirv& module);

using Insertion = std::function<void(Code&)>;

/// Inserts code ahead of all that the entry point does.
void at_start(Spirv& module, const Insertion& insert);
/// Inserts code wherever the outputs are taken: at each `EmitVertex`, or else where the entry point returns.
/// A later insertion runs after an earlier one.
void before_outputs_are_taken(Spirv& module, const Insertion& insert);

/// Where each variable, pointer parameter and access chain points.
using Pointers = std::unordered_map<Id, Path>;
Pointers trace_pointers(const Spirv& module);

/// An instruction that reads or writes through one of its operands.
struct PointerUse {
    std::size_t operand = 0;
    const Path* path = nullptr;
    bool reads = false;
    bool writes = false;
};
std::vector<PointerUse> pointer_uses(const Instruction& instruction, const Pointers& pointers);

/// Takes away the access chains to the chosen parts of variables, and has `rewrite` put each instruction that
/// used one right, as an `Edit` does.
void rewrite_uses(Spirv& module, const std::function<bool(const Path&)>& chosen,
                  const std::function<void(Code&, Instruction&, const PointerUse&)>& rewrite);

/// Which parts of its variables a module reads and writes.
class Usage {
public:
    /// An index that is not constant, or that does not matter.
    static constexpr std::uint32_t any = 0xffffffff;

    explicit Usage(const Spirv& module);
    [[nodiscard]] bool reads(Id variable, const std::vector<std::uint32_t>& indices = {}) const;
    [[nodiscard]] bool writes(Id variable, const std::vector<std::uint32_t>& indices = {}) const;

private:
    using Ways = std::map<Id, std::set<std::vector<std::uint32_t>>>;
    Ways reads_;
    Ways writes_;
};

/// Where an instruction that reads texels has its mask of image operands, or 0 for any other instruction.
std::size_t image_mask_operand(spv::Op op);

/// Whether an operand is a number that could be mistaken for an id.
bool is_literal_operand(const Instruction& instruction, std::size_t operand);

/// The blocks that an instruction may go on to. None unless it is a branch.
std::vector<Id> branch_targets(const Instruction& branch);

bool is_emit(const Instruction& instruction);

/// Whether an instruction is that function of GLSL.std.450.
bool calls_standard(const Instruction& instruction, std::uint32_t function);

}  // namespace gsplay::glsl
