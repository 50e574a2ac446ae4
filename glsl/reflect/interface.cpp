#include "glsl/reflect/interface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "glsl/reflect/resources.hpp"
#include "glsl/reflect/specialisation.hpp"
#include "glsl/reflect/storage.hpp"
#include "glsl/reflect/strips.hpp"

namespace gsplay::glsl {
namespace {

template <typename Item, typename Key>
void sort_by_declaration(std::vector<Item>& items, const Key& declaration) {
    std::ranges::stable_sort(items, {}, [&](const Item& item) {
        const Declaration found = declaration(item);
        return std::pair(found.file, found.position);
    });
}

class UniformCollector {
public:
    UniformCollector(ProgramInterface& interface, bool ported) : interface_(interface), ported_(ported) {}

    void add(const Unit& unit) {
        std::vector<Resource> resources = resources_of(unit.module);
        sort_by_declaration(resources,
                            [&](const Resource& each) { return unit.declaration(each.declared_as); });
        for (const Resource& resource : resources) {
            if (resource.leaf.name.starts_with("gl_")) continue;
            if (resource.leaf.opaque == 0) {
                merge(uniform_of(unit, resource));
            } else if (std::optional<Sampler> sampler = sampler_of(unit.module, resource)) {
                sampler->binding = binding_of(unit, resource);
                sampler->where = unit.where(resource.declared_as);
                merge(*sampler);
            }
        }
    }

private:
    [[nodiscard]] std::optional<int> binding_of(const Unit& unit, const Resource& resource) const {
        if (resource.push_constant || !(ported_ || unit.declaration(resource.declared_as).has_binding))
            return std::nullopt;
        return static_cast<int>(resource.binding + resource.element);
    }

    [[nodiscard]] Uniform uniform_of(const Unit& unit, const Resource& resource) const {
        Uniform uniform{.name = resource.leaf.name, .type = resource.leaf.value, .read = resource.read};
        if (resource.block.empty()) {
            uniform.initialiser = initialiser_of(unit.module, resource);
            uniform.where = unit.where(resource.declared_as);
            return uniform;
        }
        const Declaration member = unit.declaration(resource.leaf.member_of);
        if (member.boolean) uniform.type.scalar = Scalar::boolean;
        uniform.where = unit.where(member);
        if (resource.block == loose_block) return uniform;
        uniform.block = resource.block;
        uniform.instance = resource.instance;
        const Leaf& leaf = resource.leaf;
        uniform.layout = {leaf.offset, leaf.array_stride, leaf.matrix_stride, leaf.row_major};
        uniform.binding = binding_of(unit, resource);
        return uniform;
    }

    [[noreturn]] static void refuse_clash(const std::string& name, const Location& here,
                                          const std::string& as, const Location& there,
                                          const std::string& other) {
        refuse("shader-link", here,
               fmt::format("uniform '{}' is {} here, but {} in {}:{}", name, as, other, there.file.string(),
                           there.line),
               "All stages share one uniform of a name. Declare it alike, or rename one.");
    }

    void merge(Uniform uniform) {
        const auto [found, added] = uniforms_.emplace(uniform.name, interface_.uniforms.size());
        if (added) return interface_.uniforms.push_back(std::move(uniform));
        Uniform& first = interface_.uniforms[found->second];
        if (first.type != uniform.type)
            refuse_clash(first.name, uniform.where, name_of(uniform.type), first.where, name_of(first.type));
        if (first.initialiser.empty()) first.initialiser = uniform.initialiser;
        if (!uniform.initialiser.empty() && first.initialiser != uniform.initialiser)
            refuse_clash(first.name, uniform.where, "given one value", first.where, "another");
        first.read |= uniform.read;
        if (!first.binding) first.binding = uniform.binding;
    }

    void merge(const Sampler& sampler) {
        const auto [found, added] = samplers_.emplace(sampler.name, interface_.samplers.size());
        if (added) return interface_.samplers.push_back(sampler);
        Sampler& first = interface_.samplers[found->second];
        const auto type_of = [](const Sampler& s) {
            return std::tie(s.kind, s.scalar, s.shadow, s.multisampled);
        };
        if (type_of(first) != type_of(sampler))
            refuse_clash(first.name, sampler.where, "one type of sampler", first.where, "another");
        first.read |= sampler.read;
        if (!first.binding) first.binding = sampler.binding;
    }

    ProgramInterface& interface_;
    bool ported_;
    std::map<std::string, std::size_t> uniforms_;
    std::map<std::string, std::size_t> samplers_;
};

std::vector<Varying> varyings_of(const Unit& unit, spv::StorageClass storage) {
    std::vector<Varying> varyings;
    for (const Slot& slot : declared_slots(unit, storage)) {
        std::optional<std::uint32_t> location = slot.location;
        for (const Leaf& leaf : slot.leaves()) {
            varyings.push_back(
                {.name = leaf.name,
                 .type = leaf.value,
                 .location = location,
                 .block = slot.block,
                 .flat = slot.has(spv::DecorationFlat),
                 .used = storage == spv::StorageClassInput ? slot.read : slot.written,
                 .where = unit.where(declaration_of(unit, slot)),
                 .index = static_cast<int>(
                     unit.module.decoration(slot.variable, spv::DecorationIndex).value_or(0))});
            if (location) *location += Type{.value = leaf.value}.locations() * leaf.value.elements();
        }
    }
    return varyings;
}

GeometryLayout geometry_layout_of(const Unit& unit) {
    const Spirv& module = unit.module;
    GeometryLayout layout{.input_where = unit.where(unit.text->outline.input_layout),
                          .output_where = unit.where(unit.text->outline.output_layout)};
    if (module.mode(spv::ExecutionModeInputLines)) layout.input = Primitive::lines;
    if (module.mode(spv::ExecutionModeInputLinesAdjacency)) layout.input = Primitive::lines_adjacency;
    if (module.mode(spv::ExecutionModeTriangles)) layout.input = Primitive::triangles;
    if (module.mode(spv::ExecutionModeInputTrianglesAdjacency)) layout.input = Primitive::triangles_adjacency;
    if (module.mode(spv::ExecutionModeOutputLineStrip)) layout.output = Primitive::lines;
    if (module.mode(spv::ExecutionModeOutputTriangleStrip)) layout.output = Primitive::triangles;
    layout.max_vertices = static_cast<int>(module.mode_number(spv::ExecutionModeOutputVertices));
    layout.invocations = static_cast<int>(module.mode_number(spv::ExecutionModeInvocations, 1));
    layout.surplus_strips = may_start_surplus_strips(module);
    return layout;
}

/// Vulkan lets either tessellation stage say it.
std::optional<Primitive> tessellated_by(const Units& units) {
    const auto any_has = [&](spv::ExecutionMode mode) {
        return std::ranges::any_of(units,
                                   [&](const Unit& unit) { return unit.module.mode(mode).has_value(); });
    };
    if (std::ranges::count(units, Stage::tess_evaluation, &Unit::stage) == 0) return std::nullopt;
    if (any_has(spv::ExecutionModePointMode)) return Primitive::points;
    return any_has(spv::ExecutionModeIsolines) ? Primitive::lines : Primitive::triangles;
}

void note_built_in_outputs(const Unit& unit, ProgramInterface& interface) {
    interface.writes_point_size = false;
    interface.clip_distances = 0;
    interface.writes_viewport_index = false;
    for (const Slot& slot : slots_of(unit.module, spv::StorageClassOutput)) {
        if (!slot.written) continue;
        if (slot.built_in == spv::BuiltInPointSize) interface.writes_point_size = true;
        if (slot.built_in == spv::BuiltInViewportIndex) interface.writes_viewport_index = true;
        if (slot.built_in == spv::BuiltInClipDistance)
            interface.clip_distances = static_cast<int>(slot.type.length);
    }
}

void note_lines(const Unit& unit, ProgramInterface& interface) {
    const bool shades = unit.stage == Stage::fragment;
    std::vector<Slot> outputs = slots_of(unit.module, spv::StorageClassOutput);
    std::erase_if(outputs, [&](const Slot& slot) {
        return shades ? slot.built_in.has_value() : slot.built_in != spv::BuiltInPosition;
    });
    const Pointers pointers = trace_pointers(unit.module);
    const Instruction* store = nullptr;
    for (const Function& function : unit.module.functions) {
        for (const Instruction& each : function.body) {
            const bool discards = each.op == spv::OpKill || each.op == spv::OpTerminateInvocation ||
                                  each.op == spv::OpDemoteToHelperInvocationEXT;
            if (discards && !interface.discard_where) interface.discard_where = unit.where(each);
            const auto path = each.op == spv::OpStore ? pointers.find(each[0]) : pointers.end();
            const auto holds = [&](const Slot& slot) { return slot.holds(unit.module, path->second); };
            if (path != pointers.end() && std::ranges::any_of(outputs, holds)) store = &each;
        }
    }
    (shades ? interface.color_where : interface.position_where) =
        store != nullptr ? std::optional(unit.where(*store)) : std::nullopt;
}

}  // namespace

Declaration declaration_of(const Unit& unit, const Slot& slot) {
    return unit.declaration(slot.block.empty() ? slot.name : slot.block + "." + slot.name);
}

std::vector<Slot> declared_slots(const Unit& unit, spv::StorageClass storage) {
    std::vector<Slot> slots = slots_of(unit.module, storage);
    std::erase_if(slots, [](const Slot& slot) { return slot.predefined(); });
    sort_by_declaration(slots, [&](const Slot& slot) { return declaration_of(unit, slot); });
    return slots;
}

ProgramInterface interface_of(const Units& units, bool ported) {
    ProgramInterface interface;
    UniformCollector uniforms(interface, ported);
    for (const Unit& unit : units) {
        in_file(unit.text->files[0], [&] {
            uniforms.add(unit);
            std::ranges::move(storage_blocks_of(unit), std::back_inserter(interface.storage));
            std::ranges::move(constants_of(unit.module), std::back_inserter(interface.constants));
            interface.stages.push_back({unit.stage, varyings_of(unit, spv::StorageClassInput),
                                        varyings_of(unit, spv::StorageClassOutput)});
        });
        if (unit.stage == Stage::geometry) interface.geometry = geometry_layout_of(unit);
        if (unit.stage != Stage::fragment && unit.stage != Stage::compute)
            note_built_in_outputs(unit, interface);
        if (unit.stage != Stage::compute) note_lines(unit, interface);
    }
    interface.tessellated = tessellated_by(units);
    return interface;
}

}  // namespace gsplay::glsl
