#include "common/base/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "common/base/system.hpp"

namespace gsplay {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& file) {
    fs::path real;
    std::error_code error;
    for (const fs::path& step : fs::absolute(file, error)) {
        const fs::path resolved = fs::canonical(real / step, error);
        real = error ? (real / step).lexically_normal() : resolved;
    }
    return real;
}

fs::path system::whole_path(const fs::path& file) {
    std::error_code unknown;
    return fs::absolute(file, unknown).lexically_normal();
}

bool system::is_link(const fs::path& file) {
    std::error_code missing;
    return fs::is_symlink(file, missing);
}

system::FileStamp system::stamp_of(const fs::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return {};
    const std::chrono::sys_seconds second{std::chrono::seconds(status.st_mtim.tv_sec)};
    return {{static_cast<std::int64_t>(status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
             status.st_mode},
            status.st_size,
            std::chrono::file_clock::from_sys(second + std::chrono::nanoseconds(status.st_mtim.tv_nsec))};
}

std::FILE* system::open_to_read(const fs::path& file) {
    return std::fopen(file.c_str(), "rbe");
}

std::optional<fs::path> system::file_to_replace(const fs::path& file) {
    if (fs::exists(file) && !fs::is_regular_file(file)) return std::nullopt;
    fs::path place = fs::absolute(file);
    for (; fs::is_symlink(place); place = place.parent_path() / fs::read_symlink(place))
        if (fs::canonical(place.parent_path()).string().starts_with("/proc/")) return std::nullopt;
    return place;
}

std::FILE* system::open_to_append(const fs::path& file) {
    return std::fopen(file.c_str(), "abe");
}

/// Only root may give a file away, and others only to a group that they are in.
void system::copy_owner(const fs::path& from, const fs::path& to) {
    struct stat status {};
    if (stat(from.c_str(), &status) == 0 && chown(to.c_str(), status.st_uid, status.st_gid) != 0)
        std::ignore = chown(to.c_str(), static_cast<uid_t>(-1), status.st_gid);
}

std::error_code system::move_into_place(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    return error;
}

void system::remove_entry(const char* name) {
    std::remove(name);
}

}  // namespace gsplay
