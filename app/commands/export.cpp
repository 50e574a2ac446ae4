#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "tools/port/port_files.hpp"

namespace gsplay::commands {

Reply port_scene(Renderers& renderers, const Job& job) {
    const Options& options = job.options;
    Session& session = renderers.session();
    Reply reply;
    Loaded loaded = renderers.load_frame(job.scene, reply.result);
    if (reply.result.verdict == Verdict::error) return reply;

    inspection::PortFiles port =
        inspection::port_files_of({session, loaded.plan, renderers.frame_input(), options.conventions});
    const Inspect inspect = [&session](ProgramSource& source, Diagnostics& diagnostics) {
        return session.inspect(source, diagnostics);
    };
    if (job.scene.kind != SceneRef::Kind::shader_test)
        port.contents.merge(copy_scene(job.scene, options.scene, inspect, session.assets(), loaded.files,
                                       loaded.diagnostics, {"opengl", port.entries}));
    reply.files = std::move(port.contents);
    reply.result.add(loaded.diagnostics);
    return reply;
}

Exit export_port(const Options& options) {
    const SceneRef ref = find_scene(options.arguments);
    Reply reply = Worker().run({Task::export_port, options, ref});
    if (!reply.files.empty())
        reply.text = write_scene_folder(options.out, reply.files, ref, options,
                                        "To check the port against the original, compare");
    return print_reply(reply, options);
}

}  // namespace gsplay::commands
