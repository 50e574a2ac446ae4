#include "app/commands/tasks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "app/report/results.hpp"
#include "app/system/desktop.hpp"
#include "common/base/path_text.hpp"
#include "tools/bench/timing.hpp"
#include "tools/json.hpp"

namespace gsplay::commands {
namespace {

Reply do_task(Renderers& renderers, GoalPlayer& goal, const Job& job, const Progress& progress) {
    switch (job.task) {
        case Task::info: return describe_devices(renderers);
        case Task::trial: return try_scene(renderers, job, progress);
        case Task::faults: return check_frame(renderers, job);
        case Task::shot: return {.result = shoot_scene(renderers, job.scene)};
        case Task::compare: return {.result = compare_scene(renderers, job, progress)};
        case Task::check: return {.result = check_scene(renderers, job, progress)};
        case Task::explain: return explain_scene(renderers, job, progress);
        case Task::emitted: return list_emitted(renderers, job, progress);
        case Task::trace: return trace_scene(renderers, job);
        case Task::export_port: return port_scene(renderers, job);
        case Task::prove_capture: return prove_capture(renderers, job);
        case Task::record: return shoot_film(renderers, job, progress);
        case Task::goal: return goal.draw(renderers, job);
        case Task::bench: return time_scene(renderers, job, progress);
    }
    return {};
}

}  // namespace

Work make_work() {
    return [renderers = std::make_shared<Renderers>(), goal = std::make_shared<GoalPlayer>()](
               const Job& job, const Progress& progress) {
        if (job.task == Task::faults) system::lower_priority();
        // For `info`, opening the devices is the whole work.
        const double grace = job.task == Task::info ? 0 : std::max(grace_to_start - job.options.timeout, 0.0);
        renderers->open(job.options, [&] { progress({.grace = grace}); });
        progress({});
        Reply reply;
        const double seconds = bench::seconds_of([&] { reply = do_task(*renderers, *goal, job, progress); });
        reply.result.seconds = seconds;
        return reply;
    };
}

Tolerance tolerance_with_options(Tolerance tolerance, const Options& options) {
    return {options.max_delta ? options.max_delta : tolerance.max_delta,
            options.max_pixels.value_or(tolerance.max_pixels)};
}

Exit print_reply(const Reply& reply, const Options& options) {
    const bool only_failed = reply.text.empty() && reply.result.verdict == Verdict::error;
    fmt::print("{}", options.json && only_failed ? result_json(reply.result) : reply.text);
    for (const Diagnostic& note : reply.result.notes.all()) print_note(note);
    print(reply.result.diagnostics);
    return exit_code(reply.result, options);
}

std::string write_scene_folder(const std::filesystem::path& folder, const FolderContents& contents,
                               const SceneRef& source, const Options& options, std::string_view advice) {
    InputFiles({source}, options.scene).refuse_to_overwrite(folder, contents);
    write_folder(folder, contents, options.force);

    Json written{{"scene", nullptr}, {"files", Json::array()}};
    std::string text;
    for (const auto& entry : contents) {
        written["files"].push_back(path_text(folder / entry.first));
        text += fmt::format("wrote {}\n", path_text(folder / entry.first));
    }
    if (contents.contains("scene.toml")) {
        written["scene"] = path_text(folder / "scene.toml");
        text += fmt::format("{} {}\n", advice, path_text(folder / "scene.toml"));
    }
    return options.json ? json_text(written) : text;
}

}  // namespace gsplay::commands
