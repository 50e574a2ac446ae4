#include <fmt/core.h>

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/options/scenes.hpp"
#include "common/base/path_text.hpp"
#include "common/base/text.hpp"
#include "tools/course/lessons.hpp"
#include "tools/json.hpp"

namespace gsplay::commands {
namespace {

Json lesson_json(const course::Lesson& lesson) {
    FileSet files;
    Diagnostics faults;
    const std::unique_ptr<Scene> scene = read_scene(lesson.scene, {}, files, faults);
    if (!scene) throw Refusal(faults.all().back());
    const course::Exercise& exercise = lesson.exercise;
    Json code = Json::array();
    for (const course::Passage& passage : lesson.code) {
        const course::Excerpt excerpt = excerpt_of(lesson, passage);
        code.push_back({{"file", path_text(excerpt.file)}, {"line", excerpt.line}, {"text", excerpt.text}});
    }
    Json solution = Json::array();
    for (const course::Change& change : exercise.changes)
        if (change.solution)
            solution.push_back({{"file", change.passage.file},
                                {"was", change.start ? course::unindented(*change.start)
                                                     : excerpt_of(lesson, change.passage).text},
                                {"text", course::unindented(*change.solution)}});
    return {{"number", lesson.number},
            {"name", lesson.scene.name},
            {"file", path_text(lesson.scene.files.front())},
            {"title", scene->title},
            {"description", scene->description},
            {"try", scene->exercise},
            {"idea", lesson.idea},
            {"code", code},
            {"drawing", {{"options", lesson.drawing_options}, {"caption", lesson.drawing_caption}}},
            {"exercise",
             {{"title", exercise.title},
              {"task", exercise.task},
              {"hints", exercise.hints},
              {"solution", solution}}}};
}

Exit list_lessons(const Options& options) {
    const course::Contents contents = course::read_contents(data_folder());
    Json chapters = Json::array();
    std::string text;
    for (const course::Chapter& chapter : contents.chapters) {
        text += fmt::format("{}\n", chapter.title);
        Json lessons = Json::array();
        for (const int number : chapter.lessons) {
            const course::Lesson lesson = course::read_lesson(data_folder(), number);
            text += fmt::format("  {:<26}Exercise: {}\n", lesson.scene.name, lesson.exercise.title);
            if (options.json) lessons.push_back(lesson_json(lesson));
        }
        if (!chapter.page.empty())
            text += fmt::format("  {}\n", path_text(data_folder() / "docs" / chapter.page));
        chapters.push_back({{"title", chapter.title},
                            {"summary", chapter.summary},
                            {"page", chapter.page},
                            {"lessons", lessons}});
    }
    fmt::print(
        "{}",
        options.json
            ? json_text({{"showcase", contents.showcase}, {"chapters", chapters}})
            : text +
                  "`gsplay run N` opens a lesson, and `gsplay new DIR --exercise N` copies its exercise.\n");
    return Exit::yes;
}

}  // namespace

Exit list(const Options& options) {
    if (options.lessons) return list_lessons(options);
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
                           {"file", path_text(ref.files.front())}});
    }
    if (options.json) fmt::print("{}", json_text({{"examples", entries}}));
    return Exit::yes;
}

}  // namespace gsplay::commands
