#pragma once

#include "common/scene/copy.hpp"

/// Checks of where a command is told to write. They throw `Refusal`.
namespace gsplay {

/// A slip such as `-o a.frag` must not cost a source file. A device, such as /dev/stdout, may have any name.
void require_png_name(const std::filesystem::path& file);

/// No command may replace a file that it reads, by any path or link, and not even under `--force`.
void refuse_to_overwrite(const std::filesystem::path& file, const FileSet& inputs);
void refuse_to_overwrite(const std::filesystem::path& folder, const FolderContents& contents,
                         const FileSet& inputs);

}  // namespace gsplay
