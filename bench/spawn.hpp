#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace gsplay::bench {

/// A running program whose output, of both kinds, comes through a pipe. It is killed if it outlives this.
class Spawned {
public:
    explicit Spawned(std::vector<std::string> command);
    ~Spawned();
    Spawned(const Spawned&) = delete;
    Spawned& operator=(const Spawned&) = delete;

    /// Waits for a line that holds `text`. Throws if the output ends first.
    void read_until(std::string_view text);
    /// Waits for it to end, and returns its exit code.
    int wait();

private:
    int pid_ = 0;
    std::FILE* output_ = nullptr;
};

/// The seconds that a program takes. Throws unless it exits with `expected`.
double time_program(const std::vector<std::string>& command, int expected = 0);

}  // namespace gsplay::bench
