#include "glsl/trace/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace gsplay::glsl {
namespace {

double number_in(Scalar scalar, std::span<const std::uint32_t> words) {
    switch (scalar) {
        case Scalar::real: return std::bit_cast<float>(words[0]);
        case Scalar::real64: return std::bit_cast<double>(std::uint64_t{words[1]} << 32 | words[0]);
        case Scalar::integer: return static_cast<std::int32_t>(words[0]);
        default: return words[0];
    }
}

bool text_has(const Unit& unit, const std::string& name) {
    return std::ranges::any_of(unit.text->files, [&](const ShaderSource& file) {
        return file.text.find(name) != std::string::npos;
    });
}

/// The variables and parameters that glslang and our own passes make.
std::unordered_set<Id> temporaries_of(const Unit& unit) {
    const Spirv& module = unit.module;
    const bool has_names = !module.name(module.entry.function).empty();
    std::unordered_set<Id> found;
    const auto look_at = [&](Id id) {
        const std::string name = module.name(id);
        const bool may_be_ours = name == "indexable" || name.ends_with("_index") || name.ends_with("_values");
        if (name.empty() ? has_names
                         : may_be_ours && (unit.text->files[0].spirv.empty() ? !text_has(unit, name)
                                                                             : name == "indexable"))
            found.insert(id);
    };
    for (const Id variable : module.variables_in(spv::StorageClassPrivate)) look_at(variable);
    for (const Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (each.op == spv::OpVariable || each.op == spv::OpFunctionParameter) look_at(each.id);
            for (std::size_t i = 1; each.op == spv::OpFunctionCall && i < each.operands.size(); ++i)
                if (module.name(each[i]) == "param" || module.name(each[i]) == "arg") found.insert(each[i]);
        }
    }
    return found;
}

std::string built_in_name(spv::BuiltIn which) {
    switch (which) {
        case spv::BuiltInVertexIndex: return "gl_VertexIndex";
        case spv::BuiltInInstanceIndex: return "gl_InstanceIndex";
        case spv::BuiltInInvocationId: return "gl_InvocationID";
        case spv::BuiltInFragCoord: return "gl_FragCoord";
        case spv::BuiltInPointCoord: return "gl_PointCoord";
        case spv::BuiltInFrontFacing: return "gl_FrontFacing";
        case spv::BuiltInFragDepth: return "gl_FragDepth";
        default: return output_name(which);
    }
}

/// Stripped SPIR-V has no names.
std::string name_or_substitute(const Spirv& module, Id id, int member = no_member) {
    std::string name = module.name(id, member);
    if (const auto which = module.decoration(id, spv::DecorationBuiltIn, member); which && name.empty())
        name = built_in_name(static_cast<spv::BuiltIn>(*which));
    if (!name.empty()) return name;
    if (member != no_member) return fmt::format("member{}", member);
    if (module.variables.contains(id) && module.decoration(module.type_in(id), spv::DecorationBlock))
        return {};
    const auto location = module.decoration(id, spv::DecorationLocation);
    return location ? fmt::format("location{}", *location) : fmt::format("%{}", id);
}

std::string member_named(const Spirv& module, const std::string& whole, Id type, std::uint32_t member) {
    return whole + (whole.empty() ? "" : ".") + name_or_substitute(module, type, static_cast<int>(member));
}

}  // namespace

Replay::Replay(const LogLayout& layout, std::span<const std::uint32_t> log)
    : sites_(*layout.steps),
      module_(sites_.unit.module),
      log_(log),
      unread_(log.subspan(layout.records)),
      types_(types_of_values(module_)),
      temporaries_(temporaries_of(sites_.unit)),
      function_(&module_.function(module_.entry.function)) {
    for (const Function& function : module_.functions)
        for (std::size_t i = 0; i < function.body.size(); ++i)
            if (function.body[i].op == spv::OpLabel) labels_[function.body[i].id] = i;
    for (const Id id : sites_.derived_constants) values_[id] = take(types_.at(id));
    for (const auto& variable : module_.variables) declare(variable.second);
    read_slots(sites_.inputs);
    block_ = function_->body.at(0).id;
}

const std::vector<Scalar>& Replay::scalars_of(Id type) {
    if (const auto known = scalars_.find(type); known != scalars_.end()) return known->second;
    std::vector<Scalar> scalars;
    const spv::Op op = module_.definition(type).op;
    if (op == spv::OpTypeBool || op == spv::OpTypeInt || op == spv::OpTypeFloat)
        scalars.push_back(describe(module_, type).value.scalar);
    for (std::uint32_t i = 0; i < module_.length_of(type); ++i)
        for (const Scalar scalar : scalars_of(module_.part_of(type, i))) scalars.push_back(scalar);
    return scalars_[type] = std::move(scalars);
}

Cells Replay::take(Id type) {
    Cells taken;
    for (const Scalar scalar : scalars_of(type)) {
        const std::size_t words = scalar == Scalar::real64 ? 2 : 1;
        out_of_words_ = out_of_words_ || unread_.size() < words;
        taken.push_back(out_of_words_ ? Cell() : Cell{number_in(scalar, unread_), true});
        if (!out_of_words_) unread_ = unread_.subspan(words);
    }
    return taken;
}

Cells Replay::constant(Id id) {
    const Instruction& found = module_.definition(id);
    Cells all(scalars_of(found.type).size(), {0, found.op != spv::OpUndef});
    if (found.op == spv::OpConstant || found.op == spv::OpSpecConstant)
        all.at(0).value = number_in(scalars_of(found.type)[0], found.operands);
    if (found.op == spv::OpConstantTrue || found.op == spv::OpSpecConstantTrue) all.at(0).value = 1;
    if (found.op != spv::OpConstantComposite && found.op != spv::OpSpecConstantComposite) return all;
    all.clear();
    for (const Id part : found.operands)
        for (const Cell& cell : cells(part)) all.push_back(cell);
    return all;
}

const Cells& Replay::cells(Id value) {
    if (const auto known = values_.find(value); known != values_.end()) return known->second;
    // One that the log lacks is never stored.
    Cells made = module_.defines(value) ? constant(value) : Cells(scalars_of(types_.at(value)).size());
    return values_[value] = std::move(made);
}

/// An index or a condition, which the log has even where the variable behind it is unset.
Cells Replay::logged(Id value) {
    Cells known = cells(value);
    if (module_.defines(value)) return known;
    known.at(0).value = take(types_.at(value)).at(0).value;
    known[0].set = true;
    return known;
}

Cells Replay::note(Origin origin) {
    if (!sites_.every_value || origin.results.empty()) return std::move(origin.results);
    for (std::uint32_t i = 0; i < origin.results.size(); ++i) {
        origin.results[i].origin = static_cast<std::int32_t>(origins.size());
        origin.results[i].part = i;
    }
    return origins.emplace_back(std::move(origin)).results;
}

void Replay::declare(const Instruction& variable) {
    const Place place{variable.id, 0, module_.definition(variable.type)[1],
                      name_or_substitute(module_, variable.id)};
    const bool replayed = is_replayed(static_cast<spv::StorageClass>(variable[0]));
    pointers_[variable.id] = {place, place, replayed, true, temporaries_.contains(variable.id)};
    if (replayed)
        memory_[variable.id] =
            variable.operands.size() > 1 ? cells(variable[1]) : Cells(scalars_of(place.type).size());
}

Replay::Pointer Replay::step_into(Pointer pointer, std::int64_t index) {
    Place& place = pointer.place;
    const Id outer = place.type;
    const spv::Op op = module_.definition(outer).op;
    if (op != spv::OpTypeRuntimeArray && (index < 0 || index >= module_.length_of(outer)))
        pointer.inside = false;
    const auto part = static_cast<std::uint32_t>(pointer.inside || op == spv::OpTypeStruct ? index : 0);
    if (pointer.replayed) place.offset += offset_in(outer, {&part, 1});
    place.type = module_.part_of(outer, part);
    if (op == spv::OpTypeVector || op == spv::OpTypeMatrix) return pointer;
    place.name = op == spv::OpTypeStruct ? member_named(module_, place.name, outer, part)
                                         : fmt::format("{}[{}]", place.name, index);
    pointer.whole = place;
    return pointer;
}

std::size_t Replay::offset_in(Id type, std::span<const std::uint32_t> indices) {
    std::size_t offset = 0;
    for (const std::uint32_t index : indices) {
        if (module_.definition(type).op != spv::OpTypeStruct)
            offset += index * scalars_of(module_.part_of(type, 0)).size();
        else
            for (std::uint32_t i = 0; i < index; ++i) offset += scalars_of(module_.part_of(type, i)).size();
        type = module_.part_of(type, index);
    }
    return offset;
}

Replay::Pointer Replay::pointer_to(const Slot& slot, std::vector<std::uint32_t> indices) {
    if (slot.member != no_member) indices.push_back(slot.member);
    Pointer pointer = pointers_.at(slot.variable);
    for (const std::uint32_t index : indices) pointer = step_into(std::move(pointer), index);
    return pointer;
}

Cells Replay::read(const Place& place) {
    const auto start = memory_.at(place.variable).begin() + static_cast<std::ptrdiff_t>(place.offset);
    return {start, start + std::ssize(scalars_of(place.type))};
}

void Replay::write(const Pointer& pointer, const Cells& value) {
    if (pointer.replayed && pointer.inside)
        std::ranges::copy(value, memory_.at(pointer.place.variable).data() + pointer.place.offset);
}

void Replay::read_slots(const std::vector<Slot>& slots) {
    for (const Slot& slot : slots) {
        for (const std::vector<std::uint32_t>& element : elements_of(slot)) {
            const Pointer pointer = pointer_to(slot, element);
            write(pointer, note({.kind = Origin::Kind::input,
                                 .name = pointer.place.name,
                                 .variable = slot.variable,
                                 .real = is_real(slot.type.innermost().value.scalar),
                                 .results = take(slot.type.id)}));
        }
    }
}

void Replay::add_leaves(Id type, const std::string& name, std::span<const Cell> cells, bool global,
                        std::vector<NamedCells>& leaves) {
    if (cells.empty()) return;
    const auto is_composite = [this](Id id) {
        return module_.definition(id).op == spv::OpTypeArray ||
               module_.definition(id).op == spv::OpTypeStruct;
    };
    const bool is_struct = module_.definition(type).op == spv::OpTypeStruct;
    if (!is_struct && !(is_composite(type) && is_composite(module_.part_of(type, 0)))) {
        const Type described = describe(module_, type);
        ValueType value = described.innermost().value;
        value.array_size = static_cast<int>(described.length);
        leaves.push_back({name, value, {cells.begin(), cells.end()}, global});
        return;
    }
    for (std::uint32_t i = 0; i < module_.length_of(type); ++i) {
        const Id part = module_.part_of(type, i);
        add_leaves(part, is_struct ? member_named(module_, name, type, i) : fmt::format("{}[{}]", name, i),
                   cells.first(scalars_of(part).size()), global, leaves);
        cells = cells.subspan(scalars_of(part).size());
    }
}

std::vector<NamedCells> Replay::value_named(Id value, const std::string& name) {
    std::vector<NamedCells> leaves;
    add_leaves(types_.at(value), name, cells(value), false, leaves);
    return leaves;
}

std::vector<NamedCells> Replay::variable_at(Id pointer) {
    std::vector<NamedCells> leaves;
    const auto found = pointers_.find(pointer);
    if (found == pointers_.end() || !found->second.replayed || !found->second.inside || found->second.hidden)
        return leaves;
    const Place& whole = found->second.whole;
    add_leaves(whole.type, whole.name, read(whole), module_.variables.contains(whole.variable), leaves);
    return leaves;
}

std::vector<NamedCells> Replay::parameters() {
    std::vector<NamedCells> all;
    for (const Instruction& each : function_->body) {
        if (each.op != spv::OpFunctionParameter) break;
        if (temporaries_.contains(each.id)) continue;
        for (NamedCells& leaf : pointers_.contains(each.id)
                                    ? variable_at(each.id)
                                    : value_named(each.id, name_or_substitute(module_, each.id)))
            if (std::ranges::any_of(leaf.cells, &Cell::set)) all.push_back(std::move(leaf));
    }
    return all;
}

std::vector<NamedCells> Replay::slot_values(const Slot& slot, std::uint32_t vertex) {
    std::vector<NamedCells> leaves;
    for (const std::vector<std::uint32_t>& element : elements_of(slot)) {
        if (slot.vertices > 0 && element[0] != vertex) continue;
        const Place place = pointer_to(slot, element).place;
        add_leaves(place.type, place.name, read(place), true, leaves);
    }
    return leaves;
}

void Replay::skip_to_end() {
    out_of_words_ = false;
    unread_ = log_.subspan(sites_.last_outputs);
    read_slots(sites_.outputs);
    out_of_words_ = true;
}

const Instruction* Replay::next() {
    if (ended_ || out_of_words_) return nullptr;
    const Instruction& each = function_->body.at(at_++);
    run(each);
    return out_of_words_ ? nullptr : &each;
}

void Replay::run(const Instruction& each) {
    switch (each.op) {
        case spv::OpLabel:
        case spv::OpPhi:
        case spv::OpSelectionMerge:
        case spv::OpLoopMerge:
        case spv::OpFunctionParameter: return;
        case spv::OpVariable: return declare(each);
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain: {
            Pointer pointer = pointers_.at(each[0]);
            for (std::size_t i = 1; i < each.operands.size(); ++i) {
                const Cell index = logged(each[i]).at(0);
                pointer = step_into(std::move(pointer), static_cast<std::int64_t>(index.value));
                if (index.origin >= 0) pointer.indices.push_back(index);
            }
            pointers_[each.id] = std::move(pointer);
            return;
        }
        case spv::OpLoad: return load(each);
        case spv::OpStore: return store(each, each[0], cells(each[1]));
        case spv::OpCopyMemory:
            if (const Pointer& from = pointers_.at(each[1]); from.replayed && from.inside)
                store(each, each[0], read(from.place));
            return;
        case spv::OpBranch: return go_to(each[0]);
        case spv::OpBranchConditional:
        case spv::OpSwitch: return branch(each);
        case spv::OpFunctionCall: return call(each);
        case spv::OpReturn:
        case spv::OpReturnValue: return leave(each);
        default:
            ended_ = is_discard(each) || each.op == spv::OpUnreachable;
            if (each.op == spv::OpCopyObject && pointers_.contains(each[0]))
                pointers_[each.id] = Pointer(pointers_[each[0]]);
            else if (each.type != 0)
                compute(each);
    }
}

void Replay::load(const Instruction& each) {
    const Pointer& pointer = pointers_.at(each[0]);
    const bool known = pointer.replayed && pointer.inside;
    const Cells held = known ? read(pointer.place) : Cells(scalars_of(each.type).size());
    Cells value = sites_.recorded.contains(each.id) ? take(each.type) : held;
    if (sites_.every_value && !value.empty())
        value = note({known ? Origin::Kind::load : Origin::Kind::outside,
                      &each,
                      pointer.hidden ? "" : pointer.place.name,
                      pointer.place.variable,
                      is_real(scalars_of(each.type)[0]),
                      std::move(value),
                      {held, pointer.indices}});
    values_[each.id] = std::move(value);
}

void Replay::store(const Instruction& each, Id pointer, const Cells& value) {
    const Pointer& to = pointers_.at(pointer);
    if (!sites_.every_value || value.empty()) return write(to, value);
    write(to, note({Origin::Kind::store,
                    &each,
                    to.hidden ? "" : to.place.name,
                    to.place.variable,
                    is_real(scalars_of(to.place.type)[0]),
                    value,
                    {value, to.indices}}));
}

void Replay::compute(const Instruction& each) {
    if (only_moves(each)) {
        values_[each.id] = moved(each);
        return;
    }
    const auto result = [&](Id type) {
        Origin origin{.instruction = &each, .results = take(type)};
        if (!sites_.every_value || origin.results.empty()) return origin.results;
        origin.real = is_real(scalars_of(type)[0]);
        for (std::size_t i = 0; i < each.operands.size(); ++i)
            if (const auto found = types_.find(each[i]);
                !is_literal_operand(each, i) && found != types_.end() && found->second != 0)
                if (const Cells& operand = cells(each[i]); !operand.empty())
                    origin.operands.push_back(operand);
        return note(std::move(origin));
    };
    if (sites_.recorded.contains(each.id)) values_[each.id] = result(each.type);
    if (const Id pointer = second_result_of(each))
        store(each, pointer, result(pointers_.at(pointer).place.type));
}

Cells Replay::moved(const Instruction& each) {
    const std::span<const std::uint32_t> operands(each.operands);
    Cells all;
    switch (each.op) {
        case spv::OpCompositeConstruct:
            for (const Id part : operands)
                for (const Cell& cell : cells(part)) all.push_back(cell);
            return all;
        case spv::OpCompositeExtract: {
            const Cell* const start =
                cells(each[0]).data() + offset_in(types_.at(each[0]), operands.subspan(1));
            return {start, start + scalars_of(each.type).size()};
        }
        case spv::OpCompositeInsert:
            all = cells(each[1]);
            std::ranges::copy(cells(each[0]), all.data() + offset_in(each.type, operands.subspan(2)));
            return all;
        case spv::OpVectorShuffle: {
            Cells both = cells(each[0]);
            for (const Cell& cell : cells(each[1])) both.push_back(cell);
            for (const std::uint32_t index : operands.subspan(2))
                all.push_back(index < both.size() ? both[index] : Cell());
            return all;
        }
        default: return cells(each[0]);
    }
}

void Replay::branch(const Instruction& each) {
    const Cells condition = logged(each[0]);
    if (out_of_words_) return;
    values_[each[0]] = condition;
    if (sites_.every_value) note({Origin::Kind::branch, &each, "", 0, false, condition, {condition}});
    if (each.op == spv::OpBranchConditional) return go_to(each[condition[0].value != 0 ? 1 : 2]);
    const auto chosen = static_cast<std::uint32_t>(static_cast<std::int64_t>(condition[0].value));
    for (std::size_t i = 2; i + 1 < each.operands.size(); i += 2)
        if (each[i] == chosen) return go_to(each[i + 1]);
    go_to(each[1]);
}

/// A block's `OpPhi`s all read before any of them is set.
void Replay::go_to(Id label) {
    at_ = labels_.at(label) + 1;
    std::vector<std::pair<Id, Cells>> chosen;
    for (; function_->body.at(at_).op == spv::OpPhi; ++at_) {
        const Instruction& phi = function_->body[at_];
        for (std::size_t i = 0; i + 1 < phi.operands.size(); i += 2)
            if (phi[i + 1] == block_) chosen.emplace_back(phi.id, cells(phi[i]));
    }
    for (auto& [id, value] : chosen) values_[id] = std::move(value);
    block_ = label;
}

void Replay::call(const Instruction& each) {
    calls_.push_back({function_, at_, block_});
    function_ = &module_.function(each[0]);
    for (at_ = 0; function_->body.at(at_).op == spv::OpFunctionParameter; ++at_) {
        const Id parameter = function_->body[at_].id;
        const auto passed = pointers_.find(each[at_ + 1]);
        if (passed == pointers_.end()) {
            values_[parameter] = Cells(cells(each[at_ + 1]));
            continue;
        }
        Pointer pointer = passed->second;
        pointer.place.name = name_or_substitute(module_, parameter);
        pointer.whole = pointer.place;
        pointer.hidden = false;
        pointers_[parameter] = std::move(pointer);
    }
    block_ = function_->body[at_].id;
}

void Replay::leave(const Instruction& each) {
    ended_ = calls_.empty();
    if (ended_) return;
    const Call caller = calls_.back();
    calls_.pop_back();
    function_ = caller.function;
    at_ = caller.at;
    block_ = caller.block;
    if (each.op != spv::OpReturnValue) return;
    const Cells& value = cells(each[0]);
    values_[function_->body[at_ - 1].id] = !sites_.every_value || value.empty()
                                               ? value
                                               : note({Origin::Kind::store,
                                                       &each,
                                                       "",
                                                       0,
                                                       is_real(scalars_of(types_.at(each[0]))[0]),
                                                       value,
                                                       {value, {}}});
}

}  // namespace gsplay::glsl
