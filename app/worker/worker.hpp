#pragma once

#include <chrono>
#include <memory>
#include <span>

#include "app/system/process.hpp"
#include "app/worker/job.hpp"

namespace gsplay {

/// A second gsplay process that does jobs, so that one which crashes or hangs a compiler or a driver takes
/// only that process with it. It starts with the first job, keeps its devices open for the next, and is
/// replaced after a fatal one. One thread uses it at a time.
class Worker {
public:
    ~Worker() { dismiss(); }

    /// Does a job, and returns its last reply.
    Reply run(
        const Job& job, const Progress& progress = [](const Reply&) {});

    /// Begins a job and does not wait. An earlier one that has not ended is killed.
    void start(const Job& job);
    [[nodiscard]] bool busy() const { return busy_; }
    /// The job's next reply, if it comes within `patience`. A crash or a time-out makes a fatal one, whose
    /// error has the id "crashed" or "timed-out".
    std::optional<Reply> wait(std::chrono::milliseconds patience);
    /// Returns when `wait` would have a reply at once for one of them, or after `patience`.
    static void wait_for_any(std::span<const Worker> workers,
                             std::chrono::milliseconds patience = std::chrono::hours(1));
    /// Kills the process in the middle of its job.
    void abandon();
    /// No job will follow, so the process may end already.
    void dismiss();

private:
    void allow(double seconds);
    Reply give_up(const Diagnostic& error);
    Reply or_stand_in(Reply failed);

    std::unique_ptr<system::Child> child_;
    bool busy_ = false;
    SceneRef scene_;
    std::optional<Reply> stand_in_;
    double timeout_ = 0;
    std::chrono::steady_clock::time_point heard_at_;
    std::chrono::duration<double> allowed_{};
};

/// The last reply of a job that is done in this process. What `work` throws becomes the result's error.
Reply perform(const Work& work, const Job& job, const Progress& progress);

/// The argument that makes gsplay the other end of a `Worker`, and what it then does until it is dismissed.
inline constexpr const char* worker_argument = "--worker";
void serve_jobs(const Work& work);

/// A `Job` or a `Reply` as bytes: both ends are the same program. A message to a process that has ended is
/// lost; `receive_message` then tells.
template <typename Message>
void send_message(const system::Channel& channel, const Message& message);
/// Waits for a message. None once the other end has gone.
template <typename Message>
std::optional<Message> receive_message(const system::Channel& channel);

}  // namespace gsplay
