#include <fmt/core.h>

#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "common/assets/assets.hpp"
#include "common/scene/copy.hpp"
#include "glsl/compiler.hpp"
#include "tools/json.hpp"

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
    InputFiles({ref}, options.scene).refuse_to_overwrite(folder, contents);
    write_folder(folder, contents, options.force);

    std::vector<std::string> files;
    for (const auto& entry : contents) files.push_back((folder / entry.first).string());
    const std::string scene = (folder / "scene.toml").string();
    if (options.json) {
        fmt::print("{}", json_text({{"scene", scene}, {"files", files}}));
    } else {
        for (const std::string& file : files) fmt::print("wrote {}\n", file);
        fmt::print("To see it, and your edits as you save them, run {}\n", scene);
    }
    return report(warnings, options);
}

}  // namespace gsplay::commands
