#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "app/batch/comparison.hpp"
#include "app/commands/commands.hpp"
#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "app/report/results.hpp"
#include "common/base/files.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "common/image/reading.hpp"

namespace gsplay::commands {
namespace {

bool has_alpha_channel(const Image& picture) {
    return picture.channels % 2 == 0;
}

/// Brings two pictures to the deeper of their types, with colour if either has it, and alpha if both have.
void bring_to_one_layout(Image& a, Image& b) {
    const int channels = (std::max(a.channels, b.channels) >= 3 ? 3 : 1) +
                         (has_alpha_channel(a) && has_alpha_channel(b) ? 1 : 0);
    const ChannelType type = std::max(a.type, b.type);
    for (Image* picture : {&a, &b})
        if (picture->channels != channels || picture->type != type)
            *picture = converted(picture->view(), channels, type);
}

SceneResult compare_files(const Options& options) {
    const std::string& first = options.arguments.at(0);
    const std::string& second = options.arguments.at(1);
    if (!options.out.empty()) {
        require_png_name(options.out);
        InputFiles(FileSet{first, second}).refuse_to_overwrite(options.out);
    }
    std::future<Image> other = std::async(std::launch::async, read_picture, second);
    Image a = read_picture(first);
    Image b = other.get();
    if (a.width != b.width || a.height != b.height)
        refuse("sizes-differ", {},
               fmt::format("the sizes differ: {} is {}x{}, and {} is {}x{}", first, a.width, a.height, second,
                           b.width, b.height));
    bring_to_one_layout(a, b);

    const Tolerance tolerance = tolerance_with_options({}, options);
    const Difference found = difference(a.view(), b.view(), tolerance, Alpha::keep);
    SceneResult result{.verdict = verdict_of(found, tolerance)};
    result.targets.push_back({"", found});
    if (!options.out.empty()) {
        write_file(options.out,
                   encode_png(difference_picture(a.view(), b.view(), tolerance, Alpha::keep).view()));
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
