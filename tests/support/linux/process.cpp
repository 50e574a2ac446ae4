#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

namespace gsplay::test {
namespace {

std::vector<std::string> changed_environment(const Launch& launch) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (!launch.environment.contains(text.substr(0, text.find('=')))) entries.push_back(text);
    }
    for (const auto& [name, value] : launch.environment)
        if (value) entries.push_back(name + "=" + *value);
    return entries;
}

std::vector<char*> null_ended(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

void apply_caps(const Launch& launch) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
// A sanitizer maps terabytes before `main`, so no cap can hold.
#ifndef GSPLAY_SANITIZED
    const rlimit memory{launch.memory_cap, launch.memory_cap};
    if (launch.memory_cap > 0) setrlimit(RLIMIT_DATA, &memory);
#endif
    const rlimit file_size{launch.file_size_cap, launch.file_size_cap};
    if (launch.file_size_cap > 0) setrlimit(RLIMIT_FSIZE, &file_size);
}

}  // namespace

int own_process_id() {
    return getpid();
}

bool process_is_alive(int pid) {
    const std::string status = contents("/proc/" + std::to_string(pid) + "/status");
    return !status.empty() && status.find("zombie") == std::string::npos;
}

void kill_process(int pid) {
    kill(pid, SIGKILL);
}

Process::Process(const std::vector<std::string>& command, const Launch& launch) {
    std::vector<std::string> words = command;
    std::vector<std::string> entries = changed_environment(launch);
    const std::vector<char*> arguments = null_ended(words);
    const std::vector<char*> environment = null_ended(entries);
    const std::filesystem::path out_file = streams_.write("out", "");
    const std::filesystem::path err_file = streams_.write("err", "");

    pid_ = fork();
    if (pid_ < 0) throw std::runtime_error("cannot start " + command.front());
    if (pid_ > 0) return;

    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGINT, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(out_file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
    dup2(open(err_file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
    apply_caps(launch);
    if (launch.folder.empty() || chdir(launch.folder.c_str()) == 0)
        execvpe(arguments.front(), arguments.data(), environment.data());
    _exit(127);
}

Process::~Process() {
    if (!running()) return;
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

bool Process::running() {
    int status = 0;
    if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_)
        exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return !exit_code_;
}

void Process::signal(int number) const {
    if (!exit_code_) kill(pid_, number);
}

}  // namespace gsplay::test
