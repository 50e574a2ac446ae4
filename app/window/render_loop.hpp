#pragma once

#include "app/options/options.hpp"

namespace gsplay::window {

/// Opens the window and returns when it closes. Call it on the main thread, which then only handles events,
/// so that it can close the window whatever the thread that draws is waiting for.
Exit run_window(const Options& options);

}  // namespace gsplay::window
