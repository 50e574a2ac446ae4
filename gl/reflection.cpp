#include "gl/reflection.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gsplay::gl {
namespace {

template <std::size_t N>
std::optional<int> place_in(const std::array<GLenum, N>& list, GLenum value) {
    const auto found = std::ranges::find(list, value);
    return found == list.end() ? std::nullopt : std::optional(static_cast<int>(found - list.begin()));
}

Primitive primitive_of_mode(GLint mode) {
    switch (mode) {
        case GL_POINTS:
            return Primitive::points;
        case GL_LINES:
        case GL_LINE_STRIP:
        case GL_ISOLINES:
            return Primitive::lines;
        case GL_LINES_ADJACENCY:
            return Primitive::lines_adjacency;
        case GL_TRIANGLES_ADJACENCY:
            return Primitive::triangles_adjacency;
        default:
            return Primitive::triangles;
    }
}

std::vector<double> initial_values(GLuint program, const std::string& name, const ValueType& type) {
    std::vector<double> values;
    for (int element = 0; element < type.elements(); ++element) {
        const std::string full = type.array_size > 0 ? fmt::format("{}[{}]", name, element) : name;
        const GLint location = glGetUniformLocation(program, full.c_str());
        const auto append = [&](auto numbers, auto fetch) {
            fetch(program, location, numbers.data());
            values.insert(values.end(), numbers.begin(), numbers.begin() + type.rows * type.columns);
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
    if (std::ranges::all_of(values, [](double value) { return value == 0; })) values.clear();
    return values;
}

std::vector<Uniform> reflect_uniforms(const LinkedProgram& program) {
    std::vector<Uniform> uniforms;
    for (const auto& [name, active] : program.uniforms) {
        Uniform& uniform = uniforms.emplace_back(Uniform{name, active.type});
        if (active.block < 0) {
            uniform.initialiser = initial_values(*program, name, active.type);
            continue;
        }
        std::array<char, 1025> block{};
        glGetActiveUniformBlockName(*program, active.block, block.size(), nullptr, block.data());
        uniform.block = block.data();
        if (const std::size_t index = uniform.block.find('['); index != std::string::npos)
            uniform.name.replace(0, index, uniform.block);
    }
    return uniforms;
}

std::vector<Varying> reflect_inputs(GLuint program) {
    std::vector<Varying> inputs;
    for (GLint index = 0; index < program_value(program, GL_ACTIVE_ATTRIBUTES); ++index) {
        const ActiveVariable variable = active_variable(program, index, glGetActiveAttrib);
        const GLint location =
            variable.name.starts_with("gl_") ? -1 : glGetAttribLocation(program, variable.name.c_str());
        const std::optional<ValueType> type = value_type_of(variable);
        if (type && location >= 0) inputs.push_back({variable.name, *type, location});
    }
    return inputs;
}

}  // namespace

GLint program_value(GLuint program, GLenum name) {
    GLint value = 0;
    glGetProgramiv(program, name, &value);
    return value;
}

ActiveVariable active_variable(GLuint program, GLuint index, PFNGLGETACTIVEUNIFORMPROC query) {
    std::array<char, 4096> name{};
    GLint size = 0;
    ActiveVariable variable;
    query(program, index, name.size(), nullptr, &size, &variable.gl_type, name.data());
    variable.name = name.data();
    const bool indexed = variable.name.ends_with("[0]");
    if (indexed) variable.name.resize(variable.name.size() - 3);
    if (indexed || size > 1) variable.array_size = size;
    return variable;
}

std::optional<ValueType> value_type_of(const ActiveVariable& variable) {
    // In the order of `Scalar`, then by columns and rows.
    constexpr std::array<GLenum, 20> vectors{
        GL_FLOAT,        GL_FLOAT_VEC2,        GL_FLOAT_VEC3,        GL_FLOAT_VEC4,
        GL_DOUBLE,       GL_DOUBLE_VEC2,       GL_DOUBLE_VEC3,       GL_DOUBLE_VEC4,
        GL_INT,          GL_INT_VEC2,          GL_INT_VEC3,          GL_INT_VEC4,
        GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4,
        GL_BOOL,         GL_BOOL_VEC2,         GL_BOOL_VEC3,         GL_BOOL_VEC4};
    constexpr std::array<GLenum, 18> matrices{
        GL_FLOAT_MAT2,    GL_FLOAT_MAT2x3,  GL_FLOAT_MAT2x4,  GL_FLOAT_MAT3x2, GL_FLOAT_MAT3,
        GL_FLOAT_MAT3x4,  GL_FLOAT_MAT4x2,  GL_FLOAT_MAT4x3,  GL_FLOAT_MAT4,   GL_DOUBLE_MAT2,
        GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4, GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3,  GL_DOUBLE_MAT3x4,
        GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4};
    if (const auto at = place_in(vectors, variable.gl_type))
        return ValueType{static_cast<Scalar>(*at / 4), *at % 4 + 1, 1, variable.array_size};
    if (const auto at = place_in(matrices, variable.gl_type))
        return ValueType{static_cast<Scalar>(*at / 9), *at % 3 + 2, *at % 9 / 3 + 2, variable.array_size};
    return std::nullopt;
}

std::optional<Sampler> sampler_of(GLenum gl_type) {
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
        if (const auto at = place_in(family.types, gl_type))
            return Sampler{"", family.kind, scalars.at(*at), *at == 3, family.multisampled};
    return std::nullopt;
}

ProgramInterface reflect(const LinkedProgram& program, const ProgramSource& source) {
    ProgramInterface interface { .uniforms = reflect_uniforms(program), .samplers = program.samplers };
    for (const ShaderSource& shader : source.shaders)
        if (interface.find(shader.stage) == nullptr) interface.stages.push_back({shader.stage});
    std::ranges::sort(interface.stages, {}, &StageInterface::stage);
    if (interface.find(Stage::vertex) != nullptr) interface.stages.front().inputs = reflect_inputs(*program);
    if (interface.find(Stage::geometry) != nullptr)
        interface.geometry = {primitive_of_mode(program_value(*program, GL_GEOMETRY_INPUT_TYPE)),
                              primitive_of_mode(program_value(*program, GL_GEOMETRY_OUTPUT_TYPE)),
                              program_value(*program, GL_GEOMETRY_VERTICES_OUT)};
    if (interface.find(Stage::tess_evaluation) != nullptr)
        interface.tessellated = program_value(*program, GL_TESS_GEN_POINT_MODE) == GL_TRUE
                                    ? Primitive::points
                                    : primitive_of_mode(program_value(*program, GL_TESS_GEN_MODE));

    // OpenGL 3.3 has no query for the built-in outputs.
    const StageInterface* const last = interface.last_vertex_stage();
    for (const ShaderSource& shader : source.shaders) {
        if (last == nullptr || shader.stage != last->stage) continue;
        interface.writes_point_size |= shader.text.find("gl_PointSize") != std::string::npos;
        for (int plane = 0; plane < 8; ++plane)
            if (shader.text.find(fmt::format("gl_ClipDistance[{}]", plane)) != std::string::npos)
                interface.clip_distances = std::max(interface.clip_distances, plane + 1);
    }
    return interface;
}

}  // namespace gsplay::gl
