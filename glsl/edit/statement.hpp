#pragma once

#include "common/shader/program.hpp"
#include "glsl/edit/file.hpp"

namespace gsplay::glsl::edit {

/// A token as the compiler sees it, and the lexeme that it comes from: itself, or the name of a macro.
struct Word {
    std::string text{};
    File* file = nullptr;
    std::size_t lexeme = 0;
    std::size_t in_main_file = 0;  ///< That lexeme, or the `#include` that leads to it.
    bool first = true;             ///< Of the tokens that the lexeme gives.
    bool last = true;

    /// The lexeme, where it stands for this token alone. Throws `Unsafe` for a part of a macro.
    [[nodiscard]] const Lexeme& own() const;
};

/// A declaration or a function, outside all functions. Numbers are places in `words`.
struct Statement {
    /// One of the names that it declares.
    struct Declarator {
        std::size_t name = 0;
        std::size_t initialiser = 0;  ///< Its `=`, or else `end`.
        std::size_t end = 0;          ///< The `,` or `;` after it.
    };

    std::vector<Word> words{};
    bool active = true;     ///< Otherwise it is in a branch of an `#if` that is not taken, and as written.
    std::string storage{};  ///< "in", "out", "uniform" or empty.
    std::size_t type = 0;   ///< After the qualifiers. A block has its name here.
    bool is_block = false;
    std::size_t function = 0;  ///< The name of the function that it defines, or 0.
    std::vector<Declarator> declarators{};

    [[nodiscard]] File& file() const { return *words[0].file; }
    [[nodiscard]] const std::string& name(const Declarator& declarator) const {
        return words[declarator.name].text;
    }
    /// Where a word stands within `layout(...)`.
    [[nodiscard]] std::optional<std::size_t> layout(std::string_view word) const;
    /// The value that the layout gives a word, where that is a plain number.
    [[nodiscard]] std::optional<std::uint32_t> layout_number(std::string_view word) const;
    [[nodiscard]] bool has_sampler_type() const;
    [[nodiscard]] bool is_sampler() const { return storage == "uniform" && has_sampler_type(); }
    /// Those of a struct or a block.
    [[nodiscard]] std::vector<Statement> members() const;

    /// Adds to the layout of each declarator, or of the block. Several declarators become a statement each.
    void add_layouts(const std::vector<std::string>& layouts) const;
    /// With its lines, where it has them to itself.
    void erase() const;
};

/// Leaves out what is not finished.
std::vector<Statement> statements_in(const std::vector<Word>& words, Stage stage, bool active);

}  // namespace gsplay::glsl::edit
