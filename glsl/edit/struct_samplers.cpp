#include <fmt/core.h>

#include <algorithm>

#include "glsl/edit/steps.hpp"

namespace gsplay::glsl::edit {
namespace {

/// `material.diffuse` becomes `material_diffuse`, which is declared after the struct.
void take_out(Shader& shader, const Statement& definition, Bindings& bindings) {
    StageFiles& text = shader.text;
    const std::string& type = definition.words[definition.type + 1].text;
    std::vector<Statement> samplers = definition.members();
    const bool has_values =
        std::erase_if(samplers, [](const Statement& each) { return !each.has_sampler_type(); }) > 0;
    if (samplers.empty()) return;

    std::size_t uses = 1;
    for (Statement& uniform : text.statements) {
        if (uniform.storage != "uniform" || uniform.words[uniform.type].text != type) continue;
        ++uses;
        std::string lines;
        for (const Statement::Declarator& variable : uniform.declarators) {
            if (variable.end != variable.name + 1)
                throw Unsafe(
                    fmt::format("the structs in the array {} have samplers", uniform.name(variable)));
            for (const Statement& sampler : samplers) {
                for (const Statement::Declarator& member : sampler.declarators) {
                    const std::string name =
                        text.free_name(uniform.name(variable) + "_" + sampler.name(member));
                    shader.samplers_taken_out[uniform.name(variable) + "." + sampler.name(member)] = {
                        name, sampler.words[sampler.type].text};
                    lines += fmt::format("layout({}) uniform {} {}{};\n", bindings.layout(name),
                                         sampler.words[sampler.type].text, name,
                                         sampler.file().spelling(sampler.words[member.name].lexeme + 1,
                                                                 sampler.words[member.end].lexeme));
                    for (const auto& [file, at] : text.places_of(uniform.name(variable)))
                        if (file->at(at + 1) == "." && file->at(at + 2) == sampler.name(member))
                            file->replace(file->lexemes[at].begin, file->lexemes[at + 2].end, name);
                }
            }
        }
        if (!has_values) {
            uniform.erase();
            uniform.storage.clear();
        }
        File& file = *definition.words.back().file;
        const std::size_t last = definition.words.back().lexeme;
        lines.insert(0, "// Vulkan allows no sampler in a struct.\n");
        if (&uniform.file() != &file)
            text.declare_for({type}, lines);
        else if (file.ends_line(last))
            file.insert(file.line_end(last), lines);
        else
            file.insert(file.lexemes[last].end, "\n" + lines);
    }
    if (text.count(type) != uses)
        throw Unsafe(fmt::format("the struct {} has samplers, and is more than a uniform's type", type));
    if (!has_values) definition.erase();
    for (std::size_t i = 0; has_values && i < samplers.size(); ++i) samplers[i].erase();
}

}  // namespace

void take_samplers_out_of_structs(Shader& shader, Bindings& bindings) {
    for (const Statement& statement : shader.text.statements)
        if (statement.active && statement.words[statement.type].text == "struct")
            take_out(shader, statement, bindings);
}

}  // namespace gsplay::glsl::edit
