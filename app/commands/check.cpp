#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/results.hpp"
#include "app/worker/pool.hpp"
#include "common/base/text.hpp"

namespace gsplay::commands {
namespace {

std::string uniform_source(const UniformSlot& slot) {
    constexpr std::array<std::string_view, 5> origins{"the scene", "--set", "supplied", "its initialiser",
                                                      "nothing sets it, so it is zero"};
    const std::string_view origin = origins.at(static_cast<std::size_t>(slot.origin));
    if (slot.note.empty() || slot.note == origin) return std::string(origin);
    return fmt::format("{} ({})", origin, slot.note);
}

void list_value_sources(const std::string& draw, const Bindings& bindings,
                        std::vector<ValueSource>& sources) {
    const ProgramInterface& interface = bindings.program->interface;
    if (const StageInterface* vertex = interface.find(Stage::vertex)) {
        for (const Varying& input : vertex->inputs) {
            const auto fed = std::ranges::find(bindings.attributes, input.name, &AttributeBinding::name);
            const bool has_data = fed != bindings.attributes.end();
            sources.push_back(
                {draw, "in", name_of(input.type), input.name, has_data ? fed->note : "not read"});
        }
    }
    for (const UniformSlot& slot : bindings.uniforms) {
        const auto declared = std::ranges::find(interface.uniforms, slot.name, &Uniform::name);
        const bool unread = declared != interface.uniforms.end() && !declared->read;
        sources.push_back({draw, "uniform", name_of(slot.type), slot.name,
                           unread && slot.origin == Origin::unset ? "not read" : uniform_source(slot)});
    }
    for (const TextureBinding& texture : bindings.textures)
        sources.push_back({draw, "uniform", "sampler", texture.name, texture.note});
    for (const StorageBinding& block : bindings.storage)
        sources.push_back({draw, "buffer", "block", block.name, block.note});
    for (const auto& [name, value] : bindings.program->source.constants) {
        const auto constant = std::ranges::find(interface.constants, name, &SpecialisationConstant::name);
        sources.push_back(
            {draw, "const", name_of(ValueType{constant->scalar}), name, fmt::format("{}", value)});
    }
}

/// What a convention makes up for is no fault while that convention is on.
void add_findings(const Program& program, Conventions conventions, SceneResult& result) {
    for (const ProgramInterface::Finding& finding : program.interface.findings) {
        const std::optional<Convention> convention = convention_named(finding.diagnostic.id);
        Diagnostic found = finding.diagnostic;
        if (convention && found.cause.find(found.id) == std::string::npos)
            found.cause += fmt::format(" ({})", found.id);
        (convention && conventions.has(*convention) ? result.notes : result.diagnostics).add(found);
    }
}

void describe_draws(const Plan& plan, Conventions conventions, SceneResult& result) {
    std::set<std::pair<int, const Program*>> described;
    for (const Draw& draw : plan.draws) {
        // One draw of the scene may be thousands of objects in the plan. The first stands for them.
        if (draw.built_in || !described.emplace(draw.where.line, draw.bindings.program.get()).second)
            continue;
        if (!draw.bindings.program->source.ported) {
            list_value_sources(draw.name, draw.bindings, result.sources);
            add_findings(*draw.bindings.program, conventions, result);
        }
        if (!draw.vulkan_bindings().program->source.ported) continue;
        list_value_sources(draw.name + ", on Vulkan", draw.port->bindings, result.sources);
        add_findings(*draw.port->bindings.program, draw.port->conventions & conventions, result);
    }
}

/// Where a file could not be read, or the fault is the command line's or the machine's, there is no answer.
bool is_fault_in_a_file(const Diagnostic& diagnostic) {
    constexpr std::array<std::string_view, 3> others{"missing-file", "unreadable-file", "validation"};
    return diagnostic.severity == Severity::warning ||
           (!diagnostic.where.file.empty() && std::ranges::find(others, diagnostic.id) == others.end());
}

void print_value_sources(const std::vector<ValueSource>& sources) {
    const auto declaration = [](const ValueSource& value) {
        return fmt::format("{} {} {}", value.kind, value.type, value.name);
    };
    std::size_t width = 0;
    for (const ValueSource& value : sources) width = std::max(width, declaration(value).size());
    std::string_view draw;
    for (const ValueSource& value : sources) {
        if (value.draw != draw) fmt::print("  {}\n", one_line(value.draw));
        draw = value.draw;
        fmt::print("    {:<{}}  {}\n", declaration(value), width, one_line(value.source));
    }
}

}  // namespace

SceneResult check_scene(Renderers& renderers, const Job& job, const Progress& progress) {
    Loaded loaded;
    SceneResult result = renderers.load_on_either(job.scene, loaded);
    if (loaded.plan) describe_draws(*loaded.plan, renderers.options().conventions, result);
    renderers.add_validation(result);
    const Diagnostics missing = renderers.missing_apis();
    for (const Diagnostic& error : missing.all()) result.fail(error);
    add_faults(renderers, job, loaded.plan, result, progress);
    if (result.verdict == Verdict::error && std::ranges::all_of(result.diagnostics.all(), is_fault_in_a_file))
        result.verdict = Verdict::wrong;
    return result;
}

Exit check(const Options& options) {
    const std::vector<SceneRef> scenes = find_scenes_or_examples(options.arguments);
    ResultPrinter printer(scenes, options);
    const auto print_result = [&](const SceneResult& result) {
        printer.print_diagnostics(result);
        const std::size_t warnings =
            std::ranges::count(result.diagnostics.all(), Severity::warning, &Diagnostic::severity);
        const bool only_warnings = result.verdict == Verdict::passed && warnings > 0;
        printer.print_line(result, name_of(result.verdict),
                           only_warnings ? counted(warnings, "warning") : result_text(result));
        if (!options.json) print_value_sources(result.sources);
    };
    const std::vector<SceneResult> results =
        run_batch(jobs_for(Task::check, options, scenes), make_work(), print_result);

    printer.print_summary(results);
    return exit_code(results, options);
}

}  // namespace gsplay::commands
