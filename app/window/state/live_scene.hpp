#pragma once

#include <atomic>
#include <mutex>

#include "app/window/state/events.hpp"
#include "app/window/state/file_watch.hpp"
#include "app/worker/worker.hpp"
#include "tools/session.hpp"

namespace gsplay::window {

struct SceneRequest {
    SceneRef ref{};
    SceneOptions options{};
    Conventions conventions{};
};

/// A scene that follows its files. A worker loads and draws each version first, since nothing can take back
/// a frame that does not end. One that fails leaves the last good one loaded.
class LiveScene {
public:
    /// `wake` is called, on another thread, when a file has been saved.
    LiveScene(const Options& options, std::function<void()> wake);

    /// Another scene, or the same one again.
    void open(SceneRequest request);
    /// The same scene in another way. If that fails, the request goes back to what it was.
    void vary(SceneRequest request);

    /// After a request or a save, starts a trial that loads the scene and draws `frame`. Waits up to
    /// `patience` for it. True when it is time to `read`.
    bool ready(const FrameInput& frame, std::chrono::milliseconds patience);
    /// Reads the files for itself. Nothing where one has been touched since the trial began, since that then
    /// says nothing about what was read.
    std::optional<Loaded> read(Session& session);
    /// Prints the diagnostics, and returns false where the renderers' plan and targets were left alone.
    bool load(Session& session, Loaded attempt);

    [[nodiscard]] bool pending() const { return pending_ || saved_; }
    /// An attempt has been pending for long enough to say so.
    [[nodiscard]] bool slow() const {
        return pending_ && std::chrono::steady_clock::now() >= asked_at_ + std::chrono::seconds(2);
    }
    [[nodiscard]] const SceneRequest& request() const { return request_; }
    /// It has no plan until the requested scene has loaded once.
    [[nodiscard]] const Loaded& good() const { return good_; }
    /// Of the last attempt.
    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    /// The last attempt was a variation, and was undone.
    [[nodiscard]] bool undone() const { return undone_; }
    void dismiss_diagnostics();
    /// When the last attempt began: for a save, when it was noticed.
    [[nodiscard]] Instant asked_at() const { return asked_at_; }
    /// From any thread: the scene, if a save of this age still waits for its trial.
    [[nodiscard]] std::optional<SceneRef> kept_waiting(std::chrono::duration<double> age);

private:
    void ask_for(SceneRequest request);
    void start_trial(const FrameInput& frame);
    void watch_too(const FileSet& files);

    Job trial_;
    Worker worker_;
    SceneRequest request_;
    std::mutex changing_request_;
    std::optional<SceneRequest> before_variation_;
    std::optional<Reply> outcome_;
    Loaded good_;
    std::vector<std::filesystem::path> good_scene_files_;
    Diagnostics diagnostics_;
    bool pending_ = false;
    bool awaits_trial_ = false;
    bool undone_ = false;
    Instant asked_at_;
    Instant tried_at_;
    std::filesystem::file_time_type read_at_;
    std::atomic<Instant> saved_at_;
    std::atomic<bool> saved_ = false;
    FileSet watched_;
    FileSet tried_files_;
    FileWatch watch_;
};

}  // namespace gsplay::window
