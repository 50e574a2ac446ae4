#pragma once

#include <span>

#include "glsl/trace/steps.hpp"

namespace gsplay::glsl {

/// One scalar of a value or a variable.
struct Cell {
    double value = 0;
    bool set = false;  ///< Otherwise nothing has written it.
    /// With `StepSites::every_value`: the `Origin` that it comes from, unless it is a constant, and which of
    /// that one's results it is.
    std::int32_t origin = -1;
    std::uint32_t part = 0;
};
using Cells = std::vector<Cell>;

/// A variable or a part of one that is no struct, under the name that the shader has for it.
struct NamedCells {
    std::string name;
    ValueType type{};
    Cells cells{};
    bool global = false;
};

/// Something that an invocation did with values. Moving them between composites is not counted.
struct Origin {
    enum class Kind {
        input,    ///< Of the stage.
        outside,  ///< A load from a uniform or a buffer.
        operation,
        store,
        load,
        branch  ///< Its one result is the condition.
    } kind = Kind::operation;
    const Instruction* instruction = nullptr;  ///< Null for an input.
    std::string name{};                        ///< Of what is loaded or stored. Empty for a temporary.
    Id variable = 0;
    bool real = true;
    Cells results{};
    std::vector<Cells> operands{};  ///< Of a load or a store: the value, then any indices.
};

/// Walks a stage's code as a recorded invocation did. It computes nothing: all values are the log's. The
/// sites and the log outlive it.
class Replay {
public:
    Replay(const LogLayout& layout, std::span<const std::uint32_t> log);

    /// Runs one more instruction. Null where the invocation has ended, or the log has. Throws
    /// `std::out_of_range` for SPIR-V that it cannot follow, such as a pointer that is chosen at run time.
    const Instruction* next();
    [[nodiscard]] bool ended() const { return ended_; }

    /// How many calls are open, and the function and block that the next instruction is in.
    [[nodiscard]] int depth() const { return static_cast<int>(calls_.size()); }
    [[nodiscard]] const Function& function() const { return *function_; }
    [[nodiscard]] Id block() const { return block_; }

    const Cells& cells(Id value);
    std::vector<NamedCells> value_named(Id value, const std::string& name);
    /// What a pointer leads into, with a vector or a matrix whole. Empty for a temporary of the compiler's.
    std::vector<NamedCells> variable_at(Id pointer);
    /// Those of the current function that hold values.
    std::vector<NamedCells> parameters();
    /// A slot as it now stands. `vertex` chooses among a geometry shader's inputs.
    std::vector<NamedCells> slot_values(const Slot& slot, std::uint32_t vertex = 0);
    /// Runs no further, and gives the outputs the values that they had in the end.
    void skip_to_end();

    std::vector<Origin> origins;  ///< In the order in which they came about.

private:
    struct Place {
        Id variable = 0;
        std::size_t offset = 0;
        Id type = 0;
        std::string name{};
    };
    struct Pointer {
        Place place{};
        Place whole{};  ///< The vector or matrix that it is a part of, or else the same.
        bool replayed = false;
        bool inside = true;  ///< No index is out of range.
        bool hidden = false;
        Cells indices{};
    };
    struct Call {
        const Function* function = nullptr;
        std::size_t at = 0;
        Id block = 0;
    };

    const std::vector<Scalar>& scalars_of(Id type);
    Cells take(Id type);
    Cells constant(Id id);
    Cells logged(Id value);
    Cells note(Origin origin);

    void declare(const Instruction& variable);
    Pointer step_into(Pointer pointer, std::int64_t index);
    Pointer pointer_to(const Slot& slot, std::vector<std::uint32_t> indices);
    Cells read(const Place& place);
    void write(const Pointer& pointer, const Cells& value);
    void add_leaves(Id type, const std::string& name, std::span<const Cell> cells, bool global,
                    std::vector<NamedCells>& leaves);
    void read_slots(const std::vector<Slot>& slots);

    void run(const Instruction& each);
    void load(const Instruction& each);
    void store(const Instruction& each, Id pointer, const Cells& value);
    void compute(const Instruction& each);
    Cells moved(const Instruction& each);
    std::size_t offset_in(Id type, std::span<const std::uint32_t> indices);
    void branch(const Instruction& each);
    void go_to(Id label);
    void call(const Instruction& each);
    void leave(const Instruction& each);

    const StepSites& sites_;
    const Spirv& module_;
    std::span<const std::uint32_t> log_;
    std::span<const std::uint32_t> unread_;
    bool out_of_words_ = false;
    bool ended_ = false;

    std::unordered_map<Id, Id> types_;
    std::unordered_map<Id, std::size_t> labels_;  ///< Each one's index in its function.
    std::unordered_set<Id> temporaries_;
    std::unordered_map<Id, std::vector<Scalar>> scalars_;
    std::unordered_map<Id, Cells> values_;
    std::unordered_map<Id, Cells> memory_;
    std::unordered_map<Id, Pointer> pointers_;

    const Function* function_;
    std::size_t at_ = 0;
    Id block_ = 0;
    std::vector<Call> calls_;
};

}  // namespace gsplay::glsl
