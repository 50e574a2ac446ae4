#include "app/window/state/file_watch.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "common/base/diagnostic.hpp"

namespace gsplay::window {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Network and shared folders send no events, so the files are also looked at this often.
constexpr auto look_interval = 500ms;
/// How long a save that seems unfinished may stand still before it is taken as it is.
constexpr auto unfinished_patience = 400ms;

struct FileStamp {
    std::array<std::int64_t, 4> identity{};
    std::int64_t size = -1;  ///< Of a missing file, -1.
    bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const fs::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return {};
    return {{static_cast<std::int64_t>(status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
             status.st_mode},
            status.st_size};
}

struct WatchedFile {
    FileStamp stamp{};
    bool changed = false;
    bool being_written = false;

    [[nodiscard]] bool unfinished() const { return changed && (being_written || stamp.size <= 0); }
};

}  // namespace

struct FileWatch::State {
    explicit State(std::function<void()> tell) : changed(std::move(tell)) {
        if (wake_fd < 0) throw MachineError("cannot watch files: too many are open");
        thread = std::thread([this] { run(); });
    }

    ~State() {
        stopping = true;
        wake();
        thread.join();
        close(wake_fd);
        if (events_fd >= 0) close(events_fd);
    }

    void wake() const { eventfd_write(wake_fd, 1); }

    /// Folders are watched, since a save by renaming replaces the file. A link has two: its own and its
    /// target's.
    void watch_folders() {
        const auto before = std::exchange(names, {});
        for (const auto& [file, watched] : files) {
            std::error_code ignored;
            for (const fs::path& path : {fs::absolute(file, ignored), fs::weakly_canonical(file, ignored)}) {
                const int folder = inotify_add_watch(
                    events_fd, path.parent_path().c_str(),
                    IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE);
                if (folder >= 0) names[folder][path.filename().string()].insert(file);
            }
        }
        for (const auto& entry : before)
            if (!names.contains(entry.first)) inotify_rm_watch(events_fd, entry.first);
    }

    bool note_event(const inotify_event& event) {
        const auto folder = names.find(event.wd);
        if (event.len == 0 || folder == names.end()) return false;
        const auto named = folder->second.find(event.name);
        if (named == folder->second.end()) return false;
        for (const fs::path& file : named->second) {
            files[file].changed = true;
            files[file].being_written = (event.mask & (IN_MODIFY | IN_CREATE)) != 0;
        }
        return true;
    }

    bool read_events() {
        bool ours = false;
        alignas(inotify_event) std::array<char, 4096> bytes{};
        for (ssize_t size = 0; (size = read(events_fd, bytes.data(), bytes.size())) > 0;)
            for (ssize_t at = 0; at < size;) {
                const auto* event = reinterpret_cast<const inotify_event*>(bytes.data() + at);
                ours |= note_event(*event);
                at += static_cast<ssize_t>(sizeof *event + event->len);
            }
        return ours;
    }

    /// Tells of finished saves. False while one is under way.
    bool look() {
        const std::scoped_lock lock(mutex);
        bool active = false;
        for (auto& [file, watched] : files) {
            const FileStamp stamp = stamp_of(file);
            if (std::exchange(watched.stamp, stamp) != stamp) active = watched.changed = true;
        }
        // After the stamps, so that a write which they show is also known to be unfinished.
        active |= read_events();
        const auto now = std::chrono::steady_clock::now();
        if (active) last_activity = now;

        waiting = std::ranges::any_of(files, [](const auto& entry) { return entry.second.unfinished(); }) &&
                  now - last_activity < unfinished_patience;
        if (waiting || std::ranges::none_of(files, [](const auto& entry) { return entry.second.changed; }))
            return !waiting;
        for (auto& [file, watched] : files) watched = {stamp_of(file)};
        changed();
        return true;
    }

    void run() {
        while (!stopping) {
            std::array<pollfd, 2> sources{{{wake_fd, POLLIN, 0}, {events_fd, POLLIN, 0}}};
            poll(sources.data(), sources.size(), static_cast<int>((waiting ? 20ms : look_interval).count()));
            eventfd_t ignored = 0;
            eventfd_read(wake_fd, &ignored);
            look();
        }
    }

    std::function<void()> changed;
    const int wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    const int events_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);  ///< Without it, looking still works.
    std::mutex mutex;
    std::map<fs::path, WatchedFile> files;
    std::map<int, std::map<std::string, FileSet>> names;  ///< By folder, then by name in it.
    std::chrono::steady_clock::time_point last_activity;
    std::atomic<bool> waiting = false;
    std::atomic<bool> stopping = false;
    std::thread thread;
};

FileWatch::FileWatch(std::function<void()> changed) : state_(std::make_unique<State>(std::move(changed))) {}

FileWatch::~FileWatch() = default;

bool FileWatch::is_quiet() {
    if (state_->look()) return true;
    state_->wake();
    return false;
}

void FileWatch::watch(const FileSet& files, fs::file_time_type read_at) {
    const std::scoped_lock lock(state_->mutex);
    std::erase_if(state_->files, [&](const auto& entry) { return !files.contains(entry.first); });
    for (const fs::path& file : files) {
        if (state_->files.contains(file)) continue;
        const FileStamp stamp = stamp_of(file);
        std::error_code missing;
        const auto written = fs::last_write_time(file, missing);
        // A file's time comes from a coarser clock, which runs up to a tick behind.
        state_->files[file] = {
            stamp, !missing && written > read_at - 10ms && written <= fs::file_time_type::clock::now()};
    }
    state_->watch_folders();
    state_->wake();
}

}  // namespace gsplay::window
