#include "app/window/state/events.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace gsplay::window {

void EventQueue::post(Event event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    changed_.notify_one();
}

void EventQueue::wake() {
    const std::scoped_lock lock(mutex_);
    woken_ = true;
    changed_.notify_one();
}

void EventQueue::close() {
    closed_ = true;
    wake();
}

void EventQueue::wait(std::optional<Instant> deadline) {
    std::unique_lock lock(mutex_);
    const auto ready = [this] { return woken_ || closed_ || !events_.empty(); };
    if (deadline)
        changed_.wait_until(lock, *deadline, ready);
    else
        changed_.wait(lock, ready);
    woken_ = false;
}

bool EventQueue::has_events() {
    const std::scoped_lock lock(mutex_);
    return !events_.empty();
}

std::vector<Event> EventQueue::take(bool typing) {
    const std::scoped_lock lock(mutex_);
    std::vector<Event> taken;
    while (!events_.empty()) {
        const auto* key = std::get_if<KeyChanged>(&events_.front());
        const bool alone = std::holds_alternative<ButtonChanged>(events_.front()) ||
                           (typing && key && (key->modifiers.control || key->key >= GLFW_KEY_ESCAPE));
        if (alone && !taken.empty()) break;
        taken.push_back(std::move(events_.front()));
        events_.pop_front();
        if (alone) break;
    }
    return taken;
}

}  // namespace gsplay::window
