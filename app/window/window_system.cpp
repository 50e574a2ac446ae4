#include "app/window/window_system.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>
#include <glm/common.hpp>
#include <numeric>
#include <span>
#include <utility>

#include "common/base/system.hpp"

namespace gsplay::window {
namespace {

/// GLFW cannot choose a device for a context, but Mesa and the GL dispatcher read these.
void ask_for_software_opengl() {
    system::set_variable("LIBGL_ALWAYS_SOFTWARE", "1");
    system::set_variable("__GLX_VENDOR_LIBRARY_NAME", "mesa");
}

/// Framebuffer pixels for each unit of the window's coordinates: 1 on X11, the output's scale on Wayland.
glm::vec2 pixels_per_unit(GLFWwindow* window) {
    glm::ivec2 pixels;
    glm::ivec2 units;
    glfwGetFramebufferSize(window, &pixels.x, &pixels.y);
    glfwGetWindowSize(window, &units.x, &units.y);
    return units.x > 0 && units.y > 0 ? glm::vec2(pixels) / glm::vec2(units) : glm::vec2(1);
}

/// The X11 flags are those from before the event, so a modifier's own key must be counted by hand.
Modifiers modifiers_after(int key, bool down, int flags) {
    // Windows reports AltGr, which types brackets on many keyboards, as Ctrl and Alt.
    Modifiers held{(flags & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) == GLFW_MOD_CONTROL,
                   (flags & GLFW_MOD_SHIFT) != 0};
    if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL) held.control = down;
    if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT) held.shift = down;
    return held;
}

/// Those of all screens on Wayland, and none elsewhere.
std::vector<int> buffer_scales() {
#ifdef GLFW_PLATFORM
    if (glfwGetPlatform() != GLFW_PLATFORM_WAYLAND) return {};
#else
    if (std::string(glfwGetVersionString()).find("Wayland") == std::string::npos) return {};
#endif
    int count = 0;
    GLFWmonitor** const monitors = glfwGetMonitors(&count);
    std::vector<int> scales;
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
        float scale = 1;
        glfwGetMonitorContentScale(monitor, &scale, nullptr);
        scales.push_back(std::max(static_cast<int>(scale), 1));
    }
    return scales;
}

}  // namespace

glm::ivec2 size_for_scales(glm::ivec2 size, const std::vector<int>& scales) {
    int step = 1;
    for (const int scale : scales) step = std::lcm(step, scale);
    return glm::max(size / step, 1) * step;
}

WindowSystem::WindowSystem(const DeviceOptions& options) {
    if (options.software) ask_for_software_opengl();
#ifdef GLFW_PLATFORM
    // From 3.4 on, one GLFW serves both, and would first try Wayland and print its complaint.
    const bool x11_only = std::getenv("DISPLAY") && !std::getenv("WAYLAND_DISPLAY");
    glfwInitHint(GLFW_PLATFORM, x11_only ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
#endif
    if (glfwInit() == GLFW_TRUE) return;
    throw MachineError("there is no display to open a window on (" + last_error() + "). " +
                       system::how_to_get(system::Need::display));
}

WindowSystem::~WindowSystem() {
    glfwTerminate();
}

glm::ivec2 WindowSystem::room() const {
    glm::ivec2 size(0);
    glm::vec2 scale(1);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &size.x, &size.y);
        glfwGetMonitorContentScale(monitor, &scale.x, &scale.y);
    }
    return size.x > 0 && size.y > 0 && scale.x > 0 ? glm::ivec2(glm::vec2(size) / scale.x)
                                                   : glm::ivec2(1280, 720);
}

void WindowSystem::handle_events(double seconds) const {
    if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
}

void WindowSystem::interrupt() {
    glfwPostEmptyEvent();
}

std::string WindowSystem::last_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description ? description : "GLFW gave no reason";
}

Window::Window(const WindowSystem&, Api api, glm::ivec2 size, bool debug_context) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    // Linux's window managers give a new window the keyboard themselves, and Wayland refuses the request.
    glfwWindowHint(GLFW_FOCUS_ON_SHOW,
                   std::string(glfwGetVersionString()).find("Win32") != std::string::npos);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_CLIENT_API, api == Api::gl ? GLFW_OPENGL_API : GLFW_NO_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, debug_context);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    size = size_for_scales(size, buffer_scales());
    handle_ = glfwCreateWindow(size.x, size.y, "gsplay", nullptr, nullptr);
    if (!handle_)
        throw MachineError("no window opens for " + std::string(name_of(api)) + ": " +
                           WindowSystem::last_error() +
                           (api == Api::gl ? ". " + system::how_to_get(system::Need::opengl_driver) : ""));
}

Window::~Window() {
    glfwDestroyWindow(handle_);
}

WindowShape Window::shape() const {
    WindowShape shape;
    glfwGetFramebufferSize(handle_, &shape.framebuffer.x, &shape.framebuffer.y);
    glfwGetWindowContentScale(handle_, &shape.scale, nullptr);
    if (!(shape.scale > 0)) shape.scale = 1;
    shape.minimised = glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_TRUE;
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
    if (mode && mode->refreshRate > 0) shape.refresh_rate = mode->refreshRate;
    return shape;
}

void Window::show() {
    glfwShowWindow(handle_);
}

void Window::hide() {
    glfwHideWindow(handle_);
}

Window& Window::of(GLFWwindow* handle) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

void Window::send_events_to(EventQueue& events) {
    events_ = &events;
    glfwSetWindowUserPointer(handle_, this);
    listen_to_pointer();
    listen_to_keys();
    listen_to_shape();
    glfwSetWindowCloseCallback(handle_, [](GLFWwindow* window) { of(window).events_->close(); });
    glfwSetDropCallback(handle_, [](GLFWwindow* window, int count, const char** paths) {
        of(window).events_->post(Dropped{{paths, paths + count}});
    });
    events.post(shape());
}

void Window::listen_to_pointer() {
    static constexpr auto moved = [](GLFWwindow* window, double x, double y) {
        of(window).events_->post(PointerMoved{glm::vec2(x, y) * pixels_per_unit(window)});
    };
    glfwSetCursorPosCallback(handle_, moved);
    glfwSetCursorEnterCallback(handle_, [](GLFWwindow* window, int entered) {
        glm::dvec2 at;
        glfwGetCursorPos(window, &at.x, &at.y);
        if (entered == GLFW_TRUE) return moved(window, at.x, at.y);
        for (int button = 0; button < 3; ++button)
            if (glfwGetMouseButton(window, button) == GLFW_PRESS) return;
        of(window).events_->post(PointerMoved{});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* window, int button, int action, int) {
        if (button < 3) of(window).events_->post(ButtonChanged{button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* window, double x, double y) {
        of(window).events_->post(Scrolled{glm::vec2(x, y)});
    });
}

void Window::listen_to_keys() {
    glfwSetKeyCallback(handle_, [](GLFWwindow* window, int key, int, int action, int flags) {
        EventQueue& events = *of(window).events_;
        if (key == GLFW_KEY_ESCAPE && action == GLFW_REPEAT) return;
        if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS && !events.escape_is_taken.exchange(false))
            return events.close();
        const bool down = action != GLFW_RELEASE;
        const Modifiers modifiers = modifiers_after(key, down, flags);
        if (down && modifiers.control && key == GLFW_KEY_V)
            if (const char* text = glfwGetClipboardString(nullptr)) events.post(ClipboardRead{text});
        events.post(KeyChanged{key, down, modifiers});
    });
    glfwSetCharCallback(
        handle_, [](GLFWwindow* window, unsigned character) { of(window).events_->post(Typed{character}); });
}

void Window::listen_to_shape() {
    static constexpr auto changed = [](GLFWwindow* window) { of(window).events_->post(of(window).shape()); };
    glfwSetWindowRefreshCallback(handle_, changed);
    glfwSetFramebufferSizeCallback(handle_, [](GLFWwindow* window, int, int) { changed(window); });
    glfwSetWindowIconifyCallback(handle_, [](GLFWwindow* window, int) { changed(window); });
    glfwSetWindowContentScaleCallback(handle_, [](GLFWwindow* window, float, float) { changed(window); });
}

void Window::request_title(std::string title) {
    const std::scoped_lock lock(requests_mutex_);
    title_ = std::move(title);
    WindowSystem::interrupt();
}

void Window::request_clipboard(std::string text) {
    const std::scoped_lock lock(requests_mutex_);
    clipboard_ = std::move(text);
    WindowSystem::interrupt();
}

void Window::carry_out_requests() {
    glm::ivec2 size;
    glfwGetWindowSize(handle_, &size.x, &size.y);
    // A maximised window must keep the size that it is given.
    if (const glm::ivec2 suited = size_for_scales(size, buffer_scales());
        suited != size && size.x > 0 && size.y > 0 &&
        glfwGetWindowAttrib(handle_, GLFW_MAXIMIZED) == GLFW_FALSE)
        glfwSetWindowSize(handle_, suited.x, suited.y);

    const std::scoped_lock lock(requests_mutex_);
    if (const auto title = std::exchange(title_, {})) glfwSetWindowTitle(handle_, title->c_str());
    if (const auto text = std::exchange(clipboard_, {})) glfwSetClipboardString(nullptr, text->c_str());
}

}  // namespace gsplay::window
