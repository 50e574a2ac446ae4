#pragma once

#include <optional>
#include <string_view>

#include "app/options/options.hpp"
#include "common/base/diagnostic.hpp"

namespace gsplay {

/// Prints to standard error.
void print(const Diagnostic& diagnostic);
void print(const Diagnostics& diagnostics);

/// Prints `gsplay: note: text` to standard error. A note never changes the exit code.
void print_note(std::string_view text);
/// Prints `file:line: note: cause`, and the rest as for any diagnostic.
void print_note(const Diagnostic& note);

/// 2 after an error, 1 after a warning under `--strict`, else 0.
Exit exit_code(const Diagnostics& diagnostics, const Options& options);
/// Prints them to standard error, and gives that code.
Exit report(const Diagnostics& diagnostics, const Options& options);

/// One line on standard error that is drawn over itself. It shows only on a terminal.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(std::size_t done, std::size_t total, std::string_view current);
    /// Call it before printing anything else.
    void clear();

private:
    std::optional<int> columns_;
    bool shown_ = false;
};

}  // namespace gsplay
