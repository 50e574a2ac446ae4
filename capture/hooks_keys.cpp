// The key that picks a frame. Xlib and every toolkit take their X11 events through these functions.

#include <cstdint>
#include <cstring>

#include "capture/frames.hpp"

namespace gsplay::capture {
namespace {

/// An event is laid out as on the wire.
void* noticed(void* event) {
    Mailbox* const box = mailbox();
    if (event == nullptr || box == nullptr || box->key_code == 0) return event;
    const auto field = [&]<typename Number>(Number number, std::size_t offset) {
        std::memcpy(&number, static_cast<const char*>(event) + offset, sizeof number);
        return static_cast<std::int64_t>(number);
    };
    constexpr int key_press = 2;  // In the core protocol and in XInput 2.
    constexpr int generic_event = 35;
    const std::int64_t type = field(std::uint8_t{}, 0) & 0x7f;
    if ((type == key_press && field(std::uint8_t{}, 1) == box->key_code) ||
        (type == generic_event && field(std::uint16_t{}, 8) == key_press &&
         field(std::uint32_t{}, 16) == box->key_code))
        box->released = true;
    return event;
}

}  // namespace
}  // namespace gsplay::capture

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GSPLAY_EVENT_HOOK(name)                                         \
    GSPLAY_EXPORT void* name(void* connection) {                        \
        return gsplay::capture::noticed(GSPLAY_REAL(name)(connection)); \
    }
// NOLINTEND(bugprone-macro-parentheses)

GSPLAY_EVENT_HOOK(xcb_wait_for_event)
GSPLAY_EVENT_HOOK(xcb_poll_for_event)
GSPLAY_EVENT_HOOK(xcb_poll_for_queued_event)
