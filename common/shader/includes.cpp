#include "common/shader/includes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/paths.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_includes = 10'000;

int nesting_change(const LogicalLine& line) {
    if (line.directive == "if" || line.directive == "ifdef" || line.directive == "ifndef") return 1;
    return line.directive == "endif" ? -1 : 0;
}

bool is_pragma_once(const LogicalLine& line) {
    return line.directive == "pragma" && line.code == "once";
}

/// Such an extension asks for what is done here, and a driver that lacks it would refuse the shader.
bool enables_includes(const LogicalLine& line) {
    const std::string_view name = leading_name(line.code);
    return line.directive == "extension" &&
           (name == "GL_GOOGLE_include_directive" || name == "GL_GOOGLE_cpp_style_line_directive" ||
            name == "GL_ARB_shading_language_include");
}

/// X, where the lines are `#ifndef X`, `#define X`, anything, and the `#endif` of the first.
std::string include_guard(const std::vector<LogicalLine>& lines) {
    std::vector<const LogicalLine*> filled;
    for (const LogicalLine& line : lines)
        if (!line.directive.empty() || !line.code.empty()) filled.push_back(&line);
    if (filled.size() < 3 || filled[1]->directive != "define") return {};

    std::string name(leading_name(filled[1]->code));
    std::string test = filled[0]->directive + filled[0]->code;
    std::erase_if(test, [](char c) { return c == ' ' || c == '\t' || c == '(' || c == ')'; });
    if (test != "ifndef" + name && test != "if!defined" + name) return {};

    int depth = 0;
    for (const LogicalLine* line : filled) {
        depth += nesting_change(*line);
        if (depth == 1 && (line->directive == "else" || line->directive == "elif")) return {};
        if (depth == 0) return line == filled.back() ? name : std::string();
    }
    return {};
}

/// Takes `..` out of a path for messages, unless a symbolic link makes that another file.
fs::path tidied(const fs::path& file) {
    std::error_code error;
    return fs::equivalent(file, file.lexically_normal(), error) ? file.lexically_normal() : file;
}

std::string included_name(const LogicalLine& line, const Location& where) {
    const std::string& code = line.code;
    const char closer = code.starts_with('<') ? '>' : '"';
    const std::size_t end = code.find(closer, 1);
    if ((closer == '"' && !code.starts_with('"')) || end == std::string::npos || end == 1)
        refuse("bad-include", where, "#include needs a file's name in quotes or angle brackets");
    return code.substr(1, end - 1);
}

LogicalLine directive_line(int number, const std::string& directive, const std::string& code) {
    return {number, fmt::format("#{} {}\n", directive, code), directive, code};
}

/// Preprocessors split even a skipped `#error` into tokens, so quotes and comment marks stay out of it.
LogicalLine error_line(int number, std::string cause) {
    std::erase_if(cause, [](char c) { return std::string_view("\"'\\*#\n").find(c) != std::string::npos; });
    for (std::size_t at = cause.find("//"); at != std::string::npos; at = cause.find("//"))
        cause.erase(at, 1);
    return directive_line(number, "error", cause);
}

}  // namespace

std::vector<std::string_view> possible_includes(std::string_view text) {
    std::vector<std::string_view> names;
    for (std::size_t at = 0;
         (at = text.find_first_of("\"<", text.find("include", at))) != std::string::npos;) {
        ++at;
        names.push_back(text.substr(at, text.find_first_of("\">\r\n", at) - at));
    }
    return names;
}

std::vector<fs::path> include_places(std::string_view name, const fs::path& within,
                                     const std::vector<fs::path>& folders) {
    const fs::path path = written_path(name);
    std::vector<fs::path> places{within.parent_path() / path};
    for (const fs::path& folder : folders) places.push_back(folder / path.relative_path());
    return places;
}

Includer::Includer(std::vector<fs::path> folders, Check check, FileSet& files)
    : folders_(std::move(folders)), check_(std::move(check)), files_(files) {}

Includer::Header Includer::header_of(std::vector<LogicalLine> lines) {
    Header header{std::move(lines)};
    header.guard = include_guard(header.lines);
    header.once = std::ranges::any_of(header.lines, is_pragma_once);
    return header;
}

void Includer::append(const std::vector<LogicalLine>& lines, const fs::path& file) {
    Header header = header_of(lines);
    expand(header, file, real_path(file));
}

void Includer::expand(Header& header, const fs::path& file, const fs::path& identity) {
    open_.push_back({std::make_shared<fs::path>(file), identity, conditions_});
    // Under a condition, only the driver's preprocessor can tell whether this is the first time.
    const bool needs_guard = header.once && (conditions_ > 0 || !header.once_macro.empty());
    if (needs_guard) {
        if (header.once_macro.empty()) header.once_macro = fmt::format("GSPLAY_ONCE_{}", includes_);
        place(directive_line(1, "ifndef", header.once_macro));
        place(directive_line(1, "define", header.once_macro));
    }
    if (conditions_ == 0) header.surely_included = true;

    const int sure_guards = !header.guard.empty() && !defined_.contains(header.guard) ? 1 : 0;
    conditions_ -= sure_guards;
    for (const LogicalLine& line : header.lines) follow(line);
    conditions_ += sure_guards;

    if (needs_guard) place(directive_line(header.lines.back().number, "endif", ""));
    open_.pop_back();
}

void Includer::follow(const LogicalLine& line) {
    conditions_ += nesting_change(line);
    if (line.directive == "define") defined_.emplace(leading_name(line.code));
    if (line.directive == "undef") undefined_.emplace(leading_name(line.code));

    // Included files often repeat the version for the sake of an editor's checker.
    const bool repeats_version = line.directive == "version" && has_version_ && open_.size() > 1;
    if (line.directive == "include")
        include(line);
    else if (!is_pragma_once(line) && !enables_includes(line) && !repeats_version)
        place(line);
}

void Includer::include(const LogicalLine& line) {
    const Location where = line.in(*open_.back().path);
    if (++includes_ > most_includes)
        refuse("past-limit", where, fmt::format("the shader has more than {} includes", most_includes));

    fs::path file;
    fs::path identity;
    try {
        auto& [found_file, found_identity] = found_[{where.file, line.code}];
        if (found_file.empty()) {
            found_file = find(line);
            found_identity = real_path(found_file);
        }
        file = found_file;
        identity = found_identity;
        if (!headers_.contains(identity))
            headers_[identity] = header_of(
                logical_lines(plain_text(read_file(file, limits::shader_file_bytes, where), file), file));
        Header& header = headers_[identity];
        if (header.file.empty()) header.file = file;
        const auto includer = headers_.find(open_.back().identity);
        inclusions.push_back({includer != headers_.end() ? includer->second.file : where.file,
                              included_name(line, where), header.file});
        const bool is_open = std::ranges::find(open_, identity, &OpenFile::identity) != open_.end();
        const bool guarded = header.once || (!header.guard.empty() && !undefined_.contains(header.guard));
        if (guarded && (is_open || header.surely_included)) return;
        refuse_cycle(identity, where);
    } catch (const Refusal& refusal) {
        if (conditions_ <= 0) throw;
        place(error_line(line.number, refusal.diagnostic.cause));
        return;
    }
    if (std::ssize(open_) > limits::include_depth)
        refuse("past-limit", where, fmt::format("includes nest more than {} deep", limits::include_depth));
    expand(headers_[identity], file, identity);
}

fs::path Includer::find(const LogicalLine& line) {
    const Location where = line.in(*open_.back().path);
    const std::string name = included_name(line, where);
    const std::vector<fs::path> candidates = include_places(name, where.file, folders_);
    for (const fs::path& candidate : candidates) {
        std::error_code error;
        const bool found = fs::is_regular_file(candidate, error);
        if (found) check_(tidied(candidate), where);
        files_.insert(tidied(candidate));
        if (found) return tidied(candidate);
    }
    const std::string cause = fmt::format("cannot find the included file {}", name);
    // Windows opens a file whose name differs in letter case, so shaders from there name such files.
    for (const fs::path& candidate : candidates)
        if (const fs::path other = in_any_case(candidate.parent_path(), candidate.filename());
            other != candidate)
            refuse("missing-include", where,
                   fmt::format("{}: {} differs in letter case", cause, other.filename().string()));
    refuse("missing-include", where, cause, "It is looked for beside this file, then in each folder of -I.");
}

/// A file that includes itself under a condition may take another branch the second time, so it gets one.
void Includer::refuse_cycle(const fs::path& identity, const Location& where) const {
    const auto first = std::ranges::find(open_, identity, &OpenFile::identity);
    if (first == open_.end()) return;
    if (conditions_ > first->conditions && std::ranges::count(open_, identity, &OpenFile::identity) == 1)
        return;

    std::string chain;
    for (auto file = first; file != open_.end(); ++file)
        chain += file->path->filename().string() + " includes ";
    refuse("include-cycle", where,
           fmt::format("the includes form a cycle: {}{}", chain, first->path->filename().string()),
           "Put #pragma once at the top of the included file.");
}

void Includer::place(LogicalLine line) {
    bytes_ += line.text.size();
    if (bytes_ > limits::expanded_shader_bytes)
        refuse("past-limit", line.in(*open_.back().path),
               fmt::format("with its includes the shader has more than {} bytes",
                           limits::expanded_shader_bytes));
    if (line.directive == "version") has_version_ = true;
    placed_.push_back({std::move(line), open_.back().path});
}

}  // namespace gsplay
