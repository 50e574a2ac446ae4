#include "app/system/file_events.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <map>
#include <utility>

namespace gsplay::system {

struct FileEvents::State {
    const int wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    const int events_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);  ///< Without it there are no events.
    std::map<int, std::map<std::string, FileSet>> names;            ///< By folder, then by name in it.
};

FileEvents::FileEvents() : state_(std::make_unique<State>()) {
    if (state_->wake_fd < 0) throw MachineError("cannot watch files: too many are open");
}

FileEvents::~FileEvents() {
    close(state_->wake_fd);
    if (state_->events_fd >= 0) close(state_->events_fd);
}

/// Folders are watched, since a save by renaming replaces the file. A link has two: its own and its target's.
void FileEvents::watch(const FileSet& files) {
    namespace fs = std::filesystem;
    const auto before = std::exchange(state_->names, {});
    for (const fs::path& file : files) {
        std::error_code ignored;
        for (const fs::path& path : {fs::absolute(file, ignored), fs::weakly_canonical(file, ignored)}) {
            const int folder = inotify_add_watch(
                state_->events_fd, path.parent_path().c_str(),
                IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE);
            if (folder >= 0) state_->names[folder][path.filename().string()].insert(file);
        }
    }
    for (const auto& entry : before)
        if (!state_->names.contains(entry.first)) inotify_rm_watch(state_->events_fd, entry.first);
}

std::vector<FileEvents::Event> FileEvents::take() {
    std::vector<Event> events;
    alignas(inotify_event) std::array<char, 4096> bytes{};
    for (ssize_t size = 0; (size = read(state_->events_fd, bytes.data(), bytes.size())) > 0;)
        for (ssize_t at = 0; at < size;) {
            const auto& event = *reinterpret_cast<const inotify_event*>(bytes.data() + at);
            at += static_cast<ssize_t>(sizeof event + event.len);
            const auto folder = state_->names.find(event.wd);
            if (event.len == 0 || folder == state_->names.end()) continue;
            const auto named = folder->second.find(event.name);
            if (named == folder->second.end()) continue;
            for (const std::filesystem::path& file : named->second)
                events.push_back({file, (event.mask & (IN_MODIFY | IN_CREATE)) != 0});
        }
    return events;
}

void FileEvents::wait(std::chrono::milliseconds patience) {
    std::array<pollfd, 2> sources{{{state_->wake_fd, POLLIN, 0}, {state_->events_fd, POLLIN, 0}}};
    poll(sources.data(), sources.size(), static_cast<int>(patience.count()));
    eventfd_t ignored = 0;
    eventfd_read(state_->wake_fd, &ignored);
}

void FileEvents::wake() {
    eventfd_write(state_->wake_fd, 1);
}

}  // namespace gsplay::system
