#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/window/render_loop.hpp"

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

Exit run(const Options& options) {
    return window::run_window(options);
}

}  // namespace gsplay::commands
