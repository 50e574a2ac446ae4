#pragma once

#include <filesystem>
#include <string_view>

/// Paths that mean the same on every system.
namespace gsplay {

/// A path as a scene, a shader or a model spells it, with either slash. It never names another machine, as
/// \\server\share does on Windows, since even to look for such a file is to log in there.
std::filesystem::path written_path(std::string_view text);

/// As `lexically_normal`, which in libstdc++ would make \server\share of \\server\share.
std::filesystem::path normal_path(const std::filesystem::path& file);

/// From one absolute path to another. The way to another drive leads up, and through the drive's letter.
std::filesystem::path way_from(const std::filesystem::path& folder, const std::filesystem::path& file);

/// The absolute path of a file, with no links on the way to it. The file itself may be one.
std::filesystem::path in_real_folder(const std::filesystem::path& file);

}  // namespace gsplay
