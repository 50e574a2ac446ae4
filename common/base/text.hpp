#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Users' text made fit for where it is going, so that it stays text.
namespace gsplay {

/// Valid UTF-8 with no control character but tab and newline. What is not becomes U+FFFD.
std::string printable(std::string_view text);
/// The same, with spaces for tabs and newlines.
std::string one_line(std::string_view text);
/// For the content of an HTML or XML element, or an attribute in double quotes.
std::string markup_text(std::string_view text);
/// A file's name as part of a URL.
std::string url_text(std::string_view name);

/// The pieces between any of the separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Whether a word is one of a list with spaces between its words.
bool is_among(std::string_view word, std::string_view list);

/// Breaks between words, and ends with a newline. The text starts at column `indent`, as each further line
/// does.
std::string broken_into_lines(std::string_view text, std::size_t indent, std::size_t width);

/// "1 strip", "2 strips".
std::string counted(std::uint64_t count, std::string_view one, std::string_view several = {});

}  // namespace gsplay
