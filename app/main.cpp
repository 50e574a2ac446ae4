#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "app/command_line.hpp"
#include "app/commands/tasks.hpp"
#include "app/report/console.hpp"
#include "app/system/desktop.hpp"
#include "app/system/process.hpp"
#include "app/worker/worker.hpp"
#include "common/base/system.hpp"

namespace gsplay {
namespace {

/// A double click gives no words, and files that are dropped on the program give their whole paths.
bool could_be_a_click(const std::vector<std::string>& words) {
    return std::ranges::all_of(
        words, [](const std::string& word) { return std::filesystem::path(word).has_root_directory(); });
}

Exit run_command_line(std::vector<std::string> words) {
    bool clicked = false;
    Diagnostic failure;
    try {
        // Mesa's software drivers spend most of a short run in LLVM. Without its optimiser they compile in
        // half the time, and draw a quarter more slowly. Every command does without, so that all see the same
        // pixels.
        system::set_default_variable("GALLIVM_PERF", "nopt");
        if (words.size() == 1 && words.front() == worker_argument) {
            serve_jobs(commands::make_work());
            return Exit::yes;
        }
        const bool only_files = could_be_a_click(words);
        clicked = (only_files || words.front() == "run") && system::leave_unwanted_console();
        system::prepare_process();
        if (clicked && only_files) {
            // What the window saves goes into the working folder, and a drop leaves that to chance.
            if (std::error_code stays; !words.empty())
                std::filesystem::current_path(std::filesystem::path(words.front()).parent_path(), stays);
            words.insert(words.begin(), "run");
        }
        const Exit exit = run_command(words);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
        failure = {
            "machine-failed", {}, std::string("cannot write to standard output: ") + std::strerror(errno)};
    } catch (const Refusal& refusal) {
        failure = refusal.diagnostic;
    } catch (const std::bad_alloc&) {
        failure = {"out-of-memory", {}, "there is not enough memory"};
    } catch (const std::exception& error) {
        failure = {"machine-failed", {}, error.what()};
    }
    print(failure);
    if (clicked) system::show_error(to_text(failure));
    return Exit::no_answer;
}

}  // namespace
}  // namespace gsplay

int main(int count, char** words) {
    return static_cast<int>(gsplay::run_command_line({words + 1, words + count}));
}
