#include "common/scene/planning/programs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/limits.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "common/scene/planning/supplied_stages.hpp"

namespace gsplay::planning {
namespace {

/// A block's member goes by its block's name, by the instance's, and alone.
std::vector<std::string> other_names_of(const Uniform& uniform) {
    if (uniform.block.empty()) return {};
    const std::string member(member_name(uniform));
    std::vector<std::string> names{member, uniform.block + "." + member};
    const std::size_t index = std::min(uniform.block.find('['), uniform.block.size());
    if (!uniform.instance.empty())
        names.push_back(uniform.instance + uniform.block.substr(index) + "." + member);
    return names;
}

KnownProgram look_up_names(std::shared_ptr<const Program> program) {
    KnownProgram known{std::move(program)};
    const std::vector<Uniform>& uniforms = known.interface().uniforms;
    for (std::size_t i = 0; i < uniforms.size(); ++i) {
        known.uniforms_by_name[uniforms[i].name] = {i};
        known.supplied.push_back(supplied_for(uniforms[i]));
    }
    for (std::size_t i = 0; i < uniforms.size(); ++i)
        for (const std::string& name : other_names_of(uniforms[i])) {
            std::vector<std::size_t>& named = known.uniforms_by_name[name];
            if (named.empty() || (uniforms[named.front()].name != name && named.back() != i))
                named.push_back(i);
        }
    for (const Varying& input : known.inputs())
        known.streams.push_back(stream_for(input, known.interface().stages.front()));
    known.normals_in_view_space =
        takes(known.interface(), Supplied::model_view) && !takes(known.interface(), Supplied::model);
    return known;
}

void check_stages(const ProgramSource& source, const Location& where) {
    const auto has = [&](Stage stage) {
        return std::ranges::count(source.shaders, stage, &ShaderSource::stage) > 0;
    };
    // A .spv file may say its stage only in its words.
    const bool has_binary =
        std::ranges::any_of(source.shaders, [](const ShaderSource& shader) { return !shader.spirv.empty(); });
    if ((has(Stage::mesh) || has(Stage::compute)) && !source.ported)
        refuse("shader-unsupported", where, "only a port may have a compute or mesh shader",
               "List it under vk_shaders.");
    if (has(Stage::mesh) && (has(Stage::vertex) || has(Stage::tess_evaluation) || has(Stage::geometry)))
        refuse("shader-link", where,
               "a mesh shader takes the place of all stages before the fragment shader");
    if (!has(Stage::vertex) && !has(Stage::mesh) && !has_binary)
        refuse("missing-stage", where,
               fmt::format("'{}' has no vertex shader", source.ported ? "vk_shaders" : "shaders"),
               source.ported ? "A port replaces the whole program: list every stage." : "");
    if (has(Stage::tess_control) && !has(Stage::tess_evaluation))
        refuse("missing-stage", where, "a tessellation control shader needs an evaluation shader");
}

std::string topologies_for(Primitive primitive) {
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < scene::words::topology.size(); ++i)
        if (assembled_primitive(static_cast<Topology>(i)) == primitive)
            names.push_back(scene::words::topology.at(i));
    return fmt::format("Topologies that fit: {}.", fmt::join(names, ", "));
}

}  // namespace

const KnownProgram* Programs::find(const std::vector<std::size_t>& shaders, bool ported,
                                   const Location& where, const BoundLocations& locations) {
    const auto [entry, is_new] = by_shaders_.try_emplace({shaders, locations}, nullptr);
    if (!is_new) return entry->second;
    if (by_shaders_.size() > limits::programs)
        refuse("past-limit", where,
               fmt::format("the scene has more programs than the limit of {}", limits::programs));

    ProgramSource source{.ported = ported, .locations = locations};
    for (const std::size_t shader : shaders) source.shaders.push_back(scene_.shaders[shader]);
    check_stages(source, where);
    return entry->second = add(std::move(source), where);
}

const KnownProgram* Programs::add(ProgramSource source, const Location& where) {
    std::optional<ProgramInterface> interface = inspect_(source, diagnostics_);
    if (!interface) return nullptr;
    if (interface->find(Stage::vertex) == nullptr && interface->find(Stage::mesh) == nullptr)
        refuse("missing-stage", where, "the program has no vertex shader");
    programs_.push_back(
        look_up_names(std::make_shared<const Program>(Program{std::move(source), std::move(*interface)})));
    return &programs_.back();
}

const KnownProgram* Programs::capturing(const KnownProgram& known, const std::vector<std::string>& outputs) {
    const auto [entry, is_new] = by_outputs_.try_emplace({&known, outputs}, nullptr);
    if (!is_new) return entry->second;
    // What feeds only a captured output is active only now, so the driver is asked again.
    ProgramSource source = known.program->source;
    source.captured = outputs;
    return entry->second = add(std::move(source), {});
}

const KnownProgram* Programs::passing_through(const KnownProgram& known) {
    const auto [entry, is_new] = passing_through_.try_emplace(&known, nullptr);
    if (is_new) entry->second = add(with_pass_through(*known.program, inspect_), {});
    return entry->second;
}

const KnownProgram* Programs::specialised(const KnownProgram& known,
                                          const std::map<std::string, double>& constants) {
    if (constants.empty()) return &known;
    const auto [entry, is_new] = by_constants_.try_emplace({&known, constants}, nullptr);
    if (!is_new) return entry->second;
    ProgramSource source = known.program->source;
    source.constants = constants;
    return entry->second = add(std::move(source), {});
}

std::optional<Topology> topology_wanted(const ProgramInterface& program) {
    if (program.find(Stage::tess_evaluation) != nullptr) return Topology::patches;
    if (program.geometry) return list_of(program.geometry->input);
    return std::nullopt;
}

void check_topology(Topology topology, const ProgramInterface& program, const Location& where) {
    using scene::word_for;
    const std::string_view name = word_for(topology, scene::words::topology);
    const bool tessellates = program.find(Stage::tess_evaluation) != nullptr;
    if (tessellates && topology != Topology::patches)
        refuse("topology-mismatch", where,
               fmt::format("the topology is {}, but tessellation takes patches", name),
               topologies_for(Primitive::patches));
    if (!tessellates && topology == Topology::patches)
        refuse("topology-mismatch", where, "patches need a tessellation evaluation shader",
               program.geometry ? topologies_for(program.geometry->input) : "");
    if (!program.geometry) return;

    const GeometryLayout& geometry = *program.geometry;
    const std::string_view taken = name_of(geometry.input);
    if (tessellates && program.tessellated && *program.tessellated != geometry.input)
        refuse("topology-mismatch", geometry.input_where,
               fmt::format("the geometry shader takes {}, but tessellation makes {}", taken,
                           name_of(*program.tessellated)));
    if (!tessellates && assembled_primitive(topology) != geometry.input)
        refuse("topology-mismatch", where,
               fmt::format("the topology is {}, but the geometry shader takes {} ({}:{})", name, taken,
                           geometry.input_where.file.string(), geometry.input_where.line),
               topologies_for(geometry.input));
}

}  // namespace gsplay::planning
