#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "common/assets/assets.hpp"
#include "common/base/path_text.hpp"
#include "common/base/text.hpp"
#include "common/scene/copy.hpp"
#include "glsl/compiler.hpp"
#include "tools/course/exercise.hpp"

namespace gsplay::commands {
namespace {

Exit new_exercise(const std::filesystem::path& folder, const Options& options) {
    const SceneOptions& scene = options.scene;
    if (!options.from.empty() || scene.size || !scene.sets.empty() || !scene.defines.empty() ||
        !scene.mesh.empty() || !scene.textures.empty())
        refuse("bad-usage", {},
               "an exercise is copied as it is set, with no --from and no option that changes it");
    const course::Lesson lesson = course::read_lesson(data_folder(), options.exercise.value());
    Assets assets;
    const FolderContents contents =
        exercise_folder(lesson, options.solved ? course::Version::solution : course::Version::start, assets);
    fmt::print("{}", write_scene_folder(folder, contents, lesson.scene, options,
                                        "To see it beside the goal, with hints under L, run"));
    if (options.json) return Exit::yes;
    fmt::print(
        "\nExercise {}: {}\n{}\n`gsplay compare` marks the folder. The lesson and the hints are in\n{}\n",
        lesson.number, lesson.exercise.title, broken_into_lines(lesson.exercise.task, 0, 100),
        path_text(data_folder() / "docs" / "lessons" / (lesson.scene.name + ".md")));
    return Exit::yes;
}

}  // namespace

Exit new_scene(const Options& options) {
    if (options.arguments.size() != 1 || options.arguments.front().empty())
        refuse("bad-usage", {}, "new takes one folder", "For example: gsplay new mine --from 5");
    const std::filesystem::path folder = options.arguments.front();
    if (options.exercise) return new_exercise(folder, options);
    if (options.solved) refuse("bad-usage", {}, "--solved needs --exercise N");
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
