#pragma once

#include <map>

#include "app/window/source/source_file.hpp"
#include "app/window/state/live_scene.hpp"

namespace gsplay::window {

struct SourceTab {
    std::filesystem::path file{};  ///< As `Sources::key` gives it.
    std::string role{};            ///< "geometry", "include", "scene".
};

/// The files of the source pane: those of one draw as tabs, and all that has been typed into any. A file is
/// read when it is first shown.
class Sources {
public:
    /// Takes up the scene's last attempt to load, and changes made outside.
    void follow(const LiveScene& scene);
    /// Goes over to a copy that holds all that was typed, without waiting for it to load.
    void move_to_copy(const SceneRequest& copy, const Location& where);

    [[nodiscard]] const std::vector<SourceTab>& tabs() const { return tabs_; }
    /// The index in `Plan::draws` of the draw that the tabs are of.
    [[nodiscard]] std::size_t draw() const { return draw_; }
    /// The first draw of each set of shader files.
    [[nodiscard]] const std::vector<std::size_t>& programs() const { return programs_; }
    void choose_draw(std::size_t draw);
    /// Goes to a draw that has the file, unless this one does.
    void show(const Location& where);
    /// Null until the scene has been tried.
    [[nodiscard]] SourceFile* shown();
    [[nodiscard]] bool is_shown(const std::filesystem::path& file) { return key(file) == shown_; }

    /// One path for all the names of a file.
    const std::filesystem::path& key(const std::filesystem::path& file);
    SourceFile& open(const std::filesystem::path& file);
    [[nodiscard]] bool is_edited(const SourceTab& tab) const;
    /// Of this scene.
    [[nodiscard]] std::vector<SourceFile*> edited();
    /// Of every scene.
    [[nodiscard]] std::vector<std::filesystem::path> drafts() const;
    /// A shipped example, which is never written to.
    [[nodiscard]] bool is_example() const { return ref_.shipped; }

    std::optional<int> wanted_line;  ///< Of the saved file, and not yet scrolled to.
    int line = 1;                    ///< Where the user last was in the text on show,
    std::size_t column = 0;          ///< and how many bytes into that line.

private:
    void take_up(const SceneRequest& request, std::shared_ptr<const Plan> plan);
    std::vector<SourceTab> tabs_of(std::size_t draw);
    std::optional<std::size_t> draw_with(const std::filesystem::path& file);
    void add_tab(std::vector<SourceTab>& tabs, const std::filesystem::path& file, std::string role);
    void list_programs();

    SceneRef ref_;
    std::shared_ptr<const Plan> plan_;
    FileSet named_;  ///< In place of a plan's files, while there is none.
    FileSet own_;    ///< Those that have had a tab since this scene was opened.
    std::vector<SourceTab> tabs_;
    std::vector<std::size_t> programs_;
    std::size_t draw_ = 0;
    std::filesystem::path shown_;
    bool awaits_copy_ = false;  ///< The plan and its warnings still name the example's files.
    std::map<std::filesystem::path, std::filesystem::path> keys_;
    std::map<std::filesystem::path, SourceFile> files_;
    std::map<std::filesystem::path, SourceFile> supplied_;
};

}  // namespace gsplay::window
