// Windows tells that a folder has changed, but not that a writer has finished, and an editor may never close
// its file. So a save counts as finished once the file has stood still for a moment and can be read.

#include "app/system/file_events.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "common/base/system.hpp"
#include "system/windows/win32.hpp"

namespace gsplay::system {

struct FileEvents::State {
    struct File {
        FileStamp stamp;
        std::optional<std::chrono::steady_clock::time_point> changed_at{};  ///< Of a save that is under way.
    };

    const win32::Owned woken = win32::owned(CreateEventW(nullptr, FALSE, FALSE, nullptr));
    std::mutex mutex;
    std::map<std::filesystem::path, File> files;
    std::map<std::filesystem::path, std::shared_ptr<void>> folders;
};

FileEvents::FileEvents() : state_(std::make_unique<State>()) {
    if (!state_->woken) throw MachineError("cannot watch files: too many are open");
}

FileEvents::~FileEvents() = default;

void FileEvents::watch(const FileSet& files) {
    const std::scoped_lock lock(state_->mutex);
    std::erase_if(state_->files, [&](const auto& entry) { return !files.contains(entry.first); });
    FileSet folders;
    for (const std::filesystem::path& file : files) {
        state_->files.try_emplace(file, State::File{stamp_of(file)});
        folders.insert(real_path(file).parent_path());
    }
    std::erase_if(state_->folders, [&](const auto& entry) { return !folders.contains(entry.first); });
    for (const std::filesystem::path& folder : folders) {
        if (state_->folders.contains(folder) || state_->folders.size() + 1 == MAXIMUM_WAIT_OBJECTS) continue;
        HANDLE changes = FindFirstChangeNotificationW(
            folder.c_str(), FALSE,
            FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE);
        if (changes != INVALID_HANDLE_VALUE) state_->folders[folder] = {changes, FindCloseChangeNotification};
    }
}

std::vector<FileEvents::Event> FileEvents::take() {
    constexpr std::chrono::milliseconds stillness(30);
    const std::scoped_lock lock(state_->mutex);
    const auto now = std::chrono::steady_clock::now();
    std::vector<Event> events;
    for (auto& [name, file] : state_->files) {
        if (const FileStamp stamp = stamp_of(name); stamp != file.stamp) {
            file = {stamp, now};
            events.push_back({name, true});
        } else if (file.changed_at && now - *file.changed_at >= stillness &&
                   (win32::open_shared(name, GENERIC_READ) || GetLastError() != ERROR_SHARING_VIOLATION)) {
            file.changed_at.reset();
            events.push_back({name, false});
        }
    }
    return events;
}

void FileEvents::wait(std::chrono::milliseconds patience) {
    // The copy keeps the handles open, whatever `watch` does meanwhile.
    const auto folders = [this] {
        const std::scoped_lock lock(state_->mutex);
        return state_->folders;
    }();
    std::vector<HANDLE> handles{state_->woken.get()};
    for (const auto& entry : folders) handles.push_back(entry.second.get());
    const DWORD first = WaitForMultipleObjects(static_cast<DWORD>(handles.size()), handles.data(), FALSE,
                                               static_cast<DWORD>(patience.count()));
    if (first == 0 || first >= handles.size() || FindNextChangeNotification(handles[first])) return;
    // The folder has gone, and its handle would wake every wait.
    const std::scoped_lock lock(state_->mutex);
    std::erase_if(state_->folders, [&](const auto& entry) { return entry.second.get() == handles[first]; });
}

void FileEvents::wake() {
    SetEvent(state_->woken.get());
}

}  // namespace gsplay::system
