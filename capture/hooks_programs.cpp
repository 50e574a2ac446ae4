// Keeps the text of each program's shaders. These hooks work in every frame.

#include "capture/hook.hpp"

namespace gsplay::capture {
namespace {

/// The programs whose binaries were asked for, by those bytes.
std::map<std::string, std::shared_ptr<const Linked>, std::less<>>& binaries() {
    static auto* const all = new std::map<std::string, std::shared_ptr<const Linked>, std::less<>>;
    return *all;
}

void keep_text(GLuint shader) {
    const auto lock = lock_library();
    Context* const context = current_context();
    if (context == nullptr || GL(IsShader)(shader) == GL_FALSE) return;
    GLint length = 0;
    GL(GetShaderiv)(shader, GL_SHADER_SOURCE_LENGTH, &length);
    std::string text(length, '\0');
    if (length > 0) GL(GetShaderSource)(shader, length, &length, text.data());
    text.resize(length);
    context->shared->compiled[shader] = std::move(text);
}

RecordedShader describe_shader(Context& context, GLuint shader) {
    GLint stage = 0;
    GL(GetShaderiv)(shader, GL_SHADER_TYPE, &stage);
    return {static_cast<Enum>(stage), context.shared->compiled[shader], context.label_of(GL_SHADER, shader)};
}

void keep_shaders(GLuint program) {
    const auto lock = lock_library();
    Context* const context = current_context();
    if (context == nullptr || GL(IsProgram)(program) == GL_FALSE) return;
    GLint count = 0;
    GL(GetProgramiv)(program, GL_ATTACHED_SHADERS, &count);
    std::vector<GLuint> shaders(count);
    if (count > 0) GL(GetAttachedShaders)(program, count, nullptr, shaders.data());
    auto linked = std::make_shared<Linked>();
    for (const GLuint shader : shaders) linked->shaders.push_back(describe_shader(*context, shader));
    context->shared->programs[program] = std::move(linked);
}

}  // namespace
}  // namespace gsplay::capture

using namespace gsplay::capture;

GSPLAY_EXPORT void glCompileShader(GLuint shader) {
    keep_text(shader);
    GL(CompileShader)(shader);
}
GSPLAY_ALIAS(glCompileShader, ARB)

GSPLAY_EXPORT void glLinkProgram(GLuint program) {
    // Afterwards, a question would wait for a driver that links on another thread.
    keep_shaders(program);
    GL(LinkProgram)(program);
}
GSPLAY_ALIAS(glLinkProgram, ARB)

GSPLAY_EXPORT void glDeleteProgram(GLuint program) {
    GL(DeleteProgram)(program);
    const auto lock = lock_library();
    Context* const context = current_context();
    // One that is in use lives on.
    if (context != nullptr && GL(IsProgram)(program) == GL_FALSE) context->shared->programs.erase(program);
}

GSPLAY_EXPORT void glGetProgramBinary(GLuint program, GLsizei room, GLsizei* length, GLenum* format,
                                      void* bytes) {
    GLsizei written = 0;
    GL(GetProgramBinary)(program, room, &written, format, bytes);
    if (length != nullptr) *length = written;
    const auto lock = lock_library();
    if (Context* const context = current_context(); context != nullptr && written > 0)
        binaries()[std::string(static_cast<const char*>(bytes), written)] =
            context->shared->programs[program];
}

/// A binary from an earlier run has no text. The driver is given zeros in its place and turns those down, as
/// it does any binary after an upgrade, so the program compiles its shaders.
GSPLAY_EXPORT void glProgramBinary(GLuint program, GLenum format, const void* bytes, GLsizei length) {
    const auto lock = lock_library();
    Context* const context = current_context();
    if (context == nullptr || length <= 0) return GL(ProgramBinary)(program, format, bytes, length);
    const auto known = binaries().find(std::string_view(static_cast<const char*>(bytes), length));
    if (known == binaries().end())
        return GL(ProgramBinary)(program, format, std::string(length, '\0').data(), length);
    context->shared->programs[program] = known->second ? std::make_shared<Linked>(*known->second) : nullptr;
    GL(ProgramBinary)(program, format, bytes, length);
}
