#include "tools/course/exercise.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/limits.hpp"
#include "common/base/text.hpp"
#include "common/scene/file_collector.hpp"
#include "common/scene/planning/planner.hpp"
#include "common/shader/lines.hpp"

namespace gsplay::course {
namespace {

std::string changed(std::string text, const std::filesystem::path& file, const Lesson& lesson,
                    Version version) {
    for (const Change& change : lesson.exercise.changes) {
        const auto& lines = version == Version::solution && change.solution ? change.solution : change.start;
        if (!lines || file != change.passage.file) continue;
        const auto [offset, length] = find_passage(change.passage, text);
        text.replace(offset, length, *lines);
    }
    return text;
}

std::unique_ptr<scene::Description> describe_version(const Lesson& lesson, Version version,
                                                     const SceneOptions& options, FileSet& files) {
    const std::filesystem::path& file = lesson.scene.files.front();
    Diagnostics warnings;
    const auto read = [&](const ShaderEntry& entry, const ShaderOptions& all) {
        ShaderSource shader = read_shader(entry, all, files, warnings);
        shader.text = changed(std::move(shader.text), entry.file.filename(), lesson, version);
        return shader;
    };
    const std::string text = plain_text(read_file(file, limits::scene_file_bytes), file);
    return describe_scene(scene::parse_document(changed(text, "scene.toml", lesson, version), file), options,
                          read, warnings);
}

/// The scene as it was written, comments and all, under the exercise's own title and task.
std::string with_task(const scene::Document& document, const Lesson& lesson) {
    std::string task = broken_into_lines(lesson.exercise.task, 0, 100);
    for (std::size_t end = task.find('\n'); end != std::string::npos; end = task.find('\n', end + 3))
        task.insert(end, end + 1 < task.size() ? " \\" : "\\");
    std::erase(task, '`');
    std::string text = fmt::format(
        "title = \"Exercise {0}: {1}\"\nexercise = \"\"\"\n{2}\"\"\"\n"
        "lesson = {0}  # `gsplay compare` and the window hold this scene to that lesson's goal\n",
        lesson.number, lesson.exercise.title, task);
    const auto is_replaced = [&](int line) {
        return std::ranges::any_of(document.root.items, [line](const scene::Value& value) {
            return value.line == line && is_among(value.key, "title description exercise");
        });
    };
    for (int number = 0; const std::string_view line : document.source.lines)
        if (!is_replaced(++number)) text.append(line) += '\n';
    while (text.ends_with("\n\n")) text.pop_back();
    return text;
}

}  // namespace

FolderContents exercise_folder(const Lesson& lesson, Version version, Assets& assets) {
    FileSet files;
    const auto described = describe_version(lesson, version, {}, files);
    scene::FileCollector collector({}, {}, files);
    std::string text = with_task(*described->document, lesson);
    for (const scene::FileReference& reference : described->references) {
        const std::filesystem::path copy = reference.kind == scene::FileReference::Kind::shader
                                               ? collector.shader(reference.file)
                                               : collector.model(reference.file, assets);
        const std::string named = fmt::format("\"{}\"", reference.value->text);
        if (const std::size_t at = text.find(named); at != std::string::npos)
            text.replace(at, named.size(), fmt::format("\"{}\"", copy.generic_string()));
    }
    for (auto& [name, bytes] : collector.contents) bytes = changed(std::move(bytes), name, lesson, version);
    collector.contents["scene.toml"] = std::move(text);
    return std::move(collector.contents);
}

std::shared_ptr<const Plan> plan_goal(Session& session, const Lesson& lesson, const SceneOptions& options) {
    FileSet files;
    Diagnostics found;
    const Inspect inspect = [&session](ProgramSource& source, Diagnostics& diagnostics) {
        return session.inspect(source, diagnostics);
    };
    std::optional<Plan> plan =
        planning::make_plan(*describe_version(lesson, Version::solution, {.size = options.size}, files),
                            inspect, session.assets(), files, found);
    for (const Diagnostic& diagnostic : found.all())
        if (diagnostic.severity == Severity::error) throw Refusal(diagnostic);
    plan.value().via = options.via;
    return std::make_shared<Plan>(std::move(*plan));
}

}  // namespace gsplay::course
