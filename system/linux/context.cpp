#include "gl/context.hpp"

#include <glad/gl.h>
// glad comes first.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <span>

#include "common/base/system.hpp"
#include "gl/device.hpp"

namespace gsplay::gl {
namespace {

bool lists_extension(const char* list, std::string_view extension) {
    return list != nullptr && std::string_view(list).find(extension) != std::string_view::npos;
}

template <typename Function>
Function egl_function(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// The displays that need no window system, GPUs first.
std::vector<EGLDisplay> headless_displays(bool software_only) {
    const char* const extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    std::vector<EGLDisplay> displays;
    if (lists_extension(extensions, "EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 32> devices{};
        EGLint count = 0;
        egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(), &count);
        const auto query = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
        for (const bool software : {false, true})
            for (EGLDeviceEXT device : std::span(devices).first(count))
                if (software == lists_extension(query(device, EGL_EXTENSIONS), "EGL_MESA_device_software") &&
                    (software || !software_only))
                    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
    if (lists_extension(extensions, "EGL_MESA_platform_surfaceless"))
        displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return displays;
}

/// The newest core context of 3.3 or later: some drivers give exactly the version that is asked for.
EGLContext core_context(EGLDisplay display, bool debug) {
    constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted.data(), &config, 1, &count) || count == 0)
        return EGL_NO_CONTEXT;
    for (const EGLint version : {46, 45, 44, 43, 42, 41, 40, 33}) {
        const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               version / 10,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               version % 10,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_CONTEXT_FLAGS_KHR,
                                               debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
                                               EGL_NONE};
        if (EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes.data()))
            return context;
    }
    return EGL_NO_CONTEXT;
}

/// The display stays initialised: EGL has one for each device, which other contexts may be using.
void close_context(EGLDisplay display, EGLContext context) {
    if (eglGetCurrentContext() == context)
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

}  // namespace

HeadlessContext::HeadlessContext(const DeviceOptions& options) {
    std::set<std::string> passed_over;
    for (EGLDisplay display : headless_displays(options.software)) {
        EGLContext context = core_context(display, options.validate);
        if (context == EGL_NO_CONTEXT) continue;
        if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
            load_functions(eglGetProcAddress);
            const DeviceInfo device = describe_device();
            if (names_device(options.name, device.name) && (device.software || !options.software)) {
                display_ = display;
                context_ = context;
                return;
            }
            passed_over.insert(device.name);
        }
        close_context(display, context);
    }
    if (!passed_over.empty())
        throw MachineError(
            fmt::format("no OpenGL device is {}; there is: {}",
                        options.name.empty() ? "a software one" : "named '" + options.name + "'",
                        fmt::join(passed_over, "; ")));
    throw MachineError("no driver offers OpenGL 3.3 core through EGL. " +
                       system::how_to_get(system::Need::opengl_driver));
}

HeadlessContext::~HeadlessContext() {
    close_context(display_, context_);
}

}  // namespace gsplay::gl
