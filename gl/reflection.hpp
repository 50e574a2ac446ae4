#pragma once

#include "gl/program.hpp"

namespace gsplay::gl {

GLint program_value(GLuint program, GLenum name);

struct ActiveVariable {
    std::string name;  ///< With no "[0]" at the end.
    GLenum gl_type = 0;
    int array_size = 0;
};

/// `query` is `glGetActiveUniform` or `glGetActiveAttrib`.
ActiveVariable active_variable(GLuint program, GLuint index, PFNGLGETACTIVEUNIFORMPROC query);

std::optional<ValueType> value_type_of(const ActiveVariable& variable);
/// A nameless sampler of that type.
std::optional<Sampler> sampler_of(GLenum gl_type);

/// What the driver tells of a program that no draw has used yet.
ProgramInterface reflect(const LinkedProgram& program, const ProgramSource& source);

}  // namespace gsplay::gl
