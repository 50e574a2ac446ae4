#include "app/window/state/live_scene.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "app/report/console.hpp"

namespace gsplay::window {
namespace {

/// Editors often save twice in a row. Letting the first trial end is then quicker than a new worker.
constexpr std::chrono::seconds time_for_an_overtaken_trial(1);
/// Files that are saved together land one by one, and need not fit each other in between.
constexpr std::chrono::milliseconds time_for_the_other_saves(250);

}  // namespace

LiveScene::LiveScene(const Options& options, std::function<void()> wake)
    : trial_{Task::trial, options}, watch_([this, wake = std::move(wake)] {
          if (!saved_) saved_at_ = std::chrono::steady_clock::now();
          saved_ = true;
          wake();
      }) {
    // The window's own load reports what validation finds, so the trial need not pay for it.
    trial_.options.device.validate = false;
}

void LiveScene::open(SceneRequest request) {
    before_variation_.reset();
    ask_for(std::move(request));
}

void LiveScene::vary(SceneRequest request) {
    if (!before_variation_ && good_.plan) before_variation_ = request_;
    ask_for(std::move(request));
}

void LiveScene::ask_for(SceneRequest request) {
    const std::scoped_lock lock(changing_request_);
    request_ = std::move(request);
    asked_at_ = std::chrono::steady_clock::now();
    pending_ = awaits_trial_ = true;
}

void LiveScene::start_trial(const FrameInput& frame) {
    if (saved_.exchange(false)) asked_at_ = saved_at_;
    tried_at_ = std::chrono::steady_clock::now();
    read_at_ = std::filesystem::file_time_type::clock::now();
    outcome_.reset();
    pending_ = true;
    awaits_trial_ = false;
    trial_.scene = request_.ref;
    trial_.options.scene = request_.options;
    trial_.options.conventions = request_.conventions;
    trial_.frame = frame;
    worker_.start(trial_);
    tried_files_.clear();
    watch_too({request_.ref.files.begin(), request_.ref.files.end()});
}

/// The cure for a trial that does not end may be a save of a file that only it has read.
void LiveScene::watch_too(const FileSet& files) {
    tried_files_.insert(files.begin(), files.end());
    if (std::ranges::includes(watched_, files)) return;
    watched_.insert(files.begin(), files.end());
    watch_.watch(watched_, read_at_);
}

bool LiveScene::ready(const FrameInput& frame, std::chrono::milliseconds patience) {
    // A trial says nothing about a file that has been saved again since.
    const auto overtaken = [this] { return awaits_trial_ || saved_; };
    if (overtaken() &&
        (!worker_.busy() || std::chrono::steady_clock::now() > tried_at_ + time_for_an_overtaken_trial))
        start_trial(frame);
    const bool was_busy = worker_.busy();
    while (std::optional<Reply> reply = worker_.wait(patience)) {
        watch_too(reply->inputs);
        if (!worker_.busy()) outcome_ = std::move(reply);
    }
    const bool is_ready = outcome_ && !overtaken() &&
                          (outcome_->result.verdict != Verdict::error ||
                           std::chrono::steady_clock::now() > saved_at_.load() + time_for_the_other_saves);
    if (!is_ready && !was_busy) std::this_thread::sleep_for(patience);
    return is_ready;
}

std::optional<Loaded> LiveScene::read(Session& session) {
    const Reply outcome = std::exchange(outcome_, {}).value();
    Loaded attempt = outcome.state == Reply::State::fatal ? Loaded{.diagnostics = outcome.result.diagnostics}
                                                          : session.prepare(request_.ref, request_.options);
    watch_too(attempt.files);
    if (!watch_.is_quiet() || saved_) return std::nullopt;
    return attempt;
}

bool LiveScene::load(Session& session, Loaded attempt) {
    pending_ = false;
    attempt = session.load(std::move(attempt), request_.ref, request_.conventions);
    if (!attempt.plan && !attempt.diagnostics.failed())
        attempt.diagnostics.error("no-picture", {request_.ref.files.front()},
                                  "this test only compiles and links, so there is no picture to show",
                                  "run it with `gsplay compare`");
    diagnostics_ = attempt.diagnostics;
    print(diagnostics_);

    const bool loaded = !diagnostics_.failed();
    if (loaded || good_scene_files_ != request_.ref.files) good_ = loaded ? attempt : Loaded{};
    good_scene_files_ = request_.ref.files;
    undone_ = !loaded && before_variation_;
    if (const std::scoped_lock lock(changing_request_); undone_) request_ = *before_variation_;
    before_variation_.reset();

    watched_ = {request_.ref.files.begin(), request_.ref.files.end()};
    for (const FileSet& more : {good_.files, attempt.files, tried_files_})
        watched_.insert(more.begin(), more.end());
    watch_.watch(watched_, read_at_);
    return attempt.plan || !good_.plan;
}

std::optional<SceneRef> LiveScene::kept_waiting(std::chrono::duration<double> age) {
    if (!saved_ || std::chrono::steady_clock::now() - saved_at_.load() < age) return std::nullopt;
    const std::scoped_lock lock(changing_request_);
    return request_.ref;
}

void LiveScene::dismiss_diagnostics() {
    diagnostics_ = good_.diagnostics;
    undone_ = false;
}

}  // namespace gsplay::window
