#include "common/scene/file_collector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/paths.hpp"
#include "common/base/system.hpp"
#include "common/base/utf16.hpp"
#include "common/shader/includes.hpp"

namespace gsplay::scene {
namespace {

namespace fs = std::filesystem;

fs::path common_folder(const FileSet& files) {
    fs::path folder = files.begin()->parent_path();
    for (const fs::path& file : files)
        while (folder.has_relative_path() && *way_from(folder, file).begin() == "..")
            folder = folder.parent_path();
    return folder;
}

}  // namespace

FileCollector::FileCollector(fs::path subfolder, std::vector<fs::path> include_folders, const FileSet& read)
    : subfolder_(std::move(subfolder)), include_folders_(std::move(include_folders)) {
    for (const fs::path& file : read) read_.insert(real_path(file));
}

/// The number goes in front, since the end of a name says the stage. Names that differ only in letter case
/// would clash on other systems, and a scene may not read a hidden file.
fs::path FileCollector::free_name(const std::string& name) {
    std::string chosen = name.starts_with('.') ? "dot" + name : name;
    for (int number = 2; !taken_names_.insert(lower_case(chosen)).second; ++number)
        chosen = fmt::format("{}-{}", number, name);
    return subfolder_ / chosen;
}

fs::path FileCollector::text(const std::string& name, std::string bytes) {
    fs::path path = free_name(name);
    contents[path] = std::move(bytes);
    return path;
}

fs::path FileCollector::picture(const fs::path& file) {
    fs::path& path = placed_[real_path(file)];
    if (path.empty()) path = text(file.filename().string(), read_file(file, limits::raw_vertex_bytes));
    return path;
}

fs::path FileCollector::model(const fs::path& file, Assets& assets) {
    fs::path& path = placed_[real_path(file)];
    if (!path.empty()) return path;
    FileSet wanted{file};
    Diagnostics warnings;
    for (const MeshPart& part : assets.mesh({.file = file}, {}, wanted, warnings)->parts)
        if (part.base_color) wanted.insert(part.base_color->files.begin(), part.base_color->files.end());
    FileSet present;
    std::error_code error;
    for (const fs::path& other : wanted)
        if (fs::is_regular_file(other, error)) present.insert(system::whole_path(other));
    if (present.size() <= 1)
        return path = text(file.filename().string(), read_file(file, limits::mesh_file_bytes));

    const fs::path from = common_folder(present);
    for (const fs::path& other : present)
        if (other.root_name() != from.root_name())
            refuse("cannot-copy", {file},
                   fmt::format("the model's file {} is on another drive", other.string()),
                   "Move it beside the model.");
    const fs::path to = free_name(file.stem().string());
    for (const fs::path& other : present)
        contents[to / other.lexically_relative(from)] = read_file(other, limits::mesh_file_bytes);
    return path = to / system::whole_path(file).lexically_relative(from);
}

fs::path FileCollector::shader(const fs::path& file) {
    return shader_text(file, file);
}

fs::path FileCollector::shader_text(const fs::path& file, const fs::path& main) {
    fs::path& path = placed_[real_path(file)];
    if (path.empty()) path = free_name(file.filename().string());
    if (!followed_.emplace(path, main.parent_path()).second) return path;

    std::string bytes = read_file(file, limits::shader_file_bytes);
    if (lower_case_extension(file) != ".spv") bytes = with_includes(from_utf16(bytes), file, main);
    const auto [entry, is_new] = contents.try_emplace(path, bytes);
    if (!is_new && entry->second != bytes)
        refuse("cannot-copy", {file},
               "this file's includes are different files for different shaders, so one copy cannot serve");
    return path;
}

std::string FileCollector::with_includes(std::string_view text, const fs::path& within,
                                         const fs::path& main) {
    std::vector<fs::path> folders = include_folders_;
    folders.push_back(main.parent_path());

    std::string changed;
    const char* copied = text.data();
    for (const std::string_view name : possible_includes(text))
        for (const fs::path& place : include_places(name, within, folders)) {
            std::error_code error;
            if (name.data() < copied || !fs::is_regular_file(place, error) ||
                !read_.contains(real_path(place)))
                continue;
            changed.append(copied, name.data()) += shader_text(place, main).filename().string();
            copied = name.data() + name.size();
            break;
        }
    return changed.append(copied, text.data() + text.size());
}

}  // namespace gsplay::scene
