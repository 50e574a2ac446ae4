#include <fmt/core.h>

#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "tools/json.hpp"
#include "tools/port/port_files.hpp"

namespace gsplay::commands {

Exit export_port(const Options& options) {
    const SceneRef ref = find_scene(options.arguments);
    Session session({.device = options.device});
    Loaded loaded = session.load(ref, options.scene, options.conventions);
    if (!inspection::has_frame(loaded, ref)) return report(loaded.diagnostics, options);

    const FrameInput input{.time = options.time.value_or(0), .index = options.frame};
    inspection::PortFiles port =
        inspection::port_files_of({session, loaded.plan, input, options.conventions});
    const Inspect inspect = [&session](ProgramSource& source, Diagnostics& diagnostics) {
        return session.inspect(source, diagnostics);
    };
    const bool has_scene = ref.kind != SceneRef::Kind::shader_test;
    if (has_scene)
        port.contents.merge(copy_scene(ref, options.scene, inspect, session.assets(), loaded.files,
                                       loaded.diagnostics, {"opengl", port.entries}));
    InputFiles({ref}, options.scene).refuse_to_overwrite(options.out, port.contents);
    write_folder(options.out, port.contents, options.force);

    std::vector<std::string> files;
    for (const auto& entry : port.contents) files.push_back((options.out / entry.first).string());
    const std::string scene = (options.out / "scene.toml").string();
    if (options.json) {
        fmt::print("{}", json_text({{"scene", has_scene ? Json(scene) : nullptr}, {"files", files}}));
    } else {
        for (const std::string& file : files) fmt::print("wrote {}\n", file);
        if (has_scene) fmt::print("To check the port against the original, compare {}\n", scene);
    }
    return report(loaded.diagnostics, options);
}

}  // namespace gsplay::commands
