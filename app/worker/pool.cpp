#include "app/worker/pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "app/report/outputs.hpp"
#include "app/report/progress.hpp"
#include "app/system/process.hpp"
#include "app/worker/messages.hpp"
#include "common/base/staged_files.hpp"

namespace gsplay {
namespace {

using BatchClock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Opening the devices is no part of a scene, so a short `--timeout` does not apply to it.
constexpr double least_seconds_to_open = 60;

Location whole_scene(const SceneRef& scene) {
    return {scene.files.empty() ? std::filesystem::path() : scene.files.front()};
}

SceneResult failed_scene(const Diagnostic& error) {
    SceneResult result;
    result.fail(error);
    return result;
}

/// Opens the devices if that is still to do, calls `begin`, and works on a scene.
BatchReply attempt_scene(const Batch& batch, SceneWork& work, std::size_t index,
                         const std::function<void()>& begin) {
    const Location scene = whole_scene(batch.scenes.at(index));
    try {
        if (!work) {
            work = batch.open();
            begin();
        }
        return {work(index)};
    } catch (const Refusal& refusal) {
        return {failed_scene(refusal.diagnostic)};
    } catch (const std::bad_alloc&) {
        return {failed_scene({"out-of-memory", scene, "there is not enough memory for this scene"}), true};
    } catch (const std::exception& error) {
        if (!work) return {failed_scene({"no-device", {}, error.what()})};
        return {failed_scene({"machine-failed", scene, error.what()}), true};
    }
}

void serve_batch(const Batch& batch, const system::Channel& parent) {
    SceneWork work;
    while (const std::optional<std::string> request = parent.receive()) {
        const auto say_begun = [&] { parent.send(pack(BatchReply{})); };
        parent.send(pack(attempt_scene(batch, work, std::stoul(*request), say_begun)));
    }
}

/// Workers write nothing themselves, so killing one never leaves half a file.
void write_pictures(SceneResult& result, InputFiles& inputs) {
    const auto fail = [&](const Diagnostic& error) {
        result.fail(error);
        result.golden.clear();
        result.pictures.clear();
    };
    try {
        StagedFiles staged;
        for (PictureFile& picture : result.pictures) {
            inputs.refuse_to_overwrite(picture.file);
            staged.add(picture.file, std::exchange(picture.bytes, {}));
        }
        staged.commit();
    } catch (const Refusal& refusal) {
        fail(refusal.diagnostic);
    } catch (const MachineError& error) {
        fail({"cannot-write", {}, error.what()});
    }
}

/// A worker costs about as much to start as a few small scenes to draw, and keeps two threads busy.
std::size_t default_jobs(std::size_t scenes) {
    return std::min<std::size_t>((scenes + 3) / 4, std::clamp(system::processor_count(), 1, 8));
}

class Pool {
public:
    Pool(const Batch& batch, const Options& options)
        : batch_(batch),
          inputs_(batch.scenes, options.scene),
          timeout_(options.timeout),
          results_(batch.scenes.size()),
          done_(results_.size()) {}

    std::vector<SceneResult> run_here() {
        SceneWork work;
        for (std::size_t index = 0; index < results_.size(); ++index) {
            const BatchClock::time_point began = BatchClock::now();
            take(index, attempt_scene(batch_, work, index, [] {}).result.value(), began);
        }
        return std::move(results_);
    }

    std::vector<SceneResult> run_in_workers(std::size_t jobs) {
        workers_.resize(std::min(jobs, results_.size()));
        for (Worker& worker : workers_) give_next_scene(worker);
        while (finished_ < results_.size()) attend_to_workers();
        return std::move(results_);
    }

private:
    struct Worker {
        std::unique_ptr<system::Child> child{};
        std::optional<std::size_t> scene{};
        BatchClock::time_point began{};
        double allowed = 0;

        [[nodiscard]] Seconds left() const { return Seconds(allowed) - (BatchClock::now() - began); }
    };

    void give_next_scene(Worker& worker) {
        worker.scene.reset();
        if (next_ == results_.size()) {
            if (worker.child) worker.child->dismiss();
            return;
        }
        worker.allowed = worker.child ? timeout_ : std::max(timeout_, least_seconds_to_open);
        if (!worker.child)
            worker.child = std::make_unique<system::Child>(
                [this](const system::Channel& parent) { serve_batch(batch_, parent); });
        worker.began = BatchClock::now();
        worker.scene = next_;
        worker.child->channel().send(std::to_string(next_++));
    }

    void attend_to_workers() {
        std::vector<Worker*> busy;
        for (Worker& worker : workers_)
            if (worker.scene) busy.push_back(&worker);
        std::ranges::sort(busy, {},
                          [](const Worker* worker) { return worker->began + Seconds(worker->allowed); });
        std::vector<system::Channel> channels;
        channels.reserve(busy.size());
        for (const Worker* worker : busy) channels.push_back(worker->child->channel());

        Worker& most_urgent = *busy.front();
        const SceneRef& scene = batch_.scenes[most_urgent.scene.value()];
        progress_.show(finished_, results_.size(), scene.name);
        const auto patience = std::chrono::ceil<std::chrono::milliseconds>(most_urgent.left());
        const std::optional<std::size_t> ready = system::wait_for_any(channels, patience);
        if (ready != std::size_t{0} && most_urgent.left().count() <= 0)
            end_scene(most_urgent, failed_scene(timeout_error(scene, most_urgent.allowed)), true);
        else if (ready)
            hear_from(*busy[*ready]);
    }

    void hear_from(Worker& worker) {
        const std::optional<std::string> message = worker.child->channel().receive();
        if (!message) {
            const SceneRef& scene = batch_.scenes[worker.scene.value()];
            end_scene(worker, failed_scene(crash_error(scene, worker.child->cause_of_end())), true);
        } else if (auto reply = unpack<BatchReply>(*message); reply.result) {
            end_scene(worker, std::move(*reply.result), reply.spent);
        } else {
            worker.began = BatchClock::now();
            worker.allowed = timeout_;
        }
    }

    void end_scene(Worker& worker, SceneResult result, bool spent) {
        const std::size_t index = worker.scene.value();
        const BatchClock::time_point began = worker.began;
        if (spent) worker.child.reset();
        give_next_scene(worker);
        take(index, std::move(result), began);
    }

    void take(std::size_t index, SceneResult result, BatchClock::time_point began) {
        progress_.clear();
        result.name = batch_.scenes[index].name;
        result.seconds = Seconds(BatchClock::now() - began).count();
        write_pictures(result, inputs_);
        results_[index] = std::move(result);
        done_[index] = true;
        ++finished_;
        for (; reported_ < results_.size() && done_[reported_]; ++reported_)
            if (batch_.in_order) batch_.in_order(results_[reported_]);
    }

    const Batch& batch_;
    InputFiles inputs_;
    double timeout_;
    std::vector<SceneResult> results_;
    std::vector<bool> done_;
    std::size_t next_ = 0;
    std::size_t finished_ = 0;
    std::size_t reported_ = 0;
    std::vector<Worker> workers_;
    ProgressLine progress_;
};

}  // namespace

std::vector<SceneResult> run_batch(const Batch& batch, const Options& options) {
    Pool pool(batch, options);
    if (options.jobs == 0) return pool.run_here();
    if (options.jobs) return pool.run_in_workers(*options.jobs);
    // The windows of several workers would cover each other.
    return pool.run_in_workers(options.present ? 1 : default_jobs(batch.scenes.size()));
}

Diagnostic crash_error(const SceneRef& scene, std::string_view cause_of_end) {
    return {"crashed", whole_scene(scene),
            fmt::format("the scene crashed a compiler or a driver: its worker process {}", cause_of_end),
            "`gsplay shot` with --api gl, and then vk, shows which side it is. Add --validate."};
}

Diagnostic timeout_error(const SceneRef& scene, double seconds) {
    return {"timed-out", whole_scene(scene), fmt::format("the scene timed out after {:g} s", seconds),
            "Look for a loop that does not end, or raise --timeout."};
}

}  // namespace gsplay
