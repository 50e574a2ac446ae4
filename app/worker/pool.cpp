#include "app/worker/pool.hpp"

#include <algorithm>
#include <utility>

#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "app/worker/worker.hpp"
#include "common/base/staged_files.hpp"

namespace gsplay {
namespace {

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

std::size_t worker_count(const Options& options, std::size_t jobs) {
    if (options.jobs) return std::min<std::size_t>(*options.jobs, jobs);
    if (options.present) return 1;  // The windows of several would cover each other.
    // A worker costs about as much to start as a few small scenes to draw, and keeps two threads busy.
    return std::min<std::size_t>((jobs + 3) / 4, std::clamp(system::processor_count(), 1, 8));
}

}  // namespace

std::vector<Job> jobs_for(Task task, Options options, const std::vector<SceneRef>& scenes) {
    options.arguments.clear();  // They may be thousands.
    std::vector<Job> jobs;
    jobs.reserve(scenes.size());
    for (const SceneRef& scene : scenes) jobs.push_back({task, options, scene});
    return jobs;
}

std::vector<SceneResult> run_batch(const std::vector<Job>& jobs, const Work& work,
                                   const std::function<void(const SceneResult&)>& in_order) {
    std::vector<SceneRef> scenes(jobs.size());
    std::ranges::transform(jobs, scenes.begin(), &Job::scene);
    if (const auto& goal = jobs.front().options.against; !goal.empty()) scenes.push_back(find_scene(goal));
    InputFiles inputs(std::move(scenes), jobs.front().options.scene);
    std::vector<SceneResult> results(jobs.size());
    std::vector<bool> done(jobs.size());
    std::size_t reported = 0;
    ProgressLine progress;
    const auto take = [&](std::size_t index, Reply reply) {
        progress.clear();
        write_pictures(reply.result, inputs);
        results[index] = std::move(reply.result);
        done[index] = true;
        for (; reported < jobs.size() && done[reported]; ++reported)
            if (in_order) in_order(results[reported]);
    };

    std::vector<Worker> workers(worker_count(jobs.front().options, jobs.size()));
    std::vector<std::size_t> job_of(workers.size());
    std::size_t next = 0;
    const auto start_next = [&](std::size_t worker) {
        if (next == jobs.size()) return workers[worker].dismiss();
        job_of[worker] = next;
        workers[worker].start(jobs[next++]);
    };
    for (std::size_t worker = 0; worker < workers.size(); ++worker) start_next(worker);
    while (workers.empty() && reported < jobs.size())
        take(reported, perform(work, jobs[reported], [](const Reply&) {}));
    while (reported < jobs.size()) {
        progress.show(std::ranges::count(done, true), jobs.size(), jobs[reported].scene.name);
        Worker::wait_for_any(workers);
        for (std::size_t worker = 0; worker < workers.size(); ++worker) {
            std::optional<Reply> reply = workers[worker].wait({});
            if (!reply || workers[worker].busy()) continue;
            const std::size_t finished = job_of[worker];
            start_next(worker);
            take(finished, std::move(*reply));
        }
    }
    return results;
}

}  // namespace gsplay
