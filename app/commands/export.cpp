#include <fmt/core.h>

#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/inspection/json.hpp"
#include "app/inspection/port_files.hpp"
#include "app/report/console.hpp"

namespace gsplay::commands {
namespace {

/// The exported GLSL has the names of the originals, which not even `--force` may cost.
void protect_sources(const std::filesystem::path& folder, const FolderContents& contents,
                     const FileSet& sources) {
    for (const auto& entry : contents)
        for (const std::filesystem::path& source : sources)
            if (std::error_code error; std::filesystem::equivalent(folder / entry.first, source, error))
                refuse("would-overwrite-source", {source},
                       "the export would replace this file, which it is made from",
                       "export to another folder");
}

}  // namespace

Exit export_port(const Options& options) {
    const SceneRef ref = find_scene(options.arguments);
    Session session({.device = options.device});
    const Loaded loaded = session.load(ref, options.scene, options.conventions);
    if (!inspection::has_frame(loaded, ref)) return report(loaded.diagnostics, options);

    const FrameInput input{.time = options.time.value_or(0), .index = options.frame};
    inspection::PortFiles port =
        inspection::port_files_of({session, loaded.plan, input, options.conventions});
    const Inspect inspect = [&session](const ProgramSource& source, Diagnostics& diagnostics) {
        return session.compiler().inspect(source, diagnostics);
    };
    const bool has_scene = ref.kind != SceneRef::Kind::shader_test;
    if (has_scene)
        port.contents.merge(
            copy_scene(ref, options.scene, inspect, session.assets(), {"opengl", port.entries}));
    protect_sources(options.out, port.contents, loaded.files);
    write_folder(options.out, port.contents, options.force);

    std::vector<std::string> files;
    for (const auto& entry : port.contents) files.push_back((options.out / entry.first).string());
    const std::string scene = (options.out / "scene.toml").string();
    if (options.json) {
        fmt::print("{}\n", inspection::json_text(
                               {{"scene", has_scene ? inspection::Json(scene) : nullptr}, {"files", files}}));
    } else {
        for (const std::string& file : files) fmt::print("wrote {}\n", file);
        if (has_scene) fmt::print("To check the port against the original, compare {}\n", scene);
    }
    return report(loaded.diagnostics, options);
}

}  // namespace gsplay::commands
