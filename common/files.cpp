#include "common/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

namespace gsplay {

std::string read_file(const std::filesystem::path& file, std::size_t limit, const Location& named_at) {
    const Location where = named_at.file.empty() ? Location{file} : named_at;
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error == std::errc::no_such_file_or_directory)
        refuse("missing-file", where, fmt::format("there is no file {}", file.string()));
    if (error)
        refuse("unreadable-file", where, fmt::format("cannot read {}: {}", file.string(), error.message()));
    if (size > limit)
        refuse("past-limit", where,
               fmt::format("{} has {} bytes, and the limit is {}", file.string(), size, limit));

    std::string bytes(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream)
        refuse("unreadable-file", where,
               fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
    stream.read(bytes.data(), static_cast<std::streamsize>(size));
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    return bytes;
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
    std::error_code error;
    if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
    std::filesystem::path partial = file;
    partial += fmt::format(".{:08x}.partial", std::random_device()());
    if (!error) {
        std::ofstream stream(partial, std::ios::binary);
        stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        stream.close();
        if (!stream) error.assign(errno, std::generic_category());
    }
    if (!error) std::filesystem::rename(partial, file, error);
    if (!error) return;
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw MachineError(fmt::format("cannot write {}: {}", file.string(), error.message()));
}

}  // namespace gsplay
