#pragma once

#include "common/scene.hpp"

/// Checks of where a command is told to write. They throw `Refusal`.
namespace gsplay {

/// A slip such as `-o a.frag` must not cost a source file. A device, such as /dev/stdout, may have any name.
void require_png_name(const std::filesystem::path& file);

void refuse_to_overwrite(const std::filesystem::path& file, const FileSet& inputs);

}  // namespace gsplay
