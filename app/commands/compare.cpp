#include <fmt/core.h>

#include <fstream>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/outputs.hpp"
#include "app/report/results.hpp"
#include "app/worker/pool.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/path_text.hpp"
#include "tools/compare/comparison.hpp"
#include "tools/compare/picture_names.hpp"
#include "tools/inspect/stage_outputs.hpp"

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
void prepare_report_places(std::vector<SceneRef> scenes, const Options& options) {
    if (!options.against.empty()) scenes.push_back(find_scene(options.against));
    InputFiles inputs(std::move(scenes), options.scene);
    inputs.refuse_to_overwrite(options.junit);
    if (!options.out.empty()) inputs.refuse_to_overwrite(options.out / "report.html");
    if (std::error_code error;
        !options.out.empty() && !std::filesystem::create_directories(options.out, error) && error)
        throw MachineError(
            fmt::format("cannot make the folder {}: {}", path_text(options.out), error.message()));
    if (looks_like_a_source(options.junit))
        refuse("would-overwrite", {options.junit},
               "--junit takes the XML file to write, and this looks like a source file");
}

CompareOptions compare_options(const Renderers& renderers, const Plan& plan, const PictureNames& names) {
    const Options& options = renderers.options();
    CompareOptions how{.tolerance = tolerance_with_options(plan.tolerance, options),
                       .alpha = renderers.alpha(),
                       .update = options.update};
    if (!options.golden.empty()) how.golden = options.golden / (names.golden + ".png");
    if (!options.out.empty())
        how.picture_file = [&](const ComparedImage& image, const char* role) {
            const std::string part =
                image.name.empty() ? "" : fmt::format(".{}-{}", image.target, file_name_part(image.name));
            return options.out / fmt::format("{}{}-{}.png", names.out, part, role);
        };
    return how;
}

void explain_lone_pixels(Renderers& renderers, const std::shared_ptr<const Plan>& plan, SceneResult& result) {
    if (inspection::vertices_agree(
            {renderers.session(), plan, renderers.frame_input(), renderers.options().conventions}))
        result.reason += std::string(result.reason.empty() ? "" : "; ") +
                         "the vertices agree and only lone pixels differ, so this looks like rounding";
    // What the layers say of instrumented shaders is no part of a verdict.
    Diagnostics of_experiments;
    renderers.session().collect_validation(of_experiments);
}

}  // namespace

SceneResult compare_scene(Renderers& renderers, const Job& job, const Progress& progress) {
    SceneResult result;
    result.add(renderers.missing_apis());
    if (result.diagnostics.failed()) return result;
    Loaded loaded;
    result = job.options.golden.empty() ? renderers.load(job.scene, loaded)
                                        : renderers.load_on_either(job.scene, loaded);
    if (result.verdict == Verdict::passed && job.options.golden.empty() &&
        (!job.options.against.empty() || loaded.scene->lesson != 0)) {
        mark_answer(renderers, job, loaded, result);
        add_faults(renderers, job, loaded.plan, result, progress);
        return result;
    }
    Symptom symptom = Symptom::none;
    if (result.verdict == Verdict::passed && loaded.plan && !loaded.scene->only_links) {
        const Plan& plan = *loaded.plan;
        const Diagnostics unseen_draws = renderers.draw(plan, result);
        symptom = compare_drawn_frame(
            renderers.session(), plan, renderers.screen(renderers.apis().front(), plan),
            renderers.screen(Api::vk, plan), compare_options(renderers, plan, job.names), result);
        if (symptom == Symptom::blank)
            result.worsen(Verdict::blank, "nothing was drawn");
        else
            result.diagnostics.add(unseen_draws);
        const inspection::Faults faults = add_faults(renderers, job, loaded.plan, result, progress);
        if (symptom == Symptom::blank) renderers.explain_blank(loaded.plan, result, faults);
    }
    renderers.add_validation(result);
    if (symptom == Symptom::lone_pixels && result.verdict != Verdict::error)
        explain_lone_pixels(renderers, loaded.plan, result);
    if (result.verdict == Verdict::error && result.golden == "updated") {
        result.golden.clear();
        result.pictures.pop_back();
    }
    return result;
}

Exit compare(const Options& options) {
    const std::vector<SceneRef> scenes = find_scenes_or_examples(options.arguments);
    const std::vector<SceneResult> missing =
        options.against.empty() ? std::vector<SceneResult>() : check_goal(options, scenes);
    prepare_report_places(scenes, options);
    std::vector<std::string> out_names(scenes.size());
    if (!options.out.empty()) out_names = picture_names(scenes);
    std::vector<Job> jobs = jobs_for(Task::compare, options, scenes);
    for (std::size_t index = 0; index < jobs.size(); ++index)
        jobs[index].names = {out_names[index],
                             options.golden.empty() ? "" : golden_name(scenes[index], options.golden)};

    ResultPrinter printer(scenes, options);
    const auto print_result = [&](const SceneResult& result) {
        printer.print_diagnostics(result);
        printer.print_line(result, verdict_word(result), result_text(result));
    };
    std::vector<SceneResult> results = run_batch(jobs, make_work(), print_result);
    for (const SceneResult& result : missing) print_result(results.emplace_back(result));

    printer.print_summary(results);
    if (!options.junit.empty()) write_file(options.junit, junit_report(results, options));
    if (!options.out.empty()) {
        const std::filesystem::path page = options.out / "report.html";
        write_file(page, html_report(results));
        if (!options.json) fmt::print("Report: {}\n", path_text(page));
    }
    return exit_code(results, options);
}

}  // namespace gsplay::commands
