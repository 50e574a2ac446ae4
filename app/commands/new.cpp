#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "common/assets/assets.hpp"
#include "common/scene/copy.hpp"
#include "glsl/compiler.hpp"

namespace gsplay::commands {

Exit new_scene(const Options& options) {
    if (options.arguments.size() != 1 || options.arguments.front().empty())
        refuse("bad-usage", {}, "new takes one folder", "For example: gsplay new mine --from 5");
    const std::filesystem::path folder = options.arguments.front();
    const SceneRef ref =
        find_scene(options.from.empty() ? std::vector<std::string>{"coloured-houses"} : options.from);

    glsl::Compiler compiler;
    const Inspect inspect = [&compiler](const ProgramSource& source, Diagnostics& diagnostics) {
        return compiler.inspect(source, diagnostics);
    };
    Assets assets;
    FileSet sources;
    Diagnostics warnings;
    const FolderContents contents = copy_scene(ref, options.scene, inspect, assets, sources, warnings);
    fmt::print("{}", write_scene_folder(folder, contents, ref, options,
                                        "To see it, and your edits as you save them, run"));
    return report(warnings, options);
}

}  // namespace gsplay::commands
