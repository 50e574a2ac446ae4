#include "gl/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gl/log.hpp"
#include "gl/reflection.hpp"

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

void compile_into(GLuint program, const ShaderSource& source) {
    constexpr std::array<GLenum, 5> types{GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                          GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    const bool tessellates = source.stage == Stage::tess_control || source.stage == Stage::tess_evaluation;
    if (tessellates && !GLAD_GL_ARB_tessellation_shader)
        refuse(device_lacks, {source.file},
               "the OpenGL device has no tessellation (GL_ARB_tessellation_shader)");

    const ShaderObject shader(glCreateShader(types.at(static_cast<std::size_t>(source.stage))));
    const char* const text = source.text.data();
    const auto length = static_cast<GLint>(source.text.size());
    glShaderSource(*shader, 1, &text, &length);
    glCompileShader(*shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(*shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE)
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

}  // namespace

LinkedProgram::LinkedProgram(const ProgramSource& source) {
    for (const ShaderSource& shader : source.shaders) compile_into(*program_, shader);
    std::vector<const char*> captured;
    captured.reserve(source.captured.size());
    for (const std::string& name : source.captured) captured.push_back(name.c_str());
    glTransformFeedbackVaryings(*program_, static_cast<GLsizei>(captured.size()), captured.data(),
                                GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(*program_);
    if (program_value(*program_, GL_LINK_STATUS) == GL_FALSE)
        throw Refusal(read_link_log(info_log(*program_, glGetProgramiv, glGetProgramInfoLog), source));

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
    const auto count = static_cast<GLuint>(program_value(*program_, GL_ACTIVE_UNIFORMS));
    for (GLuint index = 0; index < count; ++index) {
        const ActiveVariable variable = active_variable(*program_, index, glGetActiveUniform);
        const auto property = [&](GLenum name) {
            GLint value = 0;
            glGetActiveUniformsiv(*program_, 1, &index, name, &value);
            return value;
        };
        const auto bytes = [&](GLenum name) {
            return static_cast<std::uint32_t>(std::max(property(name), 0));
        };
        if (variable.name.starts_with("gl_")) continue;
        if (std::optional<Sampler> sampler = sampler_of(variable.gl_type)) {
            for (int element = 0; element < std::max(variable.array_size, 1); ++element) {
                sampler->name =
                    variable.array_size > 0 ? fmt::format("{}[{}]", variable.name, element) : variable.name;
                samplers.push_back(*sampler);
            }
        } else if (const std::optional<ValueType> type = value_type_of(variable)) {
            uniforms[variable.name] = {variable.gl_type,
                                       *type,
                                       glGetUniformLocation(*program_, variable.name.c_str()),
                                       property(GL_UNIFORM_BLOCK_INDEX),
                                       {bytes(GL_UNIFORM_OFFSET), bytes(GL_UNIFORM_ARRAY_STRIDE),
                                        bytes(GL_UNIFORM_MATRIX_STRIDE), bytes(GL_UNIFORM_IS_ROW_MAJOR) != 0},
                                       sender_of(*type),
                                       std::vector<std::uint32_t>(type->words())};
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
