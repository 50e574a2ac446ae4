#include <algorithm>
#include <span>

#include "glsl/passes/passes.hpp"
#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl {
namespace {

void write_levels(Code& code, spv::BuiltIn which, std::string_view name, std::span<const float> values) {
    const auto count = static_cast<std::uint32_t>(values.size());
    Spirv& module = code.module;
    const Id levels =
        module.add_variable(module.array_type(module.float_type(), count), spv::StorageClassOutput, name);
    module.decorate(levels, spv::DecorationBuiltIn, {which});
    module.decorate(levels, spv::DecorationPatch);
    for (std::uint32_t i = 0; i < count; ++i)
        code.store(code.within({levels}, {i}), module.float_constant(values[i]));
}

Id add_output_like(Spirv& module, const Slot& input, std::uint32_t vertices) {
    const Id type = module.array_type(module.part_of(module.type_in(input.variable), 0), vertices);
    const Id output = module.add_variable(type, spv::StorageClassOutput, "");
    module.copy_notes(input.variable, output);
    if (input.built_in) module.set_name(output, "gl_out");
    return output;
}

/// Each invocation copies its own vertex.
void copy_inputs(Code& code, const std::vector<Slot>& inputs, std::uint32_t vertices) {
    Spirv& module = code.module;
    const Id number = module.add_variable(module.int_type(), spv::StorageClassInput, "gl_InvocationID");
    module.decorate(number, spv::DecorationBuiltIn, {spv::BuiltInInvocationId});
    const Id invocation = code.load({number});

    std::map<Id, Id> outputs;
    for (const Slot& input : inputs) {
        Id& output = outputs[input.variable];
        if (output == 0) output = add_output_like(module, input, vertices);
        for (std::vector<std::uint32_t> element : all_indices(input.blocks)) {
            element.insert(element.begin(), 0);
            Path from = input.path(code, element);
            from.indices[0] = invocation;
            code.store({output, from.indices}, code.load(from));
        }
    }
}

}  // namespace

Unit pass_through_control_stage(const Unit& evaluation, std::uint32_t vertices, const TessLevels& levels) {
    // The evaluation stage already declares the right inputs, so its module is emptied of all else.
    Unit control{Stage::tess_control, evaluation.module, evaluation.text};
    Spirv& module = control.module;
    std::vector<Slot> inputs = slots_of(module, spv::StorageClassInput);
    std::erase_if(inputs, [](const Slot& input) { return !input.read || input.vertices == 0; });
    for (const auto& variable : evaluation.module.variables)
        if (std::ranges::count(inputs, variable.first, &Slot::variable) == 0)
            module.remove_variable(variable.first);
    module.main().body.clear();
    module.remove_uncalled_functions();
    module.entry.model = spv::ExecutionModelTessellationControl;
    module.modes.clear();
    module.set_mode(spv::ExecutionModeOutputVertices, {vertices});

    Code code{module, module.main().body};
    code.label(module.new_id());
    copy_inputs(code, inputs, vertices);
    write_levels(code, spv::BuiltInTessLevelOuter, "gl_TessLevelOuter", levels.outer);
    write_levels(code, spv::BuiltInTessLevelInner, "gl_TessLevelInner", levels.inner);
    code.statement(spv::OpReturn);
    return control;
}

}  // namespace gsplay::glsl
