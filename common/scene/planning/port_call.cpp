#include "common/scene/planning/port_call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"
#include "common/scene/planning/numbers.hpp"
#include "common/scene/planning/storage.hpp"

namespace gsplay::planning {
namespace {

using scene::Value;

/// The input that a name means: the port's or the original's, or the one that takes that stream or output.
const WantedInput& input_named(const Value& name, const DrawItem& item,
                               const std::vector<WantedInput>& inputs,
                               const std::vector<BufferLayout>& buffers) {
    for (const WantedInput& wanted : inputs)
        if (wanted.input.name == name.text || wanted.other_name == name.text) return wanted;
    const bool is_known = std::ranges::count(attribute_names(item, buffers), name.text) > 0;
    for (const WantedInput& wanted : inputs)
        if (is_known && ((item.mesh && wanted.stream && wanted.stream == stream_named(name.text)) ||
                         (item.entry.from && root_name(wanted.input.name) == root_name(name.text))))
            return wanted;
    std::vector<std::string_view> names;
    names.reserve(inputs.size());
    for (const WantedInput& wanted : inputs) names.emplace_back(wanted.input.name);
    refuse("unknown-input", name.where(),
           fmt::format("the port's vertex shader has no input for '{}'", name.text),
           suggestion(name.text, names, "inputs"));
}

std::size_t values_in(const Plan& plan, const AttributeBinding& attribute) {
    if (attribute.stride == 0) return SIZE_MAX;
    return attribute.feedback
               ? plan.buffers[*attribute.feedback].capacity
               : attribute.words->size() / attribute.stride - attribute.offset / attribute.stride;
}

/// One more than the highest `gl_VertexIndex`.
std::size_t vertices_reached(const PortCall& call) {
    if (!call.indices) return call.count > 0 ? std::size_t{call.first} + call.count : 0;
    std::size_t end = 0;
    for (const std::uint32_t index : std::span(*call.indices).first(call.count))
        if (index != restart_index) end = std::max(end, std::size_t{index} + 1);
    return end;
}

void check_reach(const Plan& plan, const scene::DrawEntry& entry, const PortCall& call,
                 const Bindings& bindings) {
    const auto within = [&](std::string_view key, std::size_t wanted, std::size_t there,
                            const std::string& what) {
        if (wanted > there)
            refuse("index-out-of-range", entry.port_where(key),
                   fmt::format("the port reads {} {}, and there are only {}", wanted, what, there));
    };
    if (call.indices) within("count", call.count, call.indices->size(), "indices");
    const std::size_t vertices = vertices_reached(call);
    for (const AttributeBinding& attribute : bindings.attributes)
        within(attribute.per_instance ? "instances" : "count",
               attribute.per_instance ? call.instances : vertices, values_in(plan, attribute),
               fmt::format("values of '{}'", attribute.name));

    for (const StorageBlock& block : bindings.program->interface.storage) {
        const auto bound = std::ranges::find_if(bindings.storage, [&](const StorageBinding& each) {
            return each.set == block.set && each.binding == block.binding;
        });
        if (!block.reach || vertices == 0 || call.instances == 0) continue;
        const auto last = static_cast<std::uint32_t>(vertices - 1);
        const std::string what = fmt::format("elements of '{}'", block.name);
        within("count", block.reach(last, 0) + 1, bound->words->size() / block.stride, what);
        within("instances", block.reach(last, call.instances - 1) + 1, bound->words->size() / block.stride,
               what);
    }
}

/// Sizes the call, and the workgroups, by the primitives that the original takes.
void count_by_primitives(const scene::DrawEntry& entry, const Draw& draw, const ProgramInterface& port,
                         PortCall& call) {
    constexpr std::size_t most_workgroups = 65535;
    const scene::PortCallEntry& own = entry.port_call;
    const bool meshes = port.find(Stage::mesh) != nullptr;
    if ((meshes || port.find(Stage::compute) != nullptr) != own.primitives_per_workgroup.has_value())
        refuse("missing-key", entry.port_where("primitives_per_workgroup"),
               "a compute or mesh shader and 'primitives_per_workgroup' need each other");
    if (!own.vertices_per_primitive && !own.primitives_per_workgroup) return;
    const std::size_t primitives = primitives_of(entry, draw);
    if (own.vertices_per_primitive || meshes) {
        const std::size_t count = primitives * draw.instances * own.vertices_per_primitive.value_or(0);
        call = {call.topology, 0, static_cast<std::uint32_t>(std::min<std::size_t>(count, UINT32_MAX))};
    }
    if (!own.primitives_per_workgroup) return;
    const std::size_t groups =
        (primitives + *own.primitives_per_workgroup - 1) / *own.primitives_per_workgroup;
    if (std::max<std::size_t>(groups, draw.instances) > most_workgroups ||
        groups * draw.instances > std::size_t{1} << 22)
        refuse("past-limit", entry.port_where("primitives_per_workgroup"),
               fmt::format("{} by {} workgroups are more than Vulkan promises", groups, draw.instances));
    call.workgroups = {{static_cast<std::uint32_t>(groups), draw.instances}};
}

/// A port that counts its own vertices, or reads the indices itself, starts from vertex 0 with no index
/// buffer, unless an input still takes a value for each vertex.
PortCall call_of(const scene::DrawEntry& entry, const Draw& draw, const Bindings& bindings) {
    const scene::PortCallEntry& own = entry.port_call;
    PortCall call{
        own.topology.value_or(draw.topology),   draw.first,   own.count.value_or(draw.count),
        own.instances.value_or(draw.instances), draw.indices, own.count ? std::nullopt : draw.count_from};
    const bool pulls_indices = std::ranges::any_of(
        own.storage, [](const Value& names) { return one_or_more(names)[0].text == "@indices"; });
    const bool has_vertex_input = std::ranges::any_of(bindings.attributes, [](const AttributeBinding& input) {
        return !input.per_instance && input.stride > 0;
    });
    if ((own.count || pulls_indices) && !has_vertex_input) call.first = 0, call.indices = nullptr;
    if (!own.instances && !own.per_instance.empty()) {
        if (draw.count_from)
            refuse("missing-key", entry.port_where("per_instance"),
                   "only the device knows how many vertices were captured, so the port needs 'instances'");
        call.instances = draw.count;
    }
    count_by_primitives(entry, draw, bindings.program->interface, call);
    if (call.count_from && call.topology != list_topology(call.topology))
        refuse("topology-mismatch", entry.port_where("topology"),
               "captured vertices are drawn as a list, unless the port has a 'count'");
    if (std::size_t{call.count} * call.instances > limits::vertices_per_frame)
        refuse("past-limit", entry.port_where("count"),
               fmt::format("a frame draws more vertices than the limit of {}", limits::vertices_per_frame));
    return call;
}

}  // namespace

std::map<std::string, double> port_constants(const scene::DrawEntry& entry, const ProgramInterface& port) {
    // SPIR-V may have lost its names, and a lone constant then takes any.
    const bool takes_any_name =
        entry.port_call.constants.size() == 1 &&
        std::ranges::all_of(port.constants, [&](const SpecialisationConstant& constant) {
            return constant.name == std::to_string(port.constants[0].id);
        });
    std::map<std::string, double> values;
    for (const Value& given : entry.port_call.constants) {
        bool taken = false;
        for (const SpecialisationConstant& constant : port.constants) {
            if (given.key != constant.name && given.key != std::to_string(constant.id) && !takes_any_name)
                continue;
            values[constant.name] = to_numbers(given, {constant.scalar}, given.key).front();
            taken = true;
        }
        if (!taken)
            refuse("unknown-constant", given.where(),
                   fmt::format("the port has no specialisation constant '{}'", given.key),
                   suggestion(given.key, names_of(port.constants), "constants"));
    }
    return values;
}

void plan_port_call(const PlanBuilder& builder, const DrawItem& item, const std::vector<WantedInput>& inputs,
                    const Draw& draw, const std::vector<BufferLayout>& buffers, Port& port) {
    const scene::PortCallEntry& own = item.entry.port_call;
    port.views = own.views;
    for (const Value& name : own.per_instance) {
        const WantedInput& wanted = input_named(name, item, inputs, buffers);
        for (AttributeBinding& attribute : port.bindings.attributes) {
            if (attribute.name != wanted.input.name || attribute.per_instance) continue;
            attribute.per_instance = true;
            attribute.offset += static_cast<int>(draw.first) * attribute.stride;
            attribute.note += ", for each instance";
        }
    }
    if (!own.topology && !own.count && !own.instances && own.per_instance.empty() && own.storage.empty() &&
        !own.vertices_per_primitive && !own.primitives_per_workgroup &&
        port.bindings.program->interface.find(Stage::mesh) == nullptr &&
        port.bindings.program->interface.find(Stage::compute) == nullptr)
        return;
    port.call = call_of(item.entry, draw, port.bindings);
    check_reach(builder.plan, item.entry, *port.call, port.bindings);
}

}  // namespace gsplay::planning
