#pragma once

#include <glad/gl.h>

#include <utility>

namespace gsplay::gl {

/// Owns the name of one OpenGL object. glad's functions are variables, so they are passed by address.
template <auto* Generate, auto* Delete>
class Object {
public:
    Object() { (*Generate)(1, &name_); }
    ~Object() {
        if (name_ != 0) (*Delete)(1, &name_);
    }
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }

    GLuint operator*() const { return name_; }

private:
    GLuint name_ = 0;
};

using BufferObject = Object<&glGenBuffers, &glDeleteBuffers>;
using FramebufferObject = Object<&glGenFramebuffers, &glDeleteFramebuffers>;
using QueryObject = Object<&glGenQueries, &glDeleteQueries>;
using SamplerObject = Object<&glGenSamplers, &glDeleteSamplers>;
using TextureObject = Object<&glGenTextures, &glDeleteTextures>;
using VertexArrayObject = Object<&glGenVertexArrays, &glDeleteVertexArrays>;

/// Owns a shader or a program, which are made and deleted one at a time.
template <auto* Delete>
class Created {
public:
    explicit Created(GLuint name) : name_(name) {}
    ~Created() { (*Delete)(name_); }
    Created(const Created&) = delete;
    Created& operator=(const Created&) = delete;

    GLuint operator*() const { return name_; }

private:
    GLuint name_;
};

using ShaderObject = Created<&glDeleteShader>;
using ProgramObject = Created<&glDeleteProgram>;

inline GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

inline void enable(GLenum capability, bool on) {
    (on ? glEnable : glDisable)(capability);
}

}  // namespace gsplay::gl
