#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "common/base/files.hpp"

namespace gsplay::system {

/// What the system tells of writes to files. It may miss some, as on a network.
class FileEvents {
public:
    struct Event {
        std::filesystem::path file;
        bool being_written = false;  ///< Another event will follow when that has ended.
    };

    /// Throws `MachineError`.
    FileEvents();
    ~FileEvents();

    /// In place of the ones before. They need not exist.
    void watch(const FileSet& files);
    /// Those since the last call, in order. It is not called during `watch`.
    std::vector<Event> take();

    /// Returns when there may be events, after `wake`, or after `patience`. Other threads may go on with all
    /// the rest meanwhile.
    void wait(std::chrono::milliseconds patience);
    void wake();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gsplay::system
