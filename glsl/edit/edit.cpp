#include "glsl/edit/edit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <span>

#include "common/plan/primitives.hpp"
#include "common/shader/lines.hpp"
#include "glsl/decompile.hpp"
#include "glsl/edit/route.hpp"
#include "glsl/front_end.hpp"
#include "glsl/passes/passes.hpp"
#include "glsl/program.hpp"
#include "glsl/reflect/checks.hpp"
#include "glsl/reflect/interface.hpp"
#include "glsl/reflect/resources.hpp"

namespace gsplay::glsl::edit {
namespace {

using Sources = std::map<Stage, std::vector<ShaderSource>>;

std::string with_includes(std::string_view text, const std::map<std::string, std::size_t>& includes,
                          const std::function<void(File&, const Directive&, std::size_t)>& change) {
    File file(text);
    for (const Directive& directive : file.directives)
        if (const auto found = includes.find(file.included(directive).value_or("")); found != includes.end())
            change(file, directive, found->second);
    return file.edited();
}

std::string whole_file(const EditedStage& stage, std::size_t index, std::vector<int>& readings) {
    constexpr int most_readings = 8;  // A guard has long since made it empty.
    if (++readings[index] > most_readings) return {};
    return with_includes(stage.files[index].text, stage.files[index].includes,
                         [&](File& file, const Directive& directive, std::size_t included) {
                             file.erase_lines(directive);
                             const std::string text = plain_text(whole_file(stage, included, readings), {});
                             file.insert(file.line_begin(directive.first), text);
                         });
}

/// A stage that has no text to edit, as one file.
std::unique_ptr<StageFiles> files_for(Stage stage, const std::string& text) {
    return std::make_unique<StageFiles>(std::vector{ShaderSource{.stage = stage, .text = text}},
                                        [](const std::filesystem::path&) { return std::nullopt; });
}

std::vector<Slot> own_slots(const Spirv& module, spv::StorageClass storage) {
    std::vector<Slot> slots = slots_of(module, storage);
    std::erase_if(slots, [](const Slot& slot) { return slot.predefined(); });
    return slots;
}

/// One try at a program, with the stages that are known to need it decompiled.
class ProgramEditor {
public:
    ProgramEditor(const ProgramSource& source, const Sources& sources, const Linked& linked,
                  const Compiled& compiled, const Wishes& wishes, const ReadFile& read)
        : source_(source),
          sources_(sources),
          linked_(linked),
          wishes_(wishes),
          read_(read),
          bindings_(linked.interface) {
        for (const Module& module : compiled.modules) {
            const auto unit = std::ranges::find(linked.units, module.stage, &Unit::stage);
            parts_.push_back({module, Spirv(module.spirv, model_of(module.stage)),
                              unit == linked.units.end() ? nullptr : &*unit,
                              wishes.decompiled.contains(module.stage)});
        }
    }

    std::vector<EditedStage> run() {
        for (Part& part : parts_) {
            blamed = part.module.stage;
            if (part.decompiled) continue;
            part.text = std::make_unique<StageFiles>(sources_.at(blamed), read_);
            for (const Statement& statement : part.text->statements)
                if (const std::optional<std::uint32_t> own = statement.layout_number("binding"))
                    bindings_.reserve(*own);
        }
        std::vector<EditedStage> stages;
        if (wishes_.via != Via::geometry) stages = edit_for_route();
        for (std::size_t i = stages.empty() ? 0 : 2; i < parts_.size(); ++i) {
            blamed = parts_[i].module.stage;
            stages.push_back(edit_stage(i));
            check_compiles(stages.back());
        }
        return stages;
    }

    Stage blamed = Stage::vertex;  ///< The stage that an `Unsafe` is about.

private:
    struct Part {
        const Module& module;
        Spirv compiled;
        const Unit* unit;  ///< Null for a stage that OpenGL supplies.
        bool decompiled;
        std::unique_ptr<StageFiles> text{};
        Locations outputs{};

        [[nodiscard]] std::vector<Slot> slots(spv::StorageClass storage) const {
            return decompiled ? own_slots(compiled, storage) : declared_slots(*unit, storage);
        }
    };

    EditedStage edit_stage(std::size_t index) {
        Part& part = parts_[index];
        const Stage stage = part.module.stage;
        if (part.decompiled) part.text = files_for(stage, decompiled_text(part));
        Shader shader{*part.text, part.decompiled ? part.compiled : part.unit->module, part.decompiled};
        const bool is_last = stage == linked_.interface.last_vertex_stage()->stage;
        part.outputs = locations_of(part.slots(spv::StorageClassOutput));
        if (index > 0) check_joint(parts_[index - 1], part);

        if (!part.decompiled) {
            edit_directives(shader.text);
            rename_words(shader, wishes_.options.color_count);
            Locations inputs = locations_of(part.slots(spv::StorageClassInput));
            write_locations(shader, "in", index > 0 ? parts_[index - 1].outputs : inputs, index > 0);
            write_locations(shader, "out", part.outputs, false,
                            is_last ? source_.captured : std::vector<std::string>());
            write_bindings(shader, bindings_);
            take_samplers_out_of_structs(shader, bindings_);
        }
        if (is_last) mend_outputs(shader, wishes_, flat_outputs(index));
        if (stage == Stage::tess_evaluation && wishes_.plain) mend_tessellation(shader);
        if (stage == Stage::fragment) read_primitive_values(shader.text);
        if (stage == Stage::fragment) mend_fragments(shader, part.unit->module, wishes_, bindings_);
        mend_sampling(shader, flipped_variables(shader.module));
        if (!part.decompiled) gather_loose_uniforms(shader, bindings_);
        return result_of(part);
    }

    [[nodiscard]] EditedStage result_of(const Part& part) const {
        const Stage stage = part.module.stage;
        EditedStage edited{stage, part.text->result()};
        if (!part.decompiled) return edited;
        edited.decompiled = wishes_.decompiled.at(stage);
        edited.files[0].before.clear();
        if (part.unit != nullptr) {
            const ShaderSource& shader = sources_.at(stage)[0];
            edited.files[0].original = shader.file;
            edited.files[0].before = read_(shader.file).value_or(shader.text);
        }
        return edited;
    }

    /// The stages that take the place of the first two.
    std::vector<EditedStage> edit_for_route() {
        std::vector<Shader> shaders;
        for (Part& part : std::span(parts_).first(2)) {
            blamed = part.module.stage;
            if (part.decompiled) part.text = files_for(blamed, decompiled_text(part));
            Shader& shader = shaders.emplace_back(Shader{
                *part.text, part.decompiled ? part.compiled : part.unit->module, part.decompiled, true});
            edit_directives(shader.text, true);
            if (!part.decompiled) rename_words(shader, 0);
        }
        check_joint(parts_[0], parts_[1]);
        share_one_scope(shaders[0], shaders[1]);

        const GeometryLayout& layout = linked_.interface.geometry.value();
        std::vector<Library> libraries;
        for (std::size_t i = 0; i < shaders.size(); ++i) {
            Shader& shader = shaders[i];
            blamed = shader.text.stage;
            if (!shader.decompiled) write_bindings(shader, bindings_);
            if (!shader.decompiled) take_samplers_out_of_structs(shader, bindings_);
            mend_sampling(shader, flipped_variables(shader.module));
            const std::string file = sources_.at(blamed)[0].file.filename().string();
            libraries.push_back(
                {shader, parts_[i].slots(spv::StorageClassInput), parts_[i].slots(spv::StorageClassOutput),
                 make_function(shader, i == 0 ? 0 : vertices_of(layout.input)),
                 file.substr(0, file.find_first_of(".(<$@")) + (i == 0 ? ".vert.glsl" : ".geom.glsl")});
            if (!shader.decompiled) gather_loose_uniforms(shader, bindings_);
        }

        Locations& locations = parts_[1].outputs = locations_of(libraries[1].outputs);
        for (const auto& [which, name] : {std::pair(spv::BuiltInPrimitiveId, "PrimitiveID"),
                                          {spv::BuiltInLayer, "Layer"},
                                          {spv::BuiltInViewportIndex, "ViewportIndex"}})
            if (parts_.size() > 2 && find_built_in(parts_[2].compiled, spv::StorageClassInput, which))
                values_.push_back({name, locations.place(std::string("gl_") + name, 1)});
        const RouteShaders route =
            write_route(libraries[0], libraries[1], layout, locations, values_,
                        !flat_outputs(1).empty() || !values_.empty(), wishes_, bindings_);
        blamed = parts_[1].decompiled ? Stage::vertex : Stage::geometry;
        std::vector<EditedStage> stages;
        for (const auto& [stage, text] : route.texts) {
            EditedStage& edited = stages.emplace_back(EditedStage{stage, {{.text = text}}, "", route.call});
            if (stage != Stage::vertex || route.texts.size() == 1)
                for (std::size_t i = 0; i < libraries.size(); ++i)
                    include(edited, libraries[i].file, result_of(parts_[i]));
            check_compiles(edited);
        }
        return stages;
    }

    /// Makes a stage a file that another includes. They share the files that both include.
    static void include(EditedStage& into, const std::string& name, EditedStage stage) {
        std::vector<std::size_t> places;
        const std::size_t known = into.files.size();
        for (EditedFile& file : stage.files) {
            places.push_back(std::ranges::find(into.files, file.original, &EditedFile::original) -
                             into.files.begin());
            if (places.size() > 1 && places.back() < known) continue;
            places.back() = into.files.size();
            into.files.push_back(std::move(file));
        }
        for (EditedFile& file : std::span(into.files).subspan(known))
            for (auto& included : file.includes) included.second = places[included.second];
        into.files[0].includes[name] = known;
        if (into.decompiled.empty()) into.decompiled = stage.decompiled;
    }

    /// What only a geometry stage can give the fragment shader comes as flat varyings from a route.
    void read_primitive_values(StageFiles& text) const {
        for (const auto& [built_in, location] : values_) {
            const std::string name = text.free_name("gs_" + built_in);
            text.rename_all("gl_" + built_in, name);
            text.declare_for({"gl_" + built_in},
                             fmt::format("layout(location = {}) flat in int {};\n\n", location, name));
        }
    }

    std::string decompiled_text(const Part& part) {
        Spirv module = part.compiled;
        for (const spv::StorageClass storage : {spv::StorageClassUniform, spv::StorageClassUniformConstant}) {
            for (const Id variable : module.variables_in(storage)) {
                const std::string name =
                    storage == spv::StorageClassUniform
                        ? "block " + describe(module, module.type_in(variable)).innermost().name
                        : module.name(variable);
                module.decorate(variable, spv::DecorationDescriptorSet, {bindings_.set(name)});
                module.decorate(variable, spv::DecorationBinding, {bindings_.binding(name)});
            }
        }
        std::string text = to_vulkan_glsl({part.module.stage, module.words()});
        return text.insert(text.find('\n') + 1, fmt::format("// Decompiled, since {}.\n",
                                                            wishes_.decompiled.at(part.module.stage)));
    }

    /// The compiler may have packed or renumbered varyings. Then it must write both stages, or neither.
    void check_joint(const Part& producer, const Part& consumer) {
        if (producer.decompiled == consumer.decompiled) return;
        const std::vector<Slot> compiled = own_slots(producer.compiled, spv::StorageClassOutput);
        const Part& edited = producer.decompiled ? consumer : producer;
        for (const Slot& slot :
             edited.slots(producer.decompiled ? spv::StorageClassInput : spv::StorageClassOutput)) {
            if (!slot.used() || output_feeding(slot, compiled) != nullptr) continue;
            blamed = edited.module.stage;
            throw Unsafe(fmt::format("it shares its varyings with the {} shader, which is decompiled",
                                     name_of((producer.decompiled ? producer : consumer).module.stage)));
        }
    }

    [[nodiscard]] std::vector<Slot> flat_outputs(std::size_t index) const {
        std::vector<Slot> flat;
        if (index + 1 == parts_.size() || !wishes_.rasterises) return flat;
        const std::vector<Slot> outputs = parts_[index].slots(spv::StorageClassOutput);
        const Part& next = parts_[index + 1];
        for (const Slot& input : parts_[index].decompiled
                                     ? own_slots(next.compiled, spv::StorageClassInput)
                                     : declared_slots(*next.unit, spv::StorageClassInput))
            if (const Slot* output = output_feeding(input, outputs);
                output && input.read && input.has(spv::DecorationFlat))
                flat.push_back(*output);
        return flat;
    }

    [[nodiscard]] std::set<std::string> flipped_variables(const Spirv& module) const {
        std::map<std::string, bool> flipped;
        for (const Resource& resource : resources_of(module)) {
            if (resource.leaf.opaque == 0 || !resource.read) continue;
            const bool is_flipped = wishes_.flipped_samplers.contains(resource.leaf.name);
            const bool in_struct = !resource.leaf.member_of.empty();
            const std::string& leaf = resource.leaf.name;
            if (flipped
                    .emplace(in_struct ? leaf.substr(0, leaf.find('[')) : module.name(resource.variable),
                             is_flipped)
                    .first->second != is_flipped)
                refuse("cannot-flip", {sources_.at(blamed)[0].file},
                       fmt::format("the array of {} holds both targets, which are upside down, and textures",
                                   resource.leaf.name),
                       "Give each kind an array of its own, or export with --flip none.");
        }
        std::set<std::string> names;
        for (const auto& [name, is_flipped] : flipped)
            if (is_flipped) names.insert(name);
        return names;
    }

    static void check_compiles(const EditedStage& stage) {
        Diagnostics errors;
        const ShaderSource whole{.stage = stage.stage, .text = plain_text(whole_text(stage), {})};
        const std::optional<Unit> unit = read_ported_stage({whole}, errors);
        if (!unit) throw Unsafe(fmt::format("glslc refuses it: {}", errors.all().at(0).cause));
        for (const Instruction& each : unit->module.preamble)
            if (const std::string name = each.op == spv::OpExtension ? string_at(each.operands, 0) : "";
                name.starts_with("SPV_AMD") || name.starts_with("SPV_NV"))
                throw Unsafe(fmt::format("it would need {}, which is one maker's", name));
    }

    const ProgramSource& source_;
    const Sources& sources_;
    const Linked& linked_;
    const Wishes& wishes_;
    const ReadFile& read_;
    Bindings bindings_;
    std::vector<Part> parts_;
    std::vector<PrimitiveValue> values_;
};

EditedStage as_it_is(const std::vector<ShaderSource>& shaders, const ReadFile& read) {
    const ShaderSource& shader = shaders[0];
    if (!shader.spirv.empty())
        return {
            shader.stage, {{shader.file, "", to_vulkan_glsl({shader.stage, shader.spirv})}}, "it is SPIR-V"};
    StageFiles text(shaders, read);
    edit_directives(text);
    return {shader.stage, text.result()};
}

}  // namespace

std::vector<EditedStage> edit_program(const ProgramSource& source, Wishes wishes, const ReadFile& read) {
    Sources sources;
    for (const ShaderSource& shader : source.shaders) sources[shader.stage].push_back(shader);
    if (source.ported) {
        std::vector<EditedStage> stages;
        for (const auto& files : sources) stages.push_back(as_it_is(files.second, read));
        return stages;
    }

    Units units;
    for (const auto& files : sources) {
        Diagnostics errors;
        std::optional<Unit> unit = read_opengl_stage(files.second, {}, errors);
        if (!unit) throw Refusal(errors.all().at(0));
        bind_locations(*unit, source.locations);
        units.push_back(std::move(*unit));
    }
    const Linked linked = link(std::move(units), false);
    const Compiled compiled = compile_for_draw(linked, wishes.options, source.captured);
    for (const Module& module : compiled.modules)
        if (!sources.contains(module.stage))
            wishes.decompiled[module.stage] = "OpenGL needs no such shader, and Vulkan does";

    for (;;) {
        ProgramEditor editor(source, sources, linked, compiled, wishes, read);
        try {
            return editor.run();
        } catch (const Unsafe& unsafe) {
            if (!wishes.decompiled.emplace(editor.blamed, unsafe.what()).second)
                refuse(
                    "shader-unsupported",
                    {(sources.contains(editor.blamed) ? sources.at(editor.blamed) : source.shaders)[0].file},
                    fmt::format("the {} shader cannot be written as Vulkan GLSL: {}", name_of(editor.blamed),
                                unsafe.what()));
        }
    }
}

std::string with_includes_named(const EditedFile& file, const std::function<std::string(std::size_t)>& name) {
    return with_includes(file.text, file.includes,
                         [&](File& text, const Directive& directive, std::size_t included) {
                             text.rename(directive.first + 2, '"' + name(included) + '"');
                         });
}

std::string whole_text(const EditedStage& stage) {
    std::vector<int> readings(stage.files.size());
    return whole_file(stage, 0, readings);
}

}  // namespace gsplay::glsl::edit
