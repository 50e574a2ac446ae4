#include "app/system/desktop.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

namespace gsplay::system {

bool start_detached(std::vector<std::string> words) {
    if (words.empty()) return false;
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int pid = 0;
    const int error = posix_spawnp(&pid, arguments.front(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0) std::thread([pid] { waitpid(pid, nullptr, 0); }).detach();
    return error == 0;
}

bool open_with_default(const std::filesystem::path& file) {
    return start_detached({"xdg-open", std::filesystem::absolute(file).string()});
}

void lower_priority() {
    static const int first = getpriority(PRIO_PROCESS, 0);
    setpriority(PRIO_PROCESS, 0, first + 5);
}

/// A desktop here opens none.
bool leave_unwanted_console() {
    return false;
}

void show_error(const std::string& text) {
    std::fputs(text.c_str(), stderr);
}

}  // namespace gsplay::system
