#include <fmt/core.h>

#include <fstream>

#include "app/batch/picture_names.hpp"
#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/outputs.hpp"
#include "app/report/pages.hpp"
#include "app/report/results.hpp"
#include "app/worker/pool.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"

namespace gsplay::commands {
namespace {

/// `--junit a.toml b.toml` is a slip, though the run does not name the first file as a scene.
bool looks_like_a_source(const std::filesystem::path& file) {
    if (names_a_scene_or_shader(file)) return true;
    std::error_code error;
    if (lower_case_extension(file) == ".xml" || file == "/dev/stdout" ||
        !std::filesystem::is_regular_file(file, error))
        return false;
    char first = '<';
    std::ifstream(file) >> first;
    return first != '<';
}

/// Finds a wrong path before the drawing, and not after it.
void prepare_report_places(const std::vector<SceneRef>& scenes, const Options& options) {
    InputFiles inputs(scenes, options.scene);
    inputs.refuse_to_overwrite(options.junit);
    if (!options.out.empty()) inputs.refuse_to_overwrite(options.out / "report.html");
    if (std::error_code error;
        !options.out.empty() && !std::filesystem::create_directories(options.out, error) && error)
        throw MachineError(
            fmt::format("cannot make the folder {}: {}", options.out.string(), error.message()));
    if (looks_like_a_source(options.junit))
        refuse("would-overwrite", {options.junit},
               "--junit takes the XML file to write, and this looks like a source file");
}

}  // namespace

Exit compare(const Options& options) {
    const std::vector<SceneRef> scenes = find_scenes_or_examples(options.arguments);
    prepare_report_places(scenes, options);
    std::vector<std::string> out_names(scenes.size());
    if (!options.out.empty()) out_names = picture_names(scenes);
    std::vector<Job> jobs = jobs_for(Task::compare, options, scenes);
    for (std::size_t index = 0; index < jobs.size(); ++index)
        jobs[index].names = {out_names[index],
                             options.golden.empty() ? "" : golden_name(scenes[index], options.golden)};

    ResultPrinter printer(scenes, options);
    const std::vector<SceneResult> results = run_batch(jobs, make_work(), [&](const SceneResult& result) {
        printer.print_diagnostics(result);
        printer.print_line(result, name_of(result.verdict), result_text(result));
    });

    if (options.json)
        fmt::print("{}", batch_json(results));
    else if (results.size() > 1)
        fmt::print("{}\n", summary_text(results));
    if (!options.junit.empty()) write_file(options.junit, junit_report(results, options));
    if (!options.out.empty()) {
        const std::filesystem::path page = options.out / "report.html";
        write_file(page, html_report(results));
        if (!options.json) fmt::print("Report: {}\n", page.string());
    }
    return exit_code(results, options);
}

}  // namespace gsplay::commands
