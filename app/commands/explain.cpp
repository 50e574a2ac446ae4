#include <fmt/core.h>

#include <algorithm>

#include "app/batch/comparison.hpp"
#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/report/console.hpp"
#include "tools/inspect/explanation.hpp"

namespace gsplay::commands {

Exit explain(const Options& options) {
    const SceneRef ref = find_scene(options.arguments);
    Session session({.device = options.device});
    (void)session.require(Api::gl);
    (void)session.require(Api::vk);
    Loaded loaded = session.load(ref, options.scene, options.conventions);
    if (!inspection::has_frame(loaded, ref)) return report(loaded.diagnostics, options);
    if (!session.same_device()) print_note("OpenGL and Vulkan run on different devices");

    const FrameInput input{.time = options.time.value_or(0), .index = options.frame};
    const inspection::Explanation explanation = inspection::explain(
        {session, loaded.plan, input, options.conventions}, options.alpha ? Alpha::keep : Alpha::ignore,
        tolerance_with_options(loaded.plan->tolerance, options));
    const auto write = options.json ? inspection::explanation_json : inspection::explanation_text;
    fmt::print("{}", write(ref.name, *loaded.plan, explanation));

    loaded.diagnostics.add(explanation.validation);
    const bool matches = explanation.verdict == Verdict::identical || explanation.verdict == Verdict::close;
    return std::max(report(loaded.diagnostics, options), matches ? Exit::yes : Exit::no);
}

}  // namespace gsplay::commands
