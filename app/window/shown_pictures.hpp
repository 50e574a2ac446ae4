#pragma once

#include "app/window/display.hpp"
#include "app/window/state/window_state.hpp"

namespace gsplay::window {

/// Keeps the presenter's pictures up to date, and copies only those that the view shows.
class ShownPictures {
public:
    explicit ShownPictures(BoundDisplay& display) : display_(display) {}

    /// Call it before the session loads anything, which ends its targets.
    void release();
    /// The renderers have drawn another frame.
    void outdate();
    /// Whether any picture has changed since the last call.
    bool update(WindowState& state);
    /// Reads titles and thumbnails for a short while. True if it read any.
    bool fill_gallery(std::vector<GalleryEntry>& gallery);

private:
    BoundDisplay& display_;
    bool has_own_ = false;
    bool has_other_ = false;
    bool has_difference_ = false;
    bool shows_target_ = false;
};

}  // namespace gsplay::window
