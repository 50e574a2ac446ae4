#include "app/system/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <random>
#include <utility>

#include "common/base/files.hpp"
#include "common/base/system.hpp"
#include "common/base/text.hpp"
#include "system/windows/win32.hpp"
// It needs windows.h.
#include <tlhelp32.h>

/// Windows' shells leave patterns such as *.toml to the program. This has MinGW's C library expand them.
extern "C" {
int _dowildcard = -1;
}

namespace gsplay {

std::optional<std::filesystem::path> win32::find_program(const std::string& name,
                                                         std::initializer_list<const char*> endings) {
    namespace fs = std::filesystem;
    std::vector<fs::path> places{system::program_file().parent_path() / name};
    if (const char* const listed = std::getenv("PATH"))
        for (const std::string_view folder : split(listed, ";\""))
            if (fs::path(folder).has_root_directory()) places.push_back(fs::path(folder) / name);
    std::error_code missing;
    for (const fs::path& place : places)
        for (const char* const ending : endings) {
            fs::path file = place;
            if (_stricmp(file.extension().string().c_str(), ending) != 0) file += ending;
            if (fs::is_regular_file(file, missing)) return file.make_preferred();
        }
    return std::nullopt;
}

namespace system {
namespace {

HANDLE native(Handle handle) {
    return reinterpret_cast<HANDLE>(handle);
}

Handle released(win32::Owned& handle) {
    return reinterpret_cast<Handle>(handle.release());
}

win32::Owned checked(HANDLE handle, const std::string& program) {
    win32::Owned result = win32::owned(handle);
    if (!result) throw std::system_error(win32::last_error(), "cannot start " + program);
    return result;
}

bool leads_somewhere(HANDLE stream) {
    return stream != INVALID_HANDLE_VALUE && GetFileType(stream) != FILE_TYPE_UNKNOWN;
}

/// A copy that a child can inherit. Where there is no handle to copy, it leads nowhere.
win32::Owned inheritable(HANDLE handle) {
    HANDLE copy = nullptr;
    HANDLE self = GetCurrentProcess();
    if (leads_somewhere(handle) && DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return win32::owned(copy);
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return win32::owned(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                    &inherited, OPEN_EXISTING, 0, nullptr));
}

HANDLE handle_of(std::FILE* stream) {
    return _fileno(stream) < 0 ? INVALID_HANDLE_VALUE : native(_get_osfhandle(_fileno(stream)));
}

struct Started {
    win32::Owned process;
    win32::Owned job;  ///< When it closes, as it does however this process ends, Windows ends all in it.
};

/// The child is in its job from its first instant, and inherits its three streams and nothing else.
Started start_in_job(const std::filesystem::path& program, std::wstring line, HANDLE input, std::FILE* output,
                     DWORD job_flags) {
    const std::string name = program.stem().string();
    win32::Owned job = checked(CreateJobObjectW(nullptr, nullptr), name);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | job_flags;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

    const std::array streams{inheritable(input), inheritable(handle_of(output)),
                             inheritable(handle_of(stderr))};
    std::array inherited{streams[0].get(), streams[1].get(), streams[2].get()};
    HANDLE jobs = job.get();
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
    std::vector<std::byte> attributes(size);
    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
    startup.StartupInfo.hStdInput = inherited[0];
    startup.StartupInfo.hStdOutput = inherited[1];
    startup.StartupInfo.hStdError = inherited[2];
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
    InitializeProcThreadAttributeList(startup.lpAttributeList, 2, 0, &size);
    constexpr DWORD_PTR job_list = 0x2000d;  // PROC_THREAD_ATTRIBUTE_JOB_LIST, which MinGW's headers lack.
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, job_list, &jobs, sizeof jobs, nullptr, nullptr);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                              sizeof inherited, nullptr, nullptr);

    // In a group of its own, it leaves Ctrl-C to this process. With no console here, it would open one.
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP |
                        (GetConsoleCP() == 0 ? DETACHED_PROCESS : 0);
    PROCESS_INFORMATION started{};
    const bool made = CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, flags, nullptr,
                                     nullptr, &startup.StartupInfo, &started);
    const std::error_code error = win32::last_error();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (!made) throw std::system_error(error, "cannot start " + name);
    CloseHandle(started.hThread);
    return {win32::owned(started.hProcess), std::move(job)};
}

DWORD wait_for_exit_code(HANDLE process) {
    DWORD code = 0;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &code);
    return code;
}

/// A read or write on a pipe that has begun, and may not have ended. One that has not is cancelled with this.
class Transfer {
public:
    explicit Transfer(Handle pipe) : pipe_(native(pipe)) { state_.hEvent = event_.get(); }
    ~Transfer() {
        if (pending_) CancelIoEx(pipe_, &state_);
        if (pending_) finish();
    }
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    void read(void* bytes, DWORD size) { begin(ReadFile(pipe_, bytes, size, &moved_, &state_)); }
    void write(const void* bytes, DWORD size) { begin(WriteFile(pipe_, bytes, size, &moved_, &state_)); }
    /// Null where it has ended at once.
    [[nodiscard]] HANDLE event() const { return pending_ ? event_.get() : nullptr; }
    /// How many bytes have passed: none where the other end has gone.
    DWORD finish() {
        if (std::exchange(pending_, false) && !GetOverlappedResult(pipe_, &state_, &moved_, TRUE)) moved_ = 0;
        return moved_;
    }

private:
    void begin(BOOL done) {
        pending_ = !done && GetLastError() == ERROR_IO_PENDING;
        if (!done) moved_ = 0;
    }

    HANDLE pipe_;
    win32::Owned event_ = win32::owned(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    OVERLAPPED state_{};
    DWORD moved_ = 0;
    bool pending_ = false;
};

constexpr DWORD pipe_bytes = 1 << 20;

template <typename Byte, typename Begin>
bool transfer_all(Handle pipe, Byte* bytes, std::size_t size, Begin begin) {
    for (Transfer transfer(pipe); size > 0;) {
        (transfer.*begin)(bytes, static_cast<DWORD>(std::min<std::size_t>(size, pipe_bytes)));
        const DWORD moved = transfer.finish();
        if (moved == 0) return false;
        bytes += moved;
        size -= moved;
    }
    return true;
}

/// Linux runs an interrupt's handler in place of the program, and Windows runs it beside.
void suspend_other_threads() {
    std::vector<DWORD> others;
    const win32::Owned all = win32::owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
    THREADENTRY32 thread{};
    thread.dwSize = sizeof thread;
    for (BOOL more = Thread32First(all.get(), &thread); more; more = Thread32Next(all.get(), &thread))
        if (thread.th32OwnerProcessID == GetCurrentProcessId() && thread.th32ThreadID != GetCurrentThreadId())
            others.push_back(thread.th32ThreadID);
    // None may be stopped while it holds the heap.
    HeapLock(GetProcessHeap());
    for (const DWORD id : others)
        SuspendThread(win32::owned(OpenThread(THREAD_SUSPEND_RESUME, FALSE, id)).get());
    HeapUnlock(GetProcessHeap());
}

UINT consoles_code_page = 0;

void restore_console() {
    if (consoles_code_page != 0) SetConsoleOutputCP(consoles_code_page);
}

[[noreturn]] void end_now(DWORD code) {
    restore_console();
    TerminateProcess(GetCurrentProcess(), code);
    std::abort();
}

BOOL WINAPI end_after_interrupt(DWORD /*kind*/) {
    suspend_other_threads();
    remove_partial_files();
    end_now(STATUS_CONTROL_C_EXIT);
}

/// An old console would print the codes for colours and for clearing a line.
bool takes_escape_codes(DWORD stream) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream), &mode) &&
           SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace

std::filesystem::path program_file() {
    return real_path(
        win32::text_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); }));
}

int processor_count() {
    return static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

std::optional<int> error_terminal_columns() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!takes_escape_codes(STD_ERROR_HANDLE) ||
        !GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen))
        return std::nullopt;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

bool output_is_terminal() {
    return takes_escape_codes(STD_OUTPUT_HANDLE);
}

void prepare_process() {
    for (std::FILE* stream : {stdout, stderr}) {
        if (!leads_somewhere(handle_of(stream))) std::freopen("NUL", "wb", stream);
        _setmode(_fileno(stream), _O_BINARY);
    }
    consoles_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_console);
    SetConsoleCtrlHandler(end_after_interrupt, TRUE);
}

/// No process here can become another, so this one stands still, out of sight, and passes the exit code on.
void restart(const char* variable, const std::string& value) {
    set_variable(variable, value.c_str());
    std::fflush(nullptr);
    const WNDENUMPROC hide = [](HWND window, LPARAM) {
        ShowWindow(window, SW_HIDE);
        return TRUE;
    };
    EnumThreadWindows(GetCurrentThreadId(), hide, 0);
    // A click gives no command, and the next process could not tell that it was one.
    std::vector<std::string> words(__argv, __argv + __argc);
    if (words.size() == 1 || std::filesystem::path(words[1]).has_root_directory())
        words.insert(words.begin() + 1, "run");
    const Started next = start_in_job(program_file(), win32::command_line(words), handle_of(stdin), stdout,
                                      JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
    suspend_other_threads();
    HANDLE process = next.process.get();
    // Its windows must still answer, or they would hold up every program that sends a message to all.
    for (MSG message;
         MsgWaitForMultipleObjects(1, &process, FALSE, INFINITE, QS_SENDMESSAGE) == WAIT_OBJECT_0 + 1;)
        PeekMessageW(&message, nullptr, 0, 0, PM_NOREMOVE);
    end_now(wait_for_exit_code(process));
}

bool Channel::write(const void* bytes, std::size_t size) const {
    return transfer_all(handle_, static_cast<const char*>(bytes), size, &Transfer::write);
}

bool Channel::read(void* bytes, std::size_t size) const {
    return transfer_all(handle_, static_cast<char*>(bytes), size, &Transfer::read);
}

const char* const this_program = "";

// NOLINTNEXTLINE(performance-unnecessary-value-param): Linux needs words that it may change.
Child::Child(const char* program, std::vector<std::string> words, std::FILE* output) {
    const std::optional<std::filesystem::path> file =
        program == this_program ? program_file() : win32::find_program(program, {".exe"});
    if (!file)
        throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory),
                                "cannot start " + words.front());
    // Only a pipe with a name goes both ways, and can be waited for. It takes one connection, which is ours.
    std::random_device random;
    const std::string name =
        fmt::format(R"(\\.\pipe\gsplay-{}-{:08x}{:08x})", GetCurrentProcessId(), random(), random());
    win32::Owned ours =
        checked(CreateNamedPipeA(name.c_str(),
                                 PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                 PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_bytes, pipe_bytes, 0, nullptr),
                words.front());
    const win32::Owned theirs = checked(
        CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0, nullptr),
        words.front());
    Started started = start_in_job(*file, win32::command_line(words), theirs.get(), output,
                                   JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION);
    channel_ = Channel(released(ours));
    process_ = released(started.process);
    lifeline_ = released(started.job);
}

Child::~Child() {
    dismiss();
    WaitForSingleObject(native(process_), INFINITE);
    for (const Handle handle : {channel_.handle(), process_, lifeline_})
        if (handle != -1) CloseHandle(native(handle));
}

void Child::dismiss() {
    if (!std::exchange(dismissed_, true)) TerminateJobObject(native(lifeline_), 1);
}

std::optional<std::string> Child::finish() {
    CloseHandle(native(std::exchange(channel_, Channel(-1)).handle()));
    const DWORD code = wait_for_exit_code(native(process_));
    if (code == 0) return std::nullopt;
    if (code < 0x80000000) return fmt::format("ended with exit code {}", code);
    return fmt::format("was ended by exception {:#x}{}", code,
                       code == STATUS_ACCESS_VIOLATION ? " (access violation)"
                       : code == STATUS_STACK_OVERFLOW ? " (stack overflow)"
                                                       : "");
}

Channel connect_to_parent() {
    // A crash is the parent's to report, and a dialog would make it a time-out.
    SetUnhandledExceptionFilter(
        [](EXCEPTION_POINTERS* crash) -> LONG { end_now(crash->ExceptionRecord->ExceptionCode); });
    _set_error_mode(_OUT_TO_STDERR);
    return Channel(reinterpret_cast<Handle>(GetStdHandle(STD_INPUT_HANDLE)));
}

bool wait_for_any(std::span<const Channel> channels, std::chrono::milliseconds patience) {
    // A read of no bytes ends when there are some, and takes none.
    std::vector<std::unique_ptr<Transfer>> reads;
    std::vector<HANDLE> events;
    for (const Channel& channel : channels) {
        DWORD waiting = 0;
        if (!PeekNamedPipe(native(channel.handle()), nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0)
            return true;
        if (patience.count() <= 0) continue;
        Transfer& read = *reads.emplace_back(std::make_unique<Transfer>(channel.handle()));
        read.read(nullptr, 0);
        if (events.emplace_back(read.event()) == nullptr) return true;
    }
    if (events.empty()) return false;
    // The caller's next look finds those that are too many for one wait.
    const DWORD count = std::min<DWORD>(events.size(), MAXIMUM_WAIT_OBJECTS);
    const auto milliseconds =
        std::min<std::int64_t>(patience.count(), count < events.size() ? 10 : 3'600'000);
    return WaitForMultipleObjects(count, events.data(), FALSE, static_cast<DWORD>(milliseconds)) !=
           WAIT_TIMEOUT;
}

}  // namespace system
}  // namespace gsplay
