// Arguments, each NAME=VALUE: case; api=glx|egl|pbuffer; find=procedure|dlsym; profile=core|compatibility|es;
// the window's side, samples, bits, alpha, srgb and resized; damage; frames, after which it ends with the
// code exit.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "tests/captured/program.hpp"
// Xlib's macros come last.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>

namespace captured {
namespace {

std::vector<std::string> arguments;
Display* display = nullptr;
Window window = 0;
GLXFBConfig glx_config = nullptr;
EGLDisplay egl_display = nullptr;
EGLConfig egl_config = nullptr;
EGLSurface egl_surface = nullptr;
void* context = nullptr;

bool uses_glx() {
    return setting("api") == "glx";
}

void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "the program has no %s\n", what);
    std::exit(9);
}

void create_x_window(VisualID visual) {
    XVisualInfo wanted{};
    wanted.visualid = visual;
    int count = 0;
    const XVisualInfo* const info = XGetVisualInfo(display, VisualIDMask, &wanted, &count);
    XSetWindowAttributes attributes{};
    attributes.colormap = XCreateColormap(display, DefaultRootWindow(display), info->visual, AllocNone);
    attributes.event_mask = KeyPressMask | StructureNotifyMask;
    const int size = std::stoi(setting("side", std::to_string(side)));
    window = XCreateWindow(display, DefaultRootWindow(display), 0, 0, size, size, 0, info->depth, InputOutput,
                           info->visual, CWColormap | CWEventMask | CWBorderPixel, &attributes);
    XMapWindow(display, window);
    for (XEvent event{}; event.type != MapNotify;) XNextEvent(display, &event);
}

void* create_context(void* shared) {
    const int profile = setting("profile") == "compatibility" ? 2 : 1;
    if (uses_glx()) {
        const int attributes[]{GLX_CONTEXT_MAJOR_VERSION_ARB,
                               3,
                               GLX_CONTEXT_MINOR_VERSION_ARB,
                               3,
                               GLX_CONTEXT_PROFILE_MASK_ARB,
                               profile,
                               0};
        return reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
            CALL(glXGetProcAddress)(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")))(
            display, glx_config, static_cast<GLXContext>(shared), True, attributes);
    }
    const bool is_es = setting("profile") == "es";
    CALL(eglBindAPI)(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const EGLint attributes[]{EGL_CONTEXT_MAJOR_VERSION,
                              3,
                              EGL_CONTEXT_MINOR_VERSION,
                              is_es ? 0 : 3,
                              is_es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              profile,
                              EGL_NONE};
    return CALL(eglCreateContext)(egl_display, egl_config, shared, attributes);
}

void open_glx(int samples) {
    const int wanted[]{GLX_DOUBLEBUFFER,
                       True,
                       GLX_RED_SIZE,
                       8,
                       GLX_DEPTH_SIZE,
                       24,
                       GLX_STENCIL_SIZE,
                       8,
                       GLX_SAMPLES,
                       samples,
                       GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB,
                       setting("srgb") == "1",
                       0};
    int count = 0;
    const GLXFBConfig* const configs =
        CALL(glXChooseFBConfig)(display, DefaultScreen(display), wanted, &count);
    require(count > 0, "configuration");
    glx_config = configs[0];
    create_x_window(CALL(glXGetVisualFromFBConfig)(display, glx_config)->visualid);
    context = create_context(nullptr);
    require(CALL(glXMakeCurrent)(display, window, static_cast<GLXContext>(context)) != 0, "context");
}

void open_egl(int samples) {
    egl_display = CALL(eglGetPlatformDisplay)(
        display != nullptr ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_SURFACELESS_MESA, display, nullptr);
    const EGLint wanted[]{EGL_SURFACE_TYPE,
                          display != nullptr ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
                          EGL_RENDERABLE_TYPE,
                          EGL_OPENGL_BIT,
                          EGL_RED_SIZE,
                          8,
                          EGL_ALPHA_SIZE,
                          std::stoi(setting("alpha", "0")),
                          EGL_DEPTH_SIZE,
                          24,
                          EGL_STENCIL_SIZE,
                          8,
                          EGL_SAMPLES,
                          samples,
                          EGL_NONE};
    std::vector<EGLConfig> configs(1000);
    EGLint count = 0;
    CALL(eglInitialize)(egl_display, nullptr, nullptr);
    CALL(eglChooseConfig)(egl_display, wanted, configs.data(), static_cast<EGLint>(configs.size()), &count);
    for (EGLint bits = 0; count-- > 0;)
        if (CALL(eglGetConfigAttrib)(egl_display, configs[count], EGL_RED_SIZE, &bits) &&
            bits == std::stoi(setting("bits", "8")))
            egl_config = configs[count];
    require(egl_config != nullptr, "configuration");
    const EGLint space = setting("srgb") == "1" ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
    const EGLint size = std::stoi(setting("side", std::to_string(side)));
    const EGLint attributes[]{
        EGL_GL_COLORSPACE, space, display != nullptr ? EGL_NONE : EGL_WIDTH, size, EGL_HEIGHT, size,
        EGL_NONE};
    if (display != nullptr) {
        EGLint visual = 0;
        CALL(eglGetConfigAttrib)(egl_display, egl_config, EGL_NATIVE_VISUAL_ID, &visual);
        create_x_window(visual);
    }
    egl_surface = display != nullptr
                      ? CALL(eglCreateWindowSurface)(egl_display, egl_config, window, attributes)
                      : CALL(eglCreatePbufferSurface)(egl_display, egl_config, attributes);
    context = create_context(nullptr);
    require(CALL(eglMakeCurrent)(egl_display, egl_surface, egl_surface, context) != 0, "context");
}

}  // namespace

void* find_function(const char* name) {
    static void* const window_system =
        dlopen(uses_glx() ? "libGL.so.1" : "libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (setting("find") == "dlsym")
        return dlsym(
            uses_glx() || name[0] == 'e' ? window_system : dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_LOCAL),
            name);
    return reinterpret_cast<void* (*)(const char*)>(
        dlsym(window_system, uses_glx() ? "glXGetProcAddressARB" : "eglGetProcAddress"))(name);
}

std::string setting(const std::string& name, const std::string& usual) {
    for (const std::string& argument : arguments)
        if (argument.starts_with(name + '=')) return argument.substr(name.size() + 1);
    return usual;
}

void open_window() {
    if (setting("api", "pbuffer") != "pbuffer") {
        XInitThreads();
        display = XOpenDisplay(nullptr);
        require(display != nullptr, "display");
    }
    (uses_glx() ? open_glx : open_egl)(std::stoi(setting("samples", "0")));
    if (setting("resized") != "1") return;
    GL(Clear)(GL_COLOR_BUFFER_BIT);
    XResizeWindow(display, window, 2 * side, 2 * side);
    for (XEvent event{}; event.type != ConfigureNotify || event.xconfigure.width != 2 * side;)
        XNextEvent(display, &event);
}

void swap_buffers() {
    for (XEvent event; display != nullptr && XPending(display) > 0;) XNextEvent(display, &event);
    if (glx_config != nullptr) return CALL(glXSwapBuffers)(display, window);
    static const auto with_damage = reinterpret_cast<PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC>(
        setting("damage") == "1" ? CALL(eglGetProcAddress)("eglSwapBuffersWithDamageKHR") : nullptr);
    const EGLint damage[]{0, 0, side, side};
    if (with_damage != nullptr)
        with_damage(egl_display, egl_surface, damage, 1);
    else
        CALL(eglSwapBuffers)(egl_display, egl_surface);
}

void in_second_context(const std::function<void()>& work) {
    static void* const second = create_context(context);
    const auto make_current = [](void* one) {
        if (uses_glx()) return CALL(glXMakeContextCurrent)(display, 0, 0, static_cast<GLXContext>(one)) != 0;
        CALL(eglBindAPI)(EGL_OPENGL_API);
        return CALL(eglMakeCurrent)(egl_display, nullptr, nullptr, one) != 0;
    };
    GL(Finish)();
    std::thread([&] {
        require(make_current(second), "second context");
        work();
        GL(Finish)();
        make_current(nullptr);
    }).join();
}

}  // namespace captured

int main(int count, char** words) {
    using namespace captured;
    arguments.assign(words + 1, words + count);
#ifndef LINKED
    // The library must not pass for OpenGL, nor move the place from which RTLD_NEXT searches.
    require(dlsym(RTLD_DEFAULT, "glDrawArrays") == nullptr && dlerror() != nullptr, "true answer from dlsym");
    require(dlsym(RTLD_NEXT, "dlsym") == dlsym(RTLD_DEFAULT, "dlsym"), "true answer from RTLD_NEXT");
#endif
    open_window();
    const Frames draw = cases().at(setting("case", "plain"))();
    const int frames = std::stoi(setting("frames", "1000000000"));
    for (int frame = 0; frame < frames; ++frame) {
        draw(frame);
        swap_buffers();
    }
    return std::stoi(setting("exit", "0"));
}
