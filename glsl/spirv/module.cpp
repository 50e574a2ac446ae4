#include "glsl/spirv/module.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <stdexcept>
#include <utility>

namespace gsplay::glsl {

bool Spirv::has(spv::Capability capability) const {
    return std::ranges::count(capabilities, capability) > 0;
}

void Spirv::require(spv::Capability capability) {
    if (!has(capability)) capabilities.push_back(capability);
}

std::optional<Operands> Spirv::mode(spv::ExecutionMode which) const {
    for (const Instruction& each : modes)
        if (each[1] == which) return Operands(each.operands.begin() + 2, each.operands.end());
    return std::nullopt;
}

std::uint32_t Spirv::mode_number(spv::ExecutionMode which, std::uint32_t otherwise) const {
    return mode(which).value_or(Operands{otherwise}).at(0);
}

void Spirv::remove_mode(spv::ExecutionMode which) {
    std::erase_if(modes, [&](const Instruction& each) { return each[1] == which; });
}

void Spirv::set_mode(spv::ExecutionMode which, const Operands& values) {
    remove_mode(which);
    Operands operands{entry.function, which};
    for (const std::uint32_t value : values) operands.push_back(value);
    modes.push_back({spv::OpExecutionMode, 0, 0, operands});
}

const Function& Spirv::function(Id id) const {
    for (const Function& each : functions)
        if (each.head.id == id) return each;
    throw std::out_of_range("a function is called and not defined");
}

Function& Spirv::main() {
    return functions.at(&function(entry.function) - functions.data());
}

void Spirv::remove_uncalled_functions() {
    std::set<Id> called{entry.function};
    for (std::vector<Id> waiting{entry.function}; !waiting.empty();) {
        const Function& caller = function(waiting.back());
        waiting.pop_back();
        for (const Instruction& each : caller.body)
            if (each.op == spv::OpFunctionCall && called.insert(each[0]).second) waiting.push_back(each[0]);
    }
    std::erase_if(functions, [&](const Function& each) { return !called.contains(each.head.id); });
}

Id Spirv::define(spv::Op op, Id type, Operands operands) {
    const Id id = new_id();
    index_[id] = definitions_.size();
    definitions_.push_back({op, type, id, std::move(operands)});
    return id;
}

Id Spirv::intern(spv::Op op, Id type, const Operands& operands) {
    Operands key = operands;
    key.insert(key.end(), {type, op});
    Id& id = interned_[key];
    if (id == 0) id = define(op, type, operands);
    return id;
}

void Spirv::redefine(Id type, const Operands& operands) {
    std::erase_if(interned_, [&](const auto& entry_of) { return entry_of.second == type; });
    Instruction& changed = definitions_.at(index_.at(type));
    changed.operands = operands;
    const auto twin = std::ranges::find_if(definitions_, [&](const Instruction& other) {
        return other.id != type && other.op == changed.op && other.operands == operands;
    });
    if (twin == definitions_.end()) return;

    // The earlier of the two stays, since a type must be defined before its uses.
    const Id kept = index_.at(twin->id) < index_.at(type) ? twin->id : type;
    const Id dropped = kept == type ? twin->id : type;
    remove_definitions({dropped});

    for (Function& each : functions)
        for (Instruction& instruction : each.body)
            if (instruction.type == dropped) instruction.type = kept;
    for (Instruction& user : definitions_) {
        if (user.op == spv::OpTypePointer && user[1] == dropped) user.operands[1] = kept;
        if (user.op == spv::OpTypeArray || user.op == spv::OpTypeStruct || user.op == spv::OpTypeFunction ||
            user.op == spv::OpTypeSampledImage)
            std::ranges::replace(user.operands, dropped, kept);
    }
}

void Spirv::remove_definitions(const std::set<Id>& ids) {
    std::erase_if(definitions_, [&](const Instruction& each) { return ids.contains(each.id); });
    std::erase_if(interned_, [&](const auto& each) { return ids.contains(each.second); });
    index_.clear();
    for (std::size_t i = 0; i < definitions_.size(); ++i) index_[definitions_[i].id] = i;
}

void Spirv::remove_unused_types() {
    std::vector<bool> used(bound_);
    for (const auto& variable : variables) used.at(variable.second.type) = true;
    for (const Function& each : functions) {
        used.at(each.head[1]) = true;
        for (const Instruction& instruction : each.body) used.at(instruction.type) = true;
    }
    std::set<Id> unused;
    for (auto each = definitions_.rbegin(); each != definitions_.rend(); ++each) {
        const bool is_made_of_ids =
            each->op == spv::OpTypeStruct || each->op == spv::OpTypeArray || each->op == spv::OpTypeFunction;
        if ((is_made_of_ids || each->op == spv::OpTypePointer) && !used.at(each->id)) {
            unused.insert(each->id);
            continue;
        }
        used.at(each->type) = true;
        if (each->op == spv::OpTypePointer) used.at((*each)[1]) = true;
        if (is_made_of_ids)
            for (const Id part : each->operands) used.at(part) = true;
    }
    remove_definitions(unused);
}

Id Spirv::vector_type(Id scalar, std::uint32_t size) {
    return size == 1 ? scalar : intern(spv::OpTypeVector, 0, {scalar, size});
}

Id Spirv::array_type(Id element, std::uint32_t length) {
    const Id count = intern(spv::OpConstant, intern(spv::OpTypeInt, 0, {32, 0}), {length});
    return intern(spv::OpTypeArray, 0, {element, count});
}

Id Spirv::float_constant(float value) {
    return intern(spv::OpConstant, float_type(), {std::bit_cast<std::uint32_t>(value)});
}

std::optional<std::uint32_t> Spirv::constant(Id id) const {
    if (!defines(id)) return std::nullopt;
    const Instruction& found = definition(id);
    if (found.op != spv::OpConstant && found.op != spv::OpSpecConstant) return std::nullopt;
    return found[0];
}

std::uint32_t Spirv::length_of(Id type) const {
    const Instruction& found = definition(type);
    if (found.op == spv::OpTypeStruct) return static_cast<std::uint32_t>(found.operands.size());
    if (found.op == spv::OpTypeVector || found.op == spv::OpTypeMatrix) return found[1];
    if (found.op != spv::OpTypeArray) return 0;
    if (const auto length = constant(found[1])) return *length;
    throw std::out_of_range("an array's length is computed from specialisation constants");
}

Id Spirv::part_of(Id type, std::uint32_t index) const {
    const Instruction& found = definition(type);
    return found[found.op == spv::OpTypeStruct ? index : 0];
}

Id Spirv::add_variable(Id type, spv::StorageClass storage, std::string_view name, Id initialiser) {
    const Id pointer = intern(spv::OpTypePointer, 0, {storage, type});
    const Id id = new_id();
    variables[id] = {spv::OpVariable, pointer, id, {storage}};
    if (initialiser != 0) variables[id].operands.push_back(initialiser);
    set_name(id, name);
    constexpr std::uint32_t lists_every_global = spirv_version(1, 4);
    if (storage == spv::StorageClassInput || storage == spv::StorageClassOutput ||
        version >= lists_every_global)
        entry.interface.push_back(id);
    return id;
}

void Spirv::remove_variable(Id variable) {
    variables.erase(variable);
    std::erase(entry.interface, variable);
}

spv::StorageClass Spirv::storage_of(Id variable) const {
    return static_cast<spv::StorageClass>(variables.at(variable)[0]);
}

std::vector<Id> Spirv::variables_in(spv::StorageClass storage) const {
    std::vector<Id> found;
    for (const auto& [id, variable] : variables)
        if (variable[0] == storage) found.push_back(id);
    return found;
}

std::string Spirv::name(Id id, int member) const {
    const auto found = names_.find({id, member});
    return found == names_.end() ? std::string() : found->second;
}

void Spirv::set_name(Id id, std::string_view text, int member) {
    names_[{id, member}] = text;
}

std::vector<Spirv::Name> Spirv::names() const {
    std::vector<Name> list;
    list.reserve(names_.size());
    for (const auto& [target, text] : names_) list.push_back({target.first, target.second, text});
    return list;
}

std::optional<std::uint32_t> Spirv::decoration(Id id, spv::Decoration which, int member) const {
    const auto found = decorations_.find({id, member});
    if (found == decorations_.end()) return std::nullopt;
    for (const Operands& each : found->second)
        if (each.at(0) == which) return each.size() > 1 ? each[1] : 0;
    return std::nullopt;
}

void Spirv::decorate(Id id, spv::Decoration which, const Operands& values, int member) {
    undecorate(id, which, member);
    Operands& added = decorations_[{id, member}].emplace_back(1, which);
    for (const std::uint32_t value : values) added.push_back(value);
}

void Spirv::undecorate(Id id, spv::Decoration which, int member) {
    const auto found = decorations_.find({id, member});
    if (found != decorations_.end())
        std::erase_if(found->second, [&](const Operands& each) { return each.at(0) == which; });
}

void Spirv::copy_notes(Id from, Id to) {
    if (const auto found = names_.find({from, no_member}); found != names_.end())
        names_[{to, no_member}] = found->second;
    if (const auto found = decorations_.find({from, no_member}); found != decorations_.end())
        decorations_[{to, no_member}] = found->second;
}

}  // namespace gsplay::glsl
