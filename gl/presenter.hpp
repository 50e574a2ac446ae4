#pragma once

#include <functional>
#include <memory>

#include "common/plan/presenter.hpp"

namespace gsplay::gl {

/// What OpenGL leaves to the window system, which keeps the swapchain out of sight.
struct Drawable {
    std::function<void()> swap_buffers{};
    std::function<void(int)> set_swap_interval{};
    bool late_swaps_tear = false;  ///< A negative interval is allowed, which is Vulkan's FIFO_RELAXED.
};

class Presenter : public gsplay::Presenter {
public:
    /// Shows a texture of the same context, whose bottom row comes first, with no copy.
    virtual void set_texture(PictureId id, unsigned texture) = 0;
};

/// For the window's context, which is current on this thread and outlives the presenter.
std::unique_ptr<Presenter> make_presenter(Drawable drawable);

}  // namespace gsplay::gl
