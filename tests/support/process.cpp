#include "tests/support/process.hpp"

#include <stdexcept>
#include <thread>

namespace gsplay::test {

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
    return stream << "exit code " << finished.exit_code << "\nstandard output:\n"
                  << finished.out << "standard error:\n"
                  << finished.err;
}

std::string Process::out() const {
    return contents(streams_ / "out");
}

std::string Process::err() const {
    return contents(streams_ / "err");
}

Finished Process::wait(std::chrono::seconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (running()) {
        if (std::chrono::steady_clock::now() > deadline)
            throw std::runtime_error("the program did not end; it wrote:\n" + out() + err());
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return {exit_code_.value_or(0), out(), err()};
}

Finished run_program(const std::vector<std::string>& command, const Launch& launch) {
    return Process(command, launch).wait();
}

Finished run_gsplay(std::vector<std::string> arguments, const Launch& launch) {
    arguments.insert(arguments.begin(), gsplay_program().string());
    return run_program(arguments, launch);
}

}  // namespace gsplay::test
