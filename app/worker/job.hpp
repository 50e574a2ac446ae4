#pragma once

#include <functional>

#include "app/options/options.hpp"
#include "common/scene/copy.hpp"
#include "tools/bench/houses.hpp"
#include "tools/compare/result.hpp"
#include "tools/inspect/faults.hpp"

/// What passes between gsplay and its worker processes. A worker draws, and writes no file and no result, so
/// that killing one never leaves half an output.
namespace gsplay {

/// The part of each command that needs a driver. A trial is the window's: it loads a save and draws a frame.
/// `faults` is the window's too: it checks a frame, and gives the reasons for a blank one as notes.
enum class Task {
    info,
    trial,
    faults,
    shot,
    compare,
    check,
    emitted,
    trace,
    explain,
    export_port,
    prove_capture,
    record,
    bench,
    goal
};

/// What a scene's files are called under `--out` and `--golden`.
struct PictureNames {
    std::string out{};
    std::string golden{};
};

struct Job {
    Task task = Task::info;
    Options options{};
    SceneRef scene{};
    PictureNames names{};                            ///< For `compare`.
    std::optional<bench::HouseScene> house_scene{};  ///< For `bench`, in place of the scene's files.
    FrameInput frame{};                              ///< For a trial, and for the goal that the window shows.
};

/// A job has any number of these. Each gives the worker `--timeout` seconds for the next, until the last.
struct Reply {
    /// `fatal` is a last reply that has also cost the worker: a crash, a time-out or a lost device.
    enum class State { working, done, fatal };

    State state = State::working;
    double grace = 0;  ///< More seconds, for a step that is not the work of one frame.
    SceneResult result{};
    std::string text{};      ///< For standard output.
    FolderContents files{};  ///< To be written.
    Image picture{};         ///< A frame of a film.
    FileSet inputs{};        ///< What a trial has read so far.
    /// This is the job's answer, should the checks that run until the next reply crash or time out.
    bool stands_in = false;
    std::vector<inspection::Fault> faults{};
};

/// Starting a worker and opening its devices is no part of a scene, so a short `--timeout` does not apply.
inline constexpr double grace_to_start = 60;

/// Takes a reply before the last.
using Progress = std::function<void(const Reply&)>;
/// Does a job and returns its last reply.
using Work = std::function<Reply(const Job&, const Progress&)>;

}  // namespace gsplay
