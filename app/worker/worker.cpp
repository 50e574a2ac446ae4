#include "app/worker/worker.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gsplay {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

Location whole_scene(const SceneRef& scene) {
    return {scene.files.empty() ? std::filesystem::path() : scene.files.front()};
}

Reply failure(const Diagnostic& error, Reply::State state) {
    Reply reply{state};
    reply.result.fail(error);
    return reply;
}

Diagnostic crash_error(const SceneRef& scene, const std::string& end) {
    if (scene.name.empty()) return {"crashed", {}, "a driver crashed: the worker process " + end};
    return {"crashed", whole_scene(scene),
            "the scene crashed a compiler or a driver: its worker process " + end,
            "`gsplay shot` with --api gl, and then vk, shows which side it is. Add --validate."};
}

Diagnostic timeout_error(const SceneRef& scene, double seconds) {
    if (scene.name.empty()) return {"timed-out", {}, fmt::format("a driver timed out after {:g} s", seconds)};
    return {"timed-out", whole_scene(scene), fmt::format("the scene timed out after {:g} s", seconds),
            "Look for a loop that does not end, or raise --timeout."};
}

}  // namespace

Reply Worker::run(const Job& job, const Progress& progress) {
    start(job);
    for (;;) {
        std::optional<Reply> reply = wait(std::chrono::hours(1));
        if (reply && !busy_) return std::move(*reply);
        if (reply) progress(*reply);
    }
}

void Worker::start(const Job& job) {
    // An idle worker has nothing to say, so one that can be read from has been killed.
    const bool fresh = !child_ || busy_ || system::wait_for_any({&child_->channel(), 1}, {});
    if (fresh)
        child_ = std::make_unique<system::Child>(system::this_program,
                                                 std::vector<std::string>{"gsplay", worker_argument});
    send_message(child_->channel(), job);
    busy_ = true;
    scene_ = job.scene;
    stand_in_.reset();
    timeout_ = job.options.timeout;
    allow(fresh ? std::max(timeout_, grace_to_start) : timeout_);
}

std::optional<Reply> Worker::wait(milliseconds patience) {
    if (!busy_) return std::nullopt;
    wait_for_any({this, 1}, patience);
    if (!system::wait_for_any({&child_->channel(), 1}, {})) {
        if (steady_clock::now() - heard_at_ < allowed_) return std::nullopt;
        return give_up(timeout_error(scene_, allowed_.count()));
    }
    std::optional<Reply> reply = receive_message<Reply>(child_->channel());
    if (!reply) return give_up(crash_error(scene_, child_->finish().value_or("ended with exit code 0")));
    allow(timeout_ + reply->grace);
    busy_ = reply->state == Reply::State::working;
    if (reply->state == Reply::State::fatal) child_.reset();
    if (!busy_) return or_stand_in(std::move(*reply));
    stand_in_ = reply->stands_in ? reply : std::nullopt;
    return reply;
}

void Worker::wait_for_any(std::span<const Worker> workers, milliseconds patience) {
    std::vector<system::Channel> channels;
    for (const Worker& worker : workers) {
        if (!worker.busy_) continue;
        channels.push_back(worker.child_->channel());
        const auto left = worker.allowed_ - (steady_clock::now() - worker.heard_at_);
        patience = std::min(patience, std::chrono::ceil<milliseconds>(left));
    }
    system::wait_for_any(channels, patience);
}

void Worker::abandon() {
    child_.reset();
    busy_ = false;
}

void Worker::dismiss() {
    if (child_ && !busy_) child_->dismiss();
}

void Worker::allow(double seconds) {
    heard_at_ = steady_clock::now();
    allowed_ = std::chrono::duration<double>(seconds);
}

Reply Worker::give_up(const Diagnostic& error) {
    Reply reply = failure(error, Reply::State::fatal);
    reply.result.name = scene_.name;
    reply.result.seconds = std::chrono::duration<double>(steady_clock::now() - heard_at_).count();
    abandon();
    return or_stand_in(std::move(reply));
}

Reply Worker::or_stand_in(Reply failed) {
    if (!stand_in_) return failed;
    Reply reply = std::move(*stand_in_);
    stand_in_.reset();
    reply.state = failed.state;
    reply.result.name = scene_.name;
    reply.result.seconds = failed.result.seconds;
    reply.result.diagnostics.warning("not-checked", whole_scene(scene_),
                                     "the checks for run-time faults did not finish: " + failed.result.reason,
                                     "Raise --timeout, or pass --no-checks.");
    return reply;
}

Reply perform(const Work& work, const Job& job, const Progress& progress) {
    using enum Reply::State;
    const Location scene = whole_scene(job.scene);
    Reply reply;
    try {
        reply = work(job, progress);
        reply.state = done;
    } catch (const Refusal& refusal) {
        reply = failure(refusal.diagnostic, done);
    } catch (const std::bad_alloc&) {
        reply = failure({"out-of-memory", scene, "there is not enough memory for this scene"}, fatal);
    } catch (const std::exception& error) {
        reply = failure({"machine-failed", scene, error.what()}, fatal);
    }
    reply.result.name = job.scene.name;
    return reply;
}

void serve_jobs(const Work& work) {
    const system::Channel parent = system::connect_to_parent();
    const Progress send = [&](const Reply& reply) { send_message(parent, reply); };
    while (const std::optional<Job> job = receive_message<Job>(parent)) send(perform(work, *job, send));
}

}  // namespace gsplay
