#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <system_error>
#include <utility>

#include "app/system/process.hpp"
#include "common/base/files.hpp"

namespace gsplay::system {
namespace {

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::array<std::atomic<int>, 256> living_children{};

void replace_living_child(int before, int after) {
    for (std::atomic<int>& slot : living_children)
        if (int expected = before; slot.compare_exchange_strong(expected, after)) return;
}

void end_children() {
    for (const std::atomic<int>& slot : living_children)
        if (const int pid = slot) kill(pid, SIGKILL);
    for (const std::atomic<int>& slot : living_children)
        if (const int pid = slot) waitpid(pid, nullptr, 0);
}

void end_after_interrupt(int number) {
    end_children();
    remove_partial_files();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

/// Has the kernel kill a process when the last writing end of its pipe closes. Unlike PR_SET_PDEATHSIG, that
/// needs no code in the child, and does not hang on the life of one thread.
void kill_when_pipe_closes(int pid, int reading_end) {
    fcntl(reading_end, F_SETOWN, pid);
    fcntl(reading_end, F_SETSIG, SIGKILL);
    fcntl(reading_end, F_SETFL, O_ASYNC);
}

std::vector<char*> argument_list(std::vector<std::string>& words) {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();
    return arguments;
}

/// Repeats `move` until all bytes have gone through it.
template <typename Byte, typename Move>
bool move_all_bytes(Byte* bytes, std::size_t size, const Move& move) {
    while (size > 0) {
        const ssize_t moved = move(bytes, size);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) return false;
        bytes += moved;
        size -= moved;
    }
    return true;
}

int wait_for_exit(int pid) {
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
    replace_living_child(pid, 0);
    return status;
}

}  // namespace

std::filesystem::path program_file() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown);
}

int processor_count() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::optional<int> error_terminal_columns() {
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
    return size.ws_col > 0 ? size.ws_col : 80;
}

bool output_is_terminal() {
    return isatty(STDOUT_FILENO) != 0;
}

void prepare_process() {
    // A signal that was ignored from the start, as under nohup, stays so.
    for (const int number : interrupts)
        if (std::signal(number, end_after_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
}

void restart(const char* variable, const std::string& value) {
    std::vector<std::string> words;
    std::ifstream command_line("/proc/self/cmdline");
    for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
    command_line.close();
    setenv(variable, value.c_str(), 1);
    end_children();
    std::fflush(nullptr);
    execv(program_file().c_str(), argument_list(words).data());
    std::perror("gsplay: error: cannot start again");
    std::_Exit(2);
}

bool Channel::write(const void* bytes, std::size_t size) const {
    return move_all_bytes(static_cast<const char*>(bytes), size, [this](const char* rest, std::size_t left) {
        return send(handle_, rest, left, MSG_NOSIGNAL);
    });
}

bool Channel::read(void* bytes, std::size_t size) const {
    return move_all_bytes(static_cast<char*>(bytes), size,
                          [this](char* rest, std::size_t left) { return recv(handle_, rest, left, 0); });
}

const char* const this_program = "/proc/self/exe";

Child::Child(const char* program, std::vector<std::string> words, std::FILE* output) {
    // Of each pair the child gets the first. The channel is a socket, to which a write need not raise a
    // signal.
    std::array<int, 2> sockets{-1, -1};
    std::array<int, 2> lifeline{-1, -1};
    int error = 0;
    int pid = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0 ||
        pipe2(lifeline.data(), O_CLOEXEC) != 0) {
        error = errno;
    } else {
        constexpr int childs_lifeline = 3;
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, sockets[0], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, lifeline[0], childs_lifeline);
        posix_spawn_file_actions_addclosefrom_np(&actions, childs_lifeline + 1);
        error = posix_spawnp(&pid, program, &actions, nullptr, argument_list(words).data(), environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    if (error == 0) kill_when_pipe_closes(pid, lifeline[0]);
    for (const std::array<int, 2>& ends : {sockets, lifeline}) {
        close(ends[0]);
        if (error != 0) close(ends[1]);
    }
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words.front());
    channel_ = Channel(sockets[1]);
    lifeline_ = lifeline[1];
    process_ = pid;
    replace_living_child(0, pid);
}

Child::~Child() {
    if (process_ != 0 && !dismissed_) kill(process_, SIGKILL);
    [[maybe_unused]] const int status = process_ != 0 ? wait_for_exit(process_) : 0;
#ifdef GSPLAY_SANITIZED
    if (dismissed_ && status != 0) std::abort();
#endif
    close(channel_.handle());
    close(lifeline_);
}

void Child::dismiss() {
#ifdef GSPLAY_SANITIZED
    // Leaks show only after an orderly end.
    shutdown(channel_.handle(), SHUT_WR);
#else
    // It holds nothing that the system does not free, and sooner than the drivers would.
    if (process_ != 0) kill(process_, SIGKILL);
#endif
    dismissed_ = true;
}

std::optional<std::string> Child::finish() {
    shutdown(channel_.handle(), SHUT_WR);
    const int status = wait_for_exit(std::exchange(process_, 0));
    if (status == 0) return std::nullopt;
    if (WIFEXITED(status)) return fmt::format("ended with exit code {}", WEXITSTATUS(status));
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

Channel connect_to_parent() {
    prctl(PR_SET_NAME, "gsplay");  // In place of "exe".
    // Ctrl-C reaches the whole process group, and is the parent's to act on.
    std::signal(SIGINT, SIG_IGN);
    return Channel(STDIN_FILENO);
}

bool wait_for_any(std::span<const Channel> channels, std::chrono::milliseconds patience) {
    std::vector<pollfd> watched;
    watched.reserve(channels.size());
    for (const Channel& channel : channels)
        watched.push_back({static_cast<int>(channel.handle()), POLLIN, 0});
    const auto milliseconds = static_cast<int>(std::clamp<std::int64_t>(patience.count(), 0, 3'600'000));
    return poll(watched.data(), watched.size(), milliseconds) > 0;
}

}  // namespace gsplay::system
