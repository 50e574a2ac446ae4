#include <fmt/core.h>

#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/inspection/json.hpp"
#include "app/inspection/port_files.hpp"
#include "app/report/console.hpp"

namespace gsplay::commands {

Exit export_port(const Options& options) {
    const SceneRef ref = find_scene(options.arguments);
    Session session({.device = options.device});
    const Loaded loaded = session.load(ref, options.scene, options.conventions);
    if (loaded.diagnostics.failed()) return report(loaded.diagnostics, options);
    if (!loaded.plan)
        refuse("nothing-to-draw", {ref.files.front()}, "the scene must not link, so it has no program");

    const FrameInput input{.time = options.time.value_or(0), .index = options.frame};
    inspection::PortFiles port =
        inspection::port_files_of({session, loaded.plan, input, options.conventions});
    const Inspect inspect = [&session](const ProgramSource& source, Diagnostics& diagnostics) {
        return session.compiler().inspect(source, diagnostics);
    };
    port.contents.merge(copy_scene(ref, options.scene, inspect, session.assets(), {"opengl", port.entries}));
    write_folder(options.out, port.contents, options.force);

    std::vector<std::string> files;
    for (const auto& entry : port.contents) files.push_back((options.out / entry.first).string());
    const std::string scene = (options.out / "scene.toml").string();
    if (options.json) {
        fmt::print("{}\n", inspection::json_text({{"scene", scene}, {"files", files}}));
    } else {
        for (const std::string& file : files) fmt::print("wrote {}\n", file);
        fmt::print("To check the port against the original, compare {}\n", scene);
    }
    return report(loaded.diagnostics, options);
}

}  // namespace gsplay::commands
