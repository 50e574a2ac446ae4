#include "common/base/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace gsplay {

std::string read_file(const std::filesystem::path& file, std::size_t limit, const Location& named_at) {
    const Location where = named_at.file.empty() ? Location{file} : named_at;
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error == std::errc::no_such_file_or_directory)
        refuse("missing-file", where, fmt::format("there is no file {}", file.string()));
    if (error)
        refuse("unreadable-file", where,
               fmt::format("cannot read {}: {}", file.string(),
                           error == std::errc::not_supported ? "it is not a regular file" : error.message()));
    if (size > limit)
        refuse("past-limit", where,
               fmt::format("{} has {} bytes, and the limit is {}", file.string(), size, limit));

    std::string bytes(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (stream) stream.read(bytes.data(), static_cast<std::streamsize>(size));
    if (!stream && !stream.eof())
        refuse("unreadable-file", where,
               fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    return bytes;
}

std::string text_or_nothing(const std::filesystem::path& file, std::size_t limit) {
    try {
        std::string text = read_file(file, limit);
        std::erase(text, '\0');
        return text;
    } catch (const Refusal&) {
        return {};
    }
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
    StagedFiles staged;
    staged.add(file, bytes);
    staged.commit();
}

std::filesystem::path real_path(const std::filesystem::path& file) {
    std::filesystem::path real;
    std::error_code error;
    for (const std::filesystem::path& step : std::filesystem::absolute(file, error)) {
        const std::filesystem::path resolved = std::filesystem::canonical(real / step, error);
        real = error ? (real / step).lexically_normal() : resolved;
    }
    return real;
}

}  // namespace gsplay
