#include "app/commands/tasks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "app/report/results.hpp"
#include "tools/bench/timing.hpp"
#include "tools/inspect/experiment.hpp"
#include "tools/json.hpp"

namespace gsplay::commands {
namespace {

Reply do_task(Studio& studio, const Job& job, const Progress& progress) {
    switch (job.task) {
        case Task::info:
            return describe_devices(studio);
        case Task::trial:
            try_scene(studio, job, progress);
            break;
        case Task::shot:
            return {.result = shoot_scene(studio, job.scene)};
        case Task::compare:
            return {.result = compare_scene(studio, job)};
        case Task::check:
            return {.result = check_scene(studio, job.scene)};
        case Task::explain:
            return explain_scene(studio, job);
        case Task::emitted:
            return list_emitted(studio, job, progress);
        case Task::export_port:
            return port_scene(studio, job);
        case Task::record:
            return shoot_film(studio, job, progress);
        case Task::bench:
            return time_scene(studio, job, progress);
    }
    return {};
}

/// The devices of a worker, and the options of its latest job.
struct OpenDevices {
    Options options;
    std::optional<Studio> studio;

    void open_for(const Job& job, const Progress& progress) {
        if (options.api != job.options.api ||
            options.device.frames_in_flight != job.options.device.frames_in_flight)
            studio.reset();
        options = job.options;
        if (studio) return;
        // For `info`, opening them is the whole work.
        progress({.grace = job.task == Task::info ? 0 : std::max(grace_to_start - options.timeout, 0.0)});
        try {
            studio.emplace(options);
        } catch (const MachineError& error) {
            refuse("no-device", {}, error.what());
        }
        progress({});
    }
};

}  // namespace

Work make_work() {
    return [open = std::make_shared<OpenDevices>()](const Job& job, const Progress& progress) {
        open->open_for(job, progress);
        Reply reply;
        const double seconds =
            bench::seconds_of([&] { reply = do_task(open->studio.value(), job, progress); });
        reply.result.seconds = seconds;
        return reply;
    };
}

Tolerance tolerance_with_options(Tolerance tolerance, const Options& options) {
    return {options.max_delta ? options.max_delta : tolerance.max_delta,
            options.max_pixels.value_or(tolerance.max_pixels)};
}

void require_apis(const Studio& studio) {
    if (const Diagnostics missing = studio.missing_apis(); missing.failed())
        throw Refusal(missing.all().front());
}

Loaded load_frame(Studio& studio, const SceneRef& ref, SceneResult& result) {
    Loaded loaded = studio.session().load(ref, studio.options().scene, studio.options().conventions);
    if (inspection::has_frame(loaded, ref)) result.verdict = Verdict::passed;
    add_diagnostics(result, loaded.diagnostics);
    return loaded;
}

void add_diagnostics(SceneResult& result, const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        result.diagnostics.add(diagnostic);
        if (diagnostic.severity == Severity::error) result.fail(diagnostic);
    }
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
        written["files"].push_back((folder / entry.first).string());
        text += fmt::format("wrote {}\n", (folder / entry.first).string());
    }
    if (contents.contains("scene.toml")) {
        written["scene"] = (folder / "scene.toml").string();
        text += fmt::format("{} {}\n", advice, (folder / "scene.toml").string());
    }
    return options.json ? json_text(written) : text;
}

}  // namespace gsplay::commands
