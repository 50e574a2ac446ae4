#include "tools/port/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <dtl/dtl.hpp>
#include <vector>

namespace gsplay::port {
namespace {

constexpr std::size_t context_lines = 3;

/// Each with its line feed, where it has one.
std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
        lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    return lines;
}

/// Each line after its mark: a space, `-` or `+`. Where lines are replaced, the old ones come first.
std::vector<std::string> marked_lines(std::string_view before, std::string_view after) {
    dtl::Diff<std::string> diff(lines_of(before), lines_of(after));
    diff.compose();
    std::vector<std::string> lines;
    for (const auto& [line, place] : diff.getSes().getSequence())
        lines.push_back((place.type == dtl::SES_COMMON ? ' '
                         : place.type == dtl::SES_ADD  ? '+'
                                                       : '-') +
                        line);
    for (auto at = lines.begin(); at != lines.end();) {
        const auto end =
            std::find_if(at, lines.end(), [](const std::string& line) { return line[0] == ' '; });
        std::stable_partition(at, end, [](const std::string& line) { return line[0] == '-'; });
        at = std::max(end, at + 1);
    }
    return lines;
}

}  // namespace

std::string unified_diff(std::string_view old_name, std::string_view before, std::string_view new_name,
                         std::string_view after) {
    if (before == after) return {};
    const std::vector<std::string> lines = marked_lines(before, after);
    const auto is_shown = [&](std::size_t at) {
        for (std::size_t near = at - std::min(at, context_lines);
             near <= at + context_lines && near < lines.size(); ++near)
            if (lines[near][0] != ' ') return true;
        return false;
    };
    std::string text = fmt::format("--- {}\n+++ {}\n", old_name, new_name);
    std::size_t old_line = 0;
    std::size_t new_line = 0;
    for (std::size_t at = 0; at < lines.size(); ++at, ++old_line, ++new_line) {
        std::string hunk;
        std::size_t old_count = 0;
        std::size_t new_count = 0;
        for (; at < lines.size() && is_shown(at); ++at) {
            hunk += lines[at] + (lines[at].ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
            old_count += lines[at][0] != '+' ? 1 : 0;
            new_count += lines[at][0] != '-' ? 1 : 0;
        }
        if (!hunk.empty())
            text += fmt::format("@@ -{},{} +{},{} @@\n{}", old_line + (old_count > 0 ? 1 : 0), old_count,
                                new_line + (new_count > 0 ? 1 : 0), new_count, hunk);
        old_line += old_count;
        new_line += new_count;
    }
    return text;
}

}  // namespace gsplay::port
