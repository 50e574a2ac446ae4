#include "glsl/edit/file.hpp"

#include <algorithm>
#include <utility>

#include "common/shader/lines.hpp"

namespace gsplay::glsl::edit {
namespace {

std::size_t newline_length(std::string_view rest) {
    if (rest.starts_with("\r\n")) return 2;
    return rest.starts_with('\n') || rest.starts_with('\r') ? 1 : 0;
}

}  // namespace

File::File(std::string_view saved) {
    if (saved.starts_with("\xef\xbb\xbf")) saved.remove_prefix(3);
    if (saved.ends_with('\0')) saved.remove_suffix(1);
    bytes = saved;
    const std::size_t first_end = std::min(saved.find_first_of("\r\n"), saved.size());
    newline_ =
        first_end < saved.size() ? saved.substr(first_end, newline_length(saved.substr(first_end))) : "\n";

    bool in_directive = false;
    for (std::size_t at = 0; at < saved.size();) {
        const std::string_view rest = saved.substr(at);
        if (newline_length(rest) > 0) {
            lines_.push_back(at += newline_length(rest));
            in_directive = false;
        } else if (rest[0] == '\\' && newline_length(rest.substr(1)) > 0) {
            at += 1 + newline_length(rest.substr(1));
        } else if (rest.starts_with("//") || rest.starts_with("/*")) {
            at = skip_comment(at);
        } else if (std::string_view(" \t\v\f").find(rest[0]) != std::string_view::npos) {
            ++at;
        } else {
            std::size_t length = std::max<std::size_t>(leading_name(rest).size(), 1);
            if (in_directive && lexemes.back().text == "include" && (rest[0] == '"' || rest[0] == '<'))
                length = std::min(rest.find_first_of("\">\r\n", 1), rest.size() - 1) + 1;
            const std::size_t index = lexemes.size();
            lexemes.push_back({std::string(rest.substr(0, length)), at, at + length});
            if (rest[0] == '#' && starts_line(index)) {
                directives.push_back({"", index, index});
                in_directive = true;
            }
            lexemes.back().in_directive = in_directive;
            if (in_directive) directives.back().end = index + 1;
            if (in_directive && index == directives.back().first + 1)
                directives.back().name = lexemes.back().text;
            if (indent_.empty() && !in_directive && starts_line(index)) indent_ = indent(index);
            at += length;
        }
    }
    if (indent_.empty() || indent_.size() > 4) indent_ = "    ";
}

std::size_t File::skip_comment(std::size_t from) {
    if (bytes[from + 1] == '*') return std::min(bytes.find("*/", from + 2), bytes.size() - 2) + 2;
    for (;;) {
        const std::size_t end = std::min(bytes.find_first_of("\r\n", from), bytes.size());
        if (end == bytes.size() || bytes[end - 1] != '\\') return end;
        // In Shift-JIS, Big5 and GBK this byte also ends a character, and must not continue the comment.
        if (static_cast<unsigned char>(bytes[end - 2]) >= 0x80) {
            edits_.push_back({end, end, " "});
            return end;
        }
        from = end + newline_length(std::string_view(bytes).substr(end));
    }
}

std::string_view File::at(std::size_t lexeme) const {
    return lexeme < lexemes.size() ? std::string_view(lexemes[lexeme].text) : std::string_view();
}

std::string File::spelling(std::size_t first, std::size_t end) const {
    std::string text;
    for (std::size_t i = first; i < end; ++i)
        text += (i > first && lexemes[i - 1].end < lexemes[i].begin ? " " : "") + lexemes[i].text;
    return text;
}

std::vector<std::size_t> File::separators(std::size_t open) const {
    std::vector<std::size_t> found{open};
    int depth = 0;
    for (std::size_t i = open; at(open) == "(" && i < lexemes.size() && at(i) != ";"; ++i) {
        if (at(i) == "(") ++depth;
        if (depth == 1 && (at(i) == "," || at(i) == ")")) found.push_back(i);
        if (at(i) == ")" && --depth == 0) return found;
    }
    return {};
}

std::optional<std::string> File::included(const Directive& directive) const {
    if (directive.name != "include" || directive.end < directive.first + 3) return std::nullopt;
    const std::string_view quoted = at(directive.first + 2);
    std::string name(quoted.substr(1, quoted.size() - 2));
    std::ranges::replace(name, '\\', '/');
    return name;
}

std::size_t File::line_begin(std::size_t lexeme) const {
    return std::ranges::upper_bound(lines_, lexemes[lexeme].begin)[-1];
}

std::size_t File::line_end(std::size_t lexeme) const {
    const auto next = std::ranges::upper_bound(lines_, lexemes[lexeme].begin);
    return next == lines_.end() ? bytes.size() : *next;
}

bool File::starts_line(std::size_t lexeme) const {
    return lexeme == 0 || lexemes[lexeme - 1].end <= line_begin(lexeme);
}

bool File::ends_line(std::size_t lexeme) const {
    return lexeme + 1 == lexemes.size() || starts_line(lexeme + 1);
}

std::size_t File::comment_begin(std::size_t lexeme) const {
    auto line = std::ranges::lower_bound(lines_, line_begin(lexeme));
    const std::size_t code_end = lexeme > 0 ? lexemes[lexeme - 1].end : 0;
    while (line != lines_.begin() && line[-1] >= code_end && bytes.find('/', line[-1]) < *line) --line;
    return *line;
}

std::string File::indent(std::size_t lexeme) const {
    const std::size_t begin = line_begin(lexeme);
    return bytes.substr(begin, bytes.find_first_not_of(" \t", begin) - begin);
}

void File::replace(std::size_t begin, std::size_t end, std::string_view text) {
    std::string fitted;
    if (begin == bytes.size() && begin > lines_.back() && text.ends_with('\n')) fitted = newline_;
    for (bool starts = true; !text.empty();) {
        const bool indents = starts && text.starts_with("    ");
        starts = indents || text[0] == '\n';
        fitted += indents ? indent_ : starts ? newline_ : text.substr(0, 1);
        text.remove_prefix(indents ? 4 : 1);
    }
    edits_.push_back({begin, end, std::move(fitted)});
}

void File::rename(std::size_t lexeme, std::string_view text) {
    replace(lexemes[lexeme].begin, lexemes[lexeme].end, text);
}

std::vector<Condition> File::conditions_at(std::size_t lexeme) const {
    std::vector<Condition> open;
    for (const Directive& directive : directives) {
        if (directive.first > lexeme) break;
        if (directive.opens()) open.emplace_back();
        if (!directive.is_conditional() || open.empty()) continue;
        open.back().push_back(&directive);
        if (directive.name == "endif") open.pop_back();
    }
    return open;
}

void File::insert_above(std::size_t lexeme, std::string_view lines) {
    if (starts_line(lexeme)) return insert(comment_begin(lexeme), lines);
    insert(lexemes[lexeme].begin, "\n" + std::string(lines));
}

void File::erase_lines(const Directive& directive) {
    cut(line_begin(directive.first), line_end(directive.first));
}

std::string File::cut(std::size_t begin, std::size_t end) {
    const auto within = std::stable_partition(edits_.begin(), edits_.end(), [&](const Edit& edit) {
        return edit.begin < begin || edit.end <= begin || edit.begin >= end || edit.end > end;
    });
    std::string text = with_edits({within, edits_.end()}, begin, end);
    edits_.erase(within, edits_.end());
    edits_.push_back({begin, end, ""});
    return text.empty() ? text : plain_text(text, {});
}

std::string File::edited() const {
    return with_edits(edits_, 0, bytes.size());
}

std::string File::with_edits(std::vector<Edit> edits, std::size_t begin, std::size_t end) const {
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return std::pair(edit.begin, edit.end); });
    std::string text;
    for (const Edit& edit : edits) {
        if (edit.begin < begin)
            throw Unsafe("'" + bytes.substr(edit.begin, edit.end - edit.begin) +
                         "' needs two different edits");
        text.append(bytes, begin, edit.begin - begin);
        text += edit.text;
        begin = edit.end;
    }
    return text.append(bytes, begin, end - begin);
}

bool is_name(std::string_view text) {
    return !leading_name(text).empty() && (text[0] < '0' || text[0] > '9');
}

std::string indented(std::string_view lines, std::string_view indent) {
    std::string text;
    for (const char letter : lines) {
        if (letter != '\n' && (text.empty() || text.back() == '\n')) text += indent;
        text += letter;
    }
    return text;
}

}  // namespace gsplay::glsl::edit
