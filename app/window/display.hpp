#pragma once

#include <memory>

#include "app/options/options.hpp"
#include "app/window/window_system.hpp"
#include "common/plan/presenter.hpp"
#include "tools/session.hpp"

namespace gsplay::vulkan {
struct SurfaceOffer;
}

namespace gsplay::window {

/// What `--present-mode` and `--vsync` ask for.
Pacing pacing_of(const Options& options);

/// A window with what its API needs to present in it. The main thread makes and destroys it.
class Display {
public:
    /// Vulkan takes the device that OpenGL has, or would have: with `--present` in a window, else with none.
    /// Throws `MachineError`.
    Display(const WindowSystem& windowing, Api api, glm::ivec2 size, const Options& options);
    ~Display();

    /// Vulkan only.
    [[nodiscard]] vulkan::SurfaceOffer surface_offer() const;
    [[nodiscard]] const DeviceInfo& vulkan_device() const;
    /// Until a `BoundDisplay` takes the presenter.
    [[nodiscard]] PresenterStatus swapchain_status() const;
    /// Frees the device, and adds what `--validate` has reported by then. Nothing may use the device.
    void tear_down(Diagnostics& diagnostics);

    const Api api;
    Window window;

private:
    friend class BoundDisplay;
    struct Vulkan;
    std::unique_ptr<Vulkan> vulkan_;
};

/// A display in use by the thread that draws, which holds the window's OpenGL context meanwhile. A display
/// has only one in its life.
class BoundDisplay {
public:
    /// Prints a note where the present mode that was asked for is not offered. Throws `MachineError`.
    BoundDisplay(Display& display, const Options& options);
    ~BoundDisplay();

    [[nodiscard]] Api api() const { return display_.api; }
    [[nodiscard]] Presenter& presenter() const { return *presenter_; }
    /// Makes a session draw with this window's context or device, so that its targets can be shown.
    void share_with(SessionOptions& options) const;
    /// Shows a target of the session's renderer for this API, with no copy.
    void show_target(PictureId id, const Session& session, std::size_t target);

private:
    Display& display_;
    std::unique_ptr<Presenter> presenter_;
};

}  // namespace gsplay::window
