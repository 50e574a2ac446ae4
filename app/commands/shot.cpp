#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/outputs.hpp"
#include "app/report/results.hpp"
#include "app/worker/pool.hpp"
#include "common/base/path_text.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "tools/compare/frames.hpp"

namespace gsplay::commands {
namespace {

void take_picture(Renderers& renderers, Api api, const Loaded& loaded, SceneResult& result) {
    const Plan& plan = *loaded.plan;
    const std::filesystem::path& file = renderers.options().out;
    const Diagnostics unseen_draws = renderers.draw(plan, result);
    const ImageView picture = renderers.screen(api, plan);
    result.pictures.push_back(
        {file, encode_png(picture, renderers.alpha()), "", api == Api::gl ? "gl" : "vk"});
    result.drawn = count_drawn(picture, plan.clear, renderers.alpha());

    // A shot is often of a scene that options have changed on purpose, so a probe only warns.
    for (const Probe& probe : plan.probes)
        if (probe.target == plan.screen)
            if (const std::optional<Diagnostic> failure = check_probe(probe, picture))
                result.diagnostics.warning(failure->id, failure->where, failure->cause);

    if (result.drawn == std::size_t{0} && should_draw_something(plan))
        renderers.explain_blank(loaded.plan, result);
    else
        result.diagnostics.add(unseen_draws);
}

}  // namespace

SceneResult shoot_scene(Renderers& renderers, const SceneRef& ref) {
    renderers.require_apis();
    Loaded loaded;
    SceneResult result = renderers.load(ref, loaded);
    if (result.verdict == Verdict::skipped)
        result.fail({device_lacks, {ref.files.front()}, result.reason});
    else if (result.verdict == Verdict::passed && !loaded.plan)
        result.fail(
            {"no-picture", {ref.files.front()}, "this test expects a link error, so it has no picture"});
    else if (result.verdict == Verdict::passed)
        take_picture(renderers, renderers.apis().front(), loaded, result);
    renderers.add_validation(result);
    return result;
}

Exit shot(const Options& options) {
    require_png_name(options.out);
    Options one_api = options;
    one_api.api = options.api.value_or(Api::gl);

    const SceneRef ref = find_scene(options.arguments);
    SceneResult result = run_batch({{Task::shot, one_api, ref}}, make_work()).front();
    if (!options.api && result.diagnostics.has(vulkan_only)) {
        one_api.api = Api::vk;
        result = run_batch({{Task::shot, one_api, ref}}, make_work()).front();
    }

    ResultPrinter({ref}, options).print_diagnostics(result);
    if (options.json)
        fmt::print("{}", result_json(result));
    else if (!result.pictures.empty() && options.out.has_extension())
        fmt::print("{}: {}\n", path_text(options.out), result_text(result));
    return exit_code(result, options);
}

}  // namespace gsplay::commands
