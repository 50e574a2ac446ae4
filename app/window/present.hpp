#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "app/options/options.hpp"
#include "app/window/display.hpp"
#include "tools/session.hpp"

namespace gsplay::window {

/// For `--present`: a session whose APIs each have a window. It stays on the main thread, which must have no
/// other OpenGL context.
class PresentedSession {
public:
    /// Opens `options.api`, or both. Throws `MachineError` where there is no display, or one of them
    /// cannot present.
    explicit PresentedSession(const Options& options);

    /// Load and draw with this as with any other.
    [[nodiscard]] Session& session() { return *session_; }
    /// In place of `Session::read(api, plan.screen)`: presents the last frame, part by part if it is larger
    /// than the window, and returns the swapchain image or the back buffer as opaque RGBA8. Throws
    /// `MachineError`.
    [[nodiscard]] Image read_screen(Api api, const Plan& plan);

private:
    Image present(Api api, glm::ivec2 corner, glm::ivec2 picture);

    WindowSystem windowing_;
    std::map<Api, Display> displays_;
    std::map<Api, BoundDisplay> screens_;
    std::optional<Session> session_;
};

/// What a window's Vulkan surface offers, and what the swapchain takes of it: "capabilities", "formats",
/// "present_modes" and "chosen". Where there is no display or no Vulkan it has only "unavailable", the
/// reason. Call it on the main thread, whose OpenGL context it leaves alone.
nlohmann::ordered_json describe_surface(const Options& options);
/// The same description as lines for `info`, each indented by two spaces and ending with a newline.
std::string surface_text(const nlohmann::ordered_json& description);

}  // namespace gsplay::window
