#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <thread>
#include <vector>

#include "app/system/process.hpp"
#include "common/base/diagnostic.hpp"
#include "common/base/files.hpp"

namespace gsplay::system {
namespace {

/// Where a child finds its end of the channel.
constexpr int parent_descriptor = 3;
constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::array<std::atomic<int>, 256> living_children{};

void replace_living_child(int before, int after) {
    for (std::atomic<int>& slot : living_children)
        if (int expected = before; slot.compare_exchange_strong(expected, after)) return;
}

void end_after_interrupt(int number) {
    for (const std::atomic<int>& slot : living_children)
        if (const int pid = slot) kill(pid, SIGKILL);
    for (const std::atomic<int>& slot : living_children)
        if (const int pid = slot) waitpid(pid, nullptr, 0);
    remove_partial_files();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

[[noreturn]] void fail_to_start_child(int error) {
    throw MachineError(fmt::format("cannot start a worker process: {}", std::strerror(error)));
}

std::array<int, 2> connected_sockets() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start_child(errno);
    return ends;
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

void clean_up_on_interrupt() {
    // A signal that was ignored from the start, as under nohup, stays so.
    for (const int number : interrupts)
        if (std::signal(number, end_after_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
}

void Channel::send(std::string_view message) const {
    const auto out = [this](const char* bytes, std::size_t size) {
        return ::send(descriptor_, bytes, size, MSG_NOSIGNAL);
    };
    const std::size_t size = message.size();
    if (move_all_bytes(reinterpret_cast<const char*>(&size), sizeof size, out))
        move_all_bytes(message.data(), size, out);
}

std::optional<std::string> Channel::receive() const {
    const auto in = [this](char* bytes, std::size_t size) { return recv(descriptor_, bytes, size, 0); };
    std::size_t size = 0;
    if (!move_all_bytes(reinterpret_cast<char*>(&size), sizeof size, in)) return std::nullopt;
    std::string message(size, '\0');
    if (!move_all_bytes(message.data(), size, in)) return std::nullopt;
    return message;
}

Child::Child(const Serve& serve) {
    const auto [ours, theirs] = connected_sockets();
    std::fflush(nullptr);
    pid_ = fork();
    if (pid_ == 0) {
        for (std::atomic<int>& sibling : living_children) sibling = 0;
        dup2(theirs, parent_descriptor);
        closefrom(parent_descriptor + 1);
        serve_parent(serve);
    }
    const int error = errno;
    close(theirs);
    if (pid_ < 0) {
        close(ours);
        fail_to_start_child(error);
    }
    channel_ = Channel(ours);
    replace_living_child(0, pid_);
}

Child::Child(std::string_view argument) {
    const auto [ours, theirs] = connected_sockets();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs, parent_descriptor);
    posix_spawn_file_actions_addclosefrom_np(&actions, parent_descriptor + 1);
    std::string name = "gsplay";
    std::string word(argument);
    const std::array<char*, 3> words{name.data(), word.data(), nullptr};
    // By this name it is the same program even after an upgrade has replaced the file.
    const int error = posix_spawn(&pid_, "/proc/self/exe", &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(theirs);
    if (error != 0) {
        close(ours);
        fail_to_start_child(error);
    }
    channel_ = Channel(ours);
    replace_living_child(0, pid_);
}

Child::~Child() {
    if (pid_ != 0 && !dismissed_) kill(pid_, SIGKILL);
    [[maybe_unused]] const int status = pid_ != 0 ? wait_for_exit(pid_) : 0;
#ifdef GSPLAY_SANITIZED
    if (dismissed_ && status != 0) std::abort();
#endif
    close(channel_.descriptor());
}

void Child::dismiss() {
#ifdef GSPLAY_SANITIZED
    // Leaks show only after an orderly end.
    shutdown(channel_.descriptor(), SHUT_WR);
#else
    // It holds nothing that the system does not free, and sooner than the drivers would.
    if (pid_ != 0) kill(pid_, SIGKILL);
#endif
    dismissed_ = true;
}

std::string Child::cause_of_end() {
    const int status = wait_for_exit(pid_);
    pid_ = 0;
    if (WIFEXITED(status)) return fmt::format("ended with exit code {}", WEXITSTATUS(status));
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

void serve_parent(const Child::Serve& serve) {
    fcntl(parent_descriptor, F_SETFD, FD_CLOEXEC);
    // What a driver prints must not land among the parent's results.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // Ctrl-C reaches the whole process group, and is the parent's to act on.
    std::signal(SIGINT, SIG_IGN);
    std::thread([] {
        pollfd hang_up{parent_descriptor, 0, 0};
        while (poll(&hang_up, 1, -1) < 0 && errno == EINTR) continue;
        _exit(0);
    }).detach();
    try {
        serve(Channel(parent_descriptor));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gsplay: error: %s\n", error.what());
        _exit(2);
    }
#ifdef GSPLAY_SANITIZED
    std::exit(0);
#else
    _exit(0);
#endif
}

std::optional<std::size_t> wait_for_any(std::span<const Channel> channels,
                                        std::chrono::milliseconds patience) {
    std::vector<pollfd> watched;
    watched.reserve(channels.size());
    for (const Channel& channel : channels) watched.push_back({channel.descriptor(), POLLIN, 0});
    const auto milliseconds = static_cast<int>(std::clamp<std::int64_t>(patience.count(), 0, 3'600'000));
    if (poll(watched.data(), watched.size(), milliseconds) <= 0) return std::nullopt;
    return std::ranges::find_if(watched, [](const pollfd& entry) { return entry.revents != 0; }) -
           watched.begin();
}

}  // namespace gsplay::system
