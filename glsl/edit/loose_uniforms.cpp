#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "common/shader/lines.hpp"
#include "glsl/edit/steps.hpp"
#include "glsl/text/tokens.hpp"

namespace gsplay::glsl::edit {
namespace {

struct Member {
    const Statement* statement;
    std::size_t first;
    std::size_t last;
    std::vector<Condition> conditions;
};

/// The first member stays where it is, and the others join it.
using Block = std::vector<Member>;

bool is_loose(const Statement& statement) {
    return statement.storage == "uniform" && !statement.is_block && !statement.is_sampler() &&
           !statement.declarators.empty();
}

bool is_language_word(std::string_view word) {
    if (is_among(word,
                 "uniform highp mediump lowp float int uint bool double if ifdef ifndef elif else defined"))
        return true;
    return (word.find("vec") <= 1 || word.find("mat") <= 1) && word.size() <= 7 &&
           is_among(word.substr(word.size() - 1), "2 3 4");
}

class Gatherer {
public:
    Gatherer(StageFiles& text, File& file) : text_(text), file_(file), moves_(file.lexemes.size()) {
        for (const Statement& statement : text.statements) {
            if (!is_loose(statement) || &statement.file() != &file) continue;
            const Member member{&statement, statement.words[0].lexeme, statement.words.back().lexeme,
                                file.conditions_at(statement.words[0].lexeme)};
            if (!statement.words[0].first || statement.words.back().file != &file ||
                file.conditions_at(member.last) != member.conditions)
                throw Unsafe("a uniform's declaration is split by a directive or a macro");
            std::fill_n(moves_.begin() + static_cast<std::ptrdiff_t>(member.first),
                        member.last - member.first + 1, true);
            members_.push_back(member);
        }
        std::ranges::sort(members_, {},
                          [](const Member& each) { return std::pair(each.conditions.size(), each.first); });
    }

    void gather(Bindings& bindings, std::set<std::string>& names) {
        std::vector<Block> blocks;
        for (const Member& member : members_) {
            const auto block =
                std::ranges::find_if(blocks, [&](const Block& each) { return may_join(member, each[0]); });
            (block == blocks.end() ? blocks.emplace_back() : *block).push_back(member);
        }
        std::set<const Directive*> left;
        for (Block& block : blocks) {
            std::string name = text_.free_name(block_name());
            for (int number = 2; !names.insert(name).second; ++number)
                name = block_name() + std::to_string(number);
            write(block, fmt::format("layout({}) uniform {}", bindings.layout("block " + name), name), left);
        }
        for (const Directive* opening : left) erase_if_emptied(opening, blocks);
    }

private:
    /// "VertexUniforms", or "LightUniforms" in light.glsl.
    [[nodiscard]] std::string block_name() const {
        const std::string words = &file_ == &text_.main_file() ? std::string(name_of(text_.stage))
                                                               : text_.path_of(file_).stem().string();
        std::string name;
        bool starts_word = true;
        for (const unsigned char letter : words) {
            const bool kept =
                letter < 0x80 && (name.empty() ? std::isalpha(letter) : std::isalnum(letter)) != 0;
            if (kept) name += static_cast<char>(starts_word ? std::toupper(letter) : letter);
            starts_word = !kept;
        }
        return (name.empty() ? "Included" : name) + "Uniforms";
    }

    /// Nothing on the way may declare what the member needs, or need the member.
    [[nodiscard]] bool may_join(const Member& member, const Member& anchor) const {
        if (!std::equal(anchor.conditions.begin(), anchor.conditions.end(), member.conditions.begin()))
            return false;
        const bool rises = member.first > anchor.first;
        std::set<std::string_view> names;
        for (std::size_t at = member.first; at < member.last; ++at) names.insert(file_.at(at));
        for (std::size_t level = anchor.conditions.size(); level < member.conditions.size(); ++level)
            for (const Directive* directive : member.conditions[level])
                for (std::size_t at = directive->first; at < directive->end; ++at) names.insert(file_.at(at));
        const Statement& statement = *member.statement;
        for (const Statement::Declarator& each : statement.declarators) {
            if (rises) names.erase(statement.name(each));
            for (std::size_t at = each.initialiser; at < each.end; ++at)
                names.erase(statement.words[at].text);
        }
        std::erase_if(names, [](std::string_view word) { return !is_name(word) || is_language_word(word); });

        for (std::size_t at = std::min(member.first, anchor.first); at < std::max(member.first, anchor.first);
             ++at) {
            const bool in_directive = file_.lexemes[at].in_directive;
            if (in_directive && file_.at(at) == "include" && !names.empty()) return false;
            if (!moves_[at] && names.contains(file_.at(at)) &&
                (!in_directive || is_among(file_.at(at - 1), "define undef")))
                return false;
        }
        return true;
    }

    void write(Block block, const std::string& head, std::set<const Directive*>& left) {
        const Member anchor = block[0];
        std::ranges::sort(block, {}, &Member::first);
        std::string body;
        std::vector<Condition> open = anchor.conditions;
        for (std::size_t i = 0; i < block.size(); ++i) {
            body += turn_to(open, block[i].conditions, left);
            const bool follows = i > 0 && block[i - 1].last + 1 == block[i].first;
            body += cut_member(block[i], follows, block[i].first == anchor.first);
        }
        body += turn_to(open, anchor.conditions, left);
        const bool alone = stands_alone(anchor);
        file_.insert(alone ? file_.line_begin(anchor.first) : file_.lexemes[anchor.first].begin,
                     fmt::format("{0}{1} {{\n{2}{0}}};{3}", alone ? file_.indent(anchor.first) : "", head,
                                 body, alone ? "\n" : ""));
    }

    /// The directives that lead from one branch to another.
    std::string turn_to(std::vector<Condition>& open, const std::vector<Condition>& wanted,
                        std::set<const Directive*>& left) const {
        std::string lines;
        const auto leads_there = [&] {
            const std::size_t last = open.size() - 1;
            return last < wanted.size() && open[last][0] == wanted[last][0];
        };
        for (; !open.empty() && !leads_there(); open.pop_back()) lines += "#endif\n";
        for (std::size_t level = open.empty() ? 0 : open.size() - 1; level < wanted.size(); ++level) {
            if (level == open.size()) left.insert(wanted[level][0]);
            for (std::size_t i = level < open.size() ? open[level].size() : 0; i < wanted[level].size(); ++i)
                lines += file_.spelling(wanted[level][i]->first, wanted[level][i]->end) + "\n";
        }
        open = wanted;
        return lines;
    }

    [[nodiscard]] bool stands_alone(const Member& member) const {
        return file_.starts_line(member.first) && file_.ends_line(member.last);
    }

    /// Its lines, with their comments. A block has no initialisers, so the value stays as a comment.
    std::string cut_member(const Member& member, bool follows, bool is_anchor) {
        const Statement& statement = *member.statement;
        const auto erase = [&](std::size_t first, std::size_t end) {
            file_.cut(statement.words[first].own().begin, file_.lexemes[statement.words[end].lexeme].begin);
        };
        const auto storage = static_cast<std::size_t>(
            std::ranges::find(statement.words, "uniform", &Word::text) - statement.words.begin());
        (void)statement.words[storage].own();
        erase(statement.layout("location") ? 0 : storage, storage + 1);

        std::string values;
        for (const Statement::Declarator& each : statement.declarators) {
            if (each.initialiser == each.end) continue;
            const std::size_t equals = statement.words[each.initialiser].lexeme;
            (void)statement.words[each.initialiser].own();
            const std::string value = file_.spelling(equals + 1, statement.words[each.end].lexeme);
            values += (values.empty() ? "" : ", ") +
                      (statement.declarators.size() > 1 ? statement.name(each) + " = " : "") + value;
            file_.cut(file_.lexemes[equals - 1].end, statement.words[each.end].own().begin);
        }

        const bool alone = stands_alone(member);
        std::size_t begin = alone ? file_.line_begin(member.first) : file_.lexemes[member.first].begin;
        std::size_t end = alone ? file_.line_end(member.last) : statement.words.back().own().end;
        if (alone && !is_anchor)
            begin = follows ? file_.line_end(member.first - 1) : file_.comment_begin(member.first);
        std::string lines = file_.cut(begin, end);
        if (!values.empty()) {
            const std::size_t comment = lines.find("//", lines.rfind('\n', lines.size() - 2) + 1);
            lines.insert(lines.size() - 1,
                         (comment == std::string::npos ? "  // initially " : "; initially ") + values);
        }
        return indented(lines);
    }

    /// Takes out an `#if` that has nothing left in it.
    void erase_if_emptied(const Directive* opening, const std::vector<Block>& blocks) {
        std::vector<const Directive*> own;
        int depth = 0;
        for (const Directive* each = opening; own.empty() || depth > 0; ++each) {
            if (!each->is_conditional()) return;
            depth += each->opens() ? 1 : each->name == "endif" ? -1 : 0;
            own.push_back(each);
        }
        for (std::size_t at = opening->first; at < own.back()->first; ++at)
            if (!file_.lexemes[at].in_directive &&
                (!moves_[at] ||
                 std::ranges::any_of(blocks, [&](const Block& each) { return each[0].first == at; })))
                return;
        for (const Directive* each : own)
            if (erased_.insert(each).second) file_.erase_lines(*each);
    }

    StageFiles& text_;
    File& file_;
    std::vector<bool> moves_;  ///< For each lexeme.
    std::vector<Member> members_;
    std::set<const Directive*> erased_;
};

}  // namespace

void gather_loose_uniforms(Shader& shader, Bindings& bindings) {
    // Included files come first, so that programs tend to agree on their bindings and can share them.
    std::set<std::string> names;
    for (std::size_t i = 1; i <= shader.text.files.size(); ++i)
        Gatherer(shader.text, shader.text.files[i % shader.text.files.size()]).gather(bindings, names);
}

}  // namespace gsplay::glsl::edit
