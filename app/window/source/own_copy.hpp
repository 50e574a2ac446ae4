#pragma once

#include "app/window/source/source_file.hpp"
#include "common/scene/copy.hpp"

namespace gsplay::window {

/// Puts what was typed into a shader, if anything, into that shader's place in a copy of its scene, whose
/// `#include` lines may name other files. Returns the place, or nothing where the copy has no such shader.
std::optional<std::filesystem::path> carry_into_copy(const SourceFile& shader, FolderContents& copy);

}  // namespace gsplay::window
