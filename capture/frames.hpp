#pragma once

#include <functional>
#include <mutex>

#include "capture/mailbox.hpp"
#include "capture/recording.hpp"

/// Chooses the frame, runs the hooks' reading code so that the program sees nothing of it, and hands the
/// frame to the command.
namespace gsplay::capture {

/// Null in a process that `gsplay capture` did not start.
Mailbox* mailbox();

/// Guards all that the library keeps.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_library();

/// Whether this call belongs to a frame that is recorded. The first such question after a swap decides, so a
/// program that idles between frames loses none. Outside that frame it costs one atomic load.
bool joins_recording();
/// The same for a call that does not begin a frame.
bool is_recording();

using Reading = std::function<void(Recording&)>;

struct HookedCall {
    const char* name = "";
    bool is_draw = false;
    Reading before{};
    std::function<void()> call{};
    Reading after{};  ///< Left out where the call gave an error.
};

/// Makes the program's call once. A `CannotHold` from either reading becomes a step.
void record(const HookedCall& hooked);

/// The oldest error of the program's that `record` took from OpenGL, or 0.
GLenum take_kept_error();

/// Call it before a swap. After the chosen frame it does not return.
void end_frame(const char* call, std::uintptr_t surface);

}  // namespace gsplay::capture
