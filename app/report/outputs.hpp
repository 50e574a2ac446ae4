#pragma once

#include "common/scene/copy.hpp"

/// Checks of where a command is told to write. They throw `Refusal`.
namespace gsplay {

/// A slip such as `-o a.frag` must not cost a source file. A device, such as /dev/stdout, may have any name.
void require_png_name(const std::filesystem::path& file);

/// The files that no output of a run may replace, by any path or link, and not even under `--force`. It
/// needs no device, so a command asks before it draws.
class InputFiles {
public:
    /// All that any of the scenes names. They are searched only once an output is found to exist.
    InputFiles(std::vector<SceneRef> scenes, SceneOptions options);
    explicit InputFiles(const FileSet& files);

    void refuse_to_overwrite(const std::filesystem::path& output);
    void refuse_to_overwrite(const std::filesystem::path& folder, const FolderContents& contents);

private:
    void add(const FileSet& files);

    std::vector<SceneRef> unsearched_;
    SceneOptions options_;
    std::map<std::string, FileSet> files_by_name_;
};

}  // namespace gsplay
