#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <functional>
#include <map>
#include <string>

/// A small OpenGL program for `gsplay capture` to run. It is built twice: linked to the system's libraries,
/// and finding its functions as it runs.
#ifdef LINKED
#define CALL(name) (&::name)
#else
#define CALL(name)                                                                                        \
    ([] {                                                                                                 \
        static const auto function = reinterpret_cast<decltype(&::name)>(captured::find_function(#name)); \
        return function;                                                                                  \
    }())
#endif
#define GL(name) CALL(gl##name)

namespace captured {

/// The side of the window. Most cases fill cells of 8 by 8 pixels with green, from the bottom left on.
inline constexpr int side = 64;

void* find_function(const char* name);
/// The value of an argument NAME=VALUE.
std::string setting(const std::string& name, const std::string& usual = "");

void open_window();
void swap_buffers();
/// Runs on another thread, with a context that shares objects with the window's.
void in_second_context(const std::function<void()>& work);

/// Draws the frame of this number.
using Frames = std::function<void(int)>;
/// Each makes its objects.
const std::map<std::string, Frames (*)()>& cases();

}  // namespace captured
