#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "app/options.hpp"

namespace gsplay {

/// A second gsplay process that loads a scene before the window does, so that one which crashes a compiler or
/// a driver takes only that process with it. It stays warm between scenes, is started again after a crash,
/// and ends with this object or this process. One thread uses it at a time.
class TrialWorker {
public:
    struct Outcome {
        /// An error with the id "crashed" or "timed-out". None where the worker lived, even if the scene has
        /// faults: load it to see those.
        std::optional<Diagnostic> fatal{};
        FileSet files{};  ///< All that the scene was seen to read, to be watched after a crash.
    };

    /// Starts the process and does not wait for it. It uses `device`, `api` and `timeout`.
    explicit TrialWorker(const Options& options);
    ~TrialWorker();
    TrialWorker(const TrialWorker&) = delete;
    TrialWorker& operator=(const TrialWorker&) = delete;

    /// Begins a trial and does not wait. The outcome of an earlier one that has not ended is dropped.
    void start(const SceneRef& ref, const SceneOptions& options, Conventions conventions = {});
    /// The last trial's outcome, once, as soon as it has ended. None if it has not ended within `patience`.
    std::optional<Outcome> wait(std::chrono::milliseconds patience);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The argument that makes gsplay the other end of a `TrialWorker`, and what it then does.
inline constexpr std::string_view trial_worker_argument = "--trial-worker";
void serve_trials();

}  // namespace gsplay
