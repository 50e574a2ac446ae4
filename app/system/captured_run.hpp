#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "capture/frame.hpp"

namespace gsplay::system {

struct CaptureRequest {
    std::vector<std::string> words{};  ///< The program, which is looked for in PATH, and its arguments.
    std::optional<int> frame{};        ///< Or else the first that draws,
    double after = 0;                  ///< after so many seconds,
    int key_code = 0;                  ///< or after a press of the key with this X11 code.
    double timeout = 0;                ///< For each frame until `frame`, or else for the one that draws.
    bool prints_to_error = false;      ///< The program's standard output goes to our standard error.
};

struct CapturedRun {
    std::optional<capture::RecordedFrame> frame{};

    // Why there is none.
    std::optional<std::string> ending{};  ///< "ended with exit code 3". None where the time ran out.
    bool took_library = false;
    bool made_context = false;
    bool was_released = false;  ///< The time or the key had come.
    std::int64_t swaps = 0;
};

/// Runs a program with the capture library in it, in the environment that gsplay itself was given, until it
/// has handed over the frame. The program and all that it started are ended before this returns, and also
/// where gsplay is interrupted or killed. Call it before any thread starts. Throws `Refusal` and
/// `MachineError`.
CapturedRun run_until_captured(const CaptureRequest& request);

}  // namespace gsplay::system
