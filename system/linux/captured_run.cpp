#include "app/system/captured_run.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <set>
#include <thread>
#include <utility>

#include "app/system/process.hpp"
#include "capture/mailbox.hpp"
#include "common/base/diagnostic.hpp"

namespace gsplay::system {
namespace {

constexpr std::chrono::milliseconds look_interval(10);

/// Beside gsplay in a build folder, or else where it is installed.
std::filesystem::path capture_library() {
    const std::filesystem::path beside = program_file().parent_path();
    constexpr const char* name = "libgsplay-capture.so";
    return std::filesystem::exists(beside / name)
               ? beside / name
               : (beside / GSPLAY_LIBRARY_FROM_BIN / name).lexically_normal();
}

struct Descriptor {
    int number;

    Descriptor(int opened, const std::string& what) : number(opened) {
        if (opened < 0) throw MachineError(fmt::format("cannot open {}: {}", what, std::strerror(errno)));
    }
    ~Descriptor() { close(number); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    /// A name by which the program's processes open it too, whichever descriptors a launcher closes.
    [[nodiscard]] std::string path() const { return fmt::format("/proc/{}/fd/{}", getpid(), number); }
};

/// The start of a file that has no name, so that nothing is left behind however gsplay ends.
struct SharedPage {
    capture::Mailbox mailbox;
    // From the keeper.
    std::atomic<int> start_error = 0;
    std::atomic<int> status = -1;  ///< Of the program's first process, once that has ended.
    std::atomic<bool> all_ended = false;
};

/// As it was before gsplay chose settings for its own drivers. The library comes last, so that one which the
/// user preloads still sees the program's calls first.
std::vector<std::string> program_environment(const std::string& library, const std::string& mailbox) {
    std::vector<std::string> variables{fmt::format("{}={}", capture::mailbox_variable, mailbox),
                                       "LD_PRELOAD=" + library};
    std::ifstream given("/proc/self/environ");
    for (std::string variable; std::getline(given, variable, '\0');)
        if (variable.starts_with("LD_PRELOAD="))
            variables[1] = fmt::format("{}:{}", variable, library);
        else if (!variable.starts_with(fmt::format("{}=", capture::mailbox_variable)))
            variables.push_back(variable);
    return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t at = 0; at < words.size(); ++at) pointers[at] = words[at].data();
    return pointers;
}

std::vector<int> own_children() {
    std::vector<int> children;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
        const int pid = std::atoi(entry.path().filename().c_str());
        std::string line;
        if (pid > 0) std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
        // The name, which may hold anything, then the state, then the parent.
        const std::size_t name_end = line.rfind(") ");
        if (name_end != std::string::npos && std::atoi(&line[name_end + 3]) == getpid())
            children.push_back(pid);
    }
    return children;
}

/// Asks each process to end, and insists after a moment. Their orphans become our children in turn.
void end_descendants() {
    const auto insist_at = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    std::set<int> asked;
    for (int reaped = 0; reaped >= 0; reaped = waitpid(-1, nullptr, WNOHANG)) {
        if (reaped > 0) continue;
        for (const int child : own_children())
            if (std::chrono::steady_clock::now() > insist_at)
                kill(child, SIGKILL);
            else if (asked.insert(child).second)
                kill(child, SIGTERM);
        std::this_thread::sleep_for(look_interval);
    }
}

/// The keeper is a process between gsplay and the program. It adopts whatever the program leaves running, and
/// ends it all when the lifeline closes. The program stays in the terminal's process group.
[[noreturn]] void keep_program(CaptureRequest request, std::vector<std::string> environment,
                               const sigset_t& signals, int lifeline, SharedPage& shared) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    std::signal(SIGXFSZ, SIG_DFL);
    if (request.prints_to_error) dup2(STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &signals);
    termios terminal{};
    const bool has_terminal = tcgetattr(STDIN_FILENO, &terminal) == 0;
    int program = 0;
    shared.start_error = posix_spawnp(&program, request.words.front().c_str(), nullptr, &attributes,
                                      pointers_to(request.words).data(), pointers_to(environment).data());
    for (pollfd watched{lifeline, POLLIN, 0}; poll(&watched, 1, look_interval.count()) <= 0;) {
        int status = 0;
        int reaped = 0;
        while ((reaped = waitpid(-1, &status, WNOHANG)) > 0)
            if (reaped == program) shared.status = status;
        shared.all_ended = reaped < 0;
    }
    end_descendants();
    // The program had no time to put the terminal back.
    if (has_terminal && tcgetpgrp(STDIN_FILENO) == getpgrp()) tcsetattr(STDIN_FILENO, TCSANOW, &terminal);
    _exit(0);
}

/// While it lives an interrupt waits, so that the program is gone before gsplay is.
class Keeper {
public:
    Keeper(const CaptureRequest& request, const std::vector<std::string>& environment, SharedPage& shared) {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0)
            throw MachineError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
        sigemptyset(&interrupts_);
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
            struct sigaction action {};
            sigaction(number, nullptr, &action);
            if (action.sa_handler != SIG_IGN) sigaddset(&interrupts_, number);
        }
        sigprocmask(SIG_BLOCK, &interrupts_, &before_);
        pid_ = fork();
        if (pid_ < 0) shared.start_error = errno;
        close(ends[pid_ == 0 ? 1 : 0]);
        if (pid_ == 0) keep_program(request, environment, before_, ends[0], shared);
        lifeline_ = ends[1];
    }
    ~Keeper() {
        close(lifeline_);
        if (pid_ > 0) waitpid(pid_, nullptr, 0);
        sigprocmask(SIG_SETMASK, &before_, nullptr);
    }
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;

    [[nodiscard]] bool is_interrupted() const {
        sigset_t pending;
        sigpending(&pending);
        sigandset(&pending, &pending, &interrupts_);
        return sigisemptyset(&pending) == 0;
    }

private:
    sigset_t interrupts_{};
    sigset_t before_{};
    int pid_ = 0;
    int lifeline_ = -1;
};

/// Returns the program's wait status where it ended with no frame.
std::optional<int> wait_for_frame(const CaptureRequest& request, const Keeper& keeper, SharedPage& shared) {
    using Clock = std::chrono::steady_clock;
    capture::Mailbox& mailbox = shared.mailbox;
    const Clock::time_point start = Clock::now();
    const auto seconds_since = [](Clock::time_point time) {
        return std::chrono::duration<double>(Clock::now() - time).count();
    };
    Clock::time_point progress = start;
    for (std::int64_t swaps = 0; !mailbox.finished && shared.start_error == 0 && !keeper.is_interrupted();) {
        // A launcher may leave the program running and succeed.
        if (shared.status > 0 || shared.all_ended) return shared.status;
        if (request.key_code == 0 && seconds_since(start) >= request.after) mailbox.released = true;
        const std::int64_t swaps_before = std::exchange(swaps, mailbox.swaps);
        const bool waits_as_asked = !mailbox.released && (request.key_code == 0 || swaps > 0);
        if (waits_as_asked || (request.frame && swaps > swaps_before)) progress = Clock::now();
        if (seconds_since(progress) > request.timeout) break;
        std::this_thread::sleep_for(look_interval);
    }
    return std::nullopt;
}

}  // namespace

CapturedRun run_until_captured(const CaptureRequest& request) {
    const std::string library_file = capture_library().string();
    const Descriptor library(open(library_file.c_str(), O_RDONLY | O_CLOEXEC), library_file);
    const Descriptor file(memfd_create("gsplay-capture", MFD_CLOEXEC), "a file in memory");
    void* const page =
        ftruncate(file.number, sizeof(SharedPage)) == 0
            ? mmap(nullptr, sizeof(SharedPage), PROT_READ | PROT_WRITE, MAP_SHARED, file.number, 0)
            : MAP_FAILED;
    if (page == MAP_FAILED) throw std::bad_alloc();
    const auto unmap = [](SharedPage* mapped) { munmap(mapped, sizeof(SharedPage)); };
    const std::unique_ptr<SharedPage, decltype(unmap)> shared(new (page) SharedPage);
    capture::Mailbox& mailbox = shared->mailbox;
    mailbox.frame = request.frame.value_or(capture::Mailbox::first_that_draws);
    mailbox.key_code = request.key_code;
    mailbox.released = request.key_code == 0 && request.after == 0;

    // LD_PRELOAD has no way to quote these.
    const bool is_plain_path = library_file.find_first_of(" :$") == std::string::npos;
    const std::optional<int> status = wait_for_frame(
        request,
        Keeper(request, program_environment(is_plain_path ? library_file : library.path(), file.path()),
               *shared),
        *shared);
    if (shared->start_error != 0)
        refuse("cannot-start", {},
               fmt::format("cannot start {}: {}", request.words.front(), std::strerror(shared->start_error)));
    if (mailbox.write_error != 0)
        throw MachineError(
            fmt::format("the program could not hand over its frame: {}", std::strerror(mailbox.write_error)));

    CapturedRun run{{}, {}, mailbox.loaded, mailbox.has_context, mailbox.released, mailbox.swaps};
    if (status)
        run.ending = WIFEXITED(*status) ? fmt::format("ended with exit code {}", WEXITSTATUS(*status))
                                        : fmt::format("was ended by signal {} ({})", WTERMSIG(*status),
                                                      strsignal(WTERMSIG(*status)));
    if (mailbox.finished) {
        std::ifstream stream(file.path(), std::ios::binary);
        stream.seekg(sizeof(SharedPage));
        cereal::BinaryInputArchive archive(stream);
        archive(run.frame.emplace());
    }
    return run;
}

}  // namespace gsplay::system
