#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "glsl/edit/edit.hpp"
#include "glsl/edit/statement.hpp"

namespace gsplay::glsl::edit {

/// The files of one stage, read as `glslc` will read them. Edits are made through its files.
class StageFiles {
public:
    /// The first shader is the main file. It gets what the scene puts before it, and includes the others.
    StageFiles(const std::vector<ShaderSource>& shaders, const ReadFile& read);
    StageFiles(const StageFiles&) = delete;
    StageFiles& operator=(const StageFiles&) = delete;

    Stage stage;
    std::deque<File> files;
    /// The active ones in the compiler's order, and then those of branches that other defines would take.
    std::vector<Statement> statements;

    File& main_file() { return files[0]; }
    [[nodiscard]] const std::filesystem::path& path_of(const File& file) const;
    /// Null for any other directive, and where the file was not found.
    [[nodiscard]] const File* included_by(const File& file, const Directive& directive) const;
    /// Whether a word stands anywhere outside comments.
    [[nodiscard]] bool mentions(std::string_view word) const { return counts_.contains(word); }
    [[nodiscard]] std::size_t count(std::string_view word) const;
    /// Where a word stands, in any branch or macro.
    std::vector<std::pair<File*, std::size_t>> places_of(std::string_view word);
    /// Null where the stage defines none of that name.
    [[nodiscard]] const Statement* function(std::string_view name) const;
    /// The name, made longer where the stage has it already.
    [[nodiscard]] std::string free_name(std::string name) const;
    void rename_all(std::string_view word, std::string_view name);
    /// The first active statement that has one of the words, or else `main`.
    [[nodiscard]] const Statement& first_with(const std::set<std::string>& words) const;
    /// Puts lines into the main file ahead of the first use of one of the words, in any branch.
    void declare_for(const std::set<std::string>& words, std::string_view lines);

    [[nodiscard]] std::vector<EditedFile> result() const;

private:
    struct Reading;
    [[nodiscard]] const EditedFile& origin_of(const File& file) const;
    std::size_t add_file(const std::filesystem::path& path, std::string before, std::string_view text);
    void follow(std::size_t file, std::optional<std::size_t> in_main_file, Reading& reading);
    void find_statements(const Reading& reading);

    std::vector<EditedFile> origins_;
    std::map<std::string, std::size_t, std::less<>> counts_;
};

}  // namespace gsplay::glsl::edit
