#pragma once

#include <functional>
#include <optional>

#include "app/options/options.hpp"
#include "app/window/present.hpp"
#include "tools/compare/result.hpp"
#include "tools/inspect/faults.hpp"
#include "tools/session.hpp"

namespace gsplay {

/// A worker's devices, which load and draw scenes as a command's options say: with no display, or under
/// `--present` with windows.
class Renderers {
public:
    /// Takes up a job's options, and opens `options.api`, or both, unless those that are open serve.
    void open(const Options& options, const std::function<void()>& before_opening);

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] Session& session() const { return *session_; }
    /// Those that are open, OpenGL first.
    [[nodiscard]] std::vector<Api> apis() const;
    [[nodiscard]] Devices devices() const;
    /// An error for each API that was asked for and could not start.
    [[nodiscard]] Diagnostics missing_apis() const;
    /// Throws the first of those as a `Refusal`.
    void require_apis() const;
    [[nodiscard]] FrameInput frame_input() const {
        return {.time = options_.time.value_or(0), .index = options_.frame};
    }
    [[nodiscard]] Alpha alpha() const { return options_.alpha ? Alpha::keep : Alpha::ignore; }

    /// Loads a scene. The verdict is `error`, `skipped`, or `passed` where it loaded.
    SceneResult load(const SceneRef& ref, Loaded& loaded);
    /// The same, but goes on with Vulkan alone, until the next `open`, where the scene has nothing for
    /// OpenGL.
    SceneResult load_on_either(const SceneRef& ref, Loaded& loaded);
    /// Loads one that must have a frame. The verdict is `error` or `passed`.
    Loaded load_frame(const SceneRef& ref, SceneResult& result);
    /// Draws the frame that the options ask for. Adds the count of culled draws to the result, and returns a
    /// warning for each other draw that left no sample.
    Diagnostics draw(const Plan& plan, SceneResult& result);
    /// That frame's picture. The view holds until the next `draw` or `load`.
    ImageView screen(Api api, const Plan& plan);
    /// Makes the result `blank`, with the reason. It draws again, so read pictures first.
    void explain_blank(const std::shared_ptr<const Plan>& plan, SceneResult& result,
                       const inspection::Faults& faults = {});
    /// Makes the result an `error` if `--validate` has reported anything.
    void add_validation(SceneResult& result);

private:
    Options options_;
    std::optional<window::PresentedSession> presented_;
    std::optional<Session> headless_;
    Session* session_ = nullptr;
    std::array<Image, 2> presented_screens_;
};

}  // namespace gsplay
