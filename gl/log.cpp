#include "gl/log.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "common/base/text.hpp"

namespace gsplay::gl {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view trimmed_log(std::string_view text) {
    constexpr std::string_view blank(" \t\r\n\0", 5);
    text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

std::string_view first_error_line(std::string_view log) {
    for (const std::string_view line : split(log, "\n"))
        for (const std::string_view mark : {"error:", "ERROR:", "error C"})
            if (line.find(mark) != nowhere) return trimmed_log(line);
    return trimmed_log(log);
}

struct LogEntry {
    int line = 0;
    std::string_view cause;
};

/// Reads "0:12(5): error: cause", "0(12) : error C1008: cause", "ERROR: 0:12: cause" and "error: cause".
LogEntry read_entry(std::string_view text) {
    if (text.starts_with("ERROR: ")) text.remove_prefix(7);
    LogEntry entry{0, text};
    const std::size_t after_file = text.find_first_not_of("0123456789");
    if (after_file != 0 && after_file != nowhere && (text[after_file] == ':' || text[after_file] == '(')) {
        std::from_chars(text.data() + after_file + 1, text.data() + text.size(), entry.line);
        if (const std::size_t end = text.find(": "); end != nowhere) entry.cause = text.substr(end + 2);
    }
    if (entry.cause.starts_with("error") || entry.cause.starts_with("preprocessor error"))
        if (const std::size_t end = entry.cause.find(": "); end != nowhere)
            entry.cause.remove_prefix(end + 2);
    return entry;
}

/// The line on which `name` first stands as a word outside a line comment, or 0.
int line_naming(std::string_view text, std::string_view name) {
    const auto in_word = [&](std::size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (std::size_t at = text.find(name); at != nowhere; at = text.find(name, at + 1)) {
        const std::size_t line_start = text.rfind('\n', at) + 1;
        if (!in_word(at - 1) && !in_word(at + name.size()) &&
            text.substr(line_start, at - line_start).find("//") == nowhere)
            return 1 + static_cast<int>(std::count(text.begin(), text.begin() + at, '\n'));
    }
    return 0;
}

Location place_of_link_error(std::string_view cause, const ProgramSource& source) {
    // The stage that the message names last is the one that wants something which it did not get.
    std::vector<const ShaderSource*> suspects;
    for (const ShaderSource& shader : source.shaders) suspects.push_back(&shader);
    std::ranges::stable_sort(suspects, std::greater(), [&](const ShaderSource* shader) {
        return cause.rfind(name_of(shader->stage)) + 1;
    });
    if (const std::size_t open = cause.find_first_of("`'\""); open != nowhere) {
        const std::string_view quoted = cause.substr(open + 1);
        const std::string_view name = quoted.substr(0, quoted.find_first_of("'\"[.("));
        for (const ShaderSource* shader : suspects)
            if (const int line = name.empty() ? 0 : line_naming(shader->text, name))
                return shader->locate(line);
    }
    return suspects.empty() ? Location{} : Location{suspects.front()->file};
}

}  // namespace

Diagnostic read_compile_log(std::string_view log, const ShaderSource& shader) {
    const LogEntry entry = read_entry(first_error_line(log));
    return {
        .id = "shader-syntax",
        .where = shader.locate(entry.line),
        .cause = std::string(entry.cause.empty() ? "the driver refused it and gave no reason" : entry.cause),
        .reporter = "OpenGL"};
}

Diagnostic read_link_log(std::string_view log, const ProgramSource& source) {
    const std::string_view cause = read_entry(first_error_line(log)).cause;
    return {.id = "shader-link",
            .where = place_of_link_error(cause, source),
            .cause = "the stages do not link: " + std::string(cause),
            .reporter = "OpenGL"};
}

}  // namespace gsplay::gl
