#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <glm/vec2.hpp>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gsplay::window {

using Instant = std::chrono::steady_clock::time_point;

/// A window's state, in framebuffer pixels.
struct WindowShape {
    glm::ivec2 framebuffer{};
    float scale = 1;  ///< Framebuffer pixels for each pixel of an ordinary screen.
    int refresh_rate = 60;
    bool minimised = false;

    [[nodiscard]] bool visible() const { return !minimised && framebuffer.x > 0 && framebuffer.y > 0; }
};

struct Modifiers {
    bool control = false;
    bool shift = false;
};

struct PointerMoved {
    std::optional<glm::vec2> to{};  ///< None when it has left the window.
};
struct ButtonChanged {
    int button = 0;  ///< Left, right, middle.
    bool down = false;
};
struct Scrolled {
    glm::vec2 by{};
};
struct KeyChanged {
    int key = 0;  ///< GLFW's code.
    bool down = false;
    Modifiers modifiers{};
};
struct Typed {
    char32_t character = 0;
};
/// It comes before the keys that paste, since only the main thread may read the clipboard.
struct ClipboardRead {
    std::string text{};
};
struct Dropped {
    std::vector<std::filesystem::path> files{};
};

using Event = std::variant<WindowShape, PointerMoved, ButtonChanged, Scrolled, KeyChanged, Typed,
                           ClipboardRead, Dropped>;

/// Carries events from the main thread, which never draws, to the thread that does.
class EventQueue {
public:
    void post(Event event);
    /// Ends a `wait` with no event.
    void wake();
    void close();
    [[nodiscard]] bool closed() const { return closed_; }

    /// Returns when there are events, on `wake` or `close`, or at the deadline.
    void wait(std::optional<Instant> deadline);
    /// The events for one frame. A button's change gets a frame of its own, or a quick click would
    /// cancel out unseen. So does a key's while `typing`, unless it only types a character.
    std::vector<Event> take(bool typing);

    [[nodiscard]] bool has_events();

    /// Something in the window would close on Esc, so that the window itself should not.
    std::atomic<bool> escape_is_taken = false;

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Event> events_;
    bool woken_ = false;
    std::atomic<bool> closed_ = false;
};

}  // namespace gsplay::window
