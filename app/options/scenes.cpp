#include "app/options/scenes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "app/system/process.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/path_text.hpp"
#include "common/base/system.hpp"
#include "common/shader/source.hpp"
#include "tools/course/lessons.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

std::optional<SceneRef::Kind> whole_scene_kind(const fs::path& file) {
    const std::string extension = lower_case_extension(file);
    if (extension == ".toml") return SceneRef::Kind::scene_file;
    if (extension == ".shader_test") return SceneRef::Kind::shader_test;
    return std::nullopt;
}

SceneRef scene_in_file(const fs::path& file, SceneRef::Kind kind) {
    static const fs::path shipped_folder = data_folder() / "examples";
    std::error_code unknown;
    return {kind,
            path_text(file),
            {file},
            fs::equivalent(system::whole_path(file).parent_path(), shipped_folder, unknown)};
}

/// Hidden files and folders are editors' and other tools', and are passed over.
void collect_scenes(const fs::path& folder, std::set<fs::path>& visited, std::vector<SceneRef>& scenes) {
    std::error_code error;
    if (!visited.insert(real_path(folder)).second) return;
    std::set<fs::path> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
        if (!entry.path().filename().string().starts_with('.')) entries.insert(entry.path());
    if (error) refuse("unreadable-file", {folder}, "cannot read this folder: " + error.message());
    for (const fs::path& entry : entries) {
        if (fs::is_directory(entry, error))
            collect_scenes(entry, visited, scenes);
        else if (const auto kind = whole_scene_kind(entry))
            scenes.push_back(scene_in_file(entry, *kind));
    }
}

std::string_view without_leading_zeros(std::string_view number) {
    return number.substr(std::min(number.find_first_not_of('0'), number.size()));
}

std::optional<SceneRef> example_named(const std::string& argument) {
    const std::string wanted = lower_case(argument);
    for (const SceneRef& example : lesson_scenes()) {
        const std::string_view name = example.name;
        const std::size_t dash = name.find('-');
        if (wanted == name || wanted == name.substr(dash + 1) ||
            without_leading_zeros(wanted) == without_leading_zeros(name.substr(0, dash)))
            return example;
    }
    return std::nullopt;
}

[[noreturn]] void refuse_scene_argument(const std::string& argument) {
    constexpr const char* kinds =
        "A SCENE is an example (see `gsplay list`), a .toml or .shader_test file, a folder of those, or "
        "shader "
        "files named like a.vert, a.geom and a.frag.";
    std::error_code error;
    if (fs::is_directory(argument, error))
        refuse("no-scenes", {argument}, "there is no .toml or .shader_test file under this folder", kinds);
    if (fs::exists(argument, error))
        refuse("unknown-scene", {argument},
               "the name of this file shows neither a scene nor a shader's stage", kinds);
    std::string similar;
    for (const SceneRef& example : lesson_scenes())
        if (argument.size() > 2 && example.name.find(lower_case(argument)) != std::string::npos)
            similar += (similar.empty() ? "" : " or ") + example.name;
    refuse("unknown-scene", {}, fmt::format("there is no example, file or folder named '{}'", argument),
           similar.empty() ? kinds : fmt::format("Did you mean {}?", similar));
}

}  // namespace

fs::path data_folder() {
    const fs::path beside = system::program_file().parent_path();
    std::error_code error;
    for (const fs::path& folder : {beside / GSPLAY_DATA_FROM_BIN, beside.parent_path()})
        if (fs::exists(folder / "examples/01-clear.toml", error)) return system::whole_path(folder);
    return system::whole_path(beside / GSPLAY_LAST_DATA_FOLDER);
}

std::vector<SceneRef> examples() {
    std::vector<SceneRef> found;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(data_folder() / "examples", error)) {
        const std::string name = entry.path().stem().string();
        if (entry.path().extension() == ".toml" && std::isdigit(static_cast<unsigned char>(name[0])) != 0)
            found.push_back({SceneRef::Kind::scene_file, name, {entry.path()}, true});
    }
    std::ranges::sort(found, {}, &SceneRef::name);
    return found;
}

std::vector<SceneRef> lesson_scenes() {
    std::vector<SceneRef> scenes = examples();
    for (SceneRef& broken : course::broken_scenes(data_folder())) scenes.push_back(std::move(broken));
    return scenes;
}

std::vector<SceneRef> find_scenes(const std::vector<std::string>& arguments) {
    std::vector<SceneRef> scenes;
    std::optional<std::size_t> program;
    for (const std::string& argument : arguments) {
        std::error_code error;
        const std::size_t before = scenes.size();
        if (std::set<fs::path> visited; fs::is_directory(argument, error)) {
            collect_scenes(argument, visited, scenes);
        } else if (const auto kind = whole_scene_kind(argument)) {
            scenes.push_back(scene_in_file(argument, *kind));
        } else if (stage_of(argument) && program) {
            scenes[*program].name += " " + argument;
            scenes[*program].files.emplace_back(argument);
            continue;
        } else if (stage_of(argument)) {
            program = scenes.size();
            scenes.push_back({SceneRef::Kind::shader_files, argument, {argument}});
        }
        if (scenes.size() > before) continue;
        const std::optional<SceneRef> example = example_named(argument);
        if (!example) refuse_scene_argument(argument);
        scenes.push_back(*example);
    }
    return scenes;
}

std::vector<SceneRef> find_scenes_or_examples(const std::vector<std::string>& arguments) {
    std::vector<SceneRef> scenes = arguments.empty() ? examples() : find_scenes(arguments);
    if (scenes.empty())
        refuse("no-scenes", {},
               fmt::format("there are no examples in {}", path_text(data_folder() / "examples")),
               "Install gsplay again, or unpack all of its zip.");
    return scenes;
}

SceneRef find_scene(const std::vector<std::string>& arguments) {
    const std::vector<SceneRef> scenes = find_scenes(arguments);
    if (scenes.empty()) refuse("no-scenes", {}, "name a SCENE", "`gsplay list` names the examples.");
    if (scenes.size() > 1)
        refuse("several-scenes", {},
               fmt::format("this command takes one scene, and was given {}: {}, {}{}", scenes.size(),
                           scenes[0].name, scenes[1].name, scenes.size() > 2 ? " and more" : ""));
    return scenes.front();
}

bool names_a_scene_or_shader(const fs::path& file) {
    return whole_scene_kind(file) || stage_of(file);
}

}  // namespace gsplay
