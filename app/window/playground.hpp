#pragma once

#include "app/window/display.hpp"
#include "app/window/workbench.hpp"

namespace gsplay::window {

/// What the main thread hands to the thread that draws.
struct PlaygroundStart {
    const Options& options;
    Display& display;
    Inbox& inbox;
    LiveScene& scene;  ///< Already asked to open the gallery's entry `first`.
    std::vector<GalleryEntry> gallery;
    std::size_t first = 0;
    std::string why_no_vulkan{};  ///< Where it was wanted, and could not present.
    std::atomic<Exit>& exit;      ///< Kept up to date, since a slow frame may not be waited for.
};

/// The loop of the thread that draws. It returns when the inbox closes, or after `--exit-after` frames.
void run_playground(PlaygroundStart start);

}  // namespace gsplay::window
