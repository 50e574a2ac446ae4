#include "tools/course/lessons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/base/text.hpp"
#include "common/scene/file/description.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "common/shader/lines.hpp"

namespace gsplay::course {
namespace {

namespace fs = std::filesystem;
using scene::Value;

constexpr int last_lesson_number = 99;

std::set<fs::path> toml_files_in(const fs::path& folder) {
    std::set<fs::path> files;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing))
        if (entry.path().extension() == ".toml") files.insert(entry.path());
    return files;
}

std::shared_ptr<const scene::Document> read_course_file(const fs::path& file) {
    return scene::parse_document(read_file(file, limits::scene_file_bytes), file);
}

/// The file's line breaks are only for those who read the file.
std::string prose(const Value& value) {
    std::string text;
    for (const std::string_view word : split(as_text(value), " \n"))
        text.append(text.empty() ? "" : " ") += word;
    return text;
}

template <typename Convert>
auto each_of(const Value& table, std::string_view key, Convert convert) {
    std::vector<std::decay_t<decltype(convert(table))>> items;
    if (const Value* list = table.find(key))
        for (const Value& item : as_list(*list)) items.push_back(convert(item));
    return items;
}

int lesson_number(const Value& value) {
    return static_cast<int>(as_whole(value, 1, last_lesson_number));
}

Passage read_passage(const Value& table) {
    Passage passage{.file = as_text(required(table, "file")),
                    .from = as_text(required(table, "from")),
                    .where = table.where()};
    read_key(table, "to", passage.to, scene::as_text);
    return passage;
}

Change read_change(const Value& table) {
    check_keys(table, scene::word_list("file", "from", "to", "start", "solution"));
    Change change{read_passage(table)};
    read_key(table, "start", change.start, scene::as_text);
    read_key(table, "solution", change.solution, scene::as_text);
    return change;
}

Exercise read_exercise(const Value& table) {
    check_keys(table, scene::word_list("title", "task", "hints", "change", "max_delta"));
    Exercise exercise{prose(required(table, "title")), prose(required(table, "task")),
                      each_of(table, "hints", prose), each_of(table, "change", read_change)};
    read_key(table, "max_delta", exercise.max_delta, scene::as_real);
    return exercise;
}

Chapter read_chapter(const Value& table) {
    check_keys(table, scene::word_list("title", "summary", "lessons", "page"));
    Chapter chapter{prose(required(table, "title")), prose(required(table, "summary")),
                    each_of(table, "lessons", lesson_number)};
    read_key(table, "page", chapter.page, scene::as_text);
    return chapter;
}

fs::path shipped_file(const Lesson& lesson, const Passage& passage) {
    if (passage.file == "scene.toml") return lesson.scene.files.front();
    FileSet files;
    Diagnostics warnings;
    scene::describe_file(lesson.scene.files.front(), {}, files, warnings);
    for (const fs::path& file : files)
        if (file.filename() == passage.file && fs::exists(file)) return file.lexically_normal();
    refuse("passage-not-found", passage.where,
           fmt::format("the lesson's scene has no file {}", passage.file));
}

}  // namespace

std::pair<std::size_t, std::size_t> find_passage(const Passage& passage, std::string_view text) {
    const std::size_t first = text.find(passage.from);
    const std::size_t last = text.find(passage.to, first);
    if (last == std::string_view::npos || first != text.rfind(passage.from))
        refuse("passage-not-found", passage.where,
               fmt::format("{} has changed, and this passage is not in it exactly once", passage.file),
               "Put the shipped file back as it was. `gsplay new DIR --from N` makes a copy to edit.");
    const std::size_t begin = text.substr(0, first).rfind('\n') + 1;
    return {begin, std::min(text.find('\n', last + passage.to.size()), text.size() - 1) + 1 - begin};
}

Lesson read_lesson(const fs::path& data, int number, const Location& named_at) {
    const std::set<fs::path> files = toml_files_in(data / "course" / "lessons");
    const auto file =
        std::ranges::find_if(files, [prefix = fmt::format("{:02}-", number)](const fs::path& each) {
            return each.filename().string().starts_with(prefix);
        });
    if (file == files.end())
        refuse("unknown-lesson", named_at,
               fmt::format("there is no lesson {}: the course has {}", number, files.size()),
               "`gsplay list --lessons` names them.");
    const fs::path example = data / "examples" / file->filename();
    const auto document = read_course_file(*file);
    const Value& root = document->root;
    check_keys(root, scene::word_list("idea", "code", "drawing", "exercise"));
    const Value& drawing = required(root, "drawing");
    return {.number = number,
            .scene = {SceneRef::Kind::scene_file,
                      file->stem().string(),
                      {fs::exists(example) ? example : data / "course" / "broken" / file->filename()},
                      true},
            .idea = each_of(root, "idea", prose),
            .code = each_of(root, "code", read_passage),
            .drawing_options = each_of(drawing, "options", scene::as_text),
            .drawing_caption = prose(required(drawing, "caption")),
            .exercise = read_exercise(required(root, "exercise"))};
}

std::vector<SceneRef> broken_scenes(const fs::path& data) {
    std::vector<SceneRef> scenes;
    for (const fs::path& file : toml_files_in(data / "course" / "broken"))
        scenes.push_back({SceneRef::Kind::scene_file, file.stem().string(), {file}, true});
    return scenes;
}

std::string unindented(std::string_view lines) {
    std::size_t shared = lines.size();
    for (const std::string_view line : split(lines, "\n"))
        shared = std::min(shared, line.find_first_not_of(' '));
    std::string text;
    while (!lines.empty()) {
        const std::size_t length = std::min(lines.find('\n'), lines.size() - 1) + 1;
        text += lines.substr(0, length).substr(std::min(shared, length - 1));
        lines.remove_prefix(length);
    }
    return text;
}

Excerpt excerpt_of(const Lesson& lesson, const Passage& passage) {
    const fs::path file = shipped_file(lesson, passage);
    const std::string text = plain_text(read_file(file, limits::shader_file_bytes), file);
    const auto [offset, length] = find_passage(passage, text);
    return {file, 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n')),
            unindented(text.substr(offset, length))};
}

Contents read_contents(const fs::path& data) {
    const auto document = read_course_file(data / "course" / "contents.toml");
    return {each_of(document->root, "chapter", read_chapter),
            each_of(document->root, "showcase", lesson_number)};
}

}  // namespace gsplay::course
