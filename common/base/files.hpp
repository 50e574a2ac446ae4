#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/base/diagnostic.hpp"

namespace gsplay {

/// The bytes of a regular file. Throws `Refusal`, placed at `named_at`, where it is missing, unreadable or
/// longer than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit, const Location& named_at = {});

/// Writes all of it or nothing, and makes the folders on the way. A device or a pipe is written to as it is.
/// Throws `MachineError`.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Removes what unfinished calls of `write_file` have written. It is for a signal handler that ends the
/// process.
void remove_partial_files();

}  // namespace gsplay
