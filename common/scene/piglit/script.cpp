#include "common/scene/piglit/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "common/base/limits.hpp"
#include "common/shader/lines.hpp"

namespace gsplay::piglit {
namespace {

/// The vertex shader of `[vertex shader passthrough]`, and of a file that has only fragment shaders.
constexpr std::string_view pass_through =
    "#if __VERSION__ < 130\n#define in attribute\n#endif\nin vec4 piglit_vertex;\n"
    "void main() { gl_Position = piglit_vertex; }\n";

struct ScriptSection {
    Location heading;
    std::string name;
    std::vector<std::string_view> lines{};

    [[nodiscard]] Location line(std::size_t index) const {
        return {heading.file, heading.line + 1 + static_cast<int>(index), std::string(lines[index])};
    }
};

/// Text before the first heading is a comment.
std::vector<ScriptSection> split_sections(std::string_view text, const std::filesystem::path& file) {
    std::vector<ScriptSection> sections;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(line.size() + 1);
        if (line.starts_with('['))
            sections.push_back(
                {{file, number, std::string(line)}, std::string(line.substr(1, line.find(']') - 1))});
        else if (!sections.empty())
            sections.back().lines.push_back(line);
    }
    return sections;
}

int bounded_number(std::string_view word, int least, int most, const Location& where) {
    return Command{.numbers = {parse_number(word, Scalar::integer, where)}, .where = where}.whole(0, least,
                                                                                                  most);
}

Comparison comparison_written(const std::string& word, const Location& where) {
    static const std::map<std::string, Comparison> comparisons{
        {"<", Comparison::less},    {"<=", Comparison::less_equal},    {"==", Comparison::equal},
        {">", Comparison::greater}, {">=", Comparison::greater_equal}, {"!=", Comparison::not_equal}};
    const auto found = comparisons.find(word);
    if (found == comparisons.end())
        refuse("bad-requirement", where, fmt::format("{} is no comparison", word));
    return found->second;
}

void read_requirement(const Location& line, Script& script) {
    using Kind = Requirement::Kind;
    std::vector<std::string> words = split_words(line.text);
    if (words.empty() || words[0] == "rlimit" || words[0] == "depthbuffer") return;
    const std::string second = words.size() > 1 ? words[1] : "";
    if (second == "ES" || second == "COMPAT" || words[0] == "SSO")
        refuse(device_lacks, line,
               fmt::format("it needs {} {}, and gsplay links whole programs in a core profile context",
                           words[0], second));
    if (second == "CORE") words.erase(words.begin() + 1);
    if (words[0] == "INT" && words.size() == 4) words.erase(words.begin());

    const std::string& name = words[0];
    if (name == "SIZE" && words.size() == 3) {
        script.size = {bounded_number(words[1], 1, limits::picture_side, line),
                       bounded_number(words[2], 1, limits::picture_side, line)};
    } else if ((name == "GL" || name == "GLSL") && words.size() == 3) {
        const double version = parse_number(words[2], Scalar::real, line);
        if (!(version >= 0 && version < 1000)) refuse("bad-requirement", line, words[2] + " is no version");
        script.requirements.push_back({name == "GL" ? Kind::gl_version : Kind::glsl_version, "",
                                       comparison_written(words[1], line),
                                       std::lround(version * (name == "GL" ? 10 : 100)), line});
    } else if (name.starts_with("GL_") && words.size() == 3) {
        script.requirements.push_back({Kind::limit, name, comparison_written(words[1], line),
                                       std::lround(parse_number(words[2], Scalar::integer, line)), line});
    } else if (name.starts_with("GL_") && words.size() == 1) {
        script.requirements.push_back({Kind::extension, name, Comparison::equal, 1, line});
    } else if (name.starts_with("!GL_") && words.size() == 1) {
        script.requirements.push_back({Kind::extension, name.substr(1), Comparison::equal, 0, line});
    } else {
        refuse("bad-requirement", line, "this is no requirement that gsplay knows");
    }
}

/// A shader with no version of its own has the one that the file requires.
ShaderSource section_shader(const ScriptSection& section, Stage stage, const Script& script) {
    std::string text;
    for (const std::string_view line : section.lines) text += fmt::format("{}\n", line);
    if (section.name.ends_with("passthrough")) text = pass_through;

    const Location& heading = section.heading;
    if (text.find("#version ") != std::string::npos)
        return {stage, script.file, text, {}, {{1, script.file, heading.line + 1}}};
    const auto required =
        std::ranges::find(script.requirements, Requirement::Kind::glsl_version, &Requirement::kind);
    if (required == script.requirements.end())
        refuse("bad-requirement", heading, "the shader has no #version, and [require] names no GLSL version");
    return {stage,
            script.file,
            fmt::format("#version {}\n{}", required->value, text),
            {},
            {{1, script.file, heading.line}}};
}

/// A heading is NAME/TYPE/COUNT or NAME/TYPE/GLSL_TYPE, and then /COLUMN for a matrix.
VertexColumn vertex_column(const std::string& heading, const Location& where) {
    static const std::map<std::string, Scalar> scalars{
        {"float", Scalar::real},    {"double", Scalar::real64},         {"int", Scalar::integer},
        {"short", Scalar::integer}, {"uint", Scalar::unsigned_integer}, {"ushort", Scalar::unsigned_integer},
        {"byte", Scalar::integer},  {"ubyte", Scalar::unsigned_integer}};
    const std::vector<std::string> fields = split_words(heading, "/");
    const std::vector<std::string> name = split_words(fields.empty() ? "" : fields[0], "[]");
    if (fields.size() < 3 || name.empty() || !scalars.contains(fields[1]))
        refuse("bad-vertex-data", where,
               fmt::format("{} is not a heading such as position/float/2", heading));

    const char last = fields[2].back();
    return {name[0],
            name.size() > 1 ? bounded_number(name[1], 0, 255, where) : 0,
            fields.size() > 3 ? bounded_number(fields[3], 0, 3, where) : 0,
            last >= '0' && last <= '9' ? bounded_number(std::string(1, last), 1, 4, where) : 1,
            scalars.at(fields[1]),
            {},
            where};
}

std::vector<VertexColumn> vertex_columns(const ScriptSection& section) {
    std::vector<VertexColumn> columns;
    std::size_t width = 0;
    for (std::size_t index = 0; index < section.lines.size(); ++index) {
        const Location line = section.line(index);
        const std::vector<std::string> words = split_words(line.text);
        if (words.empty()) continue;
        if (columns.empty()) {
            for (const std::string& word : words) {
                columns.push_back(vertex_column(word, {line.file, line.line, line.text.substr(0, 240)}));
                width += static_cast<std::size_t>(columns.back().rows);
            }
            continue;
        }
        if (words.size() < width)
            refuse("bad-vertex-data", line,
                   fmt::format("the row has {} values, and the headings need {}", words.size(), width));
        auto word = words.begin();
        for (VertexColumn& column : columns)
            for (int row = 0; row < column.rows; ++row)
                column.values.push_back(parse_number(*word++, column.scalar, line));
    }
    return columns;
}

}  // namespace

Script parse_script(std::string_view bytes, const std::filesystem::path& file) {
    static const std::map<std::string, Stage> stages{
        {"vertex shader", Stage::vertex},
        {"vertex shader passthrough", Stage::vertex},
        {"tessellation control shader", Stage::tess_control},
        {"tessellation evaluation shader", Stage::tess_evaluation},
        {"geometry shader", Stage::geometry},
        {"fragment shader", Stage::fragment}};

    const std::string text = plain_text(bytes, file);
    Script script{file};
    for (const ScriptSection& section : split_sections(text, file)) {
        if (section.name == "require") {
            for (std::size_t index = 0; index < section.lines.size(); ++index)
                read_requirement(section.line(index), script);
        } else if (section.name == "test") {
            for (std::size_t index = 0; index < section.lines.size(); ++index)
                if (Command command = parse_command(section.line(index)); command.verb != Verb::nothing)
                    script.commands.push_back(std::move(command));
        } else if (section.name == "vertex data") {
            script.columns = vertex_columns(section);
        } else if (stages.contains(section.name)) {
            script.program.shaders.push_back(section_shader(section, stages.at(section.name), script));
        } else {
            refuse("unknown-section", section.heading,
                   fmt::format("gsplay does not know the section [{:.60}]", section.name));
        }
    }
    if (script.program.shaders.empty())
        refuse("no-shader", {file}, "the file has no shader section, such as [vertex shader]");
    const auto is_fragment = [](const ShaderSource& shader) { return shader.stage == Stage::fragment; };
    if (std::ranges::all_of(script.program.shaders, is_fragment))
        script.program.shaders.push_back(
            {Stage::vertex, file, "#version 140\n" + std::string(pass_through), {}, {{1, file, 1}}});
    return script;
}

}  // namespace gsplay::piglit
