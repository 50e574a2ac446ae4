#include "common/base/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "common/base/path_text.hpp"
#include "common/base/system.hpp"
#include "common/base/utf16.hpp"

namespace gsplay {

std::string read_file(const std::filesystem::path& file, std::size_t limit, const Location& named_at) {
    const Location where = named_at.file.empty() ? Location{file} : named_at;
    std::error_code error;
    std::uintmax_t size = std::filesystem::file_size(file, error);
    // On Windows that size lags for as long as an editor holds the file.
    if (const std::int64_t now = system::stamp_of(file).size; now >= 0) size = now;
    if (error == std::errc::no_such_file_or_directory)
        refuse("missing-file", where, fmt::format("there is no file {}", path_text(file)));
    if (error)
        refuse("unreadable-file", where,
               fmt::format("cannot read {}: {}", path_text(file),
                           error == std::errc::not_supported ? "it is not a regular file" : error.message()));
    if (size > limit)
        refuse("past-limit", where,
               fmt::format("{} has {} bytes, and the limit is {}", path_text(file), size, limit));

    std::string bytes(size, '\0');
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(system::open_to_read(file), std::fclose);
    if (stream) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
    if (!stream || std::ferror(stream.get()) != 0)
        refuse("unreadable-file", where,
               fmt::format("cannot read {}: {}", path_text(file), std::strerror(errno)));
    return bytes;
}

std::string text_or_nothing(const std::filesystem::path& file, std::size_t limit) {
    try {
        std::string text = from_utf16(read_file(file, limit));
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

}  // namespace gsplay
