#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "app/report/results.hpp"
#include "common/base/files.hpp"
#include "common/image/png.hpp"
#include "tools/compare/picture_files.hpp"

namespace gsplay::commands {
namespace {

SceneResult compare_files(const Options& options) {
    const std::string& first = options.arguments.at(0);
    const std::string& second = options.arguments.at(1);
    if (!options.out.empty()) {
        require_png_name(options.out);
        InputFiles(FileSet{first, second}).refuse_to_overwrite(options.out);
    }
    const FileDifference found =
        compare_picture_files(first, second, tolerance_with_options({}, options), !options.out.empty());
    SceneResult result{.verdict = found.verdict, .reason = found.reason, .targets = {{"", found.pixels}}};
    if (!options.out.empty()) {
        write_file(options.out, encode_png(found.picture.view()));
        result.pictures.push_back({options.out});
    }
    return result;
}

}  // namespace

Exit diff(const Options& options) {
    SceneResult result;
    try {
        result = compare_files(options);
    } catch (const Refusal& refusal) {
        result.fail(refusal.diagnostic);
    }
    result.name = fmt::format("{} {}", options.arguments.at(0), options.arguments.at(1));
    print(result.diagnostics);
    if (options.json)
        fmt::print("{}", result_json(result));
    else if (result.verdict != Verdict::error)
        fmt::print("{}: {}\n", name_of(result.verdict), result_text(result));
    return exit_code(result, options);
}

}  // namespace gsplay::commands
