#include "common/base/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/path_text.hpp"

namespace gsplay {

void Diagnostics::add(Diagnostic diagnostic) {
    if (std::ranges::find(list_, diagnostic) == list_.end()) list_.push_back(std::move(diagnostic));
}

void Diagnostics::add(const Diagnostics& others) {
    for (const Diagnostic& diagnostic : others.list_) add(diagnostic);
}

void Diagnostics::error(std::string id, Location where, std::string cause, std::string remedy) {
    add({std::move(id), std::move(where), std::move(cause), std::move(remedy)});
}

void Diagnostics::warning(std::string id, Location where, std::string cause, std::string remedy) {
    add({std::move(id), std::move(where), std::move(cause), std::move(remedy), Severity::warning});
}

bool Diagnostics::has(std::string_view id) const {
    return std::ranges::find(list_, id, &Diagnostic::id) != list_.end();
}

bool Diagnostics::has(Severity severity) const {
    return std::ranges::find(list_, severity, &Diagnostic::severity) != list_.end();
}

std::string to_text(const Diagnostic& diagnostic) {
    const Location& where = diagnostic.where;
    std::string text = where.file.empty() ? "gsplay" : path_text(where.file);
    if (where.line > 0) text += fmt::format(":{}", where.line);
    text += fmt::format(": {}: {}", diagnostic.severity == Severity::error ? "error" : "warning",
                        diagnostic.cause);
    if (!diagnostic.reporter.empty()) text += fmt::format(" [{}]", diagnostic.reporter);
    text += '\n';
    if (!where.text.empty()) text += fmt::format("{:>5} | {:.240}\n", where.line, where.text);
    if (!diagnostic.remedy.empty()) text += fmt::format("  {}\n", diagnostic.remedy);
    return text;
}

std::string to_text(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.all()) text += to_text(diagnostic);
    return text;
}

void refuse(std::string id, Location where, std::string cause, std::string remedy) {
    throw Refusal({std::move(id), std::move(where), std::move(cause), std::move(remedy)});
}

}  // namespace gsplay
