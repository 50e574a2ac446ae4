#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/support/places.hpp"

namespace gsplay::test {

struct Launch {
    /// Changes to this process's environment. No value removes the variable.
    std::map<std::string, std::optional<std::string>> environment{};
    std::filesystem::path folder{};  ///< The working folder, where it is not ours.
    std::size_t memory_cap = 0;      ///< Bytes of data that it may map; 0 for no cap.
    std::size_t file_size_cap = 0;   ///< Bytes past which a write fails, as on a full disk; Linux only.
};

struct Finished {
    int exit_code = 0;  ///< 128 plus the signal's number where one ended it.
    std::string out{};
    std::string err{};
};

/// For `EXPECT_EQ(result.exit_code, 0) << result`.
std::ostream& operator<<(std::ostream& stream, const Finished& finished);

/// Only on Linux does a path become a string by itself.
struct Argument : std::string {
    Argument(const char* text) : std::string(text) {}
    Argument(std::string text) : std::string(std::move(text)) {}
    Argument(const std::filesystem::path& file) : std::string(file.string()) {}
};

int own_process_id();
bool process_is_alive(int pid);
/// Ends it outright.
void kill_process(int pid);

/// A running program in a process group of its own, which is killed if the test ends first.
class Process {
public:
    /// `command[0]` is looked for in PATH.
    explicit Process(const std::vector<std::string>& command, const Launch& launch = {});
    explicit Process(std::initializer_list<Argument> command, const Launch& launch = {})
        : Process(std::vector<std::string>(command.begin(), command.end()), launch) {}
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    [[nodiscard]] int pid() const { return pid_; }
    [[nodiscard]] bool running();
    /// What it has written so far.
    [[nodiscard]] std::string out() const;
    [[nodiscard]] std::string err() const;
    void signal(int number) const;
    /// Throws, which fails the test, if it is still running after `patience`.
    Finished wait(std::chrono::seconds patience = std::chrono::seconds(240));

private:
    Scratch streams_;
    std::shared_ptr<void> group_;  ///< On Windows, the handles that end it and its children.
    int pid_ = 0;
    std::optional<int> exit_code_;
};

Finished run_program(const std::vector<std::string>& command, const Launch& launch = {});
/// Runs the gsplay that was built with the tests.
Finished run_gsplay(std::vector<std::string> arguments, const Launch& launch = {});

inline Finished run_program(std::initializer_list<Argument> command, const Launch& launch = {}) {
    return run_program(std::vector<std::string>(command.begin(), command.end()), launch);
}

inline Finished run_gsplay(std::initializer_list<Argument> arguments, const Launch& launch = {}) {
    return run_gsplay(std::vector<std::string>(arguments.begin(), arguments.end()), launch);
}

}  // namespace gsplay::test
