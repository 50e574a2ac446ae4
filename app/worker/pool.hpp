#pragma once

#include <functional>

#include "app/batch/result.hpp"

namespace gsplay {

/// Works on the scene with this index. What it throws becomes that scene's `error`.
using SceneWork = std::function<SceneResult(std::size_t index)>;

struct Batch {
    std::vector<SceneRef> scenes{};
    /// Called once in each worker process, to open the devices.
    std::function<SceneWork()> open{};
    /// Called in this process for each result, in the order of the scenes.
    std::function<void(const SceneResult&)> in_order{};
};

/// Runs the scenes in `options.jobs` worker processes, with progress on a terminal, and writes their
/// pictures. A scene that kills its worker or outlasts `options.timeout` gets an `error`, and a new worker
/// takes the next. This process must have started no thread and no driver. With 0 jobs it does the work
/// itself, unprotected.
std::vector<SceneResult> run_batch(const Batch& batch, const Options& options);

Diagnostic crash_error(const SceneRef& scene, std::string_view cause_of_end);
Diagnostic timeout_error(const SceneRef& scene, double seconds);

}  // namespace gsplay
