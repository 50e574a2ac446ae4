#include "common/base/files.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>

namespace gsplay {
namespace {

std::array<std::atomic<const char*>, 64> partial_files{};

/// A name beside `file` to write to first. Whatever has that name goes when this does, or on an interrupt.
class PartialFile {
public:
    explicit PartialFile(const std::filesystem::path& file)
        : name_(
              (file.parent_path() / fmt::format(".gsplay-{:08x}.partial", std::random_device()())).string()) {
        for (std::atomic<const char*>& slot : partial_files) {
            const char* vacant = nullptr;
            if (!slot.compare_exchange_strong(vacant, name_.c_str())) continue;
            slot_ = &slot;
            break;
        }
    }
    ~PartialFile() {
        std::remove(name_.c_str());
        if (slot_ != nullptr) *slot_ = nullptr;
    }
    PartialFile(const PartialFile&) = delete;
    PartialFile& operator=(const PartialFile&) = delete;

    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::string name_;
    std::atomic<const char*>* slot_ = nullptr;
};

std::error_code write_stream(const std::filesystem::path& file, std::string_view bytes,
                             std::ios::openmode mode = {}) {
    errno = 0;
    std::ofstream stream(file, std::ios::binary | mode);
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    stream.close();
    return {stream ? 0 : errno != 0 ? errno : EIO, std::generic_category()};
}

std::error_code replace_file(std::filesystem::path file, std::string_view bytes) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    error.clear();
    if (std::filesystem::is_regular_file(status)) {
        // Renaming would take no notice of a file's being read-only, and would replace a link to it.
        error = write_stream(file, "", std::ios::app);
        if (!error) file = std::filesystem::canonical(file, error);
    } else if (std::filesystem::exists(status)) {
        return write_stream(file, bytes);
    } else if (file.has_parent_path()) {
        std::filesystem::create_directories(file.parent_path(), error);
    }
    if (error) return error;
    const PartialFile partial(file);
    error = write_stream(partial.name(), bytes);
    if (!error) std::filesystem::rename(partial.name(), file, error);
    return error;
}

}  // namespace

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

void write_file(const std::filesystem::path& file, std::string_view bytes) {
    if (const std::error_code error = replace_file(file, bytes))
        throw MachineError(fmt::format("cannot write {}: {}", file.string(), error.message()));
}

void remove_partial_files() {
    for (const std::atomic<const char*>& slot : partial_files)
        if (const char* name = slot) std::remove(name);
}

}  // namespace gsplay
