#include "glsl/edit/stage_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/text/preprocessor.hpp"

namespace gsplay::glsl::edit {
namespace {

/// How often one file is read for a stage. Its guard has long since made it empty.
constexpr int most_readings = 8;

constexpr std::string_view branch_mark = "gsplay_branch";

std::string with_given_lines(const std::vector<ShaderSource>& shaders, std::string_view bytes) {
    File file(bytes);
    const bool has_version =
        !file.directives.empty() && file.directives[0].first == 0 && file.at(1) == "version";
    if (!shaders[0].given.empty()) file.insert(has_version ? file.line_end(0) : 0, shaders[0].given);
    for (std::size_t i = 1; i < shaders.size(); ++i) {
        if (shaders[i].given != shaders[0].given) throw Unsafe("the scene gives its files different defines");
        file.insert(file.bytes.size(),
                    fmt::format("\n#include \"{}\"\n", shaders[i].file.filename().string()));
    }
    return file.edited();
}

}  // namespace

/// The stage as the preprocessor gets it. Each token has a line to itself, which says where it came from.
struct StageFiles::Reading {
    /// The tokens between two directives.
    struct Branch {
        std::size_t begin = 0;
        std::size_t end = 0;
    };
    std::string text{};
    std::vector<Word> lines{};
    std::map<std::size_t, Branch> branches{};  ///< By the line of the mark that stands before each.
    std::map<std::size_t, int> readings{};
    std::set<std::size_t> open{};

    void add(std::string_view line, Word word = {}) {
        (text += line) += '\n';
        lines.push_back(std::move(word));
    }
};

StageFiles::StageFiles(const std::vector<ShaderSource>& shaders, const ReadFile& read)
    : stage(shaders[0].stage) {
    if (shaders.size() > 1 && !read(shaders[0].file))
        throw Unsafe("it has several parts, and Vulkan takes one");
    const std::string saved = read(shaders[0].file).value_or(shaders[0].text);
    add_file(shaders[0].file, saved, with_given_lines(shaders, saved));

    std::vector<ShaderSource::Inclusion> inclusions;
    for (const ShaderSource& shader : shaders) {
        inclusions.insert(inclusions.end(), shader.inclusions.begin(), shader.inclusions.end());
        if (&shader != shaders.data())
            inclusions.push_back({shaders[0].file, shader.file.filename().string(), shader.file});
    }
    for (const auto& [from, name, path] : inclusions) {
        auto index = static_cast<std::size_t>(std::ranges::find(origins_, path, &EditedFile::original) -
                                              origins_.begin());
        if (index == origins_.size()) {
            const std::string bytes = read(path).value_or("");
            add_file(path, bytes, bytes);
        }
    }
    for (const auto& [from, name, path] : inclusions) {
        // What the scene's prelude includes is now included by the main file.
        const auto includer = std::ranges::find(origins_, from, &EditedFile::original);
        (includer == origins_.end() ? origins_[0] : *includer)
            .includes.emplace(name,
                              std::ranges::find(origins_, path, &EditedFile::original) - origins_.begin());
    }

    Reading reading;
    reading.add("#version 450");
    reading.add("#define VULKAN 100");
    for (const auto& [macro, defined] : shaders[0].driver_macros)
        if (defined) reading.add(fmt::format("#define {} 1", macro));
    follow(0, std::nullopt, reading);
    find_statements(reading);
}

std::size_t StageFiles::add_file(const std::filesystem::path& path, std::string before,
                                 std::string_view text) {
    for (const Lexeme& lexeme : files.emplace_back(text).lexemes) ++counts_[lexeme.text];
    origins_.push_back({path, std::move(before)});
    return files.size() - 1;
}

void StageFiles::follow(std::size_t index, std::optional<std::size_t> in_main_file, Reading& reading) {
    if (++reading.readings[index] > most_readings || !reading.open.insert(index).second) return;
    File& file = files[index];
    const bool once = std::ranges::any_of(file.directives, [&](const Directive& directive) {
        return directive.name == "pragma" && file.at(directive.first + 2) == "once";
    });
    if (once) reading.add(fmt::format("#ifndef gsplay_once{}", index));
    if (once) reading.add(fmt::format("#define gsplay_once{}", index));

    std::size_t at = 0;
    const auto add_code = [&](std::size_t end) {
        if (at == end) return;
        const std::size_t mark = reading.lines.size();
        reading.add(branch_mark);
        for (; at < end; ++at)
            reading.add(file.at(at), {file.lexemes[at].text, &file, at, in_main_file.value_or(at)});
        reading.branches[mark] = {mark + 1, reading.lines.size()};
    };
    for (const Directive& directive : file.directives) {
        add_code(directive.first);
        at = directive.end;
        const auto included = origins_[index].includes.find(file.included(directive).value_or(""));
        if (included != origins_[index].includes.end())
            follow(included->second, in_main_file.value_or(directive.first), reading);
        else if (directive.is_conditional() || is_among(directive.name, "define undef"))
            reading.add(file.spelling(directive.first, directive.end));
    }
    add_code(file.lexemes.size());
    if (once) reading.add("#endif");
    reading.open.erase(index);
}

void StageFiles::find_statements(const Reading& reading) {
    std::vector<Word> words;
    std::set<std::pair<const File*, std::size_t>> seen;
    const auto is_new = [&](const Reading::Branch& branch) {
        return seen.emplace(reading.lines[branch.begin].file, reading.lines[branch.begin].lexeme).second;
    };
    std::map<std::size_t, int> depths{{0, 0}};
    int depth = 0;
    int previous = 0;
    for (const Token& token : preprocess(reading.text, {}).tokens) {
        const auto line = static_cast<std::size_t>(token.line - 1);
        if (token.is(branch_mark)) {
            if (reading.branches.contains(line)) is_new(reading.branches.at(line));
            continue;
        }
        Word word = reading.lines.at(line);
        word.text = token.text;
        word.first = std::exchange(previous, token.line) != token.line;
        if (!word.first) words.back().last = false;
        words.push_back(std::move(word));
        depths[line] = depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
    }
    statements = statements_in(words, stage, true);

    for (const auto& [mark, branch] : reading.branches) {
        if (!is_new(branch) || std::prev(depths.upper_bound(mark))->second != 0) continue;
        std::vector<Statement> found =
            statements_in({&reading.lines[branch.begin], &reading.lines[branch.end - 1] + 1}, stage, false);
        // A branch with a `main` of its own is another stage.
        if (std::ranges::none_of(
                found, [](const Statement& each) { return each.words[each.function].text == "main"; }))
            std::ranges::move(found, std::back_inserter(statements));
    }
    if (function("main") == nullptr) throw Unsafe("it has no main where VULKAN is defined");
}

const EditedFile& StageFiles::origin_of(const File& file) const {
    return origins_[std::ranges::find(files, &file, [](const File& each) { return &each; }) - files.begin()];
}

const std::filesystem::path& StageFiles::path_of(const File& file) const {
    return origin_of(file).original;
}

const File* StageFiles::included_by(const File& file, const Directive& directive) const {
    const auto found = origin_of(file).includes.find(file.included(directive).value_or(""));
    return found == origin_of(file).includes.end() ? nullptr : &files[found->second];
}

std::size_t StageFiles::count(std::string_view word) const {
    return mentions(word) ? counts_.find(word)->second : 0;
}

std::vector<std::pair<File*, std::size_t>> StageFiles::places_of(std::string_view word) {
    std::vector<std::pair<File*, std::size_t>> places;
    for (File& file : files)
        for (std::size_t i = 0; mentions(word) && i < file.lexemes.size(); ++i)
            if (file.at(i) == word) places.emplace_back(&file, i);
    return places;
}

const Statement* StageFiles::function(std::string_view name) const {
    const auto found = std::ranges::find_if(statements, [&](const Statement& each) {
        return each.active && each.function > 0 && each.words[each.function].text == name;
    });
    return found == statements.end() ? nullptr : &*found;
}

std::string StageFiles::free_name(std::string name) const {
    const std::string stem = name;
    for (int number = 2; mentions(name); ++number) name = stem + std::to_string(number);
    return name;
}

void StageFiles::rename_all(std::string_view word, std::string_view name) {
    for (const auto& [file, lexeme] : places_of(word)) file->rename(lexeme, name);
}

const Statement& StageFiles::first_with(const std::set<std::string>& words) const {
    for (const Statement& statement : statements)
        if (statement.active &&
            std::ranges::any_of(statement.words, [&](const Word& word) { return words.contains(word.text); }))
            return statement;
    return *function("main");
}

void StageFiles::declare_for(const std::set<std::string>& words, std::string_view lines) {
    // A branch that is not taken has no words within a function, but it has lexemes.
    const auto has_one = [&](const Statement& statement) {
        const Word& last = statement.words.back();
        for (std::size_t at = statement.words[0].lexeme; last.file == &statement.file() && at < last.lexeme;
             ++at)
            if (words.contains(last.file->lexemes[at].text)) return true;
        return false;
    };
    std::size_t place = first_with(words).words[0].in_main_file;
    for (const Statement& statement : statements)
        if (statement.words[0].in_main_file < place && has_one(statement))
            place = statement.words[0].in_main_file;

    // The lines must be there whichever branches are taken on the way to `main`.
    const std::vector<Condition> around = main_file().conditions_at(place);
    const std::vector<Condition> around_main =
        main_file().conditions_at(function("main")->words[0].in_main_file);
    const auto own = std::ranges::mismatch(around, around_main).in1;
    main_file().insert_above(own == around.end() ? place : own->front()->first, lines);
}

std::vector<EditedFile> StageFiles::result() const {
    std::vector<EditedFile> edited = origins_;
    for (std::size_t i = 0; i < files.size(); ++i) edited[i].text = files[i].edited();
    return edited;
}

}  // namespace gsplay::glsl::edit
