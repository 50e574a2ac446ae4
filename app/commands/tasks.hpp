#pragma once

#include "app/batch/studio.hpp"
#include "app/worker/worker.hpp"

/// The halves of the commands that run in a worker. Each stands in its command's file.
namespace gsplay::commands {

/// Does any task, and keeps the devices open from one job to the next.
Work make_work();

Reply describe_devices(Studio& studio);
void try_scene(Studio& studio, const Job& job, const Progress& progress);
SceneResult shoot_scene(Studio& studio, const SceneRef& ref);
SceneResult compare_scene(Studio& studio, const Job& job);
SceneResult check_scene(Studio& studio, const SceneRef& ref);
Reply explain_scene(Studio& studio, const Job& job);
Reply list_emitted(Studio& studio, const Job& job, const Progress& progress);
Reply port_scene(Studio& studio, const Job& job);
Reply shoot_film(Studio& studio, const Job& job, const Progress& progress);
Reply time_scene(Studio& studio, const Job& job, const Progress& progress);

/// `tolerance`, but for what `--max-delta` and `--max-pixels` say.
Tolerance tolerance_with_options(Tolerance tolerance, const Options& options);
/// Refuses where an API that was asked for could not start.
void require_apis(const Studio& studio);
/// Loads a scene that must have a frame. The verdict is then `passed` or `error`.
Loaded load_frame(Studio& studio, const SceneRef& ref, SceneResult& result);
/// An error among them makes the result an `error`.
void add_diagnostics(SceneResult& result, const Diagnostics& diagnostics);

/// Prints a job's text, notes and diagnostics, and gives its exit code. Under `--json` one that failed before
/// it had any text prints its result.
Exit print_reply(const Reply& reply, const Options& options);
/// Writes the folder of `new` or `export`, and returns what to print. `advice` goes before the scene's path.
std::string write_scene_folder(const std::filesystem::path& folder, const FolderContents& contents,
                               const SceneRef& source, const Options& options, std::string_view advice);

}  // namespace gsplay::commands
