#pragma once

#include <atomic>
#include <cstdint>

namespace gsplay::capture {

/// Names a file that begins with a `Mailbox`. The command and every process of the program map it, and the
/// first process to finish the chosen frame writes its `RecordedFrame` after it.
inline constexpr const char* mailbox_variable = "GSPLAY_CAPTURE";

struct Mailbox {
    static constexpr std::int64_t first_that_draws = -1;

    // From the command.
    std::int64_t frame = first_that_draws;
    int key_code = 0;                    ///< X11's, of the key that sets `released`.
    std::atomic<bool> released = false;  ///< No frame that began before this was set is chosen.

    // From the library.
    std::atomic<bool> loaded = false;
    std::atomic<bool> has_context = false;
    std::atomic<std::int64_t> swaps = 0;
    std::atomic<bool> claimed = false;
    std::atomic<bool> finished = false;
    std::atomic<int> write_error = 0;  ///< An `errno`.
};

}  // namespace gsplay::capture
