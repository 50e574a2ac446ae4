#include "app/system/ffmpeg.hpp"

#include <fmt/core.h>

#include <atomic>

#include "system/windows/win32.hpp"

namespace gsplay::system {

/// Windows removes the file when its last handle closes, however the processes end. ffmpeg cannot open such a
/// file by its name, and MP4 could not seek in "pipe:1", so it gets "fd:", which it has had since version 6.
Ffmpeg::Film Ffmpeg::new_film() {
    static std::atomic<int> count = 0;
    const std::filesystem::path name = std::filesystem::temp_directory_path() /
                                       fmt::format("gsplay-film-{}-{}", GetCurrentProcessId(), ++count);
    const int file =
        _wopen(name.c_str(), _O_CREAT | _O_EXCL | _O_RDWR | _O_BINARY | _O_TEMPORARY | _O_NOINHERIT, 0600);
    return file >= 0 ? Film{{_fdopen(file, "rb"), std::fclose}, "fd:"} : Film{};
}

}  // namespace gsplay::system
