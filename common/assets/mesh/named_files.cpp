#include "common/assets/mesh/named_files.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "common/base/letter_case.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

fs::path entry_in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(name.string());
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error))
        if (const fs::path own = entry->path().filename(); lower_case(own.string()) == wanted)
            return folder / own;
    return folder / name;
}

std::optional<fs::path> file_in_any_case(fs::path path, std::span<const fs::path> steps) {
    std::error_code error;
    for (const fs::path& step : steps) {
        path = entry_in_any_case(path, step);
        if (!fs::exists(path, error)) return std::nullopt;
    }
    return fs::is_regular_file(path, error) ? std::optional(path) : std::nullopt;
}

}  // namespace

fs::path find_named_file(std::string name, const std::vector<fs::path>& folders) {
    std::ranges::replace(name, '\\', '/');
    name.erase(name.find_last_not_of(" \t\"") + 1);
    name.erase(0, name.find_first_not_of(" \t\""));
    const fs::path written = fs::path(name).lexically_normal();
    std::error_code error;
    if (fs::is_regular_file(folders.front() / written, error)) return folders.front() / written;

    const fs::path relative = written.relative_path();
    const std::vector<fs::path> steps(relative.begin(), relative.end());
    for (std::span rest(steps); !rest.empty(); rest = rest.subspan(1))
        for (const fs::path& folder : folders)
            for (const fs::path& start : {folder, entry_in_any_case(folder, "textures")})
                if (const std::optional<fs::path> found = file_in_any_case(start, rest)) return *found;
    return folders.front() / written;
}

}  // namespace gsplay
