// Vulkan has no loose uniforms. So `uniform float speed` becomes a member of one std140 block, at the same
// offset in every stage, and vk/descriptors.cpp finds that member again by its name.

#include <algorithm>

#include "common/plan/uniform_blocks.hpp"
#include "glsl/passes/passes.hpp"
#include "glsl/reflect/interface.hpp"
#include "glsl/reflect/resources.hpp"

namespace gsplay::glsl {
namespace {

bool holds_values(const Type& type) {
    return type.contains(Type::Kind::value);
}

/// A type as it stands in a std140 block: without its samplers, and with unsigned integers for booleans.
struct Stored {
    Id id = 0;
    std::uint32_t size = 0;
    std::uint32_t alignment = 0;
    std::uint32_t matrix_stride = 0;
};

class Std140 {
public:
    explicit Std140(Spirv& module) : module_(module) {}

    Stored store(const Type& type) {
        if (const auto known = stored_.find(type.id); known != stored_.end()) return known->second;
        if (type.kind == Type::Kind::value) return stored_[type.id] = value(type);
        return stored_[type.id] = type.kind == Type::Kind::array ? array(type) : structure(type);
    }

    /// Defines a struct of the members that hold values, each at its own `offset`.
    Id define_struct(const std::string& name, const std::vector<Type>& members) {
        Operands types;
        for (const Type& member : members) types.push_back(store(member).id);
        const Id id = module_.define(spv::OpTypeStruct, 0, types);
        module_.set_name(id, name);
        for (int i = 0; i < static_cast<int>(members.size()); ++i) {
            module_.set_name(id, members[i].field, i);
            module_.decorate(id, spv::DecorationOffset, {members[i].offset}, i);
            if (const std::uint32_t stride = store(members[i]).matrix_stride) {
                module_.decorate(id, spv::DecorationColMajor, {}, i);
                module_.decorate(id, spv::DecorationMatrixStride, {stride}, i);
            }
        }
        return id;
    }

    /// The offset of a member that follows `end`, which moves past it.
    std::uint32_t place(const Type& member, std::uint32_t& end) {
        const Stored stored = store(member);
        const std::uint32_t offset = round_up(end, stored.alignment);
        end = offset + stored.size;
        return offset;
    }

private:
    Stored value(const Type& type) {
        const auto rows = static_cast<std::uint32_t>(type.value.rows);
        const std::uint32_t scalar = type.value.scalar == Scalar::real64 ? 8 : 4;
        const std::uint32_t alignment = scalar * (rows == 3 ? 4 : rows);
        if (type.value.columns > 1) {
            const std::uint32_t stride = std::max(alignment, 16U);
            return {type.id, stride * type.value.columns, stride, stride};
        }
        const bool boolean = type.value.scalar == Scalar::boolean;
        return {boolean ? module_.vector_type(module_.intern(spv::OpTypeInt, 0, {32, 0}), rows) : type.id,
                scalar * rows, alignment};
    }

    Stored array(const Type& type) {
        const Stored element = store(type.parts[0]);
        const std::uint32_t alignment = std::max(element.alignment, 16U);
        const std::uint32_t stride = round_up(element.size, alignment);
        const Id id = module_.define(spv::OpTypeArray, 0, {element.id, module_.definition(type.id)[1]});
        module_.decorate(id, spv::DecorationArrayStride, {stride});
        return {id, stride * type.length, alignment, element.matrix_stride};
    }

    Stored structure(const Type& type) {
        std::vector<Type> members;
        std::uint32_t end = 0;
        std::uint32_t alignment = 16;
        for (const Type& member : type.parts) {
            if (!holds_values(member)) continue;
            members.emplace_back(member).offset = place(member, end);
            alignment = std::max(alignment, store(member).alignment);
        }
        end = round_up(end, alignment);
        return {define_struct(type.name, members), end, alignment};
    }

    Spirv& module_;
    std::map<Id, Stored> stored_;
};

/// Where the program's loose uniforms stand, so that all stages can share one buffer.
struct SharedOffsets {
    std::map<std::string, std::uint32_t> by_name;
    std::uint32_t end = 0;
};

class UniformGatherer {
public:
    explicit UniformGatherer(Unit& unit) : unit_(unit), module_(unit.module) {}

    void run(SharedOffsets& offsets) {
        for (const Id variable : module_.variables_in(spv::StorageClassUniformConstant)) {
            Type type = describe(module_, module_.type_in(variable));
            const Type& element = type.kind == Type::Kind::array ? type.parts[0] : type;
            if (element.kind == Type::Kind::opaque) continue;
            type.field = module_.name(variable);
            add_samplers(type, type.field, 0);
            loose_.emplace(variable, std::move(type));
        }
        if (loose_.empty()) return;
        add_block(offsets);
        rewrite_uses(
            module_, [&](const Path& path) { return loose_.contains(path.variable); },
            [&](Code& code, Instruction& user, const PointerUse& use) { rewrite(code, user, use); });
        for (const auto& each : loose_) module_.remove_variable(each.first);
    }

private:
    void add_samplers(const Type& type, const std::string& name, std::uint32_t elements) {
        if (type.kind == Type::Kind::array)
            return add_samplers(type.parts[0], with_elements(name, type.length),
                                std::max(elements, 1U) * type.length);
        for (const Type& member : type.parts) add_samplers(member, with_member(name, member.field), elements);
        if (type.kind == Type::Kind::opaque)
            samplers_[name] =
                module_.add_variable(elements > 0 ? module_.array_type(type.id, elements) : type.id,
                                     spv::StorageClassUniformConstant, name);
    }

    void add_block(SharedOffsets& offsets) {
        std::vector<Type> members;
        for (const auto& each : loose_)
            if (holds_values(each.second)) members.push_back(each.second);
        if (members.empty()) return;
        std::ranges::stable_sort(members, {},
                                 [&](const Type& each) { return unit_.declaration(each.field).position; });
        Std140 layout(module_);
        for (Type& member : members) {
            if (!offsets.by_name.contains(member.field))
                offsets.by_name[member.field] = layout.place(member, offsets.end);
            member.offset = offsets.by_name[member.field];
        }
        std::ranges::sort(members, {}, &Type::offset);
        for (std::uint32_t i = 0; i < members.size(); ++i) member_named_[members[i].field] = i;
        const Id type = layout.define_struct(std::string(loose_block), members);
        module_.decorate(type, spv::DecorationBlock);
        block_ = module_.add_variable(type, spv::StorageClassUniform, "");
    }

    void rewrite(Code& code, Instruction& user, const PointerUse& use) {
        const Type* reached = &loose_.at(use.path->variable);
        for (const Id index : use.path->indices)
            if (!reached->parts.empty()) reached = &part_at(*reached, index);
        if (reached->kind == Type::Kind::opaque) {
            user.operands[use.operand] = code.pointer(sampler_path(code, *use.path));
            return;
        }
        if (user.op != spv::OpLoad || reached->contains(Type::Kind::opaque))
            refuse("shader-unsupported", unit_.where(user),
                   "a struct or array with samplers is copied whole");
        const Path path = value_path(code, *use.path);
        const Id value = code.load(path);
        code.converted(value, code.type_at(path), user.type);
        code.replace(user);
    }

    [[nodiscard]] const Type& part_at(const Type& type, Id index) const {
        return type.parts.at(type.kind == Type::Kind::structure ? module_.constant(index).value_or(0) : 0);
    }

    Path value_path(Code& code, const Path& loose) {
        const Type* type = &loose_.at(loose.variable);
        Path path = code.within({block_}, {member_named_.at(type->field)});
        for (Id index : loose.indices) {
            const Type* part = type->parts.empty() ? type : &part_at(*type, index);
            if (type->kind == Type::Kind::structure)
                index = module_.int_constant(std::count_if(type->parts.data(), part, holds_values));
            path.indices.push_back(index);
            type = part;
        }
        return path;
    }

    Path sampler_path(Code& code, const Path& loose) {
        const Type* type = &loose_.at(loose.variable);
        std::string name = type->field;
        Id element = 0;
        for (const Id index : loose.indices) {
            const Type& part = part_at(*type, index);
            name = type->kind == Type::Kind::array ? with_elements(name, type->length)
                                                   : with_member(name, part.field);
            if (type->kind == Type::Kind::array)
                element = element == 0 ? index : nested_index(code, element, type->length, index);
            type = &part;
        }
        if (element == 0) return {samplers_.at(name)};
        return {samplers_.at(name), {element}};
    }

    Id nested_index(Code& code, Id outer, std::uint32_t length, Id inner) {
        const auto known_outer = module_.constant(outer);
        const auto known_inner = module_.constant(inner);
        if (known_outer && known_inner) return module_.int_constant(*known_outer * length + *known_inner);
        const Id start = code.with_constant(spv::OpIMul, outer, length);
        return code.value(spv::OpIAdd, module_.int_type(), {start, inner});
    }

    Unit& unit_;
    Spirv& module_;
    std::map<Id, Type> loose_;
    std::map<std::string, Id> samplers_;
    std::map<std::string, std::uint32_t> member_named_;
    Id block_ = 0;
};

}  // namespace

void gather_uniforms(Units& units) {
    SharedOffsets offsets;
    for (Unit& unit : units) UniformGatherer(unit).run(offsets);
}

void assign_bindings(Units& units) {
    std::map<std::string, std::uint32_t> bindings;
    for (const spv::StorageClass storage : {spv::StorageClassUniform, spv::StorageClassUniformConstant}) {
        for (Unit& unit : units) {
            Spirv& module = unit.module;
            for (const Id variable : module.variables_in(storage)) {
                const std::string name = storage == spv::StorageClassUniform
                                             ? "block " + innermost_type(module, variable).name
                                             : module.name(variable);
                module.undecorate(variable, spv::DecorationLocation);
                module.decorate(variable, spv::DecorationDescriptorSet, {0});
                module.decorate(variable, spv::DecorationBinding,
                                {bindings.emplace(name, bindings.size()).first->second});
            }
        }
    }
}

}  // namespace gsplay::glsl
