#pragma once

#include "app/window/state/live_pictures.hpp"

namespace gsplay::window {

/// Writes a picture for each API under new names, and never over a file. Returns the names, joined by "and".
/// Throws `MachineError`.
std::string write_screenshots(LivePictures& pictures, const std::filesystem::path& folder,
                              const std::string& stem);

}  // namespace gsplay::window
