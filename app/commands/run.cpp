#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/window/render_loop.hpp"
#include "tools/inspect/blank.hpp"

namespace gsplay::commands {

/// The files go back before each step that may crash or hang, so that they are watched even then. Faults of
/// the scene are left for the window's own load to report.
Reply try_scene(Renderers& renderers, const Job& job, const Progress& progress) {
    Reply seen;
    Diagnostics ignored;
    read_scene(job.scene, job.options.scene, seen.inputs, ignored);
    progress(seen);
    const Loaded loaded = renderers.session().load(job.scene, job.options.scene, job.options.conventions);
    seen.inputs = loaded.files;
    progress(seen);
    if (!loaded.plan || loaded.diagnostics.failed()) return {.result = {.verdict = Verdict::error}};
    const Frame frame = evaluate(*loaded.plan, job.frame);
    renderers.session().for_each([&](Api, Renderer& renderer) {
        renderer.rewind();
        renderer.draw(frame, {});
        renderer.finish();
    });
    return {.result = {.verdict = Verdict::passed}};
}

Reply check_frame(Renderers& renderers, const Job& job) {
    Session& session = renderers.session();
    const Conventions conventions = job.options.conventions;
    const Loaded loaded = session.load(job.scene, job.options.scene, conventions);
    const std::vector<Api> apis = renderers.apis();
    if (!loaded.plan || loaded.diagnostics.failed() || apis.empty()) return {};
    const Plan& plan = *loaded.plan;
    session.draw_frame(job.frame);
    const FrameOutput first = read_output(session, apis.front(), plan, {{plan.screen}});
    const bool captures =
        std::ranges::any_of(first.captures, [](const auto& words) { return !words.empty(); });
    const bool blank =
        is_blank(plan, first.images.front().view(), session.read(apis.back(), plan.screen).view(),
                 Alpha::ignore, captures ? 1 : 0);

    const inspection::Faults faults = inspection::find_faults({session, loaded.plan, job.frame, conventions});
    Reply reply{.faults = faults.found};
    reply.result.diagnostics = faults.warnings();
    if (blank)
        reply.result.notes = inspection::why_blank(session, loaded.plan, job.frame, conventions, faults);
    return reply;
}

Exit run(const Options& options) {
    return window::run_window(options);
}

}  // namespace gsplay::commands
