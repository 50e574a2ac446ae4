#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

/// The driver's own function of this name, and never one of our hooks. The library links to no OpenGL, since
/// a program may load any, late or never.
#define GSPLAY_REAL(name)                                                               \
    ([] {                                                                               \
        static const auto function =                                                    \
            reinterpret_cast<decltype(&::name)>(gsplay::capture::real_function(#name)); \
        return function;                                                                \
    }())
#define GL(name) GSPLAY_REAL(gl##name)

#define GSPLAY_EXPORT extern "C" __attribute__((visibility("default")))

namespace gsplay::capture {

using Lookup = void* (*)(void*, const char*) noexcept;

/// The C library's `dlsym`.
Lookup real_dlsym();
/// Null where none of the libraries that are loaded has it.
void* real_function(const char* name);
/// The function that this library exports under a name, or null.
void* hook_named(const char* name);
/// Whether `function` is the one of that name in the system's libraries, to which a hook passes its call on.
bool is_system_function(const void* function, const char* name);

inline GLint integer(GLenum name, GLint value = 0) {
    GL(GetIntegerv)(name, &value);
    return value;
}

inline GLint integer_at(GLenum name, GLuint index) {
    GLint value = 0;
    GL(GetIntegeri_v)(name, index, &value);
    return value;
}

inline GLint64 large_integer_at(GLenum name, GLuint index) {
    GLint64 value = 0;
    GL(GetInteger64i_v)(name, index, &value);
    return value;
}

inline GLint attribute_integer(GLuint location, GLenum name) {
    GLint value = 0;
    GL(GetVertexAttribiv)(location, name, &value);
    return value;
}

inline GLfloat real_number(GLenum name, GLfloat value = 0) {
    GL(GetFloatv)(name, &value);
    return value;
}

inline bool enabled(GLenum name) {
    return GL(IsEnabled)(name) == GL_TRUE;
}

/// Does something at the end of a scope: here, puts back state that was changed to read something.
template <typename Action>
class AtEnd {
public:
    explicit AtEnd(Action action) : action_(action) {}
    ~AtEnd() { action_(); }
    AtEnd(const AtEnd&) = delete;
    AtEnd& operator=(const AtEnd&) = delete;

private:
    Action action_;
};

[[nodiscard]] inline auto switched_off(GLenum name) {
    const bool was_on = enabled(name);
    if (was_on) GL(Disable)(name);
    return AtEnd([=] {
        if (was_on) GL(Enable)(name);
    });
}

[[nodiscard]] inline auto buffer_bound(GLenum target, GLenum binding, GLuint buffer) {
    const GLuint before = integer(binding);
    GL(BindBuffer)(target, buffer);
    return AtEnd([=] { GL(BindBuffer)(target, before); });
}

[[nodiscard]] inline auto framebuffer_bound(GLenum target, GLuint framebuffer) {
    const GLuint before =
        integer(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
    if (before != framebuffer) GL(BindFramebuffer)(target, framebuffer);
    return AtEnd([=] {
        if (before != framebuffer) GL(BindFramebuffer)(target, before);
    });
}

}  // namespace gsplay::capture
