#include "glsl/reflect/specialisation.hpp"

#include <bit>

#include "glsl/spirv/types.hpp"

namespace gsplay::glsl {
namespace {

std::optional<SpecialisationConstant> specialisation_of(const Spirv& module, const Instruction& definition) {
    const std::optional<std::uint32_t> id = module.decoration(definition.id, spv::DecorationSpecId);
    if (!id) return std::nullopt;
    const std::string name = module.name(definition.id);
    return SpecialisationConstant{name.empty() ? std::to_string(*id) : name, *id,
                                  describe(module, definition.type).value.scalar};
}

void set_default(Instruction& constant, Scalar scalar, double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    if (scalar == Scalar::boolean)
        constant.op = value != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse;
    else if (scalar == Scalar::real64)
        constant.operands = {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
    else if (scalar == Scalar::real)
        constant.operands = {std::bit_cast<std::uint32_t>(static_cast<float>(value))};
    else
        constant.operands = {static_cast<std::uint32_t>(static_cast<std::int64_t>(value))};
}

void fix_view_index(Spirv& module, std::uint32_t view) {
    for (const Id input : module.variables_in(spv::StorageClassInput)) {
        if (module.decoration(input, spv::DecorationBuiltIn) != spv::BuiltInViewIndex) continue;
        const Id number = module.intern(spv::OpConstant, module.type_in(input), {view});
        for (Function& function : module.functions)
            for (Instruction& each : function.body)
                if (each.op == spv::OpLoad && each[0] == input)
                    each.op = spv::OpCopyObject, each.operands = {number};
        module.remove_variable(input);
    }
    std::erase(module.capabilities, spv::CapabilityMultiView);
}

}  // namespace

std::vector<SpecialisationConstant> constants_of(const Spirv& module) {
    std::vector<SpecialisationConstant> constants;
    for (const Instruction& definition : module.definitions())
        if (const auto constant = specialisation_of(module, definition)) constants.push_back(*constant);
    return constants;
}

void specialise_port(Spirv& module, const ProgramSource& source) {
    for (const Instruction& definition : module.definitions())
        if (const auto constant = specialisation_of(module, definition);
            constant && source.constants.contains(constant->name))
            set_default(module.edit_definition(definition.id), constant->scalar,
                        source.constants.at(constant->name));
    if (source.view) fix_view_index(module, *source.view);
}

}  // namespace gsplay::glsl
