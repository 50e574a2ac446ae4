#include <algorithm>
#include <array>
#include <functional>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl {
namespace {

/// The range is part of a draw's state, so the program is compiled for it.
void make_depth_range_constant(Spirv& module, Id variable, std::array<float, 2> ends) {
    const Id type = module.type_in(variable);
    const Id range = module.intern(spv::OpConstantComposite, type,
                                   {module.float_constant(ends[0]), module.float_constant(ends[1]),
                                    module.float_constant(ends[1] - ends[0])});
    module.set_name(type, "DepthRange");
    const Id copy = module.add_variable(type, spv::StorageClassPrivate, "depth_range", range);
    rewrite_uses(
        module, [&](const Path& path) { return path.variable == variable; },
        [&](Code& code, Instruction& user, const PointerUse& use) {
            user.operands[use.operand] = code.pointer({copy, use.path->indices});
        });
    module.remove_variable(variable);
}

/// For what is a uniform in OpenGL and a built-in input in Vulkan.
void make_input(Spirv& module, Id variable) {
    const Id type = module.intern(spv::OpTypePointer, 0, {spv::StorageClassInput, module.type_in(variable)});
    module.variables[variable] = {spv::OpVariable, type, variable, {spv::StorageClassInput}};
    module.entry.interface.push_back(variable);
    if (module.entry.model == spv::ExecutionModelFragment) module.decorate(variable, spv::DecorationFlat);
}

void remove_streams(Spirv& module) {
    edit_functions(module, [](Code&, Instruction& each) {
        if (each.op != spv::OpEmitStreamVertex && each.op != spv::OpEndStreamPrimitive) return;
        each.op = each.op == spv::OpEmitStreamVertex ? spv::OpEmitVertex : spv::OpEndPrimitive;
        each.operands.clear();
    });
    std::erase(module.capabilities, spv::CapabilityGeometryStreams);
}

/// Has the shader read `scale * component + shift` in place of the x and y of a built-in input.
void transform_input(Spirv& module, spv::BuiltIn which, const std::string& name, std::array<float, 2> scale,
                     std::array<float, 2> shift) {
    const std::optional<Slot> input = find_built_in(module, spv::StorageClassInput, which);
    if (!input || !input->read) return;
    const Id copy = make_private(module, *input, name);
    at_start(module, [&](Code& code) {
        code.store({copy}, code.load({input->variable}));
        for (const std::uint32_t axis : {0U, 1U}) {
            if (scale[axis] > 0 && shift[axis] == 0) continue;
            const Id value = code.load(code.within({copy}, {axis}));
            const Id moved = code.value(scale[axis] > 0 ? spv::OpFAdd : spv::OpFSub, module.float_type(),
                                        {module.float_constant(shift[axis]), value});
            code.store(code.within({copy}, {axis}), moved);
        }
    });
}

/// The members that a `gl_PerVertex` needs, with the length of those that are arrays.
using PerVertexMembers = std::map<spv::BuiltIn, std::uint32_t>;

bool is_per_vertex(const Slot& slot) {
    const spv::BuiltIn which = slot.built_in.value_or(spv::BuiltInMax);
    return which == spv::BuiltInPosition || which == spv::BuiltInPointSize ||
           which == spv::BuiltInClipDistance || which == spv::BuiltInCullDistance;
}

void note_per_vertex_use(const Spirv& module, spv::StorageClass storage, PerVertexMembers& members) {
    for (const Slot& slot : slots_of(module, storage))
        if (is_per_vertex(slot) && slot.used()) members.emplace(*slot.built_in, slot.type.length);
}

Id define_per_vertex(Spirv& module, const PerVertexMembers& members, const std::vector<Slot>& before) {
    const auto old = [&](spv::BuiltIn which) { return std::ranges::find(before, which, &Slot::built_in); };
    Operands types;
    for (const auto& [which, length] : members) {
        if (old(which) != before.end() && old(which)->used()) {
            types.push_back(old(which)->type.id);
        } else {
            types.push_back(
                length > 0 ? module.array_type(module.float_type(), length)
                           : module.vector_type(module.float_type(), which == spv::BuiltInPosition ? 4 : 1));
        }
        if (which == spv::BuiltInClipDistance) module.require(spv::CapabilityClipDistance);
        if (which == spv::BuiltInCullDistance) module.require(spv::CapabilityCullDistance);
    }
    const Id block = module.define(spv::OpTypeStruct, 0, types);
    module.set_name(block, "gl_PerVertex");
    module.decorate(block, spv::DecorationBlock);
    int index = 0;
    for (const auto& member : members) {
        module.set_name(block, output_name(member.first), index);
        module.decorate(block, spv::DecorationBuiltIn, {member.first}, index);
        if (old(member.first) != before.end() && old(member.first)->has(spv::DecorationInvariant))
            module.decorate(block, spv::DecorationInvariant, {}, index);
        ++index;
    }
    return block;
}

/// Before GLSL 1.50 the members are variables of their own. They go into the block too.
void rebuild_per_vertex(Spirv& module, spv::StorageClass storage, const PerVertexMembers& members) {
    std::vector<Slot> before = slots_of(module, storage);
    std::erase_if(before, std::not_fn(is_per_vertex));
    const bool arrayed =
        storage == spv::StorageClassInput || module.entry.model == spv::ExecutionModelTessellationControl;
    if (!members.empty() && !(arrayed && before.empty())) {
        Id type = define_per_vertex(module, members, before);
        if (arrayed) type = module.array_type(type, before[0].vertices);
        const Id block = module.add_variable(type, storage, !arrayed ? "" : module.name(before[0].variable));
        for (const Slot& slot : before) {
            if (!slot.used() || !slot.built_in) continue;
            const auto index =
                static_cast<std::uint32_t>(std::distance(members.begin(), members.find(*slot.built_in)));
            rewrite_uses(
                module, [&](const Path& path) { return slot.holds(module, path); },
                [&](Code& code, Instruction& user, const PointerUse& use) {
                    Path path{block, use.path->indices};
                    if (slot.member == no_member) path.indices.insert(path.indices.begin(), 0);
                    path.indices.at(arrayed ? 1 : 0) = module.int_constant(index);
                    user.operands[use.operand] = code.pointer(path);
                });
        }
    }
    for (const Slot& slot : before) module.remove_variable(slot.variable);
}

void write_point_size(Spirv& module, float size) {
    const std::optional<Slot> output = find_built_in(module, spv::StorageClassOutput, spv::BuiltInPointSize);
    if (!output) return;
    if (module.entry.model == spv::ExecutionModelGeometry) module.require(spv::CapabilityGeometryPointSize);
    if (module.entry.model == spv::ExecutionModelTessellationEvaluation)
        module.require(spv::CapabilityTessellationPointSize);
    bool written = false;
    const auto write = [&](Code& code) {
        code.store(output->path(code), module.float_constant(size));
        written = true;
    };
    before_outputs_are_taken(module, write);
    if (!written) at_start(module, write);  // Vulkan asks it even of a shader that emits nothing.
}

/// Vulkan clips by every distance that a shader declares.
void disable_clip_planes(Spirv& module, std::uint32_t enabled) {
    const std::optional<Slot> output =
        find_built_in(module, spv::StorageClassOutput, spv::BuiltInClipDistance);
    if (!output) return;
    before_outputs_are_taken(module, [&](Code& code) {
        for (std::uint32_t plane = 0; plane < std::min(output->type.length, 32U); ++plane)
            if (!output->written || (enabled >> plane & 1U) == 0)
                code.store(output->path(code, {plane}), module.float_constant(1));
    });
}

void remap_depth(Spirv& module) {
    const std::optional<Slot> position = find_built_in(module, spv::StorageClassOutput, spv::BuiltInPosition);
    if (!position) return;
    before_outputs_are_taken(module, [&](Code& code) {
        const Id z = code.load(position->path(code, {2}));
        const Id w = code.load(position->path(code, {3}));
        const Id sum = code.value(spv::OpFAdd, module.float_type(), {z, w});
        const Id half = code.value(spv::OpFMul, module.float_type(), {sum, module.float_constant(0.5F)});
        code.store(position->path(code, {2}), half);
    });
}

/// Clips by the sides of the draw's own viewport, and keeps positions in their place in the wider one.
void shrink_into_viewport(Spirv& module, float scale) {
    const std::optional<Slot> position = find_built_in(module, spv::StorageClassOutput, spv::BuiltInPosition);
    const std::optional<Slot> distances =
        find_built_in(module, spv::StorageClassOutput, spv::BuiltInClipDistance);
    if (!position || !distances) return;
    before_outputs_are_taken(module, [&](Code& code) {
        const Id real = module.float_type();
        const Id w = code.load(position->path(code, {3}));
        for (const std::uint32_t axis : {0U, 1U}) {
            const Id at = code.load(position->path(code, {axis}));
            for (const std::uint32_t side : {0U, 1U})
                if (2 * axis + side < distances->type.length)
                    code.store(distances->path(code, {2 * axis + side}),
                               code.value(side == 0 ? spv::OpFSub : spv::OpFAdd, real, {w, at}));
            code.store(position->path(code, {axis}),
                       code.value(spv::OpFMul, real, {at, module.float_constant(1 / scale)}));
        }
    });
}

}  // namespace

void translate_built_ins(Spirv& module, const Options& options) {
    for (const Slot& input : slots_of(module, spv::StorageClassInput)) {
        // It says nothing of an input, and Vulkan GLSL does not allow it there.
        module.undecorate(input.variable, spv::DecorationInvariant);
        module.undecorate(innermost_type(module, input.variable).id, spv::DecorationInvariant, input.member);
        if (input.built_in && input.member == no_member && !input.read)
            module.remove_variable(input.variable);
        const bool vertex = input.built_in == spv::BuiltInVertexId;
        if (!vertex && input.built_in != spv::BuiltInInstanceId) continue;
        module.decorate(input.variable, spv::DecorationBuiltIn,
                        {vertex ? spv::BuiltInVertexIndex : spv::BuiltInInstanceIndex});
        module.set_name(input.variable, vertex ? "gl_VertexIndex" : "gl_InstanceIndex");
    }
    for (const Id variable : module.variables_in(spv::StorageClassUniformConstant)) {
        if (module.name(variable) == "gl_DepthRange")
            make_depth_range_constant(module, variable, options.depth_range);
        if (module.name(variable) == "gl_SubGroupSizeARB") make_input(module, variable);
    }
    remove_streams(module);
}

void adjust_fragment_coordinates(Spirv& module, const Options& options) {
    const bool row_order = options.conventions.has(Convention::row_order);
    const bool from_top = row_order && module.mode(spv::ExecutionModeOriginUpperLeft);
    const float centre = module.mode(spv::ExecutionModePixelCenterInteger) ? -0.5F : 0.0F;
    if (from_top || centre != 0)
        transform_input(module, spv::BuiltInFragCoord, "frag_coord", {1, from_top ? -1.0F : 1.0F},
                        {centre, centre + (from_top ? static_cast<float>(options.target_height) : 0)});
    module.remove_mode(spv::ExecutionModeOriginLowerLeft);
    module.remove_mode(spv::ExecutionModePixelCenterInteger);
    module.set_mode(spv::ExecutionModeOriginUpperLeft);

    if (row_order != options.point_origin_at_bottom && options.conventions.has(Convention::point_coord))
        transform_input(module, spv::BuiltInPointCoord, "point_coord", {1, -1}, {0, 1});
}

void match_per_vertex_blocks(Units& units, bool needs_point_size, bool needs_clip_distances) {
    for (std::size_t i = 0; i < units.size() && units[i].stage != Stage::fragment; ++i) {
        PerVertexMembers members;
        note_per_vertex_use(units[i].module, spv::StorageClassOutput, members);
        if (i + 1 < units.size()) note_per_vertex_use(units[i + 1].module, spv::StorageClassInput, members);
        if (i + 1 < units.size() && units[i + 1].stage != Stage::fragment) {
            rebuild_per_vertex(units[i + 1].module, spv::StorageClassInput, members);
        } else {
            members.emplace(spv::BuiltInPosition, 0);
            if (needs_point_size) members.emplace(spv::BuiltInPointSize, 0);
            if (needs_clip_distances) members.emplace(spv::BuiltInClipDistance, 4);
        }
        rebuild_per_vertex(units[i].module, spv::StorageClassOutput, members);
    }
}

void apply_vertex_state(Spirv& module, const Options& options, bool writes_point_size) {
    if (options.draws_points && options.conventions.has(Convention::point_size) &&
        !(options.program_point_size && writes_point_size))
        write_point_size(module, options.point_size);
    disable_clip_planes(module, options.clip_planes);
    if (options.remap_depth) remap_depth(module);
    if (options.viewport_scale != 1) shrink_into_viewport(module, options.viewport_scale);
}

}  // namespace gsplay::glsl
