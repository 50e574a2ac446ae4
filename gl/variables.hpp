#pragma once

#include "common/shader/program.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

GLint program_value(GLuint program, GLenum name);

/// A uniform, input or output that the driver kept when it linked a program.
struct ActiveVariable {
    std::string name{};  ///< With no "[0]" at the end.
    GLenum type = GL_NONE;
    int array_size = 0;
};

/// Each one's place in the list is its index to OpenGL.
std::vector<ActiveVariable> active_uniforms(GLuint program);
/// Those of the vertex shader. A built-in one has no location.
std::vector<Varying> active_inputs(GLuint program);
/// Those of the fragment shader. A built-in one has no location. Plain OpenGL 3.3 does not tell an output's
/// type, which then has no rows.
std::vector<Varying> active_outputs(GLuint program, const ProgramSource& source);

std::optional<ValueType> value_type_of(const ActiveVariable& variable);
/// A nameless sampler of the variable's type.
std::optional<Sampler> sampler_of(const ActiveVariable& variable);

}  // namespace gsplay::gl
