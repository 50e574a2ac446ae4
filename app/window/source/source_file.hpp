#pragma once

#include <filesystem>
#include <optional>

#include "app/window/source/highlight.hpp"
#include "app/window/source/text.hpp"

namespace gsplay::window {

/// A file in the source pane, with what has been typed into it. Text that is not saved is also kept in a
/// draft, NAME.unsaved, so that it outlasts the window however that ends.
class SourceFile {
public:
    /// Reads the file. Its drafts go into `draft_folder`.
    SourceFile(std::filesystem::path file, std::filesystem::path draft_folder);
    /// A text that has no file, and cannot be changed.
    SourceFile(std::filesystem::path name, std::string_view text, std::string why_read_only);
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    /// Views of `text`.
    [[nodiscard]] const std::vector<std::string_view>& lines() const { return lines_; }
    /// For each byte of `text`.
    [[nodiscard]] const std::vector<Syntax>& syntax() const { return syntax_; }
    /// Where a line of the saved file stands in `text`, or 0.
    [[nodiscard]] int line_now(int saved_line) const { return change_.new_line(saved_line); }
    /// It rises whenever `text` changes other than by typing.
    [[nodiscard]] int revision() const { return revision_; }
    /// Empty for a file that takes typing.
    [[nodiscard]] const std::string& why_read_only() const { return why_read_only_; }

    [[nodiscard]] bool edited() const { return text_ != saved_text_; }
    /// The file has been changed outside since the typing began, so it cannot be saved.
    [[nodiscard]] bool conflicts() const { return conflicts_; }
    /// Empty unless the file is edited, and where no folder took the draft.
    [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
    /// What the file held when it was last read or saved, and what a save would write.
    [[nodiscard]] const std::string& saved() const { return saved_; }
    [[nodiscard]] std::string bytes() const { return saved_bytes(text_, saved_); }

    void type(std::string text);
    /// Takes up a change made outside, unless there is typed text.
    void refresh();
    /// False where it conflicts, and nothing is written. Throws `MachineError`.
    bool save();
    /// Goes back to what the file holds, and removes the draft.
    void discard();
    /// The same, but the draft stays. Returns its path. Throws `MachineError` where none can be written.
    std::filesystem::path set_aside();

private:
    void show(std::string text);
    bool write_draft();
    void remove_draft();

    std::filesystem::path path_;
    std::optional<std::filesystem::path> draft_folder_;  ///< None for a text that has no file.
    std::filesystem::path draft_;
    std::string saved_;
    std::string saved_text_;
    std::string text_;
    std::vector<std::string_view> lines_;
    std::vector<Syntax> syntax_;
    LineChange change_;
    std::string why_read_only_;
    int revision_ = 0;
    bool conflicts_ = false;
};

/// `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that does not exist.
std::filesystem::path unused_path(const std::filesystem::path& wanted);

}  // namespace gsplay::window
