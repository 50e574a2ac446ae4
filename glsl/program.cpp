#include "glsl/program.hpp"

#include <algorithm>

#include "glsl/passes/passes.hpp"
#include "glsl/reflect/checks.hpp"
#include "glsl/reflect/findings.hpp"
#include "glsl/reflect/interface.hpp"
#include "glsl/reflect/layout.hpp"
#include "glsl/trace/instrument.hpp"

namespace gsplay::glsl {
namespace {

/// A block's members go by the block's name if it has an instance name, which only some stages may give it.
void share_instance_names(Units& units) {
    std::map<std::string, std::string> instances;
    for (Unit& unit : units) {
        for (const Id block : unit.module.variables_in(spv::StorageClassUniform)) {
            const std::string name = innermost_type(unit.module, block).name;
            const std::string& first = instances.emplace(name, unit.module.name(block)).first->second;
            if (first.empty() != unit.module.name(block).empty()) unit.module.set_name(block, first);
        }
    }
}

/// A uniform array with no size is as long as the highest index of any stage needs.
void share_array_lengths(Units& units) {
    std::map<std::string, std::uint32_t> longest;
    for (const Unit& unit : units) {
        for (const Id uniform : unit.module.variables_in(spv::StorageClassUniformConstant)) {
            std::uint32_t& length = longest[unit.module.name(uniform)];
            length = std::max(length, unit.module.length_of(unit.module.type_in(uniform)));
        }
    }
    for (Unit& unit : units) {
        Spirv& module = unit.module;
        for (const Id uniform : module.variables_in(spv::StorageClassUniformConstant)) {
            const std::string name = module.name(uniform);
            if (!unit.declaration(name).unsized || module.length_of(module.type_in(uniform)) == longest[name])
                continue;
            const Id type = module.array_type(module.part_of(module.type_in(uniform), 0), longest[name]);
            module.variables[uniform].type =
                module.intern(spv::OpTypePointer, 0, {spv::StorageClassUniformConstant, type});
        }
    }
}

bool has_stage(const Units& units, Stage stage) {
    return std::ranges::count(units, stage, &Unit::stage) > 0;
}

bool lacks_control_stage(const Units& units) {
    return has_stage(units, Stage::tess_evaluation) && !has_stage(units, Stage::tess_control);
}

bool reads_depth_range(const Unit& unit) {
    return std::ranges::any_of(unit.module.variables_in(spv::StorageClassUniformConstant),
                               [&](Id variable) { return unit.module.name(variable) == "gl_DepthRange"; });
}

Unit* last_vertex_stage(Units& units) {
    Unit* last = nullptr;
    for (Unit& unit : units)
        if (unit.stage != Stage::fragment && unit.stage != Stage::compute) last = &unit;
    return last;
}

void rewrite_declarations(Units& units, const Options& options) {
    for (Unit& unit : units) {
        translate_built_ins(unit.module, options);
        remove_feedback_layout(unit.module);
        lower_rectangles(unit.module);
        lower_array_selections(unit.module);
        match_block_types(unit.module);
    }
    gather_uniforms(units);
    assign_bindings(units);
}

void rewrite_stage(Unit& unit, const Options& options) {
    if (options.conventions.has(Convention::arithmetic_order) && options.arithmetic != Arithmetic::plain)
        order_arithmetic(unit.module, options.arithmetic);
    if (options.workarounds.unsigned_remainders) make_remainders_unsigned(unit.module);
    if (options.workarounds.components_in_turn && unit.stage == Stage::tess_control)
        branch_on_component_index(unit.module);
    if (unit.stage == Stage::geometry)
        lower_emits(unit.module,
                    options.conventions.has(Convention::kept_outputs) || options.changes_position());
    if (unit.stage != Stage::fragment) return;
    adjust_fragment_coordinates(unit.module, options);
    locate_fragment_outputs(unit, options.color_count);
}

void rewrite_program(Linked& program, const Options& options, const std::vector<std::string>& captured) {
    Units& units = program.units;
    if (lacks_control_stage(units)) {
        const auto evaluation = std::ranges::find(units, Stage::tess_evaluation, &Unit::stage);
        units.insert(evaluation,
                     pass_through_control_stage(*evaluation, options.patch_vertices, options.default_levels));
    }
    if (options.workarounds.tables_as_uniforms) make_tables_uniforms(units, program.interface.uniforms);
    rewrite_declarations(units, options);
    match_per_vertex_blocks(units, options.draws_points && options.conventions.has(Convention::point_size),
                            options.viewport_scale != 1);
    locate_first_inputs(units[0]);
    for (Unit& unit : units) in_file(unit.text->files[0], [&] { rewrite_stage(unit, options); });

    for (std::size_t i = 0; i < units.size() && units[i].stage != Stage::fragment; ++i) {
        Unit& unit = units[i];
        Unit* next = i + 1 < units.size() ? &units[i + 1] : nullptr;
        in_file(unit.text->files[0], [&] {
            const bool last = &unit == last_vertex_stage(units);
            const PackedOutputs packed =
                connect_stages(unit, next, last ? captured : std::vector<std::string>());
            if (!last) return;
            capture_outputs(unit.module, captured, packed, options.changes_position());
            apply_vertex_state(unit.module, options, program.interface.writes_point_size);
            if (unit.stage != Stage::geometry) return;
            fit_output_budget(unit.module);
            if (!options.workarounds.no_surplus_strips) return;
            if (program.interface.geometry.value().surplus_strips) drop_surplus_strips(unit.module);
            // lavapipe draws from uninitialised memory if its optimiser leaves no use of a vertex stream.
            at_start(unit.module, [](Code& code) { code.statement(spv::OpEndPrimitive); });
        });
    }
    for (Unit& unit : units) unit.module.remove_unused_types();
}

void check_stages(const Linked& program) {
    const Units& units = program.units;
    const auto file_of = [&](Stage stage) {
        return Location{std::ranges::find(units, stage, &Unit::stage)->text->files[0].file};
    };
    if (has_stage(units, Stage::tess_control) && !has_stage(units, Stage::tess_evaluation))
        refuse("shader-link", file_of(Stage::tess_control),
               "a tessellation control shader needs an evaluation shader");
    if (program.ported && lacks_control_stage(units))
        refuse("shader-link", file_of(Stage::tess_evaluation),
               "Vulkan has no default tessellation levels, so an evaluation shader needs a control shader",
               "Add one that copies gl_in to gl_out and writes gl_TessLevelOuter and gl_TessLevelInner.");
}

/// A port's code stays as it is.
void prepare_port(Units& units, const std::vector<std::string>& captured) {
    for (Unit& unit : units) {
        use_layer_extension(unit.module);
        if (unit.stage != Stage::compute) declare_storage_read_only(unit.module);
    }
    if (units[0].stage == Stage::vertex) {
        Spirv& module = units[0].module;
        const Usage usage(module);
        for (const Id input : module.variables_in(spv::StorageClassInput))
            if (!usage.reads(input)) std::erase(module.entry.interface, input);
    }
    if (Unit* last = last_vertex_stage(units))
        in_file(last->text->files[0], [&] { capture_outputs(last->module, captured, {}, false); });
}

}  // namespace

Linked link(Units units, bool ported) {
    // A mesh shader stands before the fragment shader. A compute shader stays last, and is joined to no
    // stage.
    std::stable_partition(units.begin(), units.end(),
                          [](const Unit& unit) { return unit.stage == Stage::mesh; });
    std::vector<ProgramInterface::Finding> changes;
    if (!ported) {
        for (Unit& unit : units)
            in_file(unit.text->files[0], [&] {
                if (const auto change = lower_changed_parameters(unit.module, unit.text->mesa_release > 0))
                    changes.push_back(changed_parameter(unit, *change));
                specialise_functions(unit.module);
            });
        share_instance_names(units);
        share_array_lengths(units);
    }
    check_link(units, ported);
    ProgramInterface interface = interface_of(units, ported);
    interface.findings = findings_in(units);
    interface.findings.insert(interface.findings.end(), changes.begin(), changes.end());
    return {std::move(units), std::move(interface), ported};
}

Options options_that_matter(const Linked& program, Options options) {
    if (program.ported) return {};
    const Unit& last = program.units.back();
    if (!last.module.mode(spv::ExecutionModeOriginUpperLeft)) options.target_height = 0;
    if (!lacks_control_stage(program.units)) {
        options.patch_vertices = Options().patch_vertices;
        options.default_levels = {};
    }
    if (std::ranges::none_of(program.units, reads_depth_range)) options.depth_range = Options().depth_range;
    if (!options.draws_points) {
        options.point_origin_at_bottom = false;
        options.point_size = 1;
        options.program_point_size = false;
    }
    return options;
}

Compiled compile_for_draw(Linked program, const Options& options, const std::vector<std::string>& captured,
                          const std::optional<Instrumentation>& instrumentation) {
    check_stages(program);
    if (program.ported) prepare_port(program.units, captured);
    std::shared_ptr<LogLayout> log;
    if (instrumentation)
        log = std::make_shared<LogLayout>(instrument(program.units, *instrumentation, program.ported));
    if (!program.ported) rewrite_program(program, options, captured);
    if (log) bind_log(program.units, *log);
    Compiled compiled = layout_of(program.units, program.interface);
    compiled.log = log;
    for (std::size_t i = 0; i < compiled.modules.size(); ++i)
        if (const auto fault = validation_fault(compiled.modules[i].spirv))
            refuse("shader-unsupported", {program.units[i].text->files[0].file},
                   "this shader does not become valid SPIR-V for Vulkan: " + *fault);
    if (compiled.modules.back().stage == Stage::compute)
        std::rotate(compiled.modules.begin(), compiled.modules.end() - 1, compiled.modules.end());
    return compiled;
}

}  // namespace gsplay::glsl
