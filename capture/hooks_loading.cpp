// How a program finds its functions, makes contexts and ends frames.

#include <dlfcn.h>

#include "capture/frames.hpp"
#include "capture/images.hpp"
#include "capture/window_system.hpp"

namespace gsplay::capture {
namespace {

void* hooked(void* function, const char* name) {
    void* const hook = function != nullptr ? hook_named(name) : nullptr;
    return hook != nullptr ? hook : function;
}

void* created(void* context, void* shares_with, bool is_egl) {
    if (context == nullptr || mailbox() == nullptr) return context;
    const auto lock = lock_library();
    add_context(context, shares_with, is_egl);
    mailbox()->has_context = true;
    return context;
}

/// What `dlsym` gives for the name of a hook.
[[gnu::noinline]] void* look_up_hooked(void* handle, const char* name, void* hook) {
    void* const found = real_dlsym()(handle, name);
    if (found == nullptr) return nullptr;
    // A program that probes for OpenGL must not find it in us, and one with an OpenGL of its own keeps that.
    if (found != hook) return is_system_function(found, name) ? hook : found;
    return real_function(name) != nullptr ? hook : real_dlsym()(RTLD_NEXT, name);
}

void forget_texture_of_surface() {
    if (!is_recording()) return;
    record({.name = "BindTexImage",
            .call = [] {},
            .after =
                [](Recording& recording) {
                    for (const GLenum kind : {GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE})
                        forget_texture(recording, bound_texture(kind));
                }});
}

}  // namespace
}  // namespace gsplay::capture

using namespace gsplay::capture;

/// The answer depends on the caller's address, so the last call must compile to a jump. It does where it is
/// optimised and cannot throw.
GSPLAY_EXPORT void* dlsym(void* handle, const char* name) noexcept {
    if (void* const hook = handle == RTLD_NEXT ? nullptr : hook_named(name))
        return look_up_hooked(handle, name, hook);
    return real_dlsym()(handle, name);
}

GSPLAY_EXPORT void* glXGetProcAddress(const char* name) {
    return hooked(GSPLAY_REAL(glXGetProcAddress)(name), name);
}

GSPLAY_EXPORT void* glXGetProcAddressARB(const char* name) {
    return hooked(GSPLAY_REAL(glXGetProcAddressARB)(name), name);
}

GSPLAY_EXPORT void* eglGetProcAddress(const char* name) {
    return hooked(GSPLAY_REAL(eglGetProcAddress)(name), name);
}

GSPLAY_EXPORT void* glXCreateContext(void* display, void* visual, void* share, int direct) {
    return created(GSPLAY_REAL(glXCreateContext)(display, visual, share, direct), share, false);
}

GSPLAY_EXPORT void* glXCreateNewContext(void* display, void* config, int type, void* share, int direct) {
    return created(GSPLAY_REAL(glXCreateNewContext)(display, config, type, share, direct), share, false);
}

GSPLAY_EXPORT void* glXCreateContextWithConfigSGIX(void* display, void* config, int type, void* share,
                                                   int direct) {
    return created(GSPLAY_REAL(glXCreateContextWithConfigSGIX)(display, config, type, share, direct), share,
                   false);
}

GSPLAY_EXPORT void* glXCreateContextAttribsARB(void* display, void* config, void* share, int direct,
                                               const int* attributes) {
    return created(GSPLAY_REAL(glXCreateContextAttribsARB)(display, config, share, direct, attributes), share,
                   false);
}

GSPLAY_EXPORT void* eglCreateContext(void* display, void* config, void* share, const EglInt* attributes) {
    return created(GSPLAY_REAL(eglCreateContext)(display, config, share, attributes), share, true);
}

GSPLAY_EXPORT void glXSwapBuffers(void* display, GlxId drawable) {
    end_frame(__func__, drawable);
    GSPLAY_REAL(glXSwapBuffers)(display, drawable);
}

GSPLAY_EXPORT std::int64_t glXSwapBuffersMscOML(void* display, GlxId drawable, std::int64_t at,
                                                std::int64_t divisor, std::int64_t remainder) {
    end_frame(__func__, drawable);
    return GSPLAY_REAL(glXSwapBuffersMscOML)(display, drawable, at, divisor, remainder);
}

GSPLAY_EXPORT unsigned eglSwapBuffers(void* display, void* surface) {
    end_frame(__func__, reinterpret_cast<std::uintptr_t>(surface));
    return GSPLAY_REAL(eglSwapBuffers)(display, surface);
}

GSPLAY_EXPORT unsigned eglSwapBuffersWithDamageKHR(void* display, void* surface, const EglInt* boxes,
                                                   EglInt count) {
    end_frame(__func__, reinterpret_cast<std::uintptr_t>(surface));
    return GSPLAY_REAL(eglSwapBuffersWithDamageKHR)(display, surface, boxes, count);
}

GSPLAY_EXPORT unsigned eglSwapBuffersWithDamageEXT(void* display, void* surface, const EglInt* boxes,
                                                   EglInt count) {
    end_frame(__func__, reinterpret_cast<std::uintptr_t>(surface));
    return GSPLAY_REAL(eglSwapBuffersWithDamageEXT)(display, surface, boxes, count);
}

GSPLAY_EXPORT void glXBindTexImageEXT(void* display, GlxId drawable, int buffer, const int* attributes) {
    GSPLAY_REAL(glXBindTexImageEXT)(display, drawable, buffer, attributes);
    forget_texture_of_surface();
}

GSPLAY_EXPORT unsigned eglBindTexImage(void* display, void* surface, EglInt buffer) {
    const unsigned bound = GSPLAY_REAL(eglBindTexImage)(display, surface, buffer);
    forget_texture_of_surface();
    return bound;
}

GSPLAY_EXPORT GLenum glGetError() {
    const GLenum newer = GL(GetError)();
    const GLenum kept = take_kept_error();
    return kept != GL_NO_ERROR ? kept : newer;
}
