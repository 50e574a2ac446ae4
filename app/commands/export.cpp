#include "tools/port/export.hpp"
#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"

namespace gsplay::commands {

Reply port_scene(Renderers& renderers, const Job& job) {
    const Options& options = job.options;
    Session& session = renderers.session();
    Reply reply;
    Loaded loaded = renderers.load_frame(job.scene, reply.result);
    if (reply.result.verdict == Verdict::error) return reply;

    const port::Flip flip = options.flip == "viewport" ? port::Flip::viewport
                            : options.flip == "shader" ? port::Flip::shader
                                                       : port::Flip::none;
    port::Request request{job.scene, options.scene, flip, options.exported_via.value_or(Via::geometry)};
    if (options.cpp) request.project = port::Project{loaded.scene->title, data_folder() / "standalone"};
    port::Export made = port::export_scene(
        {session, loaded.plan, renderers.frame_input(), options.conventions}, request, loaded.files);
    reply.files = std::move(made.contents);
    reply.result.notes.add(made.notes);
    reply.result.diagnostics.add(made.diagnostics);
    if (made.diagnostics.failed())
        reply.result.worsen(Verdict::different, made.diagnostics.all().back().cause);
    return reply;
}

Exit export_port(const Options& options) {
    const SceneRef ref = find_scene(options.arguments);
    Job job{Task::export_port, options, ref};
    std::swap(job.options.exported_via, job.options.scene.via);
    Reply reply = Worker().run(job);
    if (!reply.files.empty())
        reply.text = write_scene_folder(options.out, reply.files, ref, options,
                                        "To check the port against the original, compare");
    return print_reply(reply, options);
}

}  // namespace gsplay::commands
