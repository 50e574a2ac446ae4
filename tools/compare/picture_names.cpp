#include "tools/compare/picture_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/paths.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

/// FNV-1a, which unlike `std::hash` is the same everywhere.
std::string short_hash(std::string_view text) {
    std::uint32_t hash = 2166136261U;
    for (const unsigned char letter : text) hash = (hash ^ letter) * 16777619U;
    return fmt::format("{:08x}", hash);
}

/// The file's path, with no ".toml". A "scene.toml" goes by its folder.
fs::path scene_place(const SceneRef& scene) {
    fs::path file = in_real_folder(*std::ranges::min_element(scene.files));
    if (file.extension() != ".toml" && file.extension() != ".shader_test") return file;
    return file.filename() == "scene.toml" ? file.parent_path() : file.parent_path() / file.stem();
}

std::string name_from(const SceneRef& scene, const fs::path& anchor) {
    const fs::path place = scene_place(scene);
    if (scene.shipped) return file_name_part(place.filename().string());
    std::string name;
    for (const fs::path& part : way_from(anchor, place))
        if (part != ".." && part != ".") name += (name.empty() ? "" : "__") + part.string();
    if (scene.files.size() > 1) {
        const std::set<fs::path> sorted(scene.files.begin(), scene.files.end());
        for (auto other = std::next(sorted.begin()); other != sorted.end(); ++other)
            name += "_" + other->filename().string();
    }
    return file_name_part(name.empty() ? "scene" : name);
}

/// Scenes that would share a name all get a mark of their own path, so that none depends on the order.
std::vector<std::string> names_from(const std::vector<SceneRef>& scenes, const fs::path& anchor) {
    std::vector<std::string> names;
    std::map<std::string, std::set<fs::path>> owners;
    for (const SceneRef& scene : scenes) {
        names.push_back(name_from(scene, anchor));
        owners[lower_case(names.back())].insert(in_real_folder(scene.files.front()));
    }
    for (std::size_t index = 0; index < scenes.size(); ++index)
        if (owners[lower_case(names[index])].size() > 1)
            names[index] +=
                "-" +
                short_hash(way_from(anchor, in_real_folder(scenes[index].files.front())).generic_string());
    return names;
}

/// Whether a name that is joined from such words by "__" can be taken apart again, in any letter case.
bool is_plain_word(std::string_view word) {
    return word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos &&
           word.find("__") == std::string_view::npos && !word.starts_with('_') && !word.ends_with('_');
}

}  // namespace

std::vector<std::string> picture_names(const std::vector<SceneRef>& scenes) {
    std::optional<fs::path> shared;
    for (const SceneRef& scene : scenes) {
        if (scene.shipped) continue;
        const fs::path folder = scene_place(scene).parent_path();
        if (!shared) shared = folder;
        while (shared->has_relative_path() && *way_from(*shared, folder).begin() == "..")
            shared = shared->parent_path();
    }
    return names_from(scenes, shared.value_or("/"));
}

std::string golden_name(const SceneRef& scene, const fs::path& golden) {
    if (scene.shipped) return file_name_part(scene.files.front().stem().string()) + ".example";
    std::set<std::string> ways;
    for (const fs::path& file : scene.files)
        ways.insert(way_from(real_path(golden), in_real_folder(file)).generic_string());

    const fs::path way = *ways.begin();
    std::vector<std::string> words;
    for (const fs::path& part : way.parent_path() / way.stem()) words.push_back(part.string());
    const std::size_t steps_up = std::erase(words, "..");
    const std::string joined = fmt::format("{}", fmt::join(words, "__"));
    const std::string extension = way.extension().string();

    // What follows a dot cannot be taken for a part of the way, since `file_name_part` leaves no dot.
    std::string name = file_name_part(joined);
    const bool plain = ways.size() == 1 && name == joined && std::ranges::all_of(words, is_plain_word) &&
                       extension == lower_case(extension);
    if (extension != ".toml") name += extension;
    if (!plain) return fmt::format("{}.{}", name, short_hash(fmt::format("{}", fmt::join(ways, "\n"))));
    return steps_up == 1 ? name : fmt::format("{}.up{}", name, steps_up);
}

std::string file_name_part(std::string_view text) {
    std::string name;
    for (const unsigned char letter : text)
        name += letter >= 128 || std::isalnum(letter) != 0 || letter == '-' ? static_cast<char>(letter) : '_';
    // A picture's name has two of these, and a file system allows 255 bytes.
    constexpr std::size_t longest = 100;
    if (name.size() <= longest) return name;
    std::size_t start = name.size() - longest + 9;
    while ((name[start] & 0xc0) == 0x80) ++start;
    return short_hash(text) + "_" + name.substr(start);
}

}  // namespace gsplay
