#include "bench/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "tools/bench/timing.hpp"

namespace gsplay::bench {

Spawned::Spawned(std::vector<std::string> command) {
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t index = 0; index < command.size(); ++index) arguments[index] = command[index].data();
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    const int error = posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    output_ = fdopen(ends[0], "r");
    if (error != 0) throw std::runtime_error("cannot start " + command[0]);
}

Spawned::~Spawned() {
    if (pid_ != 0) {
        kill(pid_, SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
    std::fclose(output_);
}

void Spawned::read_until(std::string_view text) {
    std::array<char, 4096> line{};
    while (std::fgets(line.data(), line.size(), output_) != nullptr)
        if (std::string_view(line.data()).find(text) != std::string_view::npos) return;
    throw std::runtime_error(fmt::format("a program ended before it said '{}'", text));
}

int Spawned::wait() {
    while (std::fgetc(output_) != EOF) {
    }
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

double time_program(const std::vector<std::string>& command, int expected) {
    int code = 0;
    const double seconds = seconds_of([&] { code = Spawned(command).wait(); });
    if (code != expected)
        throw std::runtime_error(fmt::format("{} exited with {}", fmt::join(command, " "), code));
    return seconds;
}

}  // namespace gsplay::bench
