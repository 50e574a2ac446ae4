#include "glsl/reflect/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/reflect/interface.hpp"
#include "glsl/reflect/storage.hpp"
#include "glsl/text/limits.hpp"

namespace gsplay::glsl {
namespace {

Id without_arrays(const Spirv& module, Id type) {
    while (module.definition(type).op == spv::OpTypeArray ||
           module.definition(type).op == spv::OpTypeRuntimeArray)
        type = module.definition(type)[0];
    return type;
}

void check_variable(const Unit& unit, Id variable) {
    const Spirv& module = unit.module;
    const Instruction& type = module.definition(without_arrays(module, module.type_in(variable)));
    const auto refuse_kind = [&](std::string_view kind, const std::string& name, std::string remedy) {
        refuse("shader-unsupported", unit.where(name),
               fmt::format("{} are not supported, and '{}' is one", kind, name), std::move(remedy));
    };
    if (is_storage_block(module, variable))
        refuse_kind("storage buffers", module.name(type.id),
                    "Use a uniform block, a texture or captured vertices.");
    if (module.storage_of(variable) == spv::StorageClassUniform && module.type_in(variable) != type.id &&
        module.part_of(module.type_in(variable), 0) != type.id)
        refuse_kind("arrays of arrays of uniform blocks", module.name(type.id), "Make it a single array.");
    constexpr std::uint32_t used_without_sampler = 2;
    if (type.op == spv::OpTypeImage && type[5] == used_without_sampler)
        refuse_kind(type[1] == spv::DimSubpassData ? "subpass inputs" : "images for load and store",
                    module.name(variable),
                    "Draw into a target, and read it through a sampler in a later pass.");
    try {
        describe(module, module.type_in(variable));
    } catch (Refusal& refusal) {
        refusal.diagnostic.where = unit.where(module.name(variable));
        throw;
    }
}

/// Drivers inline every call, so a few lines can stand for more code than any of them can hold.
class InlinedSizes {
public:
    explicit InlinedSizes(const Unit& unit) : unit_(unit) {}

    std::size_t of(Id function, std::size_t depth) {
        if (const auto known = sizes_.find(function); known != sizes_.end()) return known->second;
        std::size_t size = 0;
        for (const Instruction& each : unit_.module.function(function).body) {
            if (depth > limits::nesting)
                refuse("past-limit", unit_.where(each),
                       fmt::format("calls nest more than {} deep", limits::nesting));
            size += each.op == spv::OpFunctionCall ? of(each[0], depth + 1) : 1;
            if (size > limits::instructions)
                refuse("past-limit", unit_.where(each),
                       fmt::format("with its calls inlined, the shader has more than {} instructions",
                                   limits::instructions));
        }
        return sizes_[function] = size;
    }

private:
    const Unit& unit_;
    std::map<Id, std::size_t> sizes_;
};

void check_instruction(const Unit& unit, const Instruction& instruction) {
    const Spirv& module = unit.module;
    if ((instruction.op == spv::OpEmitStreamVertex || instruction.op == spv::OpEndStreamPrimitive) &&
        module.constant(instruction[0]) != 0U)
        refuse("shader-unsupported", unit.where(instruction),
               "vertex streams other than 0 are not supported");
    if (instruction.op != spv::OpVariable) return;
    std::uint64_t elements = 1;
    for (Id type = module.definition(instruction.type)[1]; module.definition(type).op == spv::OpTypeArray;
         type = module.definition(type)[0]) {
        elements *= module.constant(module.definition(type)[1]).value_or(1);
        if (elements > limits::components)
            refuse("past-limit", unit.where(instruction),
                   fmt::format("array '{}' has more than {} elements", module.name(instruction.id),
                               limits::components));
    }
}

void check_color_outputs(const Unit& unit) {
    std::vector<Slot> written = slots_of(unit.module, spv::StorageClassOutput);
    std::erase_if(written, [](const Slot& output) { return !output.written || output.built_in; });
    if (written.size() > 1 && std::ranges::any_of(written, &Slot::predefined))
        refuse("shader-link", {},
               fmt::format("the shader writes both '{}' and '{}'", written[0].name, written[1].name),
               "Write gl_FragColor, gl_FragData or outputs of your own, but only one kind.");
}

std::string label_of(const Slot& slot) {
    return slot.block.empty() ? slot.name : slot.block + "." + slot.name;
}

[[noreturn]] void refuse_unfed(const Unit& producer, const Unit& consumer, const Slot& input,
                               const std::vector<Slot>& outputs, bool ported) {
    refuse("shader-link", consumer.where(declaration_of(consumer, input)),
           fmt::format("the {} shader reads '{}', but the {} shader has no output {}",
                       name_of(consumer.stage), label_of(input), name_of(producer.stage),
                       ported ? fmt::format("at location {}", input.location.value_or(0)) : "of that name"),
           list_of_outputs(outputs));
}

[[noreturn]] void refuse_mismatch(const Unit& producer, const Slot& output, const Unit& consumer,
                                  const Slot& input) {
    refuse("shader-link", consumer.where(declaration_of(consumer, input)),
           fmt::format("input '{}' of the {} shader is {}, but output '{}' of the {} shader is {}",
                       label_of(input), name_of(consumer.stage), spelling(input.vertex_type()),
                       label_of(output), name_of(producer.stage), spelling(output.vertex_type())));
}

[[noreturn]] void refuse_crossed(const Unit& producer, const Slot& output, const Unit& consumer,
                                 const Slot& input) {
    const Location other = producer.where(declaration_of(producer, output));
    refuse("shader-link", consumer.where(declaration_of(consumer, input)),
           fmt::format(
               "the {} shader reads '{}' at location {}, but the {} shader writes it at location {} ({}{})",
               name_of(consumer.stage), label_of(input), input.location.value_or(0), name_of(producer.stage),
               output.location.value_or(0), other.file.filename().string(),
               other.line > 0 ? fmt::format(":{}", other.line) : ""),
           "Vulkan joins stages by location and not by name: give both the same one.");
}

void check_varyings(const Unit& producer, const Unit& consumer) {
    const std::vector<Slot> outputs = declared_slots(producer, spv::StorageClassOutput);
    for (const Slot& input : declared_slots(consumer, spv::StorageClassInput)) {
        const Slot* output = output_feeding(input, outputs);
        // Drivers link a plain input that no output feeds, so that is only a finding.
        if (output == nullptr && input.read && !input.block.empty())
            refuse_unfed(producer, consumer, input, outputs, false);
        if (output != nullptr && (input.read || output->written) &&
            !same_shape(output->vertex_type(), input.vertex_type()))
            refuse_mismatch(producer, *output, consumer, input);
    }
}

/// Vulkan matches by location alone, and lets an input take the first components of a vector.
void check_ported_varyings(const Unit& producer, const Unit& consumer) {
    const std::vector<Slot> outputs = declared_slots(producer, spv::StorageClassOutput);
    for (const Slot& input : declared_slots(consumer, spv::StorageClassInput)) {
        if (!input.read || !input.location) continue;
        const auto output = std::ranges::find_if(outputs, [&](const Slot& each) {
            return each.location == input.location && each.component == input.component;
        });
        Type cut = output != outputs.end() ? output->vertex_type() : Type();
        if (cut.value.columns == 1) cut.value.rows = std::min(cut.value.rows, input.type.value.rows);
        if (output != outputs.end() && same_shape(cut, input.vertex_type())) continue;
        if (const auto meant = std::ranges::find(outputs, input.name, &Slot::name);
            meant != outputs.end() && meant->location != input.location)
            refuse_crossed(producer, *meant, consumer, input);
        if (output == outputs.end()) refuse_unfed(producer, consumer, input, outputs, true);
        refuse_mismatch(producer, *output, consumer, input);
    }
}

bool same_members(const Type& a, const Type& b) {
    return a.field == b.field && a.offset == b.offset && a.kind == b.kind && a.value == b.value &&
           a.length == b.length && std::ranges::equal(a.parts, b.parts, same_members);
}

/// Stages share a uniform or a block of one name, so they must agree on all of it.
void check_shared_uniforms(const Units& units) {
    std::map<std::pair<spv::StorageClass, std::string>, std::pair<Type, const Unit*>> seen;
    for (const Unit& unit : units) {
        for (const spv::StorageClass storage : {spv::StorageClassUniform, spv::StorageClassUniformConstant}) {
            for (const Id variable : unit.module.variables_in(storage)) {
                const Type type = describe(unit.module, unit.module.type_in(variable));
                const bool block = storage == spv::StorageClassUniform;
                const std::string name = block ? type.innermost().name : unit.module.name(variable);
                const auto& first = seen.try_emplace({storage, name}, type, &unit).first->second;
                if (same_members(first.first, type)) continue;
                const std::string other = spelling(first.first);
                refuse(
                    "shader-link", unit.where(name),
                    fmt::format("uniform {}'{}' is {} here, but {} in the {} shader", block ? "block " : "",
                                name, spelling(type), other == spelling(type) ? "has other members" : other,
                                name_of(first.second->stage)),
                    "All stages share one uniform of a name. Declare it alike, or rename one.");
            }
        }
    }
}

}  // namespace

void check_features(const Unit& unit, bool ported) {
    for (const auto& variable : unit.module.variables)
        if (!ported || !is_storage_block(unit.module, variable.first)) check_variable(unit, variable.first);
    for (const Function& function : unit.module.functions)
        for (const Instruction& instruction : function.body) check_instruction(unit, instruction);
    if (unit.stage == Stage::fragment) check_color_outputs(unit);
    InlinedSizes(unit).of(unit.module.entry.function, 0);
}

void check_link(const Units& units, bool ported) {
    for (std::size_t i = 1; i < units.size() && units[i].stage != Stage::compute; ++i) {
        const bool evaluation_missing =
            units[i - 1].stage == Stage::tess_control && units[i].stage != Stage::tess_evaluation;
        if (!evaluation_missing) (ported ? check_ported_varyings : check_varyings)(units[i - 1], units[i]);
    }
    if (!ported) check_shared_uniforms(units);
}

std::string list_of_outputs(const std::vector<Slot>& outputs) {
    std::string names;
    for (const Slot& output : outputs) {
        names += (names.empty() ? "" : ", ") + label_of(output);
        if (output.location) names += fmt::format(" at location {}", *output.location);
    }
    return names.empty() ? "That shader has no outputs of its own."
                         : fmt::format("That shader's outputs are: {}.", names);
}

const Slot* output_feeding(const Slot& input, const std::vector<Slot>& outputs) {
    for (const Slot& output : outputs)
        if (input.location && output.location == input.location && output.component == input.component)
            return &output;
    for (const Slot& output : outputs)
        if (output.block == input.block && output.name == input.name && !(input.location && output.location))
            return &output;
    return nullptr;
}

}  // namespace gsplay::glsl
