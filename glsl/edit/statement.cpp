#include "glsl/edit/statement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "glsl/text/tokens.hpp"

namespace gsplay::glsl::edit {
namespace {

/// The place after a word, or after the brackets that it opens.
std::size_t after(const std::vector<Word>& words, std::size_t at) {
    int depth = 0;
    do {
        depth += is_among(words[at].text, "( [ {") ? 1 : is_among(words[at].text, ") ] }") ? -1 : 0;
    } while (++at < words.size() && depth > 0);
    return at;
}

void read_qualifiers(Statement& statement, Stage stage) {
    const std::vector<Word>& words = statement.words;
    for (std::size_t& at = statement.type; at + 1 < words.size(); ++at) {
        const std::string& text = words[at].text;
        if (text == "layout")
            at = std::min(after(words, at + 1), words.size() - 1) - 1;
        else if (is_among(text, "in out uniform"))
            statement.storage = text;
        else if (is_among(text, "attribute varying"))
            statement.storage = text == "attribute" || stage == Stage::fragment ? "in" : "out";
        else if (!is_among(text,
                           "const flat smooth noperspective centroid sample patch invariant precise highp "
                           "mediump lowp"))
            return;
    }
}

void read_declarators(Statement& statement) {
    const std::vector<Word>& words = statement.words;
    std::size_t at = statement.type + 1;
    if (words[statement.type].text == "struct" && is_name(words.at(at).text)) ++at;
    statement.is_block = at < words.size() && words[at].text == "{" && words[statement.type].text != "struct";
    while (at < words.size() && is_among(words[at].text, "{ [")) at = after(words, at);
    while (at + 1 < words.size() && is_name(words[at].text)) {
        if (words[at + 1].text == "(") {
            if (words.back().text == "}") statement.function = at;
            return;
        }
        Statement::Declarator declarator{at, at, at};
        for (; at + 1 < words.size() && words[at].text != ","; at = after(words, at))
            if (words[at].text == "=" && declarator.initialiser == declarator.name)
                declarator.initialiser = at;
        declarator.end = std::min(at++, words.size() - 1);
        if (declarator.initialiser == declarator.name) declarator.initialiser = declarator.end;
        statement.declarators.push_back(declarator);
    }
}

}  // namespace

const Lexeme& Word::own() const {
    if (!first || !last)
        throw Unsafe(fmt::format("the macro {} makes a '{}' that has to change", file->at(lexeme), text));
    return file->lexemes[lexeme];
}

std::optional<std::size_t> Statement::layout(std::string_view word) const {
    for (std::size_t at = 1; at < type; ++at)
        if (words[at].text == word && is_among(words[at - 1].text, "( ,")) return at;
    return std::nullopt;
}

std::optional<std::uint32_t> Statement::layout_number(std::string_view word) const {
    const std::optional<std::size_t> at = layout(word);
    if (!at || *at + 3 >= type || !is_among(words[*at + 3].text, ") ,")) return std::nullopt;
    const std::string& text = words[*at + 2].text;
    std::uint32_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
        return std::nullopt;
    return number;
}

bool Statement::has_sampler_type() const {
    return !is_block && words[type].text.find("sampler") <= 1 &&
           words[type].text.find_first_of("123BC") == words[type].text.find("sampler") + 7;
}

std::vector<Statement> Statement::members() const {
    const auto open = std::ranges::find(words, "{", &Word::text);
    if (open == words.end()) return {};
    return statements_in({open + 1, std::ranges::find(open, words.end(), "}", &Word::text)}, Stage::vertex,
                         active);
}

void Statement::erase() const {
    const std::size_t first = words[0].lexeme;
    const Word& last = words.back();
    if (!words[0].first || last.file != &file())
        throw Unsafe(fmt::format("the macro {} makes several declarations", file().at(first)));
    if (file().starts_line(first) && file().ends_line(last.lexeme))
        file().cut(file().line_begin(first), file().line_end(last.lexeme));
    else
        file().cut(file().lexemes[first].begin, last.own().end);
}

void Statement::add_layouts(const std::vector<std::string>& layouts) const {
    const auto is_written = [](const Word& word) { return word.file->at(word.lexeme) == word.text; };
    const Word& start = words[0];
    const auto close = std::find_if(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(type),
                                    [](const Word& word) { return word.text == ")"; });
    if (close->text == ")" && is_written(*close)) {
        close->file->insert(close->own().begin, ", " + layouts[0]);
    } else if (start.first) {
        file().insert(file().lexemes[start.lexeme].begin, fmt::format("layout({}) ", layouts[0]));
    } else {
        throw Unsafe(fmt::format("the macro {} makes several declarations", file().at(start.lexeme)));
    }

    for (std::size_t i = 1; i < layouts.size(); ++i) {
        std::string head;
        for (std::size_t at = 0; at < declarators[0].name; ++at) {
            const std::string& text = words[at].text;
            head += (is_among(text, "attribute varying") ? storage : text) + " ";
        }
        const Word& comma = words[declarators[i - 1].end];
        const std::size_t next = comma.file->lexemes[comma.lexeme + 1].begin;
        const std::size_t end = std::min(comma.file->bytes.find_first_not_of(" \t", comma.own().end), next);
        comma.file->replace(comma.own().begin, end,
                            fmt::format(";\n{}layout({}) {}", file().indent(start.lexeme), layouts[i], head));
    }
}

std::vector<Statement> statements_in(const std::vector<Word>& words, Stage stage, bool active) {
    std::vector<Statement> statements;
    for (std::size_t begin = 0, at = 0; at < words.size();) {
        const bool is_body = words[at].text == "{" && at > 0 && words[at - 1].text == ")";
        const bool ends = is_body || words[at].text == ";";
        at = after(words, at);
        if (!ends) continue;
        if (at - begin > 1 && is_among(words[at - 1].text, "; }")) {
            Statement& statement = statements.emplace_back();
            statement.words.assign(&words[begin], &words[at - 1] + 1);
            statement.active = active;
            read_qualifiers(statement, stage);
            read_declarators(statement);
        }
        begin = at;
    }
    return statements;
}

}  // namespace gsplay::glsl::edit
