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

template <typename T, typename Function>
void set_vectors(const std::array<Function, 4>& by_rows, const ActiveUniform& uniform) {
    by_rows.at(uniform.type.rows - 1)(uniform.location, uniform.type.elements(),
                                      reinterpret_cast<const T*>(uniform.current.data()));
}

template <typename T, typename Function>
void set_matrices(const std::array<Function, 9>& by_shape, const ActiveUniform& uniform) {
    by_shape.at((uniform.type.columns - 2) * 3 + uniform.type.rows - 2)(
        uniform.location, uniform.type.elements(), GL_FALSE,
        reinterpret_cast<const T*>(uniform.current.data()));
}

}  // namespace

void ActiveUniform::set(const std::uint32_t* words) {
    if (!current.empty() && std::equal(current.begin(), current.end(), words)) return;
    current.assign(words, words + type.words());
    if (type.scalar == Scalar::real && type.columns == 1) {
        set_vectors<GLfloat>(std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}, *this);
    } else if (type.scalar == Scalar::real) {
        set_matrices<GLfloat>(std::array{glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                                         glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv,
                                         glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv},
                              *this);
    } else if (type.scalar == Scalar::real64 && type.columns == 1) {
        set_vectors<GLdouble>(std::array{glUniform1dv, glUniform2dv, glUniform3dv, glUniform4dv}, *this);
    } else if (type.scalar == Scalar::real64) {
        set_matrices<GLdouble>(std::array{glUniformMatrix2dv, glUniformMatrix2x3dv, glUniformMatrix2x4dv,
                                          glUniformMatrix3x2dv, glUniformMatrix3dv, glUniformMatrix3x4dv,
                                          glUniformMatrix4x2dv, glUniformMatrix4x3dv, glUniformMatrix4dv},
                               *this);
    } else if (type.scalar == Scalar::unsigned_integer) {
        set_vectors<GLuint>(std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}, *this);
    } else {
        set_vectors<GLint>(std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv}, *this);
    }
}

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
            uniforms[variable.name] = {
                variable.gl_type,
                *type,
                glGetUniformLocation(*program_, variable.name.c_str()),
                property(GL_UNIFORM_BLOCK_INDEX),
                {bytes(GL_UNIFORM_OFFSET), bytes(GL_UNIFORM_ARRAY_STRIDE), bytes(GL_UNIFORM_MATRIX_STRIDE),
                 bytes(GL_UNIFORM_IS_ROW_MAJOR) != 0}};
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
