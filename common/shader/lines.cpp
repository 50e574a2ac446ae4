#include "common/shader/lines.hpp"

#include <algorithm>

#include "common/base/utf16.hpp"

namespace gsplay {
namespace {

/// Reads logical lines off the front of a text that ends with a line feed.
class LineScanner {
public:
    LineScanner(std::string_view text, const std::filesystem::path& file) : rest_(text), file_(file) {}

    [[nodiscard]] bool done() const { return rest_.empty(); }

    LogicalLine next() {
        line_ = {number_};
        while (!done() && rest_.front() != '\n') {
            if (rest_.starts_with("\\\n"))
                take(2);
            else if (rest_.starts_with("//"))
                take_line_comment();
            else if (rest_.starts_with("/*"))
                take_block_comment();
            else
                line_.code += take(quoted_length());
        }
        take(1);
        number_ += line_.line_count();

        std::string_view code = trimmed(line_.code);
        if (code.starts_with('#')) {
            code = trimmed(code.substr(1));
            line_.directive = leading_name(code);
            code = trimmed(code.substr(line_.directive.size()));
        }
        line_.code = std::string(code);
        return std::move(line_);
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        line_.text += taken;
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// A quoted path is taken whole, since `//` in it starts no comment. Otherwise one character.
    [[nodiscard]] std::size_t quoted_length() const {
        if (rest_.front() != '"' || !line_.code.ends_with("include ")) return 1;
        const std::size_t end = rest_.find_first_of("\"\n", 1);
        return end != std::string_view::npos && rest_[end] == '"' ? end + 1 : 1;
    }

    void take_line_comment() {
        while (!done()) {
            const std::string_view comment = take(rest_.find('\n'));
            if (!comment.ends_with('\\')) return;
            // In Shift-JIS, Big5 and GBK this byte is also the second half of a character. As a backslash it
            // would make the next line part of the comment.
            if (comment.size() > 1 && static_cast<unsigned char>(comment[comment.size() - 2]) >= 0x80) {
                line_.text += ' ';
                return;
            }
            take(1);
        }
    }

    void take_block_comment() {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos)
            refuse("unended-comment",
                   {file_, number_ + line_.line_count(), std::string(rest_.substr(0, rest_.find('\n')))},
                   "this comment never ends", "Close it with */.");
        take(end + 2);
        line_.code += ' ';
    }

    std::string_view rest_;
    const std::filesystem::path& file_;
    int number_ = 1;
    LogicalLine line_;
};

}  // namespace

int LogicalLine::line_count() const {
    return static_cast<int>(std::ranges::count(text, '\n'));
}

Location LogicalLine::in(const std::filesystem::path& file) const {
    return {file, number, text.substr(0, text.find('\n'))};
}

std::string plain_text(std::string_view bytes, const std::filesystem::path& file) {
    const std::string decoded = from_utf16(std::string(bytes));
    bytes = decoded;
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
        refuse("utf-16", {file}, "the file is broken UTF-16", "Save it as UTF-8.");
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    // An engine that dumps its shaders often writes the C string's terminator too.
    if (bytes.ends_with('\0') && bytes.find('\0') == bytes.size() - 1) bytes.remove_suffix(1);
    if (bytes.find('\0') != std::string_view::npos)
        refuse("not-text", {file},
               "the file holds zero bytes: it is binary, or UTF-16 with no byte order mark",
               "Save it as UTF-8 text.");

    std::string text;
    text.reserve(bytes.size() + 1);
    char previous = '\0';
    for (const char byte : bytes) {
        if (byte != '\n' || previous != '\r') text += byte == '\r' ? '\n' : byte;
        previous = byte;
    }
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    return text;
}

std::vector<LogicalLine> logical_lines(std::string_view text, const std::filesystem::path& file) {
    std::vector<LogicalLine> lines;
    for (LineScanner scanner(text, file); !scanner.done();) lines.push_back(scanner.next());
    return lines;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\n\v\f";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view leading_name(std::string_view text) {
    return text.substr(
        0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"));
}

std::set<std::string> names_in(const std::vector<LogicalLine>& lines) {
    std::set<std::string> names;
    for (const LogicalLine& line : lines)
        for (std::string_view rest = line.code; !rest.empty();) {
            const std::string_view name = leading_name(rest);
            if (!name.empty()) names.emplace(name);
            rest.remove_prefix(std::max<std::size_t>(name.size(), 1));
        }
    return names;
}

}  // namespace gsplay
