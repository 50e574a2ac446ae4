#include "app/report/console.hpp"

#include <cstdio>
#include <string>

namespace gsplay {
namespace {

/// Standard output goes first, so that the two keep their order in one log.
void write_to_standard_error(const std::string& text) {
    std::fflush(stdout);
    std::fwrite(text.data(), 1, text.size(), stderr);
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

Exit report(const Diagnostics& diagnostics, const Options& options) {
    print(diagnostics);
    if (diagnostics.failed()) return Exit::no_answer;
    return options.strict && diagnostics.has(Severity::warning) ? Exit::no : Exit::yes;
}

}  // namespace gsplay
