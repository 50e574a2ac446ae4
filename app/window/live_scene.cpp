#include "app/window/live_scene.hpp"

#include <algorithm>
#include <utility>

#include "app/report/console.hpp"

namespace gsplay::window {
namespace {

Diagnostics unwritten_inputs(const Plan& plan) {
    Diagnostics found;
    for (const Draw& draw : plan.draws)
        for (const ProgramInterface::Finding& finding : draw.bindings.program->interface.findings)
            if (finding.diagnostic.id == "output-never-written") found.add(finding.diagnostic);
    return found;
}

/// Some drivers link a fragment shader whose inputs nothing writes, and then draw nonsense.
Diagnostics needs_of_the_geometry_stage(const Plan& with, const Plan& without) {
    const Diagnostics before = unwritten_inputs(with);
    const Diagnostics after = unwritten_inputs(without);
    Diagnostics needs;
    for (const Diagnostic& found : after.all())
        if (std::ranges::count(before.all(), found.where, &Diagnostic::where) == 0)
            needs.error("needs-geometry-stage", found.where, found.cause,
                        "Without its geometry stage, this program does not link.");
    return needs;
}

}  // namespace

LiveScene::LiveScene(const Options& options, std::function<void()> wake)
    : worker_(options), watch_([this, wake = std::move(wake)] {
          saved_at_ = std::chrono::steady_clock::now();
          saved_ = true;
          wake();
      }) {}

void LiveScene::open(SceneRequest request) {
    before_variation_.reset();
    request_ = std::move(request);
    start_trial();
}

void LiveScene::vary(SceneRequest request) {
    if (!before_variation_ && good_.plan) before_variation_ = request_;
    request_ = std::move(request);
    start_trial();
}

void LiveScene::start_trial() {
    asked_at_ = saved_.exchange(false) ? saved_at_.load() : std::chrono::steady_clock::now();
    read_at_ = std::filesystem::file_time_type::clock::now();
    outcome_.reset();
    pending_ = true;
    worker_.start(request_.ref, request_.options, request_.conventions);
}

bool LiveScene::ready(std::chrono::milliseconds patience) {
    if (saved_) start_trial();
    if (pending_ && !outcome_) outcome_ = worker_.wait(patience);
    // A trial says nothing about a file that has been saved again since.
    return outcome_ && !saved_;
}

bool LiveScene::load(Session& session) {
    const auto outcome = std::exchange(outcome_, {}).value_or(TrialWorker::Outcome{});
    pending_ = false;
    Loaded attempt;
    if (outcome.fatal) {
        attempt.diagnostics.add(*outcome.fatal);
    } else if (before_variation_ && good_.plan && request_.options.without_geometry_stage &&
               !before_variation_->options.without_geometry_stage) {
        if (const auto without = session.prepare(request_.ref, request_.options).plan)
            attempt.diagnostics = needs_of_the_geometry_stage(*good_.plan, *without);
    }
    if (!attempt.diagnostics.failed())
        attempt = session.load(request_.ref, request_.options, request_.conventions);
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
    if (undone_) request_ = *before_variation_;
    before_variation_.reset();

    FileSet files(request_.ref.files.begin(), request_.ref.files.end());
    for (const FileSet& more : {good_.files, attempt.files, outcome.files})
        files.insert(more.begin(), more.end());
    watch_.watch(files, read_at_);
    return attempt.plan || !good_.plan;
}

void LiveScene::dismiss_diagnostics() {
    diagnostics_ = good_.diagnostics;
    undone_ = false;
}

}  // namespace gsplay::window
