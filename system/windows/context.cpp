#include "gl/context.hpp"

#include <fmt/core.h>

#include <array>
#include <future>
#include <thread>

#include "common/base/system.hpp"
#include "gl/device.hpp"
#include "system/windows/win32.hpp"

// A laptop's driver gives OpenGL the faster GPU in a program that exports these. Vulkan then follows OpenGL.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;
}

namespace gsplay::gl {
namespace {

HDC open_hidden_window() {
    WNDCLASSW kind{};
    kind.style = CS_OWNDC;
    kind.lpfnWndProc = DefWindowProcW;
    kind.hInstance = GetModuleHandleW(nullptr);
    kind.lpszClassName = L"gsplay-context";
    RegisterClassW(&kind);
    HWND window = CreateWindowExW(0, kind.lpszClassName, L"", WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN, 0,
                                  0, 1, 1, nullptr, nullptr, kind.hInstance, nullptr);
    if (window == nullptr) return nullptr;
    HDC surface = GetDC(window);
    PIXELFORMATDESCRIPTOR format{};
    format.nSize = sizeof format;
    format.nVersion = 1;
    format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    format.cColorBits = 24;
    return SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format) ? surface : nullptr;
}

/// WGL has no context without a window. This one serves them all, on a thread of its own, since a window that
/// answers no messages holds up every program that sends one to all.
HDC hidden_surface() {
    static HDC surface = [] {
        std::promise<HDC> opened;
        std::future<HDC> result = opened.get_future();
        std::thread([opened = std::move(opened)]() mutable {
            opened.set_value(open_hidden_window());
            for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
        }).detach();
        return result.get();
    }();
    return surface;
}

/// The driver has all functions but those of OpenGL 1.1.
Procedure wgl_function(const char* name) {
    const PROC found = wglGetProcAddress(name);
    return reinterpret_cast<Procedure>(
        found != nullptr ? found : GetProcAddress(GetModuleHandleW(L"opengl32"), name));
}

void close_context(HGLRC context) {
    if (wglGetCurrentContext() == context) wglMakeCurrent(nullptr, nullptr);
    wglDeleteContext(context);
}

/// The newest core context of 3.3 or later: some drivers give exactly the version that is asked for. Only a
/// context of the old kind leads to the function that makes one.
HGLRC core_context(HDC surface, bool debug) {
    std::string present;
    HGLRC context = nullptr;
    if (HGLRC old = surface != nullptr ? wglCreateContext(surface) : nullptr) {
        if (wglMakeCurrent(surface, old)) {
            // From WGL_ARB_create_context and OpenGL 1.1.
            enum { major = 0x2091, minor = 0x2092, flags = 0x2094, profile = 0x9126, core = 1 };
            enum { renderer_name = 0x1f01, version_name = 0x1f02 };
            const auto create = reinterpret_cast<HGLRC(WINAPI*)(HDC, HGLRC, const int*)>(
                wgl_function("wglCreateContextAttribsARB"));
            const auto text = reinterpret_cast<const char*(WINAPI*)(unsigned)>(wgl_function("glGetString"));
            present =
                fmt::format(": Windows has only \"{}\", with {}", text(renderer_name), text(version_name));
            for (const int version : {46, 45, 44, 43, 42, 41, 40, 33}) {
                const std::array<int, 9> attributes{major,   version / 10, minor, version % 10,
                                                    profile, core,         flags, debug ? 1 : 0};
                if (create != nullptr && context == nullptr)
                    context = create(surface, nullptr, attributes.data());
            }
        }
        close_context(old);
    }
    if (context != nullptr && wglMakeCurrent(surface, context)) return context;
    if (context != nullptr) close_context(context);
    throw MachineError(fmt::format("no driver offers OpenGL 3.3 core{}. {}", present,
                                   system::how_to_get(system::Need::opengl_driver)));
}

}  // namespace

/// Windows chooses the GPU, so the options can only refuse it.
HeadlessContext::HeadlessContext(const DeviceOptions& options) {
    if (options.software) SetEnvironmentVariableW(L"LIBGL_ALWAYS_SOFTWARE", L"1");
    std::unique_ptr<HGLRC__, decltype(&close_context)> context(
        core_context(hidden_surface(), options.validate), close_context);
    load_functions(wgl_function);
    const DeviceInfo device = describe_device();
    if (!names_device(options.name, device.name))
        throw MachineError(
            fmt::format("no OpenGL device is named '{}'; there is: {}. Choose another for gsplay.exe under "
                        "Settings, System, Display, Graphics",
                        options.name, device.name));
    if (options.software && !device.software)
        throw MachineError(fmt::format("no OpenGL device is a software one; there is: {}. {}", device.name,
                                       system::how_to_get(system::Need::software_drivers)));
    display_ = hidden_surface();
    context_ = context.release();
}

HeadlessContext::~HeadlessContext() {
    close_context(static_cast<HGLRC>(context_));
}

}  // namespace gsplay::gl
