#pragma once

#include <array>
#include <functional>
#include <glm/vec2.hpp>
#include <memory>

#include "common/image/image.hpp"
#include "tests/support/process.hpp"

namespace gsplay::test {

/// Asks again and again, for up to a minute. Tests wait for what they expect, and never for a time.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

/// An X server of the test's own, on a free display, with a window manager.
class Desk {
public:
    explicit Desk(glm::ivec2 size = {1100, 700});
    ~Desk();
    Desk(const Desk&) = delete;
    Desk& operator=(const Desk&) = delete;

    /// `launch`, on this display.
    [[nodiscard]] Launch on_display(Launch launch = {}) const;
    /// Throws where it fails.
    void xdotool(std::vector<std::string> words) const;
    /// Makes it a high-density screen for the programs that start from now on.
    void set_dots_per_inch(int dots) const;

    using Window = unsigned long;
    /// The window that has the keyboard, or 0.
    [[nodiscard]] Window active_window() const;
    [[nodiscard]] std::string title(Window window) const;
    [[nodiscard]] bool is_shown(Window window) const;
    /// What the X server holds for the window, as RGBA8. It is empty where the window is not shown.
    [[nodiscard]] Image pixels(Window window) const;
    void resize(Window window, glm::ivec2 size) const;
    /// As the window's close button does.
    void ask_to_close(Window window) const;
    /// As a file manager does, by the XDND protocol.
    void drop(Window window, const std::vector<std::filesystem::path>& files) const;
    [[nodiscard]] std::string clipboard() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gsplay::test
