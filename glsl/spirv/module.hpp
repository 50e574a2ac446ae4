#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace gsplay::glsl {

using Id = std::uint32_t;
using Operands = std::vector<std::uint32_t>;

/// Stands for an id itself where one of its struct members could be named.
inline constexpr int no_member = -1;

/// As a module's header has it.
constexpr std::uint32_t spirv_version(std::uint32_t major, std::uint32_t minor) {
    return major << 16 | minor << 8;
}

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id id = 0;
    Operands operands{};
    /// Which of the stage's files, and which line of its text. Line 0 where it is not known.
    std::uint32_t file = 0;
    int line = 0;

    std::uint32_t operator[](std::size_t operand) const { return operands.at(operand); }
};

struct Function {
    Instruction head{};
    std::vector<Instruction> body{};  ///< Its parameters, then its blocks.
};

struct EntryPoint {
    spv::ExecutionModel model = spv::ExecutionModelVertex;
    Id function = 0;
    std::string name{};
    std::vector<Id> interface {};
};

/// A SPIR-V module with one entry point, in a form that passes can edit. Asking for what is not there throws
/// `std::out_of_range`.
class Spirv {
public:
    /// Keeps the first entry point of that model, and the functions that it reaches. Throws `Refusal`.
    Spirv(std::span<const std::uint32_t> words, spv::ExecutionModel model);
    [[nodiscard]] std::vector<std::uint32_t> words() const;

    std::uint32_t version = 0;
    std::vector<spv::Capability> capabilities;
    std::vector<Instruction> preamble;  ///< Extensions, imports and the memory model.
    EntryPoint entry;
    std::vector<Instruction> modes;
    std::vector<Instruction> sources;     ///< Debug strings and source text.
    std::map<Id, Instruction> variables;  ///< The global ones.
    std::vector<Function> functions;

    Id new_id() { return bound_++; }
    [[nodiscard]] bool has(spv::Capability capability) const;
    void require(spv::Capability capability);
    /// The operands after the mode, or nothing where the entry point lacks it.
    [[nodiscard]] std::optional<Operands> mode(spv::ExecutionMode which) const;
    /// The operand of a mode that takes one number.
    [[nodiscard]] std::uint32_t mode_number(spv::ExecutionMode which, std::uint32_t otherwise = 0) const;
    void remove_mode(spv::ExecutionMode which);
    void set_mode(spv::ExecutionMode which, const Operands& values = {});
    [[nodiscard]] const Function& function(Id id) const;
    Function& main();
    void remove_uncalled_functions();

    // Types and constants.
    [[nodiscard]] const std::vector<Instruction>& definitions() const { return definitions_; }
    /// The reference holds until the next definition is added.
    [[nodiscard]] const Instruction& definition(Id id) const { return definitions_.at(index_.at(id)); }
    /// Only for one that `intern` never gives, such as a specialisation constant.
    Instruction& edit_definition(Id id) { return definitions_.at(index_.at(id)); }
    [[nodiscard]] bool defines(Id id) const { return index_.contains(id); }
    /// Always makes a new one, as a struct or an array with a stride needs.
    Id define(spv::Op op, Id type, Operands operands);
    /// Adds one that already has its id.
    void take_definition(Instruction instruction);
    /// Finds an undecorated type or constant, or makes it.
    Id intern(spv::Op op, Id type, const Operands& operands);
    /// Gives a type other operands, or merges it into the type that already has them.
    void redefine(Id type, const Operands& operands);
    /// Vulkan forbids some types even where nothing has them, such as a struct with a sampler.
    void remove_unused_types();
    Id float_type() { return intern(spv::OpTypeFloat, 0, {32}); }
    Id int_type() { return intern(spv::OpTypeInt, 0, {32, 1}); }
    Id vector_type(Id scalar, std::uint32_t size);
    Id array_type(Id element, std::uint32_t length);
    Id int_constant(std::uint32_t value) { return intern(spv::OpConstant, int_type(), {value}); }
    Id float_constant(float value);
    Id zero(Id type) { return intern(spv::OpConstantNull, type, {}); }
    /// The first word of a scalar constant, or nothing for any other id.
    [[nodiscard]] std::optional<std::uint32_t> constant(Id id) const;
    /// How many members, elements, columns or components a type has. 0 for a scalar.
    [[nodiscard]] std::uint32_t length_of(Id type) const;
    [[nodiscard]] Id part_of(Id type, std::uint32_t index) const;

    // Global variables.
    Id add_variable(Id type, spv::StorageClass storage, std::string_view name, Id initialiser = 0);
    void remove_variable(Id variable);
    [[nodiscard]] Id type_in(Id variable) const { return definition(variables.at(variable).type)[1]; }
    [[nodiscard]] spv::StorageClass storage_of(Id variable) const;
    [[nodiscard]] std::vector<Id> variables_in(spv::StorageClass storage) const;

    // Names and decorations.
    [[nodiscard]] std::string name(Id id, int member = no_member) const;
    void set_name(Id id, std::string_view text, int member = no_member);
    struct Name {
        Id id = 0;
        int member = no_member;
        std::string text{};
    };
    [[nodiscard]] std::vector<Name> names() const;
    /// Its first operand, or 0 where it takes none.
    [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                                          int member = no_member) const;
    /// Replaces one of the same kind.
    void decorate(Id id, spv::Decoration which, const Operands& values = {}, int member = no_member);
    void undecorate(Id id, spv::Decoration which, int member = no_member);
    void copy_notes(Id from, Id to);

private:
    using Target = std::pair<Id, int>;

    void take(Instruction instruction, spv::ExecutionModel model);
    void remove_definitions(const std::set<Id>& ids);

    Id bound_ = 0;
    std::uint32_t generator_ = 0;
    std::vector<Instruction> definitions_;
    std::unordered_map<Id, std::size_t> index_;
    std::map<Operands, Id> interned_;
    std::map<Target, std::string> names_;
    std::map<Target, std::vector<Operands>> decorations_;  ///< Each is its kind, then its values.
    std::vector<Instruction> other_decorations_;           ///< Those that take ids or strings.
    std::vector<Instruction> debug_info_;                  ///< Global, and may name variables.
};

/// The operands, with a text after them.
Operands with_string(Operands operands, std::string_view text);
/// The text that starts at an operand.
std::string string_at(const Operands& operands, std::size_t first);

/// What `spirv-val` has against the module under Vulkan 1.2, or nothing.
std::optional<std::string> validation_fault(const std::vector<std::uint32_t>& words);

}  // namespace gsplay::glsl
