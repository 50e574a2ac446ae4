#include "tools/port/shader_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/base/letter_case.hpp"
#include "common/base/system.hpp"
#include "tools/port/diff.hpp"

namespace gsplay::port {
namespace {

namespace fs = std::filesystem;
using glsl::edit::EditedFile;

constexpr std::array stage_endings{".vert", ".tesc", ".tese", ".geom", ".frag", ".mesh", ".comp"};

/// Where each file goes: as its first `#include` names it, but never out of the folder, and never where the
/// export has files of its own.
std::vector<fs::path> places_for(const fs::path& main, const std::vector<EditedFile>& files) {
    std::vector<fs::path> places(files.size());
    places[0] = main;
    for (std::vector<std::size_t> waiting{0}; !waiting.empty(); waiting.erase(waiting.begin())) {
        for (const auto& [name, index] : files[waiting[0]].includes) {
            if (!places[index].empty()) continue;
            const fs::path written =
                fs::path(name).is_absolute() ? fs::path(name).filename() : fs::path(name);
            for (const fs::path& part : (places[waiting[0]].parent_path() / written).lexically_normal())
                if (part != "..") places[index] /= part;
            const fs::path top = lower_case(places[index].begin()->string());
            const std::string ending = top.extension().string();
            if (top == "opengl" || std::ranges::count(stage_endings, ending) > 0 ||
                std::set<std::string>{".spv", ".toml", ".json", ".diff", ".bin", ".txt", ".cpp", ".hpp"}
                    .contains(ending))
                places[index] = "include" / places[index];
            waiting.push_back(index);
        }
    }
    return places;
}

}  // namespace

std::vector<fs::path> ShaderFolder::add(const std::string& stem,
                                        const std::vector<glsl::edit::EditedStage>& stages) {
    std::string name = stem;
    for (int number = 2; !stems_.insert(lower_case(name)).second; ++number)
        name = fmt::format("{}-{}", stem, number);
    std::vector<fs::path> names;
    for (const glsl::edit::EditedStage& stage : stages)
        add_stage(names.emplace_back(name + stage_endings.at(static_cast<std::size_t>(stage.stage))),
                  stage.files);
    return names;
}

void ShaderFolder::add_stage(const fs::path& name, const std::vector<EditedFile>& files) {
    const std::vector<fs::path> wanted = places_for(name, files);
    std::vector<fs::path> places = wanted;
    std::vector<int> numbers(files.size(), 1);
    const auto text_of = [&](std::size_t file) {
        return with_includes_named(files[file], [&](std::size_t included) {
            return places[included].lexically_proximate(places[file].parent_path()).generic_string();
        });
    };
    // A new name for one file changes the text of those that include it.
    for (std::size_t file = 1; file < files.size(); ++file) {
        if (wanted[file].empty() ||
            (!is_taken(places[file], text_of(file)) && std::ranges::count(places, places[file]) == 1))
            continue;
        places[file].replace_filename(fmt::format("{}-{}{}", wanted[file].stem().string(), ++numbers[file],
                                                  wanted[file].extension().string()));
        file = 0;
    }
    for (std::size_t file = 0; file < files.size(); ++file) {
        if (places[file].empty() || !contents.emplace(places[file], text_of(file)).second) continue;
        const fs::path& original = files[file].original;
        std::error_code error;
        const std::string old_name =
            fs::is_regular_file(original, error)
                ? system::whole_path(original).lexically_proximate(home_).generic_string()
                : "/dev/null";
        contents["changes.diff"] += unified_diff(old_name, old_name == "/dev/null" ? "" : files[file].before,
                                                 places[file].generic_string(), contents[places[file]]);
    }
}

bool ShaderFolder::is_taken(const fs::path& path, const std::string& text) const {
    return std::ranges::any_of(contents, [&](const auto& entry) {
        return lower_case(entry.first.string()) == lower_case(path.string()) &&
               (entry.first != path || entry.second != text);
    });
}

}  // namespace gsplay::port
