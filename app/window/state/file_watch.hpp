#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "common/scene/scene.hpp"

namespace gsplay::window {

/// Tells when files have been saved, whether the editor writes in place, truncates first or renames a new
/// file over the old. A finished save is told at once; an empty or missing file only if it stays so.
class FileWatch {
public:
    /// `changed` is called on the watch's own thread, or from `is_quiet`.
    explicit FileWatch(std::function<void()> changed);
    ~FileWatch();

    /// Watches these in place of the ones before. They need not exist. A new one that was written after
    /// `read_at` counts as changed.
    void watch(const FileSet& files, std::filesystem::file_time_type read_at);
    /// Looks now, and tells of a finished save. False while one is still under way.
    bool is_quiet();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gsplay::window
