#include "app/window/state/file_watch.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "app/system/file_events.hpp"
#include "common/base/system.hpp"

namespace gsplay::window {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Network and shared folders send no events, so the files are also looked at this often.
constexpr auto look_interval = 500ms;
/// How long a save that seems unfinished may stand still before it is taken as it is.
constexpr auto unfinished_patience = 400ms;

using system::FileStamp;
using system::stamp_of;

struct WatchedFile {
    FileStamp stamp{};
    bool changed = false;
    bool being_written = false;

    [[nodiscard]] bool unfinished() const { return changed && (being_written || stamp.size <= 0); }
};

}  // namespace

struct FileWatch::State {
    explicit State(std::function<void()> tell) : changed(std::move(tell)) {
        thread = std::thread([this] { run(); });
    }

    ~State() {
        stopping = true;
        events.wake();
        thread.join();
    }

    bool read_events() {
        const std::vector<system::FileEvents::Event> taken = events.take();
        for (const auto& [file, being_written] : taken) {
            files[file].changed = true;
            files[file].being_written = being_written;
        }
        return !taken.empty();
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
            events.wait(waiting ? 20ms : look_interval);
            look();
        }
    }

    std::function<void()> changed;
    system::FileEvents events;
    std::mutex mutex;
    std::map<fs::path, WatchedFile> files;
    std::chrono::steady_clock::time_point last_activity;
    std::atomic<bool> waiting = false;
    std::atomic<bool> stopping = false;
    std::thread thread;
};

FileWatch::FileWatch(std::function<void()> changed) : state_(std::make_unique<State>(std::move(changed))) {}

FileWatch::~FileWatch() = default;

bool FileWatch::is_quiet() {
    if (state_->look()) return true;
    state_->events.wake();
    return false;
}

void FileWatch::watch(const FileSet& files, fs::file_time_type read_at) {
    const std::scoped_lock lock(state_->mutex);
    std::erase_if(state_->files, [&](const auto& entry) { return !files.contains(entry.first); });
    for (const fs::path& file : files) {
        if (state_->files.contains(file)) continue;
        const FileStamp stamp = stamp_of(file);
        // A file's time comes from a coarser clock, which runs up to a tick behind.
        state_->files[file] = {stamp, stamp.size >= 0 && stamp.written > read_at - 10ms &&
                                          stamp.written <= fs::file_time_type::clock::now()};
    }
    state_->events.watch(files);
    state_->events.wake();
}

}  // namespace gsplay::window
