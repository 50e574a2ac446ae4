#include "common/assets/mesh/named_files.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>

#include "common/assets/mesh/model.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/paths.hpp"
#include "common/base/private_files.hpp"
#include "common/base/text.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> file_in_any_case(fs::path path, std::span<const fs::path> steps) {
    std::error_code error;
    for (const fs::path& step : steps) {
        path = in_any_case(path, step);
        if (!fs::exists(path, error)) return std::nullopt;
    }
    return fs::is_regular_file(path, error) ? std::optional(path) : std::nullopt;
}

/// What follows `keyword` on each line that has it.
std::vector<std::string> texts_after(const std::string& text, std::string_view keyword) {
    std::vector<std::string> texts;
    for (std::size_t at = text.find(keyword); at != std::string::npos; at = text.find(keyword, at)) {
        const std::size_t start = at + keyword.size();
        at = text.find_first_of("\r\n", start);
        texts.push_back(text.substr(start, at - start));
    }
    return texts;
}

/// A name may have spaces in it, and options or other names beside it, so each word and each rest is tried.
std::set<fs::path> files_after(const std::string& text, std::string_view keyword,
                               const std::vector<fs::path>& folders) {
    std::set<fs::path> files;
    for (const std::string& line : texts_after(text, keyword))
        for (const std::string_view word : split(line, " \t"))
            for (const std::string& name : {std::string(word), std::string(word.data())})
                if (name.find('.') != std::string::npos) files.insert(find_named_file(name, folders));
    return files;
}

}  // namespace

fs::path find_named_file(std::string name, const std::vector<fs::path>& folders) {
    name.erase(name.find_last_not_of(" \t\"") + 1);
    name.erase(0, name.find_first_not_of(" \t\""));
    const fs::path written = written_path(name).lexically_normal();
    std::error_code error;
    if (fs::is_regular_file(folders.front() / written, error)) return folders.front() / written;

    const fs::path relative = written.relative_path();
    const std::vector<fs::path> steps(relative.begin(), relative.end());
    for (std::span rest(steps); !rest.empty(); rest = rest.subspan(1))
        for (const fs::path& folder : folders)
            for (const fs::path& start : {folder, in_any_case(folder, "textures")})
                if (const std::optional<fs::path> found = file_in_any_case(start, rest)) return *found;
    return folders.front() / written;
}

void refuse_private_asset(const fs::path& file, const fs::path& folder, const Location& named_at) {
    const fs::path real = real_path(file);
    const std::string ending = lower_case_extension(real);
    if (is_model_file(real) || is_picture_file(real) || ending == ".mtl" || ending == ".bin") return;
    if (std::error_code error; fs::is_regular_file(real, error))
        refuse_private_file(file, {folder}, false, named_at);
}

std::string decoded_uri(std::string uri) {
    for (std::size_t at = 0; at + 2 < uri.size(); ++at) {
        unsigned byte = 0;
        if (uri[at] == '%' && std::from_chars(&uri[at + 1], &uri[at + 3], byte, 16).ptr == &uri[at + 3])
            uri.replace(at, 3, 1, static_cast<char>(byte));
    }
    return uri;
}

std::set<fs::path> files_named_by_model(const fs::path& model) {
    const std::string text = text_or_nothing(model, limits::mesh_file_bytes);
    const fs::path home = model.parent_path();
    std::set<fs::path> files = files_after(text, "TextureFile", {home});
    for (const fs::path& materials : files_after(text, "mtllib", {home})) {
        files.insert(materials);
        const std::string listed = text_or_nothing(materials, limits::mesh_file_bytes);
        for (const std::string_view keyword :
             {"map_", "Map_", "MAP_", "bump", "disp", "decal", "refl", "norm"})
            files.merge(files_after(listed, keyword, {materials.parent_path(), home}));
    }
    constexpr std::string_view key = "\"uri\"";
    for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
        const std::size_t start = text.find('"', at + key.size());
        if (start >= text.size()) break;
        const auto uri =
            nlohmann::json::parse(text.substr(start, text.find('"', start + 1) - start + 1), nullptr, false);
        if (uri.is_string() && !uri.get<std::string>().starts_with("data:"))
            files.insert(find_named_file(decoded_uri(uri.get<std::string>()), {home}));
    }
    return files;
}

}  // namespace gsplay
