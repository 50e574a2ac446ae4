#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gsplay::glsl::edit {

/// Says why a stage's text cannot be edited safely.
struct Unsafe : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A name, a number or one other character, and the bytes of the file that it takes.
struct Lexeme {
    std::string text{};
    std::size_t begin = 0;
    std::size_t end = 0;
    bool in_directive = false;
};

struct Directive {
    std::string name{};
    std::size_t first = 0;  ///< Its `#`, among the lexemes.
    std::size_t end = 0;

    [[nodiscard]] bool opens() const { return name.starts_with("if"); }
    [[nodiscard]] bool is_conditional() const {
        return opens() || name == "elif" || name == "else" || name == "endif";
    }
};

/// One `#if` around a place: its directives up to the branch that the place is in.
using Condition = std::vector<const Directive*>;

/// A source file as it was saved, and the edits that wait to be made in it. Places are bytes of the unedited
/// text. New text is given with line feeds and four spaces, and gets the file's own line ends and indents.
class File {
public:
    /// A byte order mark is dropped, since `glslc` refuses it.
    explicit File(std::string_view saved);

    std::string bytes;
    std::vector<Lexeme> lexemes;
    std::vector<Directive> directives;

    /// Empty past either end.
    [[nodiscard]] std::string_view at(std::size_t lexeme) const;
    /// Lexemes with one space wherever there was any, or a comment.
    [[nodiscard]] std::string spelling(std::size_t first, std::size_t end) const;
    /// The lexemes that part the arguments of a call, from its `(` to its `)`. Empty where it is not closed.
    [[nodiscard]] std::vector<std::size_t> separators(std::size_t open) const;
    /// The file that a directive includes, as it is written.
    [[nodiscard]] std::optional<std::string> included(const Directive& directive) const;
    /// The outermost comes first.
    [[nodiscard]] std::vector<Condition> conditions_at(std::size_t lexeme) const;

    // A line runs on through block comments and continuations, and has its line end.
    [[nodiscard]] std::size_t line_begin(std::size_t lexeme) const;
    [[nodiscard]] std::size_t line_end(std::size_t lexeme) const;
    [[nodiscard]] bool starts_line(std::size_t lexeme) const;
    [[nodiscard]] bool ends_line(std::size_t lexeme) const;
    /// The beginning of the lines of comment that stand right above a lexeme, or else of its own line.
    [[nodiscard]] std::size_t comment_begin(std::size_t lexeme) const;
    [[nodiscard]] std::string indent(std::size_t lexeme) const;

    void replace(std::size_t begin, std::size_t end, std::string_view text);
    void insert(std::size_t place, std::string_view text) { replace(place, place, text); }
    void rename(std::size_t lexeme, std::string_view text);
    /// Puts whole lines above a lexeme, or above the comment that stands over it.
    void insert_above(std::size_t lexeme, std::string_view lines);
    void erase_lines(const Directive& directive);
    /// Erases a stretch, and returns it as it has been edited.
    std::string cut(std::size_t begin, std::size_t end);
    /// Throws `Unsafe` where edits overlap.
    [[nodiscard]] std::string edited() const;

private:
    struct Edit {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string text{};
    };

    std::size_t skip_comment(std::size_t from);
    [[nodiscard]] std::string with_edits(std::vector<Edit> edits, std::size_t begin, std::size_t end) const;

    std::vector<std::size_t> lines_{0};
    std::string newline_;
    std::string indent_;
    std::vector<Edit> edits_;
};

bool is_name(std::string_view text);

/// Each line that is not empty, further in.
std::string indented(std::string_view lines, std::string_view indent = "    ");

}  // namespace gsplay::glsl::edit
