#include "app/window/source/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "common/base/utf16.hpp"

namespace gsplay::window {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

unsigned byte_at(std::string_view text, std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
}

bool continues_character(std::string_view text, std::size_t at) {
    return (byte_at(text, at) & 0xc0) == 0x80;
}

/// U+2800 to U+28FF stand for the 256 bytes. ImGui would filter those for private use out of a paste.
bool starts_with_stand_in(std::string_view text) {
    return byte_at(text, 0) == 0xe2 && (byte_at(text, 1) & 0xfc) == 0xa0 && continues_character(text, 2);
}

/// The length of the first character if ImGui, whose characters have 16 bits, gives it back as it is. Else 0.
std::size_t safe_length(std::string_view text) {
    const unsigned first = byte_at(text, 0);
    if (first < 0x80) return first == '\t' || (first >= 0x20 && first != 0x7f) ? 1 : 0;
    if (first < 0xc2 || first > 0xef || !continues_character(text, 1)) return 0;
    if (first < 0xe0) return 2;
    const unsigned code = ((first & 0xf) << 12) | ((byte_at(text, 1) & 0x3f) << 6);
    const bool unfit = code < 0x800 || (code >= 0xd800 && code < 0xf900) || starts_with_stand_in(text);
    return continues_character(text, 2) && !unfit ? 3 : 0;
}

std::string_view leading_line_end(std::string_view bytes) {
    if (bytes.starts_with("\r\n")) return "\r\n";
    return bytes.starts_with('\n') ? "\n" : bytes.starts_with('\r') ? "\r" : "";
}

std::vector<std::string_view> line_ends_of(std::string_view bytes) {
    std::vector<std::string_view> ends;
    for (std::size_t at = bytes.find_first_of("\r\n"); at != std::string_view::npos;
         at = bytes.find_first_of("\r\n", at + ends.back().size()))
        ends.push_back(leading_line_end(bytes.substr(at)));
    return ends;
}

void append_bytes_of(std::string_view line, std::string& bytes) {
    while (!line.empty()) {
        const bool stands_in = starts_with_stand_in(line);
        bytes += stands_in ? static_cast<char>((byte_at(line, 1) << 6) | (byte_at(line, 2) & 0x3f)) : line[0];
        line.remove_prefix(stands_in ? 3 : 1);
    }
}

std::string as_utf16(const std::string& text, std::string_view mark) {
    std::string valid;
    utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    std::u16string units;
    utf8::utf8to16(valid.begin(), valid.end(), std::back_inserter(units));
    std::string bytes(mark);
    const int first_shift = mark == "\xfe\xff" ? 8 : 0;
    for (const char16_t unit : units)
        bytes += {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
    return bytes;
}

}  // namespace

std::string editable_text(std::string_view bytes) {
    const std::string decoded = from_utf16(std::string(bytes));
    bytes = decoded;
    if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
    std::string text;
    while (!bytes.empty()) {
        std::size_t taken = leading_line_end(bytes).size();
        if (taken > 0) {
            text += '\n';
        } else if (taken = safe_length(bytes); taken > 0) {
            text += bytes.substr(0, taken);
        } else {
            taken = 1;
            text += {'\xe2', static_cast<char>(0xa0 | (byte_at(bytes, 0) >> 6)),
                     static_cast<char>(0x80 | (byte_at(bytes, 0) & 0x3f))};
        }
        bytes.remove_prefix(taken);
    }
    return text;
}

std::string saved_bytes(std::string_view text, std::string_view original) {
    if (const std::string decoded = from_utf16(std::string(original)); decoded != original)
        return as_utf16(saved_bytes(text, decoded), original.substr(0, 2));
    const std::string old_text = editable_text(original);
    const std::vector<std::string_view> old_lines = lines_of(old_text);
    const std::vector<std::string_view> lines = lines_of(text);
    const std::vector<std::string_view> old_ends = line_ends_of(original);
    const LineChange change(old_lines, lines);

    std::string_view usual = "\n";
    for (const std::string_view end : {"\r\n", "\r"})
        if (std::ranges::count(old_ends, end) > std::ranges::count(old_ends, usual)) usual = end;
    std::vector<std::string_view> ends(lines.size() - 1);
    std::map<std::string_view, std::string_view> ends_of_moved;
    for (int line = 1; line <= std::ssize(old_ends); ++line) {
        const int now = change.new_line(line);
        if (now > 0 && now <= std::ssize(ends)) ends[now - 1] = old_ends[line - 1];
        if (now == 0) ends_of_moved.emplace(old_lines[line - 1], old_ends[line - 1]);
    }

    std::string bytes(original.starts_with(byte_order_mark) ? byte_order_mark : "");
    for (std::size_t line = 0; line < lines.size(); ++line) {
        append_bytes_of(lines[line], bytes);
        if (line == ends.size()) break;
        const auto moved = ends_of_moved.find(lines[line]);
        const std::string_view end = !ends[line].empty()            ? ends[line]
                                     : moved != ends_of_moved.end() ? moved->second
                                                                    : usual;
        // A carriage return and a line feed would be read as one line end.
        bytes += end == "\n" && bytes.ends_with('\r') ? "\r" : end;
    }
    return bytes;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    lines.push_back(text);
    return lines;
}

LineChange::LineChange(const std::vector<std::string_view>& old_lines,
                       const std::vector<std::string_view>& lines)
    : before(static_cast<int>(old_lines.size())), after(static_cast<int>(lines.size())) {
    const int shared = std::min(before, after);
    while (same_at_start < shared && old_lines[same_at_start] == lines[same_at_start]) ++same_at_start;
    while (same_at_start + same_at_end < shared &&
           old_lines[before - 1 - same_at_end] == lines[after - 1 - same_at_end])
        ++same_at_end;
}

int LineChange::new_line(int old_line) const {
    if (old_line <= same_at_start || before == after) return old_line;
    return old_line > before - same_at_end ? old_line + after - before : 0;
}

}  // namespace gsplay::window
