#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gsplay {

/// Writes several files, all of them or none. Each is written under a hidden name beside its place, and
/// `commit` renames them. Without that, all that was made goes again, folders too. A replaced file keeps its
/// mode and owner, and a symbolic link is followed. Throws `MachineError`.
class StagedFiles {
public:
    StagedFiles();
    ~StagedFiles();

    /// Makes the folders on the way. A device, a pipe or /dev/stdout is written to at once.
    void add(const std::filesystem::path& file, std::string_view bytes);
    void commit();

private:
    friend void remove_partial_files();

    /// A file or folder to remove, in a list that a signal handler can walk.
    struct Made {
        std::string name;
        const Made* earlier = nullptr;
    };
    struct Rename {
        std::string from;
        std::string to;
        bool replaces = false;
    };

    void stage(const std::filesystem::path& file, std::string_view bytes);
    void make_folder(const std::filesystem::path& folder);
    void note_made(const std::filesystem::path& path);
    void remove_made() const;

    std::deque<Made> made_;
    std::atomic<const Made*> last_made_ = nullptr;
    std::vector<Rename> renames_;
};

/// Removes all that is not committed. It is for a signal handler that ends the process.
void remove_partial_files();

}  // namespace gsplay
