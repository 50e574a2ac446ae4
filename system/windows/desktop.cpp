#include "app/system/desktop.hpp"

#include <algorithm>

#include "app/options/scenes.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "system/windows/win32.hpp"

namespace gsplay::system {
namespace {

std::filesystem::path windows_program(const wchar_t* name) {
    return std::filesystem::path(win32::text_from(GetSystemDirectoryW)) / name;
}

/// Whether a terminal, a pipe or a file that the user knows of gets our output.
bool output_is_wanted() {
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD ignored = 0;
    if (!GetConsoleMode(output, &ignored)) return GetFileType(output) != FILE_TYPE_UNKNOWN;
    return GetConsoleProcessList(&ignored, 1) > 1;
}

}  // namespace

bool start_detached(std::vector<std::string> words) {
    std::optional<std::filesystem::path> program =
        words.empty() ? std::nullopt : win32::find_program(words.front(), {".exe", ".com", ".cmd", ".bat"});
    if (!program) return false;
    words.front() = program->string();
    std::wstring line = win32::command_line(words);
    DWORD flags = CREATE_NEW_CONSOLE;
    // Some editors, such as VS Code, start through a script. Even in quotes, cmd acts on these letters.
    if (const std::string ending = lower_case_extension(*program); ending == ".cmd" || ending == ".bat") {
        const auto is_unsafe = [](const std::string& word) {
            return word.find_first_of("\"%\r\n") != word.npos;
        };
        if (std::ranges::any_of(words, is_unsafe)) return false;
        line = L"cmd /d /v:off /s /c \"" + line + L'"';
        program = windows_program(L"cmd.exe");
        flags = CREATE_NO_WINDOW;
    }
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    PROCESS_INFORMATION started{};
    if (!CreateProcessW(program->c_str(), line.data(), nullptr, nullptr, FALSE, flags, nullptr, nullptr,
                        &startup, &started))
        return false;
    CloseHandle(started.hThread);
    CloseHandle(started.hProcess);
    return true;
}

bool open_with_default(const std::filesystem::path& file) {
    const std::filesystem::path real = real_path(file);
    // To open a script is to run it, and a shader may include a file of any name.
    if (names_a_scene_or_shader(real) || lower_case_extension(real) == ".glsl") {
        if (std::wstring found(MAX_PATH, 0);
            reinterpret_cast<std::intptr_t>(FindExecutableW(real.c_str(), nullptr, found.data())) > 32 &&
            reinterpret_cast<std::intptr_t>(
                ShellExecuteW(nullptr, nullptr, real.c_str(), nullptr, nullptr, SW_SHOWNORMAL)) > 32)
            return true;
    }
    return start_detached({windows_program(L"notepad.exe").string(), real.string()});
}

void lower_priority() {
    SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS);
}

bool leave_unwanted_console() {
    if (output_is_wanted()) return false;
    for (std::FILE* stream : {stdout, stderr}) std::freopen("NUL", "wb", stream);
    FreeConsole();
    return true;
}

void show_error(const std::string& text) {
    MessageBoxW(nullptr, win32::wide(text).c_str(), L"gsplay", MB_ICONERROR);
}

}  // namespace gsplay::system
