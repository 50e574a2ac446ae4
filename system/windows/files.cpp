#include "common/base/files.hpp"

#include <cerrno>
#include <chrono>

#include "common/base/system.hpp"
#include "system/windows/win32.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

/// Unlike `fs::absolute` of libstdc++, it knows \\server\share and devices.
std::wstring full_name(const fs::path& file) {
    return win32::text_from([&](wchar_t* text, DWORD size) {
        return GetFullPathNameW(file.empty() ? L"." : file.c_str(), size, text, nullptr);
    });
}

/// Through links and junctions, in the names' own letter case, and with no short name such as SSH~1.
std::optional<std::wstring> final_name(const std::wstring& file) {
    const win32::Owned opened = win32::open_shared(file, 0);
    if (!opened) return std::nullopt;
    const std::wstring name = win32::text_from(
        [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(opened.get(), text, size, 0); });
    if (name.starts_with(LR"(\\?\UNC\)"))  // A share that has a drive letter keeps it.
        return file.starts_with(LR"(\\)") ? L"\\" + name.substr(7) : file;
    return name.starts_with(LR"(\\?\)") ? name.substr(4) : file;
}

bool is_in_use(DWORD error) {
    return error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION;
}

/// A virus scanner or an indexer opens each new file for a moment.
template <typename Attempt>
bool with_patience(const Attempt& attempt) {
    for (int tries = 0; !attempt(); ++tries) {
        if (tries == 10 || !is_in_use(GetLastError())) return false;
        Sleep(30);
    }
    return true;
}

std::FILE* stream_of(win32::Owned file, const char* mode) {
    if (file) return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(file.release()), 0), mode);
    errno = is_in_use(GetLastError()) ? EBUSY : win32::last_error().default_error_condition().value();
    return nullptr;
}

/// Scripts and the manual use these names, so they serve here too.
bool is_unix_device(const fs::path& file) {
    return file == "/dev/stdout" || file == "/dev/null";
}

}  // namespace

fs::path real_path(const fs::path& file) {
    const std::wstring whole = full_name(file);
    for (std::size_t end = whole.size(); end != std::wstring::npos && end > 2;
         end = whole.rfind(L'\\', end - 1))
        if (const std::optional<std::wstring> known = final_name(whole.substr(0, end)))
            return *known + whole.substr(end);
    return whole;
}

fs::path system::whole_path(const fs::path& file) {
    return full_name(file);
}

/// To libstdc++ nothing is. A file that a cloud service keeps is a reparse point too, but of its own name.
bool system::is_link(const fs::path& file) {
    WIN32_FIND_DATAW found{};
    HANDLE search = FindFirstFileW(file.c_str(), &found);
    return search != INVALID_HANDLE_VALUE && FindClose(search) &&
           (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
           IsReparseTagNameSurrogate(found.dwReserved0);
}

system::FileStamp system::stamp_of(const fs::path& file) {
    // A folder's entry for a file lags for as long as a program holds the file, so the file itself is asked.
    const win32::Owned opened = win32::open_shared(file, FILE_READ_ATTRIBUTES);
    BY_HANDLE_FILE_INFORMATION found{};
    if (!opened || !GetFileInformationByHandle(opened.get(), &found)) return {};
    const auto joined = [](DWORD high, DWORD low) { return std::int64_t{high} << 32 | low; };
    using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
    constexpr std::chrono::sys_days first_tick = std::chrono::year(1601) / 1 / 1;
    const Ticks written(joined(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime));
    return {{joined(found.nFileIndexHigh, found.nFileIndexLow)},
            joined(found.nFileSizeHigh, found.nFileSizeLow),
            std::chrono::file_clock::from_sys(first_tick + written)};
}

std::FILE* system::open_to_read(const fs::path& file) {
    win32::Owned opened = win32::owned(nullptr);
    with_patience([&] { return (opened = win32::open_shared(file, GENERIC_READ)) != nullptr; });
    return stream_of(std::move(opened), "rb");
}

std::optional<fs::path> system::file_to_replace(const fs::path& file) {
    if (is_unix_device(file) || full_name(file).starts_with(LR"(\\.\)")) return std::nullopt;
    if (fs::exists(file) && !fs::is_regular_file(file)) return std::nullopt;
    return real_path(file);
}

std::FILE* system::open_to_append(const fs::path& file) {
    if (file == "/dev/stdout") return _fdopen(_dup(_fileno(stdout)), "wb");
    win32::Owned opened = win32::owned(nullptr);
    with_patience([&] {
        opened = win32::owned(CreateFileW(is_unix_device(file) ? L"NUL" : file.c_str(), GENERIC_WRITE,
                                          FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                          OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
        return opened != nullptr;
    });
    if (opened) SetFilePointerEx(opened.get(), {}, nullptr, FILE_END);
    return stream_of(std::move(opened), "wb");
}

/// The owner too is for an administrator alone to set, and says little here. The list of who may do what is
/// copied.
void system::copy_owner(const fs::path& from, const fs::path& to) {
    DWORD size = 0;
    GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<std::byte> rights(size);
    if (size > 0 && GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, rights.data(), size, &size))
        SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, rights.data());
}

std::error_code system::move_into_place(const fs::path& from, const fs::path& to) {
    const auto move = [](const fs::path& old_name, const fs::path& new_name) {
        return with_patience(
            [&] { return MoveFileExW(old_name.c_str(), new_name.c_str(), MOVEFILE_REPLACE_EXISTING) != 0; });
    };
    if (move(from, to)) return {};
    if (GetLastError() != ERROR_ACCESS_DENIED || stamp_of(to).size < 0) return win32::last_error();

    // No file that is open can be replaced, but most can step aside.
    const fs::path aside = from.native() + L".old";
    if (!move(to, aside)) return win32::last_error();
    const std::error_code error = move(from, to) ? std::error_code() : win32::last_error();
    if (error)
        move(aside, to);
    else
        DeleteFileW(aside.c_str());
    return error;
}

void system::remove_entry(const char* name) {
    const std::wstring entry = win32::wide(name);
    if (!DeleteFileW(entry.c_str())) RemoveDirectoryW(entry.c_str());
}

}  // namespace gsplay
