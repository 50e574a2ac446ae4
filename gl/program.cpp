#include "gl/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "gl/log.hpp"
#include "gl/variables.hpp"

namespace gsplay::gl {
namespace {

template <typename Query, typename Fetch>
std::string info_log(GLuint object, Query query, Fetch fetch) {
    GLint length = 0;
    query(object, GL_INFO_LOG_LENGTH, &length);
    std::string log(length, '\0');
    fetch(object, length, nullptr, log.data());
    return log;
}

GLenum shader_type_of(Stage stage) {
    switch (stage) {
        case Stage::vertex: return GL_VERTEX_SHADER;
        case Stage::tess_control: return GL_TESS_CONTROL_SHADER;
        case Stage::tess_evaluation: return GL_TESS_EVALUATION_SHADER;
        case Stage::geometry: return GL_GEOMETRY_SHADER;
        case Stage::fragment: return GL_FRAGMENT_SHADER;
        case Stage::mesh:
        case Stage::compute: break;
    }
    return GL_NONE;
}

void compile_into(GLuint program, const ShaderSource& source) {
    const bool tessellates = source.stage == Stage::tess_control || source.stage == Stage::tess_evaluation;
    if (tessellates && !GLAD_GL_ARB_tessellation_shader)
        refuse(device_lacks, {source.file},
               "the OpenGL device has no tessellation (GL_ARB_tessellation_shader)");

    const ShaderObject shader(glCreateShader(shader_type_of(source.stage)));
    if (!compile(shader, source.text))
        throw Refusal(read_compile_log(info_log(*shader, glGetShaderiv, glGetShaderInfoLog), source));
    glAttachShader(program, *shader);
}

template <typename T, auto* function>
void send_vectors(GLint location, GLsizei count, const std::uint32_t* words) {
    (*function)(location, count, reinterpret_cast<const T*>(words));
}

template <typename T, auto* function>
void send_matrices(GLint location, GLsizei count, const std::uint32_t* words) {
    (*function)(location, count, GL_FALSE, reinterpret_cast<const T*>(words));
}

template <typename T, auto*... by_rows>
ActiveUniform::Send vector_sender(const ValueType& type) {
    return std::array{&send_vectors<T, by_rows>...}.at(type.rows - 1);
}

template <typename T, auto*... by_shape>
ActiveUniform::Send matrix_sender(const ValueType& type) {
    return std::array{&send_matrices<T, by_shape>...}.at((type.columns - 2) * 3 + type.rows - 2);
}

ActiveUniform::Send sender_of(const ValueType& type) {
    if (type.scalar == Scalar::real && type.columns == 1)
        return vector_sender<GLfloat, &glUniform1fv, &glUniform2fv, &glUniform3fv, &glUniform4fv>(type);
    if (type.scalar == Scalar::real)
        return matrix_sender<GLfloat, &glUniformMatrix2fv, &glUniformMatrix2x3fv, &glUniformMatrix2x4fv,
                             &glUniformMatrix3x2fv, &glUniformMatrix3fv, &glUniformMatrix3x4fv,
                             &glUniformMatrix4x2fv, &glUniformMatrix4x3fv, &glUniformMatrix4fv>(type);
    if (type.scalar == Scalar::real64 && type.columns == 1)
        return vector_sender<GLdouble, &glUniform1dv, &glUniform2dv, &glUniform3dv, &glUniform4dv>(type);
    if (type.scalar == Scalar::real64)
        return matrix_sender<GLdouble, &glUniformMatrix2dv, &glUniformMatrix2x3dv, &glUniformMatrix2x4dv,
                             &glUniformMatrix3x2dv, &glUniformMatrix3dv, &glUniformMatrix3x4dv,
                             &glUniformMatrix4x2dv, &glUniformMatrix4x3dv, &glUniformMatrix4dv>(type);
    if (type.scalar == Scalar::unsigned_integer)
        return vector_sender<GLuint, &glUniform1uiv, &glUniform2uiv, &glUniform3uiv, &glUniform4uiv>(type);
    return vector_sender<GLint, &glUniform1iv, &glUniform2iv, &glUniform3iv, &glUniform4iv>(type);
}

/// The value of a loose uniform. A boolean may come back as any number but 0.
std::vector<std::uint32_t> held_words(GLuint program, const std::string& name, const ValueType& type) {
    std::vector<std::uint32_t> words;
    for (int element = 0; element < type.elements(); ++element) {
        const std::string full = type.array_size > 0 ? fmt::format("{}[{}]", name, element) : name;
        const GLint location = glGetUniformLocation(program, full.c_str());
        const auto append = [&](auto numbers, auto fetch) {
            if (location >= 0) fetch(program, location, numbers.data());
            const auto bits = std::bit_cast<std::array<std::uint32_t, sizeof numbers / 4>>(numbers);
            words.insert(words.end(), bits.begin(), bits.begin() + type.words() / type.elements());
        };
        if (type.scalar == Scalar::real)
            append(std::array<GLfloat, 16>{}, glGetUniformfv);
        else if (type.scalar == Scalar::real64)
            append(std::array<GLdouble, 16>{}, glGetUniformdv);
        else if (type.scalar == Scalar::unsigned_integer)
            append(std::array<GLuint, 4>{}, glGetUniformuiv);
        else
            append(std::array<GLint, 4>{}, glGetUniformiv);
    }
    if (type.scalar == Scalar::boolean)
        for (std::uint32_t& word : words) word = std::min(word, 1U);
    return words;
}

}  // namespace

bool compile(const ShaderObject& shader, std::string_view text) {
    const char* const start = text.data();
    const auto length = static_cast<GLint>(text.size());
    glShaderSource(*shader, 1, &start, &length);
    glCompileShader(*shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(*shader, GL_COMPILE_STATUS, &compiled);
    return compiled == GL_TRUE;
}

void bind_locations(GLuint program, const BoundLocations& locations) {
    for (const auto& [name, location] : locations.inputs) {
        if (location >= integer(GL_MAX_VERTEX_ATTRIBS))
            refuse(device_lacks, {},
                   fmt::format("the input '{}' is bound to {}, and the device's GL_MAX_VERTEX_ATTRIBS is {}",
                               name, location, integer(GL_MAX_VERTEX_ATTRIBS)));
        if (!name.starts_with("gl_")) glBindAttribLocation(program, location, name.c_str());
    }
    for (const auto& [name, place] : locations.outputs)
        if (!name.starts_with("gl_"))
            glBindFragDataLocationIndexed(program, place.location, place.index, name.c_str());
}

bool link(const ProgramObject& program, const std::vector<std::string>& captured) {
    std::vector<const char*> names;
    names.reserve(captured.size());
    for (const std::string& name : captured) names.push_back(name.c_str());
    glTransformFeedbackVaryings(*program, static_cast<GLsizei>(names.size()), names.data(),
                                GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(*program);
    return program_value(*program, GL_LINK_STATUS) == GL_TRUE;
}

LinkedProgram::LinkedProgram(const ProgramSource& source) {
    for (const ShaderSource& shader : source.shaders) compile_into(*program_, shader);
    bind_locations(*program_, source.locations);
    if (!link(program_, source.captured))
        throw Refusal(read_link_log(info_log(*program_, glGetProgramiv, glGetProgramInfoLog), source));

    if (std::ranges::count(source.shaders, Stage::fragment, &ShaderSource::stage) > 0)
        outputs = active_outputs(*program_, source);
    list_uniforms();
    glUseProgram(*program_);
    for (std::size_t unit = 0; unit < samplers.size(); ++unit)
        glUniform1i(glGetUniformLocation(*program_, samplers[unit].name.c_str()), static_cast<GLint>(unit));
    glUseProgram(0);
    block_sizes.resize(program_value(*program_, GL_ACTIVE_UNIFORM_BLOCKS));
    for (GLuint block = 0; block < block_sizes.size(); ++block) {
        glUniformBlockBinding(*program_, block, block);
        glGetActiveUniformBlockiv(*program_, block, GL_UNIFORM_BLOCK_DATA_SIZE, &block_sizes[block]);
    }
}

void LinkedProgram::list_uniforms() {
    const std::vector<ActiveVariable> variables = active_uniforms(*program_);
    for (GLuint index = 0; index < variables.size(); ++index) {
        const ActiveVariable& variable = variables[index];
        const auto property = [&](GLenum name) {
            GLint value = 0;
            glGetActiveUniformsiv(*program_, 1, &index, name, &value);
            return value;
        };
        const auto bytes = [&](GLenum name) {
            return static_cast<std::uint32_t>(std::max(property(name), 0));
        };
        if (variable.name.starts_with("gl_")) continue;
        if (std::optional<Sampler> sampler = sampler_of(variable)) {
            for (int element = 0; element < std::max(variable.array_size, 1); ++element) {
                sampler->name =
                    variable.array_size > 0 ? fmt::format("{}[{}]", variable.name, element) : variable.name;
                sampler->binding = held_words(*program_, sampler->name, {Scalar::integer}).front();
                samplers.push_back(*sampler);
            }
        } else if (const std::optional<ValueType> type = value_type_of(variable)) {
            ActiveUniform& uniform = uniforms[variable.name];
            uniform = {*type,
                       glGetUniformLocation(*program_, variable.name.c_str()),
                       property(GL_UNIFORM_BLOCK_INDEX),
                       {bytes(GL_UNIFORM_OFFSET), bytes(GL_UNIFORM_ARRAY_STRIDE),
                        bytes(GL_UNIFORM_MATRIX_STRIDE), bytes(GL_UNIFORM_IS_ROW_MAJOR) != 0},
                       sender_of(*type)};
            if (uniform.block < 0)
                uniform.current = uniform.initial = held_words(*program_, variable.name, *type);
        }
    }
}

ActiveUniform* LinkedProgram::find(const Uniform& uniform) {
    // OpenGL names the members of an array of blocks once, with no index.
    std::string name = uniform.name;
    if (const std::size_t index = uniform.block.find('['); index != std::string::npos)
        name.erase(index, uniform.block.size() - index);
    const auto found = uniforms.find(name);
    return found == uniforms.end() ? nullptr : &found->second;
}

}  // namespace gsplay::gl
