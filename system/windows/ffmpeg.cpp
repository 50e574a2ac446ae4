#include "app/system/ffmpeg.hpp"

#include <array>

#include "common/base/system.hpp"
#include "system/windows/win32.hpp"

namespace gsplay::system {

/// ffmpeg opens an MP4 twice, by its name, and cannot open a file that is to go with its last handle. So an
/// interrupt leaves this one in the folder for temporary files.
Ffmpeg::Film Ffmpeg::new_film() {
    std::array<wchar_t, MAX_PATH> made{};
    if (GetTempFileNameW(std::filesystem::temp_directory_path().c_str(), L"gsp", 0, made.data()) == 0)
        return {};
    const std::string name = std::filesystem::path(made.data()).string();
    const auto close_and_remove = [name](std::FILE* stream) {
        if (stream != nullptr) std::fclose(stream);
        remove_entry(name.c_str());
    };
    return {{open_to_read(name), close_and_remove}, "file:" + name};
}

}  // namespace gsplay::system
