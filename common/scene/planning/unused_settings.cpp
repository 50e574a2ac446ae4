#include "common/scene/planning/unused_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/spelling.hpp"

namespace gsplay::planning {
namespace {

struct DeclaredNames {
    std::vector<std::string_view> uniforms{};
    std::vector<std::string_view> samplers{};
};

DeclaredNames declared_in(const Programs& programs) {
    std::set<std::string_view> uniforms;
    std::set<std::string_view> samplers;
    for (const KnownProgram& known : programs.all()) {
        for (const Uniform& uniform : known.interface().uniforms) uniforms.insert(uniform.name);
        for (const Sampler& sampler : known.interface().samplers) samplers.insert(sampler.name);
    }
    return {{uniforms.begin(), uniforms.end()}, {samplers.begin(), samplers.end()}};
}

std::string uniform_remedy(const std::string& name, const DeclaredNames& declared) {
    if (std::ranges::count(declared.samplers, name) > 0)
        return fmt::format("It is a sampler: give it textures.{0} = \"FILE\", or --texture {0}=FILE.", name);
    if (std::ranges::count(declared.uniforms, name) > 0) return "Only other draws declare it.";
    return suggestion(name, declared.uniforms, "uniforms");
}

void report_settings(PlanBuilder& builder, const scene::Settings& settings, const DeclaredNames& declared) {
    const bool from_options = &settings == &builder.scene.options;
    for (const scene::Setting& setting : settings.uniforms) {
        if (builder.used.contains(&setting)) continue;
        if (from_options)
            refuse("unknown-uniform", {},
                   fmt::format("--set names '{}', and no shader has such a uniform", setting.name),
                   uniform_remedy(setting.name, declared));
        if (builder.has_room_for_warnings())
            builder.warn("unknown-uniform", setting.value->where(),
                         fmt::format("no shader here has a uniform '{}'", setting.name),
                         uniform_remedy(setting.name, declared));
    }
    for (const scene::TextureSetting& texture : settings.textures) {
        if (builder.used.contains(&texture)) continue;
        if (from_options)
            refuse("unknown-sampler", {},
                   fmt::format("--texture names '{}', and no shader has such a sampler", texture.name),
                   suggestion(texture.name, declared.samplers, "samplers"));
        if (builder.has_room_for_warnings())
            builder.warn("unknown-sampler", texture.where,
                         fmt::format("no shader here has a sampler '{}'", texture.name),
                         suggestion(texture.name, declared.samplers, "samplers"));
    }
}

void report_attributes(PlanBuilder& builder, const scene::DrawEntry& entry, const Bindings& bindings) {
    const bool has_unfed_input = std::ranges::any_of(
        bindings.attributes, [](const AttributeBinding& input) { return input.note.starts_with("nothing"); });
    for (const auto* attributes : {&entry.attributes, &entry.instance_attributes})
        for (const scene::Value* attribute : *attributes) {
            if (!builder.used.insert(attribute).second) continue;
            std::string cause = fmt::format("the vertex shader has no input '{}'", attribute->key);
            std::string remedy = suggestion(
                attribute->key, names_of(bindings.program->interface.stages.front().inputs), "inputs");
            if (has_unfed_input) refuse("unknown-input", attribute->where(), cause, remedy);
            builder.warn("unknown-input", attribute->where(), std::move(cause), std::move(remedy));
        }
}

/// Names in `blocks`, `inputs` and `outputs` that the program lacks.
void report_program_names(PlanBuilder& builder, const scene::DrawEntry& entry,
                          const ProgramInterface& program) {
    const auto report = [&](std::string_view key, std::string_view noun, const auto& list_names) {
        const scene::Value* table = entry.table->find(key);
        if (table == nullptr || !builder.has_room_for_warnings()) return;
        const std::vector<std::string_view> names = list_names();
        for (const scene::Value& member : table->items)
            if (std::ranges::count(names, member.key) == 0)
                builder.warn(fmt::format("unknown-{}", noun), member.where(),
                             fmt::format("no shader here has the {} '{}'", noun, member.key),
                             suggestion(member.key, names, key));
    };
    report("inputs", "input", [&] { return names_of(program.stages.front().inputs); });
    report("outputs", "output", [&] { return names_of(program.stages.back().outputs); });
    report("blocks", "block", [&] {
        std::vector<std::string_view> names;
        for (const Uniform& uniform : program.uniforms)
            if (!uniform.block.empty() && (names.empty() || names.back() != uniform.block))
                names.emplace_back(uniform.block);
        return names;
    });
}

}  // namespace

void report_unused_settings(PlanBuilder& builder, const Programs& programs,
                            const std::vector<std::size_t>& entry_of_draw) {
    const scene::Description& scene = builder.scene;
    for (std::size_t i = 0; i < entry_of_draw.size(); ++i)
        if (entry_of_draw[i] != no_entry)
            report_attributes(builder, scene.draws[entry_of_draw[i]], builder.plan.draws[i].bindings);
    if (scene.without_geometry_stage) return;

    for (std::size_t i = 0; i < entry_of_draw.size(); ++i)
        if (entry_of_draw[i] != no_entry && (i == 0 || entry_of_draw[i] != entry_of_draw[i - 1]))
            report_program_names(builder, scene.draws[entry_of_draw[i]],
                                 builder.plan.draws[i].bindings.program->interface);
    const DeclaredNames declared = declared_in(programs);
    report_settings(builder, scene.options, declared);
    report_settings(builder, scene.settings, declared);
    if (scene.vulkan) report_settings(builder, scene.vulkan->settings, declared);
    for (const scene::ObjectList& list : scene.object_lists)
        for (const scene::Object& object : list.objects) report_settings(builder, object.settings, declared);
    for (const scene::DrawEntry& draw : scene.draws) {
        report_settings(builder, draw.settings, declared);
        if (draw.vulkan) report_settings(builder, draw.vulkan->settings, declared);
    }
}

}  // namespace gsplay::planning
