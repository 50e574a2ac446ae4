#include "glsl/lower/linking.hpp"

#include <algorithm>
#include <spirv-tools/linker.hpp>
#include <stdexcept>

namespace gsplay::glsl {
namespace {

void set_linkage(Spirv& module, Id id, std::string_view name, spv::LinkageType linkage) {
    Operands values = with_string({}, name);
    values.push_back(linkage);
    module.decorate(id, spv::DecorationLinkageAttributes, values);
    module.require(spv::CapabilityLinkage);
}

Function function_head(Spirv& module) {
    const Id nothing = module.intern(spv::OpTypeVoid, 0, {});
    const Id signature = module.intern(spv::OpTypeFunction, 0, {nothing});
    return {{spv::OpFunction, nothing, module.new_id(), {spv::FunctionControlMaskNone, signature}}};
}

/// Exports all that the main module has, but for the functions that a library replaces.
void open_to(Spirv& main, std::span<const Spirv> libraries) {
    std::set<std::string> replaced;
    for (const Spirv& library : libraries)
        for (const Function& function : library.functions)
            if (!function.body.empty() &&
                library.decoration(function.head.id, spv::DecorationLinkageAttributes))
                replaced.insert(library.name(function.head.id));
    for (Function& function : main.functions) {
        if (function.head.id == main.entry.function) continue;
        const std::string signature = main.name(function.head.id);
        const std::string name = signature.substr(0, signature.find('('));
        if (replaced.contains(name)) function.body.clear();
        set_linkage(main, function.head.id, name,
                    function.body.empty() ? spv::LinkageTypeImport : spv::LinkageTypeExport);
    }
    for (const Id variable : main.variables_in(spv::StorageClassPrivate))
        set_linkage(main, variable, main.name(variable), spv::LinkageTypeExport);
}

/// Two stages each declare the uniforms that they share.
void merge_descriptors(Spirv& module) {
    std::map<Operands, Id> first_of;
    std::map<Id, Id> merged;
    for (const auto& [id, variable] : module.variables) {
        const auto binding = module.decoration(id, spv::DecorationBinding);
        if (!binding) continue;
        const std::uint32_t set = module.decoration(id, spv::DecorationDescriptorSet).value_or(0);
        const auto [first, is_new] = first_of.try_emplace({set, *binding, variable.type}, id);
        if (!is_new) merged[id] = first->second;
    }
    rewrite_uses(
        module, [&](const Path& path) { return merged.contains(path.variable); },
        [&](Code& code, Instruction& user, const PointerUse& use) {
            user.operands[use.operand] = code.pointer({merged.at(use.path->variable), use.path->indices});
        });
}

void keep_used_variables(Spirv& module) {
    const Pointers pointers = trace_pointers(module);
    std::set<Id> used;
    for (const Function& function : module.functions) {
        for (const Instruction& each : function.body) {
            if (pointers.contains(each.id)) used.insert(pointers.at(each.id).variable);
            if (each.op == spv::OpArrayLength) used.insert(each[0]);
            for (const PointerUse& use : pointer_uses(each, pointers)) used.insert(use.path->variable);
        }
    }
    std::erase_if(module.variables, [&](const auto& variable) { return !used.contains(variable.first); });
    module.entry.interface.clear();
    for (const auto& variable : module.variables) module.entry.interface.push_back(variable.first);
}

}  // namespace

Id import_variable(Spirv& module, std::string_view name, Id type) {
    const Id variable = module.add_variable(type, spv::StorageClassPrivate, name);
    set_linkage(module, variable, name, spv::LinkageTypeImport);
    return variable;
}

Id import_function(Spirv& module, std::string_view name) {
    const Id id = module.functions.emplace_back(function_head(module)).head.id;
    set_linkage(module, id, name, spv::LinkageTypeImport);
    return id;
}

Id add_function(Spirv& module, const Insertion& body) {
    Function function = function_head(module);
    Code code{module, function.body};
    code.label(module.new_id());
    body(code);
    code.statement(spv::OpReturn);
    return module.functions.emplace_back(std::move(function)).head.id;
}

void export_function(Spirv& module, std::string_view name, const Insertion& body) {
    const Id id = add_function(module, body);
    module.set_name(id, name);
    set_linkage(module, id, name, spv::LinkageTypeExport);
}

void call(Code& code, Id function) {
    code.value(spv::OpFunctionCall, code.module.intern(spv::OpTypeVoid, 0, {}), {function});
}

Spirv link_modules(Spirv main, std::span<const Spirv> libraries) {
    open_to(main, libraries);
    std::vector<std::vector<std::uint32_t>> binaries{main.words()};
    for (Spirv library : libraries) {
        library.version = main.version;
        library.entry.name = "library" + std::to_string(binaries.size());
        binaries.push_back(library.words());
    }
    std::string fault;
    spvtools::Context context(SPV_ENV_UNIVERSAL_1_5);
    context.SetMessageConsumer([&](auto, auto, const auto&, const char* text) { fault += text; });
    std::vector<std::uint32_t> words;
    if (spvtools::Link(context, binaries, &words) != SPV_SUCCESS) throw std::out_of_range(fault);

    Spirv linked(words, main.entry.model);
    linked.sources.clear();
    merge_descriptors(linked);
    keep_used_variables(linked);
    linked.remove_unused_types();
    return linked;
}

}  // namespace gsplay::glsl
