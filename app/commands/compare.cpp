#include <fmt/core.h>

#include <fstream>

#include "app/batch/comparison.hpp"
#include "app/batch/picture_names.hpp"
#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/report/outputs.hpp"
#include "app/report/pages.hpp"
#include "app/report/results.hpp"
#include "app/worker/pool.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"

namespace gsplay::commands {
namespace {

/// A scene that stops at an error never names the rest of its files, so these are known by their look.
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
void prepare_report_places(const Options& options) {
    if (std::error_code error;
        !options.out.empty() && !std::filesystem::create_directories(options.out, error) && error)
        throw MachineError(
            fmt::format("cannot make the folder {}: {}", options.out.string(), error.message()));
    if (looks_like_a_source(options.junit))
        refuse("would-overwrite", {options.junit},
               "--junit takes the XML file to write, and this looks like a source file");
}

void write_report(const std::filesystem::path& file, std::string_view text,
                  const std::vector<SceneResult>& results) {
    for (const SceneResult& result : results) refuse_to_overwrite(file, result.inputs);
    write_file(file, text);
}

}  // namespace

Exit compare(const Options& options) {
    Batch batch{find_scenes_or_examples(options.arguments)};
    prepare_report_places(options);
    std::vector<std::string> out_names(batch.scenes.size());
    if (!options.out.empty()) out_names = picture_names(batch.scenes);

    batch.open = [&]() -> SceneWork {
        return [&, studio = std::make_shared<Studio>(options)](std::size_t index) {
            const SceneRef& scene = batch.scenes[index];
            const std::string stored = options.golden.empty() ? "" : golden_name(scene, options.golden);
            return compare_scene(*studio, scene, {out_names[index], stored});
        };
    };
    ResultPrinter printer(batch.scenes, options);
    batch.in_order = [&](const SceneResult& result) {
        printer.print_diagnostics(result);
        printer.print_line(result, name_of(result.verdict), result_text(result));
    };
    const std::vector<SceneResult> results = run_batch(batch, options);

    if (options.json)
        fmt::print("{}", batch_json(results));
    else if (results.size() > 1)
        fmt::print("{}\n", summary_text(results));
    if (!options.junit.empty()) write_report(options.junit, junit_report(results, options), results);
    if (!options.out.empty()) {
        const std::filesystem::path page = options.out / "report.html";
        write_report(page, html_report(results), results);
        if (!options.json) fmt::print("Report: {}\n", page.string());
    }
    return exit_code(results, options);
}

}  // namespace gsplay::commands
