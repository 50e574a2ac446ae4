#pragma once

#include "common/assets/assets.hpp"
#include "common/scene/copy.hpp"

namespace gsplay::scene {

/// Collects files from anywhere into one folder, under names that do not clash. Each method returns the new
/// path, and gives the same one for the same file. Throws `Refusal`.
class FileCollector {
public:
    /// `read` are the files that the scene opened: an `#include` of any other is in a comment, and stays.
    FileCollector(std::filesystem::path subfolder, std::vector<std::filesystem::path> include_folders,
                  const FileSet& read);

    /// With the files that it includes, and its `#include` lines changed to match.
    std::filesystem::path shader(const std::filesystem::path& file);
    /// The same for text that stands in the file `within` and goes before the shader `main`. Returns the
    /// text.
    std::string with_includes(std::string_view text, const std::filesystem::path& within,
                              const std::filesystem::path& main);
    std::filesystem::path text(const std::string& name, std::string bytes);
    std::filesystem::path picture(const std::filesystem::path& file);
    /// With its materials, buffers and pictures, which keep their places around it.
    std::filesystem::path model(const std::filesystem::path& file, Assets& assets);

    FolderContents contents;

private:
    std::filesystem::path free_name(const std::string& name);
    std::filesystem::path shader_text(const std::filesystem::path& file, const std::filesystem::path& main);

    std::filesystem::path subfolder_;
    std::vector<std::filesystem::path> include_folders_;
    FileSet read_;
    std::map<std::filesystem::path, std::filesystem::path> placed_;
    std::set<std::pair<std::filesystem::path, std::filesystem::path>> followed_;
    std::set<std::string> taken_names_{"scene.toml"};
};

}  // namespace gsplay::scene
