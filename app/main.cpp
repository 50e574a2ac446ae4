#include <cerrno>
#include <cstdio>
#include <cstring>

#include "app/command_line.hpp"
#include "app/commands/tasks.hpp"
#include "app/report/console.hpp"
#include "app/system/process.hpp"
#include "app/worker/worker.hpp"

namespace gsplay {
namespace {

Exit run_command_line(const std::vector<std::string>& words) {
    try {
        // Mesa's software drivers spend most of a short run in LLVM. Without its optimiser they compile in
        // half the time, and draw a quarter more slowly. Every command does without, so that all see the same
        // pixels.
        system::set_default_variable("GALLIVM_PERF", "nopt");
        if (words.size() == 1 && words.front() == worker_argument) {
            serve_jobs(commands::make_work());
            return Exit::yes;
        }
        system::clean_up_on_interrupt();
        const Exit exit = run_command(words);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
        print(Diagnostic{
            "machine-failed", {}, std::string("cannot write to standard output: ") + std::strerror(errno)});
    } catch (const Refusal& refusal) {
        print(refusal.diagnostic);
    } catch (const std::bad_alloc&) {
        print(Diagnostic{"out-of-memory", {}, "there is not enough memory"});
    } catch (const std::exception& error) {
        print(Diagnostic{"machine-failed", {}, error.what()});
    }
    return Exit::no_answer;
}

}  // namespace
}  // namespace gsplay

int main(int count, char** words) {
    return static_cast<int>(gsplay::run_command_line({words + 1, words + count}));
}
