#include "glsl/reflect/uninitialised.hpp"

#include <algorithm>

#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

/// A read of a variable, or a write that does not build on its old value.
struct Touch {
    const Instruction* instruction = nullptr;
    Id function = 0;
    std::size_t position = 0;
    Id outer_loop = 0;
    bool in_branch = false;
    int exits_before = 0;  ///< How many ways out of the function come before it.
};

struct History {
    std::vector<Touch> reads;
    std::vector<Touch> writes;
};

class HistoryReader {
public:
    explicit HistoryReader(const Spirv& module) : module_(module), pointers_(trace_pointers(module)) {
        for (const Id variable : module.variables_in(spv::StorageClassPrivate))
            declare(module.variables.at(variable));
        for (const Function& function : module.functions) read(function);
    }

    std::map<Id, History> histories;
    /// Loads whose value may be thrown away: glslang evaluates both sides of a simple `?:`, `&&` or `||`, and
    /// copies an `inout` argument in.
    std::set<Id> perhaps_unused;

private:
    void declare(const Instruction& variable) {
        if (variable.operands.size() == 1 && module_.name(variable.id) != "param") histories[variable.id];
    }

    void read(const Function& function) {
        std::vector<const Instruction*> open;
        Touch touch{.function = function.head.id};
        for (const Instruction& each : function.body) {
            if (each.op == spv::OpVariable) declare(each);
            if (each.op == spv::OpLabel)
                std::erase_if(open, [&](const Instruction* merge) { return (*merge)[0] == each.id; });
            if (each.op == spv::OpLoopMerge || each.op == spv::OpSelectionMerge) open.push_back(&each);
            if (each.op == spv::OpReturn || each.op == spv::OpReturnValue || each.op == spv::OpKill)
                ++touch.exits_before;
            const auto loop = std::ranges::find(open, spv::OpLoopMerge, &Instruction::op);
            touch.instruction = &each;
            touch.outer_loop = loop == open.end() ? 0 : (**loop)[0];
            touch.in_branch = std::ranges::count(open, spv::OpSelectionMerge, &Instruction::op) > 0;
            ++touch.position;
            note(each, touch);
        }
    }

    void note(const Instruction& each, const Touch& touch) {
        if (each.op == spv::OpSelect || each.op == spv::OpLogicalAnd || each.op == spv::OpLogicalOr)
            perhaps_unused.insert(each.operands.begin() + 1, each.operands.end());
        if (each.op == spv::OpStore && module_.name(each[0]) == "param") copied_in_[each[0]] = each[1];
        if (each.op == spv::OpLoad && copied_in_.contains(each[0]))
            perhaps_unused.insert(copied_in_[each[0]]);
        // A swizzle is written as a shuffle of the old value with the new.
        if (each.op == spv::OpVectorShuffle && each[0] != each[1]) perhaps_unused.insert(each[0]);
        if (each.op >= spv::OpSNegate && each.op <= spv::OpMatrixTimesMatrix)
            for (const Id operand : each.operands)
                if (loaded_from_.contains(operand) && !loaded_from_.contains(each.id))
                    loaded_from_[each.id] = loaded_from_[operand];

        for (const PointerUse& use : pointer_uses(each, pointers_)) {
            const auto history = histories.find(use.path->variable);
            if (history == histories.end()) continue;
            if (each.op == spv::OpLoad) {
                loaded_from_[each.id] = each[0];
                history->second.reads.push_back(touch);
            } else if (use.writes && !(each.op == spv::OpStore && builds_on(each[1], each[0]))) {
                history->second.writes.push_back(touch);
            }
        }
    }

    /// As in `sum += x`.
    [[nodiscard]] bool builds_on(Id value, Id pointer) const {
        const auto found = loaded_from_.find(value);
        return found != loaded_from_.end() && found->second == pointer;
    }

    const Spirv& module_;
    Pointers pointers_;
    std::map<Id, Id> loaded_from_;
    std::map<Id, Id> copied_in_;
};

bool may_come_before(const Touch& write, const Touch& read) {
    return write.position < read.position || (read.outer_loop != 0 && write.outer_loop == read.outer_loop);
}

/// `if (near) shade = 1.0;` with no `else`, and a read that follows whichever way it went.
bool is_set_on_one_branch(const History& history, const Touch& read) {
    if (history.writes.size() != 1) return false;
    const Touch& write = history.writes[0];
    return write.in_branch && write.outer_loop == 0 && !read.in_branch && read.outer_loop == 0 &&
           read.exits_before == 0;
}

}  // namespace

std::vector<UninitialisedRead> uninitialised_reads(const Spirv& module) {
    const HistoryReader reader(module);
    std::vector<UninitialisedRead> found;
    for (const auto& [variable, history] : reader.histories) {
        const bool global = module.variables.contains(variable);
        for (const Touch& read : history.reads) {
            if (reader.perhaps_unused.contains(read.instruction->id)) continue;
            const bool set = std::ranges::any_of(
                history.writes, [&](const Touch& write) { return global || may_come_before(write, read); });
            if (set && (global || !is_set_on_one_branch(history, read))) continue;
            found.push_back({variable, *read.instruction, set});
            break;
        }
    }
    return found;
}

}  // namespace gsplay::glsl
