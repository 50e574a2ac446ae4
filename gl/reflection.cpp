
#include <fmt/core.h>

#include <algorithm>

#include "common/shader/lines.hpp"
#include "gl/program.hpp"
#include "gl/variables.hpp"

namespace gsplay::gl {
namespace {

Primitive primitive_of_mode(GLint mode) {
    switch (mode) {
        case GL_POINTS: return Primitive::points;
        case GL_LINES:
        case GL_LINE_STRIP:
        case GL_ISOLINES: return Primitive::lines;
        case GL_LINES_ADJACENCY: return Primitive::lines_adjacency;
        case GL_TRIANGLES_ADJACENCY: return Primitive::triangles_adjacency;
        default: return Primitive::triangles;
    }
}

std::string_view before_index(std::string_view name) {
    return name.substr(0, name.find('['));
}

std::vector<Uniform> reflect_uniforms(const LinkedProgram& program) {
    std::vector<std::string> blocks;
    for (GLuint block = 0; block < program.block_sizes.size(); ++block) {
        std::array<char, 4096> name{};
        glGetActiveUniformBlockName(*program, block, name.size(), nullptr, name.data());
        blocks.emplace_back(name.data());
    }
    std::vector<Uniform> uniforms;
    for (const auto& [name, active] : program.uniforms) {
        if (active.block < 0) {
            Uniform& uniform = uniforms.emplace_back(Uniform{name, active.type});
            if (std::ranges::count(active.initial, 0U) != std::ssize(active.initial))
                uniform.initialiser = from_words(active.type, active.initial.data());
            continue;
        }
        // OpenGL names the members of an array of blocks once, with no index.
        const std::string_view own = before_index(blocks.at(active.block));
        for (const std::string& block : blocks)
            if (before_index(block) == own)
                uniforms.push_back({.name = block == own ? name : block + name.substr(own.size()),
                                    .type = active.type,
                                    .block = block,
                                    .layout = active.layout});
    }
    return uniforms;
}

std::vector<Varying> without_built_ins(std::vector<Varying> varyings) {
    std::erase_if(varyings, [](const Varying& varying) { return !varying.location; });
    return varyings;
}

/// `##` can make any name.
bool may_name(const ShaderSource& shader, std::string_view name) {
    return shader.text.find(name) != std::string::npos || shader.text.find("##") != std::string::npos;
}

/// No query lists the built-in outputs before the rasteriser. But a program links with one of them captured
/// only if it writes that.
void reflect_built_in_outputs(GLuint program, const ProgramSource& source, ProgramInterface& interface) {
    const StageInterface* const last = interface.last_vertex_stage();
    const auto may_write = [&](std::string_view name) {
        return last != nullptr && std::ranges::any_of(source.shaders, [&](const ShaderSource& shader) {
                   return shader.stage == last->stage && may_name(shader, name);
               });
    };
    const auto can_capture = [&](const std::string& name) {
        std::vector<GLuint> shaders(source.shaders.size());
        glGetAttachedShaders(program, static_cast<GLsizei>(shaders.size()), nullptr, shaders.data());
        const ProgramObject trial(glCreateProgram());
        for (const GLuint shader : shaders) glAttachShader(*trial, shader);
        bind_locations(*trial, source.locations);
        return link(trial, {name});
    };
    interface.writes_point_size = may_write("gl_PointSize") && can_capture("gl_PointSize");
    const int most = may_write("gl_ClipDistance") ? integer(GL_MAX_CLIP_DISTANCES) : 0;
    int& count = interface.clip_distances;
    while (count < most && can_capture(fmt::format("gl_ClipDistance[{}]", count))) ++count;
}

}  // namespace

std::map<std::string, bool> ask_for_macros(const ShaderSource& shader,
                                           const std::vector<std::string>& extensions) {
    std::map<std::string, bool> macros;
    std::string version;
    const std::vector<LogicalLine> lines = logical_lines(shader.text, shader.file);
    for (const std::string& name : names_in(lines))
        if (name.starts_with("GL_") || name.starts_with("__")) macros.emplace(name, false);
    for (const LogicalLine& line : lines) {
        if (line.directive == "version" && version.empty()) version = "#version " + line.code;
        if (line.code.find("##") == std::string::npos) continue;
        for (const std::string& name : extensions)
            if (shader.text.find(name.substr(name.rfind('_') + 1)) != std::string::npos)
                macros.emplace(name, false);
    }
    for (const char* changing : {"__VERSION__", "__LINE__", "__FILE__"}) macros.erase(changing);

    // The list of extensions does not say: many are the API's alone, and the GLSL version counts too.
    for (auto& [name, defined] : macros) {
        const ShaderObject trial(
            glCreateShader(shader.stage == Stage::fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER));
        defined =
            compile(trial, fmt::format("{}\n#ifndef {}\n#error\n#endif\nvoid main() {{}}\n", version, name));
    }
    return macros;
}

ProgramInterface reflect(const LinkedProgram& program, const ProgramSource& source) {
    ProgramInterface interface { .uniforms = reflect_uniforms(program), .samplers = program.samplers };
    for (const ShaderSource& shader : source.shaders)
        if (interface.find(shader.stage) == nullptr) interface.stages.push_back({shader.stage});
    std::ranges::sort(interface.stages, {}, &StageInterface::stage);
    if (interface.find(Stage::vertex) != nullptr)
        interface.stages.front().inputs = without_built_ins(active_inputs(*program));
    if (interface.find(Stage::fragment) != nullptr) {
        interface.stages.back().outputs = without_built_ins(program.outputs);
        for (Varying& output : interface.stages.back().outputs)
            output.index = glGetFragDataIndex(*program, output.name.c_str());
    }
    if (interface.find(Stage::geometry) != nullptr)
        interface.geometry = {primitive_of_mode(program_value(*program, GL_GEOMETRY_INPUT_TYPE)),
                              primitive_of_mode(program_value(*program, GL_GEOMETRY_OUTPUT_TYPE)),
                              program_value(*program, GL_GEOMETRY_VERTICES_OUT)};
    if (interface.find(Stage::tess_evaluation) != nullptr)
        interface.tessellated = program_value(*program, GL_TESS_GEN_POINT_MODE) == GL_TRUE
                                    ? Primitive::points
                                    : primitive_of_mode(program_value(*program, GL_TESS_GEN_MODE));
    reflect_built_in_outputs(*program, source, interface);
    return interface;
}

}  // namespace gsplay::gl
