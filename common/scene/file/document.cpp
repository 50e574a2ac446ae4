#include "common/scene/file/document.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>

#include "common/base/limits.hpp"
#include "common/base/utf16.hpp"

namespace gsplay::scene {
namespace {

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(text.substr(0, end > 0 && text[end - 1] == '\r' ? end - 1 : end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

Location line_of(const SourceText& source, std::size_t line) {
    return Value{.line = static_cast<int>(line), .source = &source}.where();
}

[[noreturn]] void refuse_nesting(const Location& where) {
    refuse("past-limit", where,
           fmt::format("lists and tables are nested deeper than the limit of {}", limits::nesting));
}

/// The place of the last character of the string or comment that starts at `start`.
std::size_t end_of_quoted(std::string_view text, std::size_t start) {
    const char quote = text[start];
    if (quote == '#') return std::min(text.find('\n', start), text.size()) - 1;
    const std::string closing(text.substr(start, 3) == std::string(3, quote) ? 3 : 1, quote);
    std::size_t at = start + closing.size();
    while (at < text.size() && !text.substr(at).starts_with(closing))
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    at += closing.size() - 1;
    while (closing.size() == 3 && at + 1 < text.size() && text[at + 1] == quote) ++at;
    return at;
}

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
void check_depth(const SourceText& source) {
    const std::string_view text = source.text;
    int dots = 0;
    int brackets = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '#' || letter == '"' || letter == '\'') at = end_of_quoted(text, at);
        if (letter == ',' || letter == '=' || letter == '\n') dots = 0;
        if (letter == ']' || letter == '}') --brackets;
        if ((letter == '.' && ++dots > limits::nesting) ||
            ((letter == '[' || letter == '{') && ++brackets > limits::nesting))
            refuse_nesting(line_of(source, 1 + std::ranges::count(text.substr(0, at), '\n')));
    }
}

Value to_value(const toml::node& node, const SourceText* source, int depth) {
    Value value{.line = static_cast<int>(node.source().begin.line), .source = source};
    if (depth > limits::nesting) refuse_nesting(value.where());
    if (const toml::table* table = node.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> members;
        for (const auto& [key, member] : *table) members.emplace_back(&key, &member);
        std::ranges::sort(members, [](const auto& a, const auto& b) {
            return a.first->source().begin < b.first->source().begin;
        });
        for (const auto& [key, member] : members)
            value.items.emplace_back(to_value(*member, source, depth + 1)).key = key->str();
    } else if (const toml::array* array = node.as_array()) {
        value.kind = Value::Kind::list;
        value.items.reserve(array->size());
        for (const toml::node& item : *array) value.items.push_back(to_value(item, source, depth + 1));
    } else if (node.is_string()) {
        value.kind = Value::Kind::text;
        value.text = node.as_string()->get();
    } else if (node.is_boolean()) {
        value.kind = Value::Kind::boolean;
        value.number = node.as_boolean()->get() ? 1 : 0;
    } else if (node.is_number()) {
        value.kind = Value::Kind::number;
        value.written_as_real = !node.is_integer();
        value.number = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                         : node.as_floating_point()->get();
    } else {
        refuse("wrong-type", value.where(), "a scene takes no dates or times", "Put text in quotes.");
    }
    return value;
}

/// For the habits that GLSL, Windows and word processors bring to TOML.
std::string syntax_remedy(std::string_view description, std::string_view line) {
    const auto said = [&](std::string_view part) { return description.find(part) != std::string::npos; };
    const auto holds = [&](std::string_view part) { return line.find(part) != std::string::npos; };
    if (said("utf-8")) return "Save the scene as UTF-8.";
    if (said("escape")) return "Write paths with / and not \\.";
    if (holds("\u201c") || holds("\u201d") || holds("\u2018")) return "Use straight quotes: \".";
    if (holds("\u00a0") || holds("\u3000"))
        return "This line holds a no-break or wide space: use a plain one.";
    if (holds("\u2212") || holds("\u2013")) return "This line holds a dash where a plain - belongs.";
    if (holds("//")) return "A comment starts with #.";
    if (said("'\\r'") || said("carriage")) return "Save the scene with LF or CRLF line ends.";
    if (said("floating-point") || said("'.'"))
        return "Write numbers as 0.5 and 1.0: with digits on both sides of the point, and no f.";
    if (said("value type")) return "Text needs quotes, and lists need [ ].";
    return {};
}

/// Numbers as GLSL programmers type them, between commas or spaces: ".5, 1., 2.0f".
std::optional<Value> loose_numbers(std::string_view text) {
    std::vector<Value> numbers;
    while (text.find_first_not_of(", ") != std::string::npos) {
        text.remove_prefix(text.find_first_not_of(", "));
        double number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc()) return std::nullopt;
        text.remove_prefix(end - text.data());
        if (text.starts_with('f')) text.remove_prefix(1);
        if (!text.empty() && text[0] != ',' && text[0] != ' ') return std::nullopt;
        numbers.push_back(number_value(number));
    }
    if (numbers.empty()) return std::nullopt;
    return numbers.size() == 1 ? numbers[0] : list_value(std::move(numbers));
}

}  // namespace

std::shared_ptr<Document> parse_document(std::string text, const std::filesystem::path& file) {
    text = from_utf16(std::move(text));
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") || text.find('\0') < 4)
        refuse("not-utf8", {file, 1}, "the scene is broken or unmarked UTF-16, or no text at all",
               "Save the scene as UTF-8.");
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);

    auto document = std::make_shared<Document>();
    SourceText& source = document->source;
    source.file = file;
    source.text = std::move(text);
    source.lines = split_lines(source.text);
    check_depth(source);
    try {
        document->root = to_value(toml::parse(source.text), &source, 0);
    } catch (const toml::parse_error& error) {
        const Location where =
            line_of(source, std::min<std::size_t>(error.source().begin.line, source.lines.size()));
        refuse("toml-syntax", where, std::string(error.description()),
               syntax_remedy(error.description(), where.text));
    }
    document->root.line = 0;
    return document;
}

Value parse_option_value(std::string_view text) {
    if (text.starts_with('@')) return text_value(std::string(text));
    if (text.ends_with(')')) return text_value(fmt::format("@{}", text.substr(text.find_first_not_of(' '))));
    if (std::optional<Value> numbers = loose_numbers(text)) return *numbers;
    const SourceText line{.text = fmt::format("value = [{}]", text)};
    check_depth(line);
    try {
        Value root = to_value(toml::parse(line.text), nullptr, 0);
        Value& list = root.items.front();
        if (root.items.size() == 1 && !list.items.empty())
            return list.items.size() == 1 ? list.items[0] : list;
    } catch (const toml::parse_error&) {
        // The refusal below says what is wanted better than TOML's words would.
    }
    refuse("bad-usage", {}, fmt::format("--set cannot read the value '{}'", text),
           "Give a number, true or false, a list such as 1,0.5,0 or [[1,0],[0,1]], or an @expression.");
}

}  // namespace gsplay::scene
