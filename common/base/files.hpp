#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "common/base/diagnostic.hpp"
#include "common/base/staged_files.hpp"

namespace gsplay {

/// Every file that was read or looked for, so that a change to any of them can reload the scene.
using FileSet = std::set<std::filesystem::path>;

/// The bytes of a regular file. Throws `Refusal`, placed at `named_at`, where it is missing, unreadable or
/// longer than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit, const Location& named_at = {});

/// For a search that must not fail. Zero bytes are left out, which makes ASCII of UTF-16.
std::string text_or_nothing(const std::filesystem::path& file, std::size_t limit);

/// One file, as `StagedFiles` writes it: all of it or nothing. Throws `MachineError`.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// The absolute path with no links and no "..". What does not exist is taken for a plain folder or file.
std::filesystem::path real_path(const std::filesystem::path& file);

}  // namespace gsplay
