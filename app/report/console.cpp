#include "app/report/console.hpp"

#include <cstdio>
#include <string>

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

}  // namespace gsplay
