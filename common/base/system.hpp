#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

/// What standard C++ lacks for files and the environment. Each folder under system/ has the bodies.
namespace gsplay::system {

/// Call these before any thread starts. The second leaves a variable that the user has set.
void set_variable(const char* name, const char* value);
void set_default_variable(const char* name, const char* value);

enum class Need { opengl_driver, vulkan_driver, software_drivers, validation_layers, display, ffmpeg };

/// For a message, as a sentence with no full stop: "Install the package ffmpeg".
std::string how_to_get(Need need);

/// Absolute, with no "." or "..". Unlike `real_path`, it follows no link.
std::filesystem::path whole_path(const std::filesystem::path& file);
bool is_link(const std::filesystem::path& file);

/// Differs after each write to a file, and when another file takes its name.
struct FileStamp {
    std::array<std::int64_t, 4> identity{};
    std::int64_t size = -1;  ///< Of a missing file, -1.
    std::filesystem::file_time_type written{};

    bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& file);

/// Opens a file as bytes, in a way that does not stop an editor from saving it. Null, with `errno`, on
/// failure.
std::FILE* open_to_read(const std::filesystem::path& file);

/// Where the links lead, also if nothing is there yet. None for a device, a pipe, or a stream of this
/// process, which the shell may have opened on a regular file.
std::optional<std::filesystem::path> file_to_replace(const std::filesystem::path& file);
/// Opens a file or a device for writing bytes at its end. Null, with `errno`, on failure.
std::FILE* open_to_append(const std::filesystem::path& file);
/// As far as this user may.
void copy_owner(const std::filesystem::path& from, const std::filesystem::path& to);
/// Renames a file, over any that has the new name.
std::error_code move_into_place(const std::filesystem::path& from, const std::filesystem::path& to);
/// Removes a file or an empty folder. An interrupt's handler may call it.
void remove_entry(const char* name);

}  // namespace gsplay::system
