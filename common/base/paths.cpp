#include "common/base/paths.hpp"

#include <algorithm>

#include "common/base/files.hpp"

namespace gsplay {

namespace fs = std::filesystem;

fs::path written_path(std::string_view text) {
    std::string name(text);
    std::ranges::replace(name, '\\', '/');
    if (name.starts_with('/')) name.erase(1, std::min(name.find_first_not_of("/?"), name.size()) - 1);
    return name;
}

fs::path normal_path(const fs::path& file) {
    const auto is_on_a_share = [](const fs::path& path) {
        const auto& text = path.native();
        return text.size() > 1 && text[0] == text[1] && (text[0] == '/' || text[0] == '\\');
    };
    fs::path normal = file.lexically_normal();
    return is_on_a_share(file) && !is_on_a_share(normal) ? fs::path(normal.native().front() + normal.native())
                                                         : normal;
}

fs::path way_from(const fs::path& folder, const fs::path& file) {
    if (folder.root_name() == file.root_name()) return file.lexically_relative(folder);
    return ".." / fs::path(file.root_name().string().substr(0, 1)) / file.relative_path();
}

fs::path in_real_folder(const fs::path& file) {
    return real_path(file.has_parent_path() ? file.parent_path() : ".") / file.filename();
}

}  // namespace gsplay
