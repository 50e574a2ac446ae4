#pragma once

#include "app/worker/job.hpp"

namespace gsplay {

/// One for each scene.
std::vector<Job> jobs_for(Task task, Options options, const std::vector<SceneRef>& scenes);

/// Shares one or more jobs among as many workers as `--jobs` says, with progress on a terminal, and writes
/// their pictures. `in_order` gets each result, in the order of the jobs. Under `--jobs 0` this process does
/// `work` itself, unprotected.
std::vector<SceneResult> run_batch(const std::vector<Job>& jobs, const Work& work,
                                   const std::function<void(const SceneResult&)>& in_order = {});

}  // namespace gsplay
