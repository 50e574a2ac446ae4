#include "gl/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "common/shader/lines.hpp"

namespace gsplay::gl {
namespace {

template <std::size_t N>
std::optional<int> place_in(const std::array<GLenum, N>& list, GLenum value) {
    const auto found = std::ranges::find(list, value);
    return found == list.end() ? std::nullopt : std::optional(static_cast<int>(found - list.begin()));
}

using Describe = void(GLuint index, GLsizei room, GLint* size, GLenum* type, char* name);

std::vector<ActiveVariable> listed(GLint count, GLint longest_name, const std::function<Describe>& describe) {
    std::vector<ActiveVariable> variables(count);
    std::vector<char> name(longest_name + 1);
    for (GLuint index = 0; index < variables.size(); ++index) {
        ActiveVariable& variable = variables[index];
        GLint size = 0;
        describe(index, longest_name + 1, &size, &variable.type, name.data());
        variable.name = name.data();
        const bool indexed = variable.name.ends_with("[0]");
        if (indexed) variable.name.resize(variable.name.size() - 3);
        if (indexed || size > 1) variable.array_size = size;
    }
    return variables;
}

std::vector<Varying> located(const std::vector<ActiveVariable>& variables, GLuint program,
                             PFNGLGETATTRIBLOCATIONPROC location_of) {
    std::vector<Varying> varyings;
    for (const ActiveVariable& variable : variables) {
        const ValueType untold{.rows = 0, .array_size = variable.array_size};
        Varying& varying =
            varyings.emplace_back(Varying{variable.name, value_type_of(variable).value_or(untold)});
        if (!variable.name.starts_with("gl_")) varying.location = location_of(program, variable.name.c_str());
    }
    return varyings;
}

/// OpenGL 3.3 cannot list outputs, but it says for any name whether it is one.
std::vector<ActiveVariable> outputs_among_names(GLuint program, const ProgramSource& source) {
    std::set<std::string> names;
    for (const ShaderSource& shader : source.shaders)
        if (shader.stage == Stage::fragment) names.merge(names_in(logical_lines(shader.text, shader.file)));
    const auto is_output = [&](const std::string& name) {
        return glGetFragDataLocation(program, name.c_str()) >= 0;
    };
    std::vector<ActiveVariable> outputs;
    for (const std::string& name : names) {
        if (name.starts_with("gl_") || !is_output(name)) continue;
        int& size = outputs.emplace_back(ActiveVariable{name}).array_size;
        while (size < integer(GL_MAX_DRAW_BUFFERS) && is_output(fmt::format("{}[{}]", name, size))) ++size;
    }
    for (const char* built_in : {"gl_FragColor", "gl_FragData"})
        if (outputs.empty() && names.contains(built_in)) outputs.push_back({built_in});
    return outputs;
}

}  // namespace

GLint program_value(GLuint program, GLenum name) {
    GLint value = 0;
    glGetProgramiv(program, name, &value);
    return value;
}

std::vector<ActiveVariable> active_uniforms(GLuint program) {
    return listed(program_value(program, GL_ACTIVE_UNIFORMS),
                  program_value(program, GL_ACTIVE_UNIFORM_MAX_LENGTH),
                  [&](GLuint index, GLsizei room, auto... results) {
                      glGetActiveUniform(program, index, room, nullptr, results...);
                  });
}

std::vector<Varying> active_inputs(GLuint program) {
    const auto describe = [&](GLuint index, GLsizei room, auto... results) {
        glGetActiveAttrib(program, index, room, nullptr, results...);
    };
    return located(listed(program_value(program, GL_ACTIVE_ATTRIBUTES),
                          program_value(program, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH), describe),
                   program, glGetAttribLocation);
}

std::vector<Varying> active_outputs(GLuint program, const ProgramSource& source) {
    if (!GLAD_GL_ARB_program_interface_query)
        return located(outputs_among_names(program, source), program, glGetFragDataLocation);
    GLint count = 0;
    GLint longest_name = 0;
    glGetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    glGetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_MAX_NAME_LENGTH, &longest_name);
    const auto describe = [&](GLuint index, GLsizei room, GLint* size, GLenum* type, char* name) {
        const auto fetch = [&](GLenum property, GLint* value) {
            glGetProgramResourceiv(program, GL_PROGRAM_OUTPUT, index, 1, &property, 1, nullptr, value);
        };
        fetch(GL_ARRAY_SIZE, size);
        fetch(GL_TYPE, reinterpret_cast<GLint*>(type));
        glGetProgramResourceName(program, GL_PROGRAM_OUTPUT, index, room, nullptr, name);
    };
    return located(listed(count, longest_name, describe), program, glGetFragDataLocation);
}

std::optional<ValueType> value_type_of(const ActiveVariable& variable) {
    const GLenum type = variable.type;
#define GSPLAY_VECTORS(scalar)                              \
    std::array<GLenum, 4> {                                 \
        scalar, scalar##_VEC2, scalar##_VEC3, scalar##_VEC4 \
    }
    for (const auto& [scalar, by_rows] : {std::pair{Scalar::real, GSPLAY_VECTORS(GL_FLOAT)},
                                          {Scalar::real64, GSPLAY_VECTORS(GL_DOUBLE)},
                                          {Scalar::integer, GSPLAY_VECTORS(GL_INT)},
                                          {Scalar::unsigned_integer, GSPLAY_VECTORS(GL_UNSIGNED_INT)},
                                          {Scalar::boolean, GSPLAY_VECTORS(GL_BOOL)}})
        if (const auto at = place_in(by_rows, type))
            return ValueType{scalar, *at + 1, 1, variable.array_size};
#define GSPLAY_MATRICES(mat)                                                               \
    std::array<GLenum, 9> {                                                                \
        mat##2, mat##2x3, mat##2x4, mat##3x2, mat##3, mat##3x4, mat##4x2, mat##4x3, mat##4 \
    }
    for (const auto& [scalar, by_shape] : {std::pair{Scalar::real, GSPLAY_MATRICES(GL_FLOAT_MAT)},
                                           {Scalar::real64, GSPLAY_MATRICES(GL_DOUBLE_MAT)}})
        if (const auto at = place_in(by_shape, type))
            return ValueType{scalar, *at % 3 + 2, *at / 3 + 2, variable.array_size};
    return std::nullopt;
}

std::optional<Sampler> sampler_of(const ActiveVariable& variable) {
    struct Family {
        TextureKind kind;
        bool multisampled;
        std::array<GLenum, 4> types;  ///< Float, signed, unsigned, shadow.
    };
#define GSPLAY_SAMPLERS(shape, shadow) \
    { GL_SAMPLER_##shape, GL_INT_SAMPLER_##shape, GL_UNSIGNED_INT_SAMPLER_##shape, shadow }
    constexpr std::array<Family, 11> families{{
        {TextureKind::d1, false, GSPLAY_SAMPLERS(1D, GL_SAMPLER_1D_SHADOW)},
        {TextureKind::d2, false, GSPLAY_SAMPLERS(2D, GL_SAMPLER_2D_SHADOW)},
        {TextureKind::d3, false, GSPLAY_SAMPLERS(3D, GL_NONE)},
        {TextureKind::cube, false, GSPLAY_SAMPLERS(CUBE, GL_SAMPLER_CUBE_SHADOW)},
        {TextureKind::rectangle, false, GSPLAY_SAMPLERS(2D_RECT, GL_SAMPLER_2D_RECT_SHADOW)},
        {TextureKind::d1_array, false, GSPLAY_SAMPLERS(1D_ARRAY, GL_SAMPLER_1D_ARRAY_SHADOW)},
        {TextureKind::d2_array, false, GSPLAY_SAMPLERS(2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW)},
        {TextureKind::cube_array, false,
         GSPLAY_SAMPLERS(CUBE_MAP_ARRAY_ARB, GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW_ARB)},
        {TextureKind::buffer, false, GSPLAY_SAMPLERS(BUFFER, GL_NONE)},
        {TextureKind::d2, true, GSPLAY_SAMPLERS(2D_MULTISAMPLE, GL_NONE)},
        {TextureKind::d2_array, true, GSPLAY_SAMPLERS(2D_MULTISAMPLE_ARRAY, GL_NONE)},
    }};
    constexpr std::array<Scalar, 4> scalars{Scalar::real, Scalar::integer, Scalar::unsigned_integer,
                                            Scalar::real};
    for (const Family& family : families)
        if (const auto at = place_in(family.types, variable.type))
            return Sampler{"", family.kind, scalars.at(*at), *at == 3, family.multisampled};
    return std::nullopt;
}

}  // namespace gsplay::gl
