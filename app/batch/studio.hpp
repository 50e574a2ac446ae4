#pragma once

#include <memory>

#include "app/options/options.hpp"
#include "tools/compare/result.hpp"
#include "tools/session.hpp"

namespace gsplay {

namespace window {
class PresentedSession;
}

/// Where `shot`, `compare` and `check` draw: a session with no display, or under `--present` one with
/// windows.
class Studio {
public:
    /// Opens `options.api`, or both. The options outlive it.
    explicit Studio(const Options& options);
    ~Studio();
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] Session& session() const { return *session_; }
    /// Those that are open, OpenGL first.
    [[nodiscard]] std::vector<Api> apis() const;
    [[nodiscard]] Devices devices() const;
    /// An error for each API that was asked for and could not start.
    [[nodiscard]] Diagnostics missing_apis() const;
    [[nodiscard]] FrameInput frame_input() const;
    [[nodiscard]] Alpha alpha() const { return options_.alpha ? Alpha::keep : Alpha::ignore; }

    /// Loads a scene. The verdict is `error`, `skipped`, or `passed` where it loaded.
    SceneResult load(const SceneRef& ref, Loaded& loaded);
    /// Draws the frame that the options ask for and starts to read `targets`. Adds the count of culled draws
    /// to the result, and returns a warning for each other draw that left no sample.
    Diagnostics draw(const Plan& plan, const std::vector<std::size_t>& targets, SceneResult& result);
    /// One of those targets. The view holds until the next `draw` or `load`.
    ImageView picture(Api api, const Plan& plan, std::size_t target);
    /// Makes the result an `error` if `--validate` has reported anything.
    void add_validation(SceneResult& result);

private:
    const Options& options_;
    std::unique_ptr<window::PresentedSession> presented_;
    std::unique_ptr<Session> headless_;
    Session* session_ = nullptr;
    std::array<Image, 2> presented_screens_;
};

/// Makes the result `blank`, with the reason. It draws again, so read pictures first.
void explain_blank(Studio& studio, const std::shared_ptr<const Plan>& plan, SceneResult& result);

}  // namespace gsplay
