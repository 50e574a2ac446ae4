#include "common/scene/planning/ports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/scene/file/vocabulary.hpp"
#include "common/scene/planning/port_call.hpp"
#include "common/scene/planning/port_matching.hpp"
#include "common/scene/planning/storage.hpp"
#include "common/scene/planning/textures.hpp"
#include "common/scene/planning/uniforms.hpp"
#include "common/scene/planning/vertices.hpp"

namespace gsplay::planning {
namespace {

/// Whether each uniform is supplied, or set by the scene, under its own name.
std::vector<bool> has_own_value(const DrawItem& item, const KnownProgram& port) {
    std::vector<bool> has_value(port.supplied.size());
    for (std::size_t i = 0; i < has_value.size(); ++i) has_value[i] = port.supplied[i].has_value();
    for (const scene::Settings* level : item.levels)
        for (const scene::Setting& setting : level->uniforms)
            if (const auto named = port.uniforms_by_name.find(setting.name);
                named != port.uniforms_by_name.end())
                for (const std::size_t uniform : named->second) has_value[uniform] = true;
    return has_value;
}

OriginalSlots original_slots(PlanBuilder& builder, const DrawItem& item, const PortedDraw& ported,
                             std::size_t own_levels) {
    const std::vector<Uniform>& uniforms = ported.port.interface().uniforms;
    const std::vector<Uniform>& theirs = ported.original.interface().uniforms;
    Matches pairs = match_uniforms(uniforms, theirs);
    for (const std::size_t i : match_by_type(uniforms, theirs, has_own_value(item, ported.port), pairs)) {
        const std::string& name = theirs[pairs[i].value()].name;
        builder.warn("guessed-uniform", uniforms[i].where,
                     fmt::format("the port's '{}' is taken for '{}', by its type and order alone",
                                 uniforms[i].name, name),
                     fmt::format("Keep the original's names (glslc -O needs -g for that), or say under "
                                 "[vulkan]: uniforms.\"{}\" = \"@{}\"",
                                 uniforms[i].name, name));
    }
    OriginalSlots original{.own_levels = own_levels};
    for (std::size_t i = 0; i < uniforms.size(); ++i) {
        const std::optional<std::size_t> pair = pairs[i];
        original.slots.push_back(pair ? &ported.draw.bindings.uniforms[*pair] : nullptr);
        original.names.push_back(pair ? original.slots.back()->name : uniforms[i].name);
    }
    return original;
}

std::vector<WantedInput> ported_inputs(const PortedDraw& ported) {
    const Matches pairs = match_varyings(ported.port.inputs(), ported.original.inputs());
    std::vector<WantedInput> inputs;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const Varying& input = ported.port.inputs()[i];
        if (const std::optional<std::size_t> pair = pairs[i])
            inputs.push_back({input, ported.original.inputs()[*pair].name, ported.original.streams[*pair]});
        else
            inputs.push_back({input, {}, ported.port.streams[i]});
    }
    return inputs;
}

std::vector<WantedSampler> ported_samplers(const PortedDraw& ported) {
    const std::vector<Sampler>& original = ported.original.interface().samplers;
    const std::vector<Sampler>& own = ported.port.interface().samplers;
    const Matches pairs = match_samplers(own, original);
    std::vector<WantedSampler> samplers;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const std::optional<std::size_t> pair = pairs[i];
        samplers.push_back({own[i], pair ? std::string_view(original[*pair].name) : std::string_view()});
    }
    return samplers;
}

}  // namespace

std::vector<std::string> ported_outputs(const KnownProgram& port, const KnownProgram& original,
                                        const Location& where) {
    const std::vector<Varying>& ours = port.interface().last_vertex_stage()->outputs;
    const std::vector<Varying>& theirs = original.interface().last_vertex_stage()->outputs;
    const Matches pairs = match_varyings(theirs, ours);
    std::vector<std::string> names;
    for (const std::string& name : original.program->source.captured) {
        const auto output = std::ranges::find(theirs, name, &Varying::name);
        if (output == theirs.end()) {
            names.push_back(name);
            continue;
        }
        const std::optional<std::size_t> pair = pairs[output - theirs.begin()];
        if (!pair || ours[*pair].type != output->type)
            refuse(
                "port-mismatch", where,
                fmt::format("the port has no output for the captured {} '{}'", name_of(output->type), name));
        names.push_back(ours[*pair].name);
    }
    return names;
}

std::vector<const scene::VulkanTable*> vulkan_tables(const scene::Description& scene,
                                                     const scene::DrawEntry& entry, bool scene_has_ports) {
    std::vector<const scene::VulkanTable*> tables;
    if (entry.vulkan) tables.push_back(&*entry.vulkan);
    if (scene.vulkan && (!entry.vk_shaders.empty() || !scene_has_ports)) tables.push_back(&*scene.vulkan);
    return tables;
}

Port plan_port(PlanBuilder& builder, DrawItem item, const PortedDraw& ported,
               const std::vector<BufferLayout>& buffers, Passes& passes) {
    std::optional<bool> flipped;
    std::optional<bool> reorders;
    std::optional<Conventions> conventions;
    std::ptrdiff_t own_levels = 0;
    for (const scene::VulkanTable* table : ported.tables) {
        if (!flipped) flipped = table->flip_viewport;
        if (!reorders) reorders = table->reorder_indices;
        if (!conventions) conventions = table->conventions;
        if (!table->settings.uniforms.empty() || !table->settings.textures.empty())
            item.levels.insert(item.levels.begin() + own_levels++, &table->settings);
    }
    item.is_port = true;
    for (const std::string_view key : scene::keys::port_call)
        if (item.entry.vulkan && item.entry.vk_shaders.empty() &&
            item.entry.table->find("vulkan")->find(key) != nullptr)
            refuse("missing-key", item.entry.port_where(key),
                   fmt::format("'{}' describes a port, and {} has no 'vk_shaders'", key, item.entry.name));

    Port port{.flipped_viewport = flipped.value_or(false), .reorders_indices = reorders.value_or(false)};
    const Conventions unlisted = ported.port.program->source.ported
                                     ? Conventions::none()
                                     : Conventions().with(Convention::row_order, !port.flipped_viewport);
    port.conventions = conventions.value_or(unlisted);
    if (port.flipped_viewport && port.conventions.has(Convention::row_order))
        refuse("conflicting-keys", item.entry.where("vk_shaders"),
               "'flip_viewport' and the convention row-order exclude each other",
               "List the conventions without row-order, or leave the viewport as it is.");

    Scope scope(builder, item, ported.original);
    const OriginalSlots original = original_slots(builder, item, ported, own_levels);
    BoundUniforms uniforms = bind_uniforms(builder, item, ported.port, scope, &original);
    if ((uniforms.follows & Formula::clock) != 0) builder.plan.animated = true;
    const std::vector<WantedInput> inputs = ported_inputs(ported);
    port.bindings = {ported.port.program, std::move(uniforms.slots),
                     bind_attributes(builder, item, inputs, buffers),
                     bind_textures(builder, item, ported_samplers(ported), passes),
                     bind_storage(builder, item, ported.original, ported.port, ported.draw, buffers)};
    plan_port_call(builder, item, inputs, ported.draw, buffers, port);
    check_topology(port.call ? port.call->topology : ported.draw.topology, ported.port.interface(),
                   item.entry.port_where("topology"));
    return port;
}

}  // namespace gsplay::planning
