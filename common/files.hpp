#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/diagnostic.hpp"

namespace gsplay {

/// The bytes of a regular file. Throws `Refusal`, placed at `named_at`, where it is missing, unreadable or
/// longer than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit, const Location& named_at = {});

/// Writes all of it or nothing, and makes the folders on the way. Throws `MachineError`.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace gsplay
