#include "app/window/state/live_checks.hpp"

#include <algorithm>
#include <utility>

#include "app/report/console.hpp"
#include "app/window/state/controls.hpp"

namespace gsplay::window {
namespace {

using namespace std::chrono_literals;
using CheckClock = std::chrono::steady_clock;

/// A slider or the camera is checked where it comes to rest.
constexpr auto time_to_settle = 300ms;
/// While a scene plays, the checks rest for this many times as long as they took.
constexpr int rest_for_each_check = 30;

bool tells_of(const Diagnostics& list, const Diagnostic& found) {
    return std::ranges::any_of(list.all(), [&](const Diagnostic& known) {
        return known.id == found.id && known.where == found.where;
    });
}

}  // namespace

LiveChecks::LiveChecks(const Options& options, std::function<void()> wake)
    : options_(options), wake_(std::move(wake)), thread_([this] { serve(); }) {}

LiveChecks::~LiveChecks() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    ordered_.notify_one();
    thread_.join();
}

void LiveChecks::forget() {
    const std::scoped_lock lock(mutex_);
    ++version_;
    order_.reset();
    asked_.reset();
    answered_ = false;
    faults_.clear();
    found_ = why_blank_ = warnings_ = printed_ = {};
}

void LiveChecks::follow(const LiveScene& scene, const FrameInput& input, bool playing, bool looks_blank) {
    if (scene.pending() || !scene.good().plan || (scene.diagnostics().failed() && !scene.undone())) return;
    const Plan& plan = *scene.good().plan;
    const Instant now = CheckClock::now();
    const bool is_first = !asked_;
    if (is_first) printed_ = scene.diagnostics();
    const bool was_tuned = asked_ && asked_->uniforms != input.uniforms;
    if (asked_ && !was_tuned && looks_blank == asked_blank_) {
        // A scene with history would be replayed from its start.
        if (playing && (plan.has_history || now < rest_until_)) return;
        if (is_same_frame(plan, *asked_, input)) return;
    }

    Order order{.job = {.task = Task::faults, .options = options_, .scene = scene.request().ref},
                .not_before = is_first ? now : now + time_to_settle,
                .version = version_,
                .adds = playing && asked_playing_ && !was_tuned};
    order.job.options.scene = scene.request().options;
    order.job.options.conventions = scene.request().conventions;
    order.job.options.device.validate = false;
    order.job.frame = from_first_frame(input);
    asked_ = input;
    asked_playing_ = playing;
    asked_blank_ = looks_blank;
    rest_until_ = Instant::max();
    const std::scoped_lock lock(mutex_);
    order_ = std::move(order);
    ordered_.notify_one();
}

bool LiveChecks::collect() {
    std::unique_lock lock(mutex_);
    const std::optional<Answer> answer = std::exchange(answer_, {});
    lock.unlock();
    if (!answer || answer->order.version != version_) return false;

    answered_ = true;
    rest_until_ = answer->rest_until;
    if (!answer->order.adds) found_ = {};
    for (Diagnostic found : answer->reply.result.diagnostics.all()) {
        if (found.severity == Severity::error)
            found = {"not-checked",
                     {answer->order.job.scene.files.front()},
                     "the checks for run-time faults did not finish: " + found.cause,
                     found.remedy,
                     Severity::warning};
        if (!answer->order.adds || !tells_of(found_, found)) found_.add(std::move(found));
    }
    why_blank_ = answer->reply.result.notes;
    warnings_ = why_blank_;
    warnings_.add(found_);
    faults_ = answer->reply.faults;

    const Diagnostics known = printed_;
    for (const Diagnostic& found : warnings_.all()) {
        if (tells_of(known, found)) continue;
        print(found);
        printed_.add(found);
    }
    return true;
}

const inspection::Fault* LiveChecks::fault_of(const Diagnostic& warning) const {
    const auto fault = std::ranges::find(faults_, warning, &inspection::Fault::warning);
    return fault != faults_.end() ? &*fault : nullptr;
}

void LiveChecks::serve() {
    Worker worker;
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        if (!order_) {
            ordered_.wait(lock);
        } else if (const Instant start = order_->not_before; CheckClock::now() < start) {
            ordered_.wait_until(lock, start);
        } else {
            Order order = std::exchange(order_, {}).value_or(Order());
            lock.unlock();
            const Instant began = CheckClock::now();
            std::optional<Reply> reply = carry_out(order, worker);
            const Instant ended = CheckClock::now();
            lock.lock();
            if (!reply) continue;
            answer_ = {std::move(order), std::move(*reply),
                       ended + 3s + (ended - began) * rest_for_each_check};
            wake_();
        }
    }
}

/// One that has been overtaken gets a second to end, which is quicker than a new worker.
std::optional<Reply> LiveChecks::carry_out(const Order& order, Worker& worker) {
    try {
        worker.start(order.job);
        for (const Instant began = CheckClock::now(); !stopping_;) {
            if (std::optional<Reply> reply = worker.wait(20ms); reply && !worker.busy()) return reply;
            if (order.version != version_ && CheckClock::now() > began + 1s) break;
        }
        worker.abandon();
        return std::nullopt;
    } catch (const std::exception& error) {
        Reply failed;
        failed.result.fail({"machine-failed", {}, error.what()});
        return failed;
    }
}

}  // namespace gsplay::window
