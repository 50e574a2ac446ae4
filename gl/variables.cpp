#include "gl/variables.hpp"

#include <algorithm>
#include <array>

namespace gsplay::gl {
namespace {

template <std::size_t N>
std::optional<int> place_in(const std::array<GLenum, N>& list, GLenum value) {
    const auto found = std::ranges::find(list, value);
    return found == list.end() ? std::nullopt : std::optional(static_cast<int>(found - list.begin()));
}

}  // namespace

GLint program_value(GLuint program, GLenum name) {
    GLint value = 0;
    glGetProgramiv(program, name, &value);
    return value;
}

GLint ActiveVariable::property(GLenum which) const {
    GLint value = 0;
    glGetProgramResourceiv(program, list, index, 1, &which, 1, nullptr, &value);
    return value;
}

std::vector<ActiveVariable> active_variables(GLuint program, GLenum list) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, list, GL_ACTIVE_RESOURCES, &count);
    std::vector<ActiveVariable> variables;
    for (GLint index = 0; index < count; ++index) {
        ActiveVariable& variable =
            variables.emplace_back(ActiveVariable{program, list, static_cast<GLuint>(index)});
        std::vector<char> name(variable.property(GL_NAME_LENGTH) + 1);
        glGetProgramResourceName(program, list, index, static_cast<GLsizei>(name.size()), nullptr,
                                 name.data());
        variable.name = name.data();
        const bool indexed = variable.name.ends_with("[0]");
        if (indexed) variable.name.resize(variable.name.size() - 3);
        if (const GLint size = variable.property(GL_ARRAY_SIZE); indexed || size > 1)
            variable.array_size = size;
    }
    return variables;
}

std::vector<Varying> active_varyings(GLuint program, GLenum list) {
    std::vector<Varying> varyings;
    for (const ActiveVariable& variable : active_variables(program, list)) {
        Varying& varying =
            varyings.emplace_back(Varying{variable.name, value_type_of(variable).value_or(ValueType{})});
        if (!variable.name.starts_with("gl_")) varying.location = variable.property(GL_LOCATION);
    }
    return varyings;
}

std::optional<ValueType> value_type_of(const ActiveVariable& variable) {
    const GLenum type = variable.property(GL_TYPE);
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
        if (const auto at = place_in(family.types, variable.property(GL_TYPE)))
            return Sampler{"", family.kind, scalars.at(*at), *at == 3, family.multisampled};
    return std::nullopt;
}

}  // namespace gsplay::gl
