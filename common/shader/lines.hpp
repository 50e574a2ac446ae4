#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/diagnostic.hpp"

namespace gsplay {

/// One line as the preprocessor sees it: a block comment or a trailing backslash joins several of a file's.
struct LogicalLine {
    int number = 1;           ///< Of its first line in the file.
    std::string text{};       ///< As written, with every line ended by a line feed.
    std::string directive{};  ///< "include" for `#include`. Empty for code.
    std::string code{};       ///< What follows the directive's name, or else all, with no comments.

    [[nodiscard]] int line_count() const;
    [[nodiscard]] Location in(const std::filesystem::path& file) const;
};

/// Drops a byte order mark and ends every line with one line feed. Throws `Refusal` for what is not text in
/// UTF-8 or a legacy code page.
std::string plain_text(std::string_view bytes, const std::filesystem::path& file);

/// Takes what `plain_text` gives. Throws `Refusal` for a block comment that never ends.
std::vector<LogicalLine> logical_lines(std::string_view text, const std::filesystem::path& file);

std::string_view trimmed(std::string_view text);
/// The letters, digits and underscores that `text` starts with.
std::string_view leading_name(std::string_view text);
/// Every run of those, outside comments.
std::set<std::string> names_in(const std::vector<LogicalLine>& lines);

}  // namespace gsplay
