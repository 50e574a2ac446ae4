#pragma once

#define WIN32_LEAN_AND_MEAN
#undef NOMINMAX
#define NOMINMAX
#include <windows.h>
// The others need windows.h.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

// Windows' headers take these words, which ours use.
#undef far
#undef interface
#undef near
#undef small

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

/// What the files of this folder share.
namespace gsplay::win32 {

/// Null where a call gave either of Windows' two values for no handle.
using Owned = std::unique_ptr<void, decltype(&CloseHandle)>;

inline Owned owned(HANDLE handle) {
    return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

inline std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

inline std::wstring wide(std::string_view text) {
    std::wstring converted(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    converted.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, converted.data(), size));
    return converted;
}

/// For a call that fills a buffer, or returns at least the buffer's size where it is too small.
template <typename Fill>
std::wstring text_from(const Fill& fill) {
    for (std::wstring text(MAX_PATH, L'\0');; text.resize(text.size() * 2))
        if (const DWORD length = fill(text.data(), static_cast<DWORD>(text.size())); length < text.size())
            return text.substr(0, length);
}

/// Opens a file or folder, and leaves other programs free to write, rename and remove it.
inline Owned open_shared(const std::filesystem::path& file, DWORD access) {
    return owned(CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                             nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

/// A program gets one line, which it splits itself. This is the line that it splits into `words`.
inline std::wstring command_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        // Some programs know a switch only without quotes.
        if (!word.empty() && word.find_first_not_of("-/abcdefghijklmnopqrstuvwxyz") == std::string::npos) {
            line += word;
            continue;
        }
        line += '"';
        // Backslashes count double only before a quote.
        std::size_t backslashes = 0;
        for (const char letter : word) {
            if (letter == '"') line.append(backslashes + 1, '\\');
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, '\\') += '"';
    }
    return wide(line);
}

/// Looks beside gsplay and in PATH, for the name with each of the endings. Windows would also look in the
/// working folder, which may be a stranger's scene.
std::optional<std::filesystem::path> find_program(const std::string& name,
                                                  std::initializer_list<const char*> endings);

}  // namespace gsplay::win32
