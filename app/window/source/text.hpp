#pragma once

#include <string>
#include <string_view>
#include <vector>

/// A file's bytes as a text field takes them, and back.
namespace gsplay::window {

/// UTF-8 with line feeds and no byte order mark. A byte that a text field would drop or change, such as one
/// of a legacy code page, becomes a character that stands for it.
std::string editable_text(std::string_view bytes);

/// The way back, for a file that held `original`. It keeps its encoding and byte order mark, each line that
/// is still there keeps its line end, and a new line gets the one that is commonest in the file.
std::string saved_bytes(std::string_view text, std::string_view original);

/// Without their line feeds. What follows the last one is a line too, though it be empty.
std::vector<std::string_view> lines_of(std::string_view text);

/// How much of a text an edit has left alone at its start and at its end, in lines.
struct LineChange {
    int before = 0;  ///< The count of lines,
    int after = 0;   ///< and the new count.
    int same_at_start = 0;
    int same_at_end = 0;

    LineChange() = default;
    LineChange(const std::vector<std::string_view>& old_lines, const std::vector<std::string_view>& lines);

    /// Where a line of the old text now stands, counted from 1. It is 0 where that cannot be told.
    [[nodiscard]] int new_line(int old_line) const;
};

}  // namespace gsplay::window
