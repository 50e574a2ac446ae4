#include "tests/support/process.hpp"

#include <algorithm>
#include <csignal>
#include <stdexcept>

#include "system/windows/win32.hpp"

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;

struct Group {
    win32::Owned job = win32::owned(CreateJobObjectW(nullptr, nullptr));
    win32::Owned process = win32::owned(nullptr);  ///< None for a program of the system that Wine runs on.
};

using UnixName = char* (*)(const wchar_t*);

/// Null on Windows itself.
const auto wine_unix_name = reinterpret_cast<UnixName>(
    reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"kernel32"), "wine_get_unix_file_name")));

std::wstring changed_environment(const Launch& launch) {
    std::wstring block;
    wchar_t* const entries = GetEnvironmentStringsW();
    for (const wchar_t* entry = entries; *entry != 0; entry += wcslen(entry) + 1) {
        const std::wstring text = entry;
        if (!launch.environment.contains(fs::path(text.substr(0, text.find(L'='))).string()))
            (block += text) += L'\0';
    }
    FreeEnvironmentStringsW(entries);
    for (const auto& [name, value] : launch.environment)
        if (value) (block += win32::wide(name + "=" + *value)) += L'\0';
    return block;
}

/// Wine starts a Linux program such as glslc, but can neither wait for it nor give it files. A shell does
/// both.
std::vector<std::string> through_a_shell(const std::vector<std::string>& command, const Launch& launch,
                                         const fs::path& streams) {
    const auto on_linux = [](const fs::path& file) { return std::string(wine_unix_name(file.c_str())); };
    std::vector<std::string> words{R"(Z:\bin\sh)", "-c",
                                   R"(cd "$1" && shift && "$@" >"$0/out" 2>"$0/err"; echo $? >"$0/exit")",
                                   on_linux(streams), on_linux(launch.folder / ".")};
    for (const std::string& word : command)
        words.push_back(fs::path(word).is_absolute() ? on_linux(word) : word);
    return words;
}

}  // namespace

int own_process_id() {
    return static_cast<int>(GetCurrentProcessId());
}

bool process_is_alive(int pid) {
    const win32::Owned process = win32::owned(OpenProcess(SYNCHRONIZE, FALSE, pid));
    return process && WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT;
}

void kill_process(int pid) {
    TerminateProcess(win32::owned(OpenProcess(PROCESS_TERMINATE, FALSE, pid)).get(), 128 + 9);
}

Process::Process(const std::vector<std::string>& command, const Launch& launch) {
    const auto group = std::make_shared<Group>();
    group_ = group;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | (launch.memory_cap > 0 ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0);
    limits.ProcessMemoryLimit = launch.memory_cap;
    SetInformationJobObject(group->job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

    std::vector<std::string> words = command;
    const bool of_linux = wine_unix_name != nullptr && !words.front().ends_with(".exe");
    if (of_linux) words = through_a_shell(words, launch, streams_.path());
    // Wine shows a program no Vulkan layer. The same tests validate on Linux.
    if (wine_unix_name != nullptr) std::erase(words, "--validate");

    const auto stream = [](const fs::path& file, DWORD access) {
        win32::Owned opened = win32::open_shared(file, access);
        SetHandleInformation(opened.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        return opened;
    };
    const win32::Owned in = stream(streams_.write("in", ""), GENERIC_READ);
    const win32::Owned out = stream(streams_.write("out", ""), GENERIC_WRITE);
    const win32::Owned err = stream(streams_.write("err", ""), GENERIC_WRITE);
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = in.get();
    startup.hStdOutput = out.get();
    startup.hStdError = err.get();
    PROCESS_INFORMATION started{};
    if (!CreateProcessW(
            nullptr, win32::command_line(words).data(), nullptr, nullptr, TRUE,
            CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | (GetConsoleCP() == 0 ? DETACHED_PROCESS : 0),
            of_linux ? nullptr : changed_environment(launch).data(),
            launch.folder.empty() ? nullptr : launch.folder.c_str(), &startup, &started))
        throw std::system_error(win32::last_error(), "cannot start " + command.front());
    if (of_linux) return;
    group->process = win32::owned(started.hProcess);
    pid_ = static_cast<int>(started.dwProcessId);
    AssignProcessToJobObject(group->job.get(), started.hProcess);
    ResumeThread(win32::owned(started.hThread).get());
}

Process::~Process() {
    const Group& group = *static_cast<Group*>(group_.get());
    TerminateJobObject(group.job.get(), 1);
    if (group.process) WaitForSingleObject(group.process.get(), INFINITE);
}

bool Process::running() {
    HANDLE process = static_cast<Group*>(group_.get())->process.get();
    if (DWORD code = 0; process != nullptr && WaitForSingleObject(process, 0) == WAIT_OBJECT_0 &&
                        GetExitCodeProcess(process, &code))
        exit_code_ = static_cast<int>(code);
    if (const std::string code = process != nullptr ? "" : contents(streams_ / "exit"); code.ends_with('\n'))
        exit_code_ = std::stoi(code);
    return !exit_code_;
}

/// An interrupt is Ctrl-Break, which a console delivers as a new thread. Any other ends it outright.
void Process::signal(int number) const {
    if (number != SIGINT) return kill_process(pid_);
    const auto deliver =
        reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"kernelbase"), "CtrlRoutine"));
    if (!win32::owned(CreateRemoteThread(static_cast<Group*>(group_.get())->process.get(), nullptr, 0,
                                         reinterpret_cast<LPTHREAD_START_ROUTINE>(deliver),
                                         reinterpret_cast<void*>(CTRL_BREAK_EVENT), 0, nullptr)))
        throw std::system_error(win32::last_error(), "cannot send Ctrl-Break");
}

}  // namespace gsplay::test
