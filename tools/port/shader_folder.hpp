#pragma once

#include "common/scene/copy.hpp"
#include "glsl/edit/edit.hpp"

namespace gsplay::port {

/// The edited shaders of an export, with the files that they include and `changes.diff`.
class ShaderFolder {
public:
    /// The diff names the user's files as they are reached from `home`.
    explicit ShaderFolder(std::filesystem::path home) : home_(std::move(home)) {}

    /// Names the stages `STEM.vert` and so on, with a number where another program has the stem. An included
    /// file keeps its name and its folder, and gets a number where two programs need it edited differently.
    std::vector<std::filesystem::path> add(const std::string& stem,
                                           const std::vector<glsl::edit::EditedStage>& stages);

    FolderContents contents{{"changes.diff", ""}};

private:
    void add_stage(const std::filesystem::path& name, const std::vector<glsl::edit::EditedFile>& files);
    /// Whether the path is taken by anything but this text. Some file systems take no notice of letter case.
    [[nodiscard]] bool is_taken(const std::filesystem::path& path, const std::string& text) const;

    std::filesystem::path home_;
    std::set<std::string> stems_;
};

}  // namespace gsplay::port
