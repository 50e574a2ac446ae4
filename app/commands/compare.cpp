#include <fmt/core.h>

#include "app/batch/comparison.hpp"
#include "app/batch/picture_names.hpp"
#include "app/batch/pool.hpp"
#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/report/pages.hpp"
#include "app/report/results.hpp"
#include "common/files.hpp"

namespace gsplay::commands {
namespace {

/// Finds a wrong path before the drawing, and not after it.
void prepare_report_places(const Options& options) {
    if (std::error_code error;
        !options.out.empty() && !std::filesystem::create_directories(options.out, error) && error)
        throw MachineError(
            fmt::format("cannot make the folder {}: {}", options.out.string(), error.message()));
    const std::filesystem::path& junit = options.junit;
    if (names_a_scene_or_shader(junit))
        refuse("would-overwrite", {junit},
               "--junit takes the XML file to write, and this is named like a source file");
}

}  // namespace

Exit compare(const Options& options) {
    Batch batch{find_scenes_or_examples(options.arguments)};
    prepare_report_places(options);
    std::vector<std::string> out_names(batch.scenes.size());
    std::vector<std::string> stored_names(batch.scenes.size());
    if (!options.out.empty()) out_names = picture_names(batch.scenes);
    if (!options.golden.empty()) stored_names = golden_names(batch.scenes, options.golden);

    batch.open = [&]() -> SceneWork {
        return [&, studio = std::make_shared<Studio>(options)](std::size_t index) {
            return compare_scene(*studio, batch.scenes[index], {out_names[index], stored_names[index]});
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
    if (!options.junit.empty()) write_file(options.junit, junit_report(results, options));
    if (!options.out.empty()) {
        const std::filesystem::path page = options.out / "report.html";
        write_file(page, html_report(results));
        if (!options.json) fmt::print("Report: {}\n", page.string());
    }
    return exit_code(results, options);
}

}  // namespace gsplay::commands
