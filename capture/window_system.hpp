#pragma once

#include <cstdint>

/// The few functions of GLX and EGL that the library hooks or calls, without Xlib's headers and their macros.
extern "C" {

using GlxId = unsigned long;
using EglInt = std::int32_t;

void* glXGetProcAddress(const char* name);
void* glXGetProcAddressARB(const char* name);
void* glXCreateContext(void* display, void* visual, void* share, int direct);
void* glXCreateNewContext(void* display, void* config, int type, void* share, int direct);
void* glXCreateContextAttribsARB(void* display, void* config, void* share, int direct, const int* attributes);
void* glXCreateContextWithConfigSGIX(void* display, void* config, int type, void* share, int direct);
void glXSwapBuffers(void* display, GlxId drawable);
std::int64_t glXSwapBuffersMscOML(void* display, GlxId drawable, std::int64_t at, std::int64_t divisor,
                                  std::int64_t remainder);
void glXBindTexImageEXT(void* display, GlxId drawable, int buffer, const int* attributes);
void* glXGetCurrentContext();
void* glXGetCurrentDisplay();
GlxId glXGetCurrentDrawable();
GlxId glXGetCurrentReadDrawable();
void glXQueryDrawable(void* display, GlxId drawable, int attribute, unsigned* value);

void* eglGetProcAddress(const char* name);
void* eglCreateContext(void* display, void* config, void* share, const EglInt* attributes);
unsigned eglSwapBuffers(void* display, void* surface);
unsigned eglSwapBuffersWithDamageKHR(void* display, void* surface, const EglInt* boxes, EglInt count);
unsigned eglSwapBuffersWithDamageEXT(void* display, void* surface, const EglInt* boxes, EglInt count);
unsigned eglBindTexImage(void* display, void* surface, EglInt buffer);
void* eglGetCurrentContext();
void* eglGetCurrentDisplay();
void* eglGetCurrentSurface(EglInt which);
unsigned eglQuerySurface(void* display, void* surface, EglInt attribute, EglInt* value);
}

namespace gsplay::capture {

inline constexpr int glx_width = 0x801d;
inline constexpr int glx_height = 0x801e;
inline constexpr EglInt egl_height = 0x3056;
inline constexpr EglInt egl_width = 0x3057;
inline constexpr EglInt egl_draw = 0x3059;
inline constexpr EglInt egl_read = 0x305a;

}  // namespace gsplay::capture
