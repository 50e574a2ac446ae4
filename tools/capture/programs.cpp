#include "tools/capture/programs.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include "common/base/text.hpp"
#include "common/shader/lines.hpp"

namespace gsplay::capture {
namespace {

/// In the order of the pipeline.
constexpr std::array<std::pair<Enum, std::string_view>, 5> stage_endings{
    {{GL_VERTEX_SHADER, ".vert"},
     {GL_TESS_CONTROL_SHADER, ".tesc"},
     {GL_TESS_EVALUATION_SHADER, ".tese"},
     {GL_GEOMETRY_SHADER, ".geom"},
     {GL_FRAGMENT_SHADER, ".frag"}}};

void add_words(std::string_view text, std::set<std::string, std::less<>>& words) {
    while (!text.empty()) {
        const std::string_view name = leading_name(text);
        if (!name.empty() && !words.contains(name)) words.emplace(name);
        text.remove_prefix(std::max<std::size_t>(name.size(), 1));
    }
}

/// The version that a scene has to give. With none, OpenGL takes 1.10. A desktop context may also take GLSL
/// ES, and a scene runs that as the desktop version that has all of it.
std::string_view version_to_give(const RecordedShader& shader) {
    try {
        for (const LogicalLine& line : logical_lines(plain_text(shader.text, {}), {})) {
            if (line.directive != "version") continue;
            if (line.code == "100") return "130";
            return !line.code.ends_with("es") ? "" : line.code.starts_with("300") ? "330 core" : "450 core";
        }
    } catch (const Refusal&) {
        return "";  // Loading the scene will say why.
    }
    return "110";
}

/// Whether a declaration in the stage gives this name a location.
bool has_own_location(const RecordedProgram& program, Enum stage, const std::string& name) {
    for (const RecordedShader& shader : program.shaders)
        for (const std::string_view statement :
             split(shader.stage == stage ? std::string_view(shader.text) : "", ";")) {
            const std::size_t layout = statement.rfind("location");
            if (layout == std::string_view::npos ||
                statement.find_first_of("#/", layout) != std::string_view::npos)
                continue;
            std::set<std::string, std::less<>> words;
            add_words(statement.substr(layout), words);
            if (words.contains(name)) return true;
        }
    return false;
}

}  // namespace

Value write_program(const RecordedProgram& program, Index number, Folder& folder) {
    Value keys;
    Value shaders = scene::list_value({});
    for (const auto& [stage, ending] : stage_endings)
        for (const RecordedShader& shader : program.shaders) {
            if (shader.stage != stage) continue;
            std::string_view label = shader.label.empty() ? program.label : shader.label;
            if (label.ends_with(ending)) label.remove_suffix(ending.size());
            Value entry;
            entry.set("file", word(folder.add("shaders", label, fmt::format("program{}", number + 1), ending,
                                              shader.text)));
            if (const std::string_view version = version_to_give(shader); !version.empty())
                entry.set("version", word(version));
            shaders.items.push_back(shortened(std::move(entry), "file"));
        }
    keys.set("shaders", std::move(shaders));

    Value inputs;
    for (const Located& input : program.inputs)
        if (!has_own_location(program, GL_VERTEX_SHADER, input.name))
            inputs.set(input.name, whole(input.location));
    if (!inputs.items.empty()) keys.set("inputs", std::move(inputs));
    Value outputs;
    for (const Located& output : program.outputs) {
        if (program.outputs.size() == 1 && output.location == 0 && output.index == 0) break;
        if (has_own_location(program, GL_FRAGMENT_SHADER, output.name)) continue;
        Value place;
        place.set("location", whole(output.location));
        if (output.index > 0) place.set("index", whole(output.index));
        outputs.set(output.name, shortened(std::move(place), "location"));
    }
    if (!outputs.items.empty()) keys.set("outputs", std::move(outputs));
    return keys;
}

std::set<std::string, std::less<>> words_in(const RecordedProgram& program) {
    std::set<std::string, std::less<>> words;
    for (const RecordedShader& shader : program.shaders) add_words(shader.text, words);
    return words;
}

}  // namespace gsplay::capture
