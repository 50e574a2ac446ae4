#include "app/report/outputs.hpp"

#include <utility>

#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/scene/scene.hpp"

namespace gsplay {
namespace {

/// Empty for a file with hard links, which has no one name.
std::string name_under_any_path(const std::filesystem::path& file) {
    std::error_code error;
    if (std::filesystem::hard_link_count(file, error) > 1) return {};
    return lower_case(real_path(file).filename().string());
}

}  // namespace

void require_png_name(const std::filesystem::path& file) {
    if (lower_case_extension(file) == ".png") return;
    std::error_code error;
    if (std::filesystem::is_other(file, error) || file == "/dev/stdout") return;
    refuse("bad-usage", {file}, "the picture is written as PNG, so its name must end in .png");
}

InputFiles::InputFiles(std::vector<SceneRef> scenes, SceneOptions options)
    : unsearched_(std::move(scenes)), options_(std::move(options)) {}

InputFiles::InputFiles(const FileSet& files) {
    add(files);
}

void InputFiles::add(const FileSet& files) {
    for (const std::filesystem::path& file : files) files_by_name_[name_under_any_path(file)].insert(file);
}

void InputFiles::refuse_to_overwrite(const std::filesystem::path& output) {
    // Resolved first, since the folders that writing makes turn "new/../a.png" into "a.png".
    const std::filesystem::path file = real_path(output);
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) return;
    for (const SceneRef& scene : std::exchange(unsearched_, {})) add(files_named_by(scene, options_));
    for (const std::filesystem::path& input : files_by_name_[name_under_any_path(file)])
        if (std::filesystem::equivalent(file, input, error))
            refuse("would-overwrite", {output}, "this file is an input, and would be overwritten",
                   "Write somewhere else.");
}

void InputFiles::refuse_to_overwrite(const std::filesystem::path& folder, const FolderContents& contents) {
    for (const auto& entry : contents) refuse_to_overwrite(folder / entry.first);
}

}  // namespace gsplay
