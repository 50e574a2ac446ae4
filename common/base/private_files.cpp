#include "common/base/private_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/paths.hpp"
#include "common/base/system.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

/// The way with no links in it. An empty folder is the working one.
fs::path real_way(const fs::path& folder, const fs::path& file) {
    return way_from(real_path(folder / "."), real_path(file));
}

bool has_hidden_name(const fs::path& way) {
    return std::any_of(way.begin(), way.end(), [](const fs::path& name) {
        return name.string().starts_with('.') && name != "." && name != "..";
    });
}

}  // namespace

bool is_hidden_from(const fs::path& folder, const fs::path& file) {
    return has_hidden_name(real_way(folder, file)) ||
           has_hidden_name(file.lexically_normal().lexically_relative(folder.lexically_normal()));
}

void refuse_private_file(const fs::path& file, const std::vector<fs::path>& folders, bool has_right_ending,
                         const Location& named_at) {
    const std::string name = system::is_link(file)
                                 ? fmt::format("{}, a link to {},", file.string(), real_path(file).string())
                                 : file.string();
    bool hidden = true;
    for (const fs::path& folder : folders) {
        if (is_hidden_from(folder, file)) continue;
        hidden = false;
        const fs::path way = real_way(folder, file);
        if (has_right_ending || (!way.empty() && *way.begin() != "..")) return;
    }
    refuse(
        "private-file", named_at,
        name + (hidden
                    ? " is hidden, or in a hidden folder, so it is not read"
                    : " lies outside the scene's folders and has no ending of its kind, so it is not read"),
        "Its contents could end up in a report or a copy. Rename it, or move it beside the scene.");
}

void refuse_link_to_private_file(const std::filesystem::path& scene) {
    if (system::is_link(scene))
        refuse_private_file(scene, {scene.parent_path()},
                            lower_case_extension(real_path(scene)) == lower_case_extension(scene), {scene});
}

}  // namespace gsplay
