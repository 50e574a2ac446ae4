#include <fmt/core.h>

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/options/scenes.hpp"
#include "common/base/text.hpp"
#include "tools/json.hpp"

namespace gsplay::commands {

Exit list(const Options& options) {
    const std::vector<SceneRef> scenes = find_scenes_or_examples({});
    std::size_t width = 0;
    for (const SceneRef& ref : scenes) width = std::max(width, ref.name.size());

    nlohmann::ordered_json entries = nlohmann::ordered_json::array();
    for (const SceneRef& ref : scenes) {
        // An example that is being edited may be broken, and is still listed.
        FileSet files;
        Diagnostics faults;
        const std::unique_ptr<Scene> scene = read_scene(ref, options.scene, files, faults);
        const std::string title = scene ? scene->title : "(cannot be read: `gsplay check` says why)";
        if (!options.json) fmt::print("{:<{}}  {}\n", ref.name, width, one_line(title));
        entries.push_back({{"number", std::strtol(ref.name.c_str(), nullptr, 10)},
                           {"name", ref.name},
                           {"title", title},
                           {"description", scene ? scene->description : ""},
                           {"try", scene ? scene->exercise : ""},
                           {"file", ref.files.front().string()}});
    }
    if (options.json) fmt::print("{}", json_text({{"examples", entries}}));
    return Exit::yes;
}

}  // namespace gsplay::commands
