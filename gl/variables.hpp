#pragma once

#include "common/shader/program.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

GLint program_value(GLuint program, GLenum name);

/// A uniform, input or output that the driver kept when it linked a program.
struct ActiveVariable {
    GLuint program = 0;
    GLenum list = 0;  ///< `GL_UNIFORM`, `GL_PROGRAM_INPUT` or `GL_PROGRAM_OUTPUT`.
    GLuint index = 0;
    std::string name{};  ///< With no "[0]" at the end.
    int array_size = 0;

    /// `GL_LOCATION` and the like.
    [[nodiscard]] GLint property(GLenum which) const;
};

std::vector<ActiveVariable> active_variables(GLuint program, GLenum list);
/// The inputs of the program's first stage or the outputs of its last. A built-in one has no location.
std::vector<Varying> active_varyings(GLuint program, GLenum list);

std::optional<ValueType> value_type_of(const ActiveVariable& variable);
/// A nameless sampler of the variable's type.
std::optional<Sampler> sampler_of(const ActiveVariable& variable);

}  // namespace gsplay::gl
