#pragma once

#include "app/commands/renderers.hpp"
#include "app/worker/worker.hpp"

/// The halves of the commands that run in a worker. Each stands in its command's file.
namespace gsplay::commands {

/// Does any task, and keeps the devices open from one job to the next.
Work make_work();

Reply describe_devices(Renderers& renderers);
Reply try_scene(Renderers& renderers, const Job& job, const Progress& progress);
Reply check_frame(Renderers& renderers, const Job& job);
SceneResult shoot_scene(Renderers& renderers, const SceneRef& ref);
SceneResult compare_scene(Renderers& renderers, const Job& job, const Progress& progress);
SceneResult check_scene(Renderers& renderers, const Job& job, const Progress& progress);
Reply explain_scene(Renderers& renderers, const Job& job, const Progress& progress);
Reply list_emitted(Renderers& renderers, const Job& job, const Progress& progress);
Reply trace_scene(Renderers& renderers, const Job& job);
Reply port_scene(Renderers& renderers, const Job& job);
Reply prove_capture(Renderers& renderers, const Job& job);
Reply shoot_film(Renderers& renderers, const Job& job, const Progress& progress);
Reply time_scene(Renderers& renderers, const Job& job, const Progress& progress);

/// Adds a frame's run-time faults to the result, but for a piglit file or under `--no-checks`. It draws
/// again, so read pictures first. Should the checks crash or time out, the job ends with `result` and `text`
/// as they are now.
inspection::Faults add_faults(Renderers& renderers, const Job& job, const std::shared_ptr<const Plan>& plan,
                              SceneResult& result, const Progress& progress, const std::string& text = {});

/// Holds a loaded scene to the goal of `--against`, or else to that of its own lesson.
void mark_answer(Renderers& renderers, const Job& job, const Loaded& loaded, SceneResult& result);
/// Before any answer is marked: throws `Refusal` for a goal that cannot be drawn.
/// Returns an error for each folder that holds no answer.
std::vector<SceneResult> check_goal(const Options& options, const std::vector<SceneRef>& answers);

/// Draws the goal of `Options::exercise` frame after frame, in a worker that does nothing else. The verdict
/// is `identical` once the picture is that of `Job::frame`, which a scene with history may take several jobs
/// to reach.
class GoalPlayer {
public:
    Reply draw(Renderers& renderers, const Job& job);

private:
    struct Playing;
    std::shared_ptr<Playing> playing_;
};

/// `tolerance`, but for what `--max-delta` and `--max-pixels` say.
Tolerance tolerance_with_options(Tolerance tolerance, const Options& options);

/// Prints a job's text, notes and diagnostics, and gives its exit code. Under `--json` one that failed before
/// it had any text prints its result.
Exit print_reply(const Reply& reply, const Options& options);
/// Writes the folder of `new` or `export`, and returns what to print. `advice` goes before the scene's path.
std::string write_scene_folder(const std::filesystem::path& folder, const FolderContents& contents,
                               const SceneRef& source, const Options& options, std::string_view advice);

}  // namespace gsplay::commands
