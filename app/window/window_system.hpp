#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/window/state/events.hpp"
#include "common/plan/renderer.hpp"

struct GLFWwindow;

/// GLFW's windows and events. All here belongs to the main thread, unless it says otherwise.
namespace gsplay::window {

/// Wayland disconnects a program whose buffer is no multiple of its surface's scale. GLFW changes that scale
/// whenever the window enters a screen, perhaps in the middle of a frame, so a size must suit all `scales`.
/// This is the largest that does within `size`, or else the least.
glm::ivec2 size_for_scales(glm::ivec2 size, const std::vector<int>& scales);

/// The connection to the window system.
class WindowSystem {
public:
    /// Throws `MachineError` where there is no display.
    explicit WindowSystem(const DeviceOptions& options);
    ~WindowSystem();
    WindowSystem(const WindowSystem&) = delete;
    WindowSystem& operator=(const WindowSystem&) = delete;

    /// The room that the main screen has for a window, in the units of `Window`'s size.
    [[nodiscard]] glm::ivec2 room() const;
    /// Handles events, after waiting up to `seconds` for one.
    void handle_events(double seconds) const;
    /// Ends that wait, from any thread.
    static void interrupt();
    /// GLFW's reason for its last failure on this thread.
    static std::string last_error();
};

/// One window, which serves one API. It starts hidden.
class Window {
public:
    /// The size is in pixels of an ordinary screen. Throws `MachineError`.
    Window(const WindowSystem& windowing, Api api, glm::ivec2 size, bool debug_context);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] GLFWwindow* handle() const { return handle_; }
    [[nodiscard]] WindowShape shape() const;
    void show();
    void hide();

    /// Sends the window's events, starting with its shape. Esc and the close button close the events.
    void send_events_to(EventQueue& events);

    /// From any thread: the next `carry_out_requests` does it.
    void request_title(std::string title);
    void request_clipboard(std::string text);
    void carry_out_requests();

private:
    static Window& of(GLFWwindow* handle);
    void listen_to_pointer();
    void listen_to_keys();
    void listen_to_shape();

    GLFWwindow* handle_ = nullptr;
    EventQueue* events_ = nullptr;
    std::mutex requests_mutex_;
    std::optional<std::string> title_;
    std::optional<std::string> clipboard_;
};

}  // namespace gsplay::window
