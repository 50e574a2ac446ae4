#include <fmt/core.h>

#include <algorithm>

#include "glsl/edit/route.hpp"
#include "glsl/text/tokens.hpp"

namespace gsplay::glsl::edit {
namespace {

/// Erases words, and the space after them.
void erase_words(const Statement& statement, std::size_t first, std::size_t end) {
    if (first == end) return;
    const Word& from = statement.words[first];
    const Word& to = statement.words[end];
    if (!from.first || !to.first || from.file != to.file)
        throw Unsafe(
            fmt::format("the macro {} makes a declaration that has to change", from.file->at(from.lexeme)));
    from.file->cut(from.file->lexemes[from.lexeme].begin, to.file->lexemes[to.lexeme].begin);
}

/// Makes a variable like any other of an input or output, and a struct of a block.
void make_plain(const Statement& statement, int corners) {
    const std::vector<Word>& words = statement.words;
    const bool is_built_in =
        words[statement.type].text == "gl_PerVertex" ||
        (!statement.declarators.empty() && statement.name(statement.declarators[0]).starts_with("gl_"));
    if (is_built_in || (statement.declarators.empty() && !statement.is_block)) return statement.erase();

    for (std::size_t i = 0; corners > 0 && statement.storage == "in" && i < statement.declarators.size();
         ++i) {
        std::size_t open = statement.declarators[i].name + 1;
        if (words[open].text != "[" && i == 0) open = statement.type + 1;
        if (words[open].text == "[" && words[open + 1].text == "]")
            words[open].file->insert(words[open].own().end, std::to_string(corners));
    }
    if (!statement.is_block) return erase_words(statement, 0, statement.type);
    for (const Statement& member : statement.members()) erase_words(member, 0, member.type);
    const Word& brace = words[statement.type + 1];
    File& file = statement.file();
    if (!statement.declarators.empty()) {
        file.cut(file.lexemes[words[0].lexeme].begin, words[statement.type].own().end);
        return file.insert(file.lexemes[words[0].lexeme].begin, "struct");
    }
    Statement{.words = {words.begin(), words.begin() + (&brace - words.data()) + 1}}.erase();
    Statement{.words = {words.end() - 2, words.end()}}.erase();
}

/// The global names that a statement brings.
std::vector<std::string> names_in(const Statement& statement) {
    std::vector<std::string> names;
    if (statement.function > 0) names.push_back(statement.words[statement.function].text);
    if (statement.words[statement.type].text == "struct" && is_name(statement.words[statement.type + 1].text))
        names.push_back(statement.words[statement.type + 1].text);
    for (const Statement::Declarator& each : statement.declarators) names.push_back(statement.name(each));
    if (statement.is_block && statement.declarators.empty())
        for (const Statement& member : statement.members())
            std::ranges::move(names_in(member), std::back_inserter(names));
    std::erase_if(names, [](const std::string& name) { return name == "main" || name.starts_with("gl_"); });
    return names;
}

bool is_in(const StageFiles& text, const std::filesystem::path& path) {
    return std::any_of(text.files.begin() + 1, text.files.end(),
                       [&](const File& file) { return text.path_of(file) == path; });
}

/// Takes out of a uniform's declaration the names that are known.
void erase_known(const Statement& statement, const std::set<std::string>& known) {
    std::vector<bool> stays;
    for (const Statement::Declarator& each : statement.declarators)
        stays.push_back(!known.contains(statement.name(each)));
    for (std::size_t i = 0; i < stays.size(); ++i) {
        if (stays[i]) continue;
        const bool is_last =
            std::find(stays.begin() + static_cast<std::ptrdiff_t>(i), stays.end(), true) == stays.end();
        const Statement::Declarator& each = statement.declarators[i];
        erase_words(statement, each.name - (is_last ? 1 : 0), each.end + (is_last ? 0 : 1));
    }
}

/// Members of structs and of named blocks keep their names.
void rename_global(Shader& shader, const std::string& name, const std::string& now) {
    std::set<std::pair<const File*, std::size_t>> members;
    for (const Statement& statement : shader.text.statements) {
        if (statement.function > 0 || (statement.is_block && statement.declarators.empty())) continue;
        bool within = false;
        for (std::size_t at = 0; at + 1 < statement.words.size(); ++at) {
            const Word& word = statement.words[at];
            within = word.text == "{" || (within && word.text != "}");
            if (within && is_among(statement.words[at + 1].text, "; , ["))
                members.emplace(word.file, word.lexeme);
        }
    }
    for (const auto& [file, at] : shader.text.places_of(name))
        if (file->at(at - 1) != "." && !members.contains({file, at})) file->rename(at, now);
    shader.renamed_globals[name] = now;
}

}  // namespace

std::set<std::string> global_names(const StageFiles& text) {
    std::set<std::string> names;
    for (const Statement& statement : text.statements) {
        for (std::string& name : names_in(statement)) names.insert(std::move(name));
        if (statement.is_block && statement.storage == "uniform")
            names.insert(statement.words[statement.type].text);
    }
    for (const File& file : text.files)
        for (const Directive& directive : file.directives)
            if (directive.name == "define") names.emplace(file.at(directive.first + 2));
    return names;
}

void share_one_scope(Shader& vertex, Shader& geometry) {
    std::set<std::string> uniforms;
    std::set<std::string> own;
    std::set<std::vector<std::string>> sayings;
    const auto saying = [](const Statement& statement) {
        std::vector<std::string> words;
        for (const Word& word : statement.words) words.push_back(word.text);
        return words;
    };
    for (const Statement& statement : vertex.text.statements) {
        if (!statement.active) continue;
        for (const std::string& name : names_in(statement))
            (statement.storage == "uniform" ? uniforms : own).insert(name);
        if (statement.storage == "uniform" || is_among(statement.words[0].text, "struct const"))
            sayings.insert(saying(statement));
    }

    std::set<std::string> clashes;
    std::erase_if(geometry.text.statements, [&](const Statement& statement) {
        if (!statement.active) return false;
        if (is_in(vertex.text, geometry.text.path_of(statement.file()))) return false;
        const std::vector<std::string> names = names_in(statement);
        const auto is_known = [&](const std::string& name) { return uniforms.contains(name); };
        if (sayings.contains(saying(statement)) ||
            (statement.storage == "uniform" && !names.empty() && std::ranges::all_of(names, is_known))) {
            statement.erase();
            return true;
        }
        if (statement.storage == "uniform") erase_known(statement, uniforms);
        std::ranges::copy_if(names, std::inserter(clashes, clashes.end()),
                             [&](const std::string& name) { return own.contains(name); });
        return false;
    });
    for (const std::string& name : clashes)
        rename_global(vertex, name, geometry.text.free_name(vertex.text.free_name("vs_" + name)));

    // A file with no guard must not come twice.
    for (File& file : geometry.text.files)
        for (const Directive& directive : file.directives)
            if (const File* included = geometry.text.included_by(file, directive);
                included != nullptr && is_in(vertex.text, geometry.text.path_of(*included)) &&
                !is_in(vertex.text, geometry.text.path_of(file)) &&
                (included->at(0) != "#" || !is_among(included->at(1), "pragma ifndef if")))
                file.erase_lines(directive);
}

std::string make_function(Shader& shader, int corners) {
    std::string resets;
    for (const Statement& statement : shader.text.statements) {
        if (is_among(statement.storage, "in out") ||
            (statement.words[0].text == "invariant" && statement.storage.empty())) {
            make_plain(statement, corners);
        } else if (statement.active && statement.storage.empty() &&
                   std::ranges::count(statement.words, "const", &Word::text) == 0) {
            for (const Statement::Declarator& each : statement.declarators) {
                if (each.initialiser == each.end) continue;
                resets += shader.global(statement.name(each));
                for (std::size_t at = each.initialiser; at < each.end; ++at)
                    resets += (is_among(statement.words[at].text, "( ) , .") ||
                                       is_among(statement.words[at - 1].text, "( .")
                                   ? ""
                                   : " ") +
                              (statement.words[at - 1].text == "." ? statement.words[at].text
                                                                   : shader.global(statement.words[at].text));
                resets += ";\n";
            }
        }
    }
    return resets;
}

}  // namespace gsplay::glsl::edit
