#pragma once

#include <condition_variable>
#include <thread>

#include "app/window/state/live_scene.hpp"

namespace gsplay::window {

/// Looks for run-time faults, and for why a picture is blank, in a worker of low priority that a thread of
/// its own waits on. So it holds up no picture and no save, however long it takes.
class LiveChecks {
public:
    /// `wake` is called, on another thread, when there is something to `collect`.
    LiveChecks(const Options& options, std::function<void()> wake);
    ~LiveChecks();

    /// What was found, and what is under way, is of a plan that has gone.
    void forget();
    /// Call it when a frame is in the window. It has that frame checked, unless one like it was. While the
    /// scene plays, frames are checked now and then, and what they show adds up.
    void follow(const LiveScene& scene, const FrameInput& input, bool playing, bool looks_blank);
    /// Takes up what has been found since, and prints what is new. True if there was an answer.
    bool collect();

    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }
    /// Among the warnings, the likeliest first. Empty unless the last frame checked was blank.
    [[nodiscard]] const Diagnostics& why_blank() const { return why_blank_; }
    /// The invocation that a warning is about, if it is about one.
    [[nodiscard]] const inspection::Fault* fault_of(const Diagnostic& warning) const;
    /// This plan has had an answer.
    [[nodiscard]] bool answered() const { return answered_; }

private:
    struct Order {
        Job job{};
        Instant not_before{};
        int version = 0;
        bool adds = false;
    };
    struct Answer {
        Order order{};
        Reply reply{};
        Instant rest_until{};
    };

    void serve();
    std::optional<Reply> carry_out(const Order& order, Worker& worker);

    const Options& options_;
    std::function<void()> wake_;
    std::optional<FrameInput> asked_;
    bool asked_playing_ = false;
    bool asked_blank_ = false;
    Instant rest_until_;
    bool answered_ = false;
    Diagnostics found_;
    std::vector<inspection::Fault> faults_;
    Diagnostics why_blank_;
    Diagnostics warnings_;
    Diagnostics printed_;

    std::mutex mutex_;
    std::condition_variable ordered_;
    std::optional<Order> order_;
    std::optional<Answer> answer_;
    std::atomic<int> version_ = 0;
    std::atomic<bool> stopping_ = false;
    std::thread thread_;
};

}  // namespace gsplay::window
