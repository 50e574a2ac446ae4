#include "glsl/spirv/slots.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gsplay::glsl {
namespace {

std::size_t arrays_around(const Slot& slot) {
    return slot.blocks.size() + (slot.vertices > 0 ? 1 : 0);
}

bool stage_has_vertex_arrays(spv::ExecutionModel model, spv::StorageClass storage) {
    if (model == spv::ExecutionModelTessellationControl) return true;
    if (model == spv::ExecutionModelMeshEXT) return storage == spv::StorageClassOutput;
    return storage == spv::StorageClassInput &&
           (model == spv::ExecutionModelGeometry || model == spv::ExecutionModelTessellationEvaluation);
}

void read_slot_decorations(const Spirv& module, Id id, int member, Slot& slot) {
    for (const spv::Decoration qualifier :
         {spv::DecorationFlat, spv::DecorationNoPerspective, spv::DecorationCentroid, spv::DecorationSample,
          spv::DecorationPatch, spv::DecorationInvariant})
        if (module.decoration(id, qualifier, member) && !slot.has(qualifier))
            slot.qualifiers.push_back(qualifier);
    if (const auto which = module.decoration(id, spv::DecorationBuiltIn, member))
        slot.built_in = static_cast<spv::BuiltIn>(*which);
    if (const auto location = module.decoration(id, spv::DecorationLocation, member))
        slot.location = location;
    slot.component = module.decoration(id, spv::DecorationComponent, member).value_or(0);
}

void add_block_slots(const Spirv& module, const Type& type, Slot slot, std::vector<Slot>& slots) {
    const Type& block = type.innermost();
    for (const Type* array = &type; array != &block; array = array->parts.data())
        slot.blocks.push_back(array->length);
    slot.block = block.name.empty() ? fmt::format("location{}", slot.location.value_or(0)) : block.name;
    slot.instance = block.name.empty() ? slot.block : module.name(slot.variable);
    for (const Type& part : block.parts) {
        Slot& member = slots.emplace_back(slot);
        member.member = static_cast<int>(&part - block.parts.data());
        member.name = part.field;
        member.type = part;
        read_slot_decorations(module, block.id, member.member, member);
        if (member.location) slot.location = *member.location + part.locations();
    }
}

void add_slots(const Spirv& module, Id variable, std::vector<Slot>& slots) {
    Slot slot{variable};
    read_slot_decorations(module, variable, no_member, slot);
    const Type whole = describe(module, module.type_in(variable));
    const bool is_block = module.decoration(whole.innermost().id, spv::DecorationBlock).has_value();
    const bool is_patch = slot.has(spv::DecorationPatch) || slot.built_in == spv::BuiltInTessLevelInner ||
                          slot.built_in == spv::BuiltInTessLevelOuter ||
                          (is_block && module.decoration(whole.innermost().id, spv::DecorationPatch, 0));
    if (whole.kind == Type::Kind::array && !is_patch &&
        stage_has_vertex_arrays(module.entry.model, module.storage_of(variable)))
        slot.vertices = whole.length;
    const Type& type = slot.vertices > 0 ? whole.parts[0] : whole;
    if (is_block) return add_block_slots(module, type, slot, slots);

    slot.type = type;
    slot.name = module.name(variable);
    if (slot.name.empty()) {
        slot.name = fmt::format("location{}", slot.location.value_or(0));
        if (slot.component > 0) slot.name += fmt::format("_component{}", slot.component);
    }
    slots.push_back(std::move(slot));
}

}  // namespace

std::vector<std::vector<std::uint32_t>> all_indices(const std::vector<std::uint32_t>& lengths) {
    std::vector<std::vector<std::uint32_t>> all(1);
    for (const std::uint32_t length : lengths) {
        std::vector<std::vector<std::uint32_t>> longer;
        for (const auto& start : all)
            for (std::uint32_t i = 0; i < length; ++i) longer.emplace_back(start).push_back(i);
        all = std::move(longer);
    }
    return all;
}

std::string output_name(spv::BuiltIn which) {
    switch (which) {
        case spv::BuiltInPosition: return "gl_Position";
        case spv::BuiltInPointSize: return "gl_PointSize";
        case spv::BuiltInClipDistance: return "gl_ClipDistance";
        case spv::BuiltInCullDistance: return "gl_CullDistance";
        case spv::BuiltInPrimitiveId: return "gl_PrimitiveID";
        case spv::BuiltInLayer: return "gl_Layer";
        case spv::BuiltInViewportIndex: return "gl_ViewportIndex";
        default: return {};
    }
}

bool Slot::has(spv::Decoration qualifier) const {
    return std::ranges::count(qualifiers, qualifier) > 0;
}

Type Slot::vertex_type() const {
    Type whole = type;
    for (auto length = blocks.rbegin(); length != blocks.rend(); ++length)
        whole = Type{.kind = Type::Kind::array, .length = *length, .parts = {whole}};
    return whole;
}

std::vector<Leaf> Slot::leaves() const {
    std::vector<Leaf> all;
    for (const auto& element : all_indices(blocks)) {
        std::string prefix = instance.empty() || built_in ? "" : block;
        for (const std::uint32_t index : element) prefix += fmt::format("[{}]", index);
        for (Leaf& leaf : leaves_of(type, prefix.empty() ? name : fmt::format("{}.{}", prefix, name))) {
            leaf.indices.insert(leaf.indices.begin(), element.begin(), element.end());
            all.push_back(std::move(leaf));
        }
    }
    return all;
}

bool Slot::holds(const Spirv& module, const Path& path) const {
    if (path.variable != variable) return false;
    const std::size_t depth = arrays_around(*this);
    return member == no_member || (path.indices.size() > depth && module.constant(path.indices[depth]) ==
                                                                      static_cast<std::uint32_t>(member));
}

Path Slot::path(Code& code, std::vector<std::uint32_t> indices) const {
    if (member != no_member) {
        indices.resize(std::max(indices.size(), arrays_around(*this)));
        indices.insert(indices.begin() + static_cast<std::ptrdiff_t>(arrays_around(*this)), member);
    }
    return code.within({variable}, indices);
}

std::vector<Slot> slots_of(const Spirv& module, spv::StorageClass storage) {
    std::vector<Slot> slots;
    for (const Id variable : module.variables_in(storage))
        if (std::ranges::count(module.entry.interface, variable) > 0) add_slots(module, variable, slots);

    const Usage usage(module);
    for (Slot& slot : slots) {
        std::vector<std::uint32_t> way(arrays_around(slot), Usage::any);
        if (slot.member != no_member) way.push_back(slot.member);
        slot.read = usage.reads(slot.variable, way);
        slot.written = usage.writes(slot.variable, way);
    }
    return slots;
}

std::optional<Slot> find_built_in(const Spirv& module, spv::StorageClass storage, spv::BuiltIn which) {
    for (const Slot& slot : slots_of(module, storage))
        if (slot.built_in == which) return slot;
    return std::nullopt;
}

Id make_private(Spirv& module, const Slot& slot, const std::string& name) {
    Id type = module.type_in(slot.variable);
    if (slot.member != no_member) {
        type = slot.type.id;
        for (auto length = slot.blocks.rbegin(); length != slot.blocks.rend(); ++length)
            type = module.array_type(type, *length);
        if (slot.vertices > 0) type = module.array_type(type, slot.vertices);
    }
    const Id copy = module.add_variable(type, spv::StorageClassPrivate, name, module.zero(type));
    rewrite_uses(
        module, [&](const Path& path) { return slot.holds(module, path); },
        [&](Code& code, Instruction& user, const PointerUse& use) {
            Path path{copy, use.path->indices};
            if (slot.member != no_member)
                path.indices.erase(path.indices.begin() + static_cast<std::ptrdiff_t>(arrays_around(slot)));
            user.operands[use.operand] = code.pointer(path);
        });
    return copy;
}

void write_through_copy(Spirv& module, const Slot& output) {
    const Id copy = make_private(module, output, "kept_" + output.name);
    before_outputs_are_taken(module, [&](Code& code) {
        for (const auto& element : all_indices(output.blocks)) {
            const Id value = code.load(code.within({copy}, element));
            code.store(output.path(code, element), value);
        }
    });
}

std::uint32_t locations_used(const std::vector<Slot>& slots) {
    std::uint32_t end = 0;
    for (const Slot& slot : slots)
        if (slot.location) end = std::max(end, *slot.location + slot.vertex_type().locations());
    return end;
}

}  // namespace gsplay::glsl
