#include "glsl/trace/unwritten.hpp"

#include <algorithm>

namespace gsplay::glsl::checks {
namespace {

/// A variable, and one of its members, components or elements. A long array is one cell.
using Cell = std::pair<Id, std::uint32_t>;
using Cells = std::set<Cell>;

struct FunctionEffect {
    Cells written{};     ///< On every path.
    Cells read_first{};  ///< On some path.
};

void keep_common(std::optional<Cells>& known, const Cells& cells) {
    if (known)
        std::erase_if(*known, [&](const Cell& cell) { return !cells.contains(cell); });
    else
        known = cells;
}

/// Nothing becomes unwritten again, so a loop's second lap has no news, and one walk through the blocks does.
class WriteOrder {
public:
    WriteOrder(const Spirv& module, const Pointers& pointers, const std::vector<Slot>& outputs)
        : module_(module), pointers_(pointers), outputs_(outputs) {
        for (const auto& [id, variable] : module.variables)
            if (variable[0] == spv::StorageClassPrivate || variable[0] == spv::StorageClassOutput)
                declare(variable);
    }

    std::set<Id> run() {
        for (const Cell& cell : effect_of(module_.entry.function).read_first) found_.insert(cell.first);
        return std::move(found_);
    }

private:
    void declare(const Instruction& variable) {
        constexpr std::uint32_t most_cells = 16;
        if (variable.operands.size() > 1) return;
        const Id type = module_.definition(variable.type)[1];
        const Instruction& found = module_.definition(type);
        const bool countable = found.op != spv::OpTypeArray || module_.constant(found[1]);
        const std::uint32_t length = countable ? module_.length_of(type) : 0;
        cells_[variable.id] = length <= most_cells || found.op == spv::OpTypeStruct ? length : 0;
    }

    /// Those that a path may lead into, or with `whole`, those that it is sure to cover.
    [[nodiscard]] std::vector<Cell> cells_at(const Path& path, bool whole) const {
        const auto count = cells_.find(path.variable);
        if (count == cells_.end()) return {};
        const auto index =
            path.indices.empty() || count->second == 0 ? std::nullopt : module_.constant(path.indices[0]);
        if (whole && path.indices.size() > (index ? 1U : 0U)) return {};
        if (index) return {{path.variable, *index}};
        std::vector<Cell> all;
        for (std::uint32_t i = 0; i < std::max(count->second, 1U); ++i) all.emplace_back(path.variable, i);
        return all;
    }

    [[nodiscard]] std::vector<Cell> cells_put_out() const {
        std::vector<Cell> all;
        for (const Slot& output : outputs_) {
            if (output.member != no_member && output.blocks.empty() && output.vertices == 0)
                all.emplace_back(output.variable, output.member);
            else
                std::ranges::copy(cells_at({output.variable}, false), std::back_inserter(all));
        }
        return all;
    }

    /// A callee's cell, as its caller knows it.
    [[nodiscard]] std::vector<Cell> in_caller(const Cell& cell, const Instruction& call, bool whole) const {
        const std::vector<Instruction>& callee = module_.function(call[0]).body;
        for (std::size_t i = 1; i < call.operands.size(); ++i) {
            if (callee.at(i - 1).id != cell.first) continue;
            const auto path = pointers_.find(call[i]);
            if (path == pointers_.end()) return {};
            if (path->second.indices.empty()) return {{path->second.variable, cell.second}};
            return whole ? std::vector<Cell>() : cells_at(path->second, false);
        }
        return {cell};
    }

    void step(const Instruction& each, bool puts_out, Cells& written, Cells& read_first) {
        const auto read = [&](const std::vector<Cell>& cells) {
            for (const Cell& cell : cells)
                if (!written.contains(cell) && cells_.contains(cell.first)) read_first.insert(cell);
        };
        const auto write = [&](const std::vector<Cell>& cells) {
            written.insert(cells.begin(), cells.end());
        };
        if (puts_out) read(cells_put_out());
        if (each.op == spv::OpFunctionCall) {
            const FunctionEffect& callee = effect_of(each[0]);
            for (const Cell& cell : callee.read_first) read(in_caller(cell, each, false));
            for (const Cell& cell : callee.written) write(in_caller(cell, each, true));
            return;
        }
        for (const PointerUse& use : pointer_uses(each, pointers_)) {
            if (use.reads) read(cells_at(*use.path, false));
            if (use.writes) write(cells_at(*use.path, true));
        }
    }

    const FunctionEffect& effect_of(Id function) {
        if (const auto known = effects_.find(function); known != effects_.end()) return known->second;
        const bool ends_stage =
            function == module_.entry.function && module_.entry.model != spv::ExecutionModelGeometry;
        FunctionEffect effect;
        std::set<Id> locals;
        std::map<Id, std::optional<Cells>> entering;
        std::optional<Cells> leaving;
        std::optional<Cells> written;  // None where no path leads.
        for (const Instruction& each : module_.function(function).body) {
            if (each.op == spv::OpVariable) locals.insert(each.id);
            if (each.op == spv::OpVariable ||
                (each.op == spv::OpFunctionParameter && pointers_.contains(each.id) &&
                 module_.definition(each.type)[0] == spv::StorageClassFunction))
                declare(each);
            if (each.op == spv::OpLabel) {
                if (entering.empty()) entering[each.id].emplace();
                written = std::move(entering[each.id]);
            }
            if (!written) continue;
            const bool returns = each.op == spv::OpReturn || each.op == spv::OpReturnValue;
            step(each, is_emit(each) || (returns && ends_stage), *written, effect.read_first);
            if (returns) keep_common(leaving, *written);
            for (const Id target : branch_targets(each)) keep_common(entering[target], *written);
        }
        const auto is_local = [&](const Cell& cell) { return locals.contains(cell.first); };
        for (const Cell& cell : effect.read_first)
            if (is_local(cell)) found_.insert(cell.first);
        effect.written = std::move(leaving).value_or(Cells());
        std::erase_if(effect.read_first, is_local);
        std::erase_if(effect.written, is_local);
        return effects_[function] = std::move(effect);
    }

    const Spirv& module_;
    const Pointers& pointers_;
    const std::vector<Slot>& outputs_;
    std::map<Id, std::uint32_t> cells_;  ///< How many each variable has, or 0 for a whole one.
    std::map<Id, FunctionEffect> effects_;
    std::set<Id> found_;
};

}  // namespace

std::set<Id> perhaps_unwritten(const Spirv& module, const Pointers& pointers,
                               const std::vector<Slot>& outputs) {
    return WriteOrder(module, pointers, outputs).run();
}

}  // namespace gsplay::glsl::checks
