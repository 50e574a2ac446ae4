#include "app/report/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "app/system/process.hpp"
#include "common/base/text.hpp"

namespace gsplay {
namespace {

/// Standard output goes first, so that the two keep their order in one log.
void write_to_standard_error(const std::string& text) {
    std::fflush(stdout);
    std::fputs(printable(text).c_str(), stderr);
}

}  // namespace

void print(const Diagnostic& diagnostic) {
    write_to_standard_error(to_text(diagnostic));
}

void print(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics.all()) print(diagnostic);
}

void print_note(std::string_view text) {
    write_to_standard_error("gsplay: note: " + std::string(text) + "\n");
}

void print_note(const Diagnostic& note) {
    Diagnostic shown = note;
    shown.severity = Severity::warning;
    std::string text = to_text(shown);
    constexpr std::string_view severity = ": warning: ";
    write_to_standard_error(
        text.replace(text.find(severity, note.where.file.native().size()), severity.size(), ": note: "));
}

Exit report(const Diagnostics& diagnostics, const Options& options) {
    print(diagnostics);
    return exit_code(diagnostics, options);
}

Exit exit_code(const Diagnostics& diagnostics, const Options& options) {
    if (diagnostics.failed()) return Exit::no_answer;
    return options.strict && diagnostics.has(Severity::warning) ? Exit::no : Exit::yes;
}

ProgressLine::ProgressLine() : columns_(system::error_terminal_columns()) {}

void ProgressLine::show(std::size_t done, std::size_t total, std::string_view current) {
    if (!columns_) return;
    constexpr std::size_t bar_width = 20;
    const std::string line = fmt::format("[{:<{}}] {}/{} {}", std::string(done * bar_width / total, '#'),
                                         bar_width, done, total, one_line(current));
    std::fflush(stdout);
    std::fputs(fmt::format("\r{:.{}}\x1b[K", line, std::max(*columns_ - 1, 0)).c_str(), stderr);
    shown_ = true;
}

void ProgressLine::clear() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
    shown_ = false;
}

}  // namespace gsplay
