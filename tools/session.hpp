#pragma once

#include <functional>
#include <future>
#include <memory>

#include "common/plan/renderer.hpp"
#include "common/scene/scene.hpp"
#include "gl/context.hpp"
#include "gl/renderer.hpp"
#include "vk/renderer.hpp"

namespace gsplay {

struct SessionOptions {
    DeviceOptions device{};
    bool gl = true;
    bool vk = true;
    /// A window's context is current on this thread, with its functions loaded: OpenGL draws with that.
    bool gl_context_is_current = false;
    /// A presenter's device, which outlives the session: Vulkan draws with that.
    vulkan::Device* vk_device = nullptr;
};

/// The id of the error for a plan with `Plan::vulkan_only`, where OpenGL is open.
inline constexpr const char* vulkan_only = "vulkan-only";

/// What came of loading a scene.
struct Loaded {
    std::shared_ptr<const Scene> scene{};  ///< Null where it could not be read.
    /// Null where it could not be planned, and for a scene that must not link. Such a scene did what it
    /// should if there is no error.
    std::shared_ptr<const Plan> plan{};
    FileSet files{};
    Diagnostics diagnostics{};
};

/// The two renderers and all that is kept between scenes. It stays on the thread that made it.
class Session {
public:
    /// Opens the APIs side by side. One that cannot start is left out, and `why_not` says why.
    explicit Session(const SessionOptions& options);

    /// Null where the API was not asked for or could not start.
    [[nodiscard]] gl::Renderer* gl() const { return gl_.get(); }
    [[nodiscard]] vulkan::Renderer* vk() const { return vk_.get(); }
    [[nodiscard]] Renderer* renderer(Api api) const;
    [[nodiscard]] const std::string& why_not(Api api) const {
        return why_not_.at(static_cast<std::size_t>(api));
    }
    /// The API's renderer. Throws `MachineError` with the reason where there is none.
    [[nodiscard]] Renderer& require(Api api) const;
    /// False where both are open and on different devices.
    [[nodiscard]] bool same_device() const;
    [[nodiscard]] glsl::Compiler& compiler() { return compiler_; }
    [[nodiscard]] Assets& assets() { return assets_; }

    /// An `Inspect`, in which the OpenGL driver has the last word. Where our compiler refuses a program or
    /// disagrees with the driver, OpenGL alone can still draw it.
    std::optional<ProgramInterface> inspect(ProgramSource& source, Diagnostics& diagnostics);
    /// Reads and plans a scene, and leaves the renderers' plan alone.
    Loaded prepare(const SceneRef& ref, const SceneOptions& options);
    /// Gives a plan to every open renderer. After an error all of them keep the plan that they had.
    bool load(const std::shared_ptr<const Plan>& plan, Conventions conventions, Diagnostics& diagnostics);
    /// The same for what `prepare` gave, whose diagnostics it adds to.
    Loaded load(Loaded prepared, const SceneRef& ref, Conventions conventions);
    /// Both steps. The scene is ready to draw if it has a plan and no error.
    Loaded load(const SceneRef& ref, const SceneOptions& options, Conventions conventions = {});

    /// Runs `work` for every open renderer, side by side, and returns when all are done.
    void for_each(const std::function<void(Api, Renderer&)>& work);
    /// Draws frame `input.index` of the loaded plan, as a run at the fixed rate that began at `input.time`
    /// would: a plan with history is rewound and stepped there. `options` apply to the last frame.
    void draw_frame(const FrameInput& input, const DrawOptions& options = {});
    /// Reads a target of the loaded plan, and waits for it.
    [[nodiscard]] Image read(Api api, std::size_t target) const;
    /// Adds what `--validate` has reported since the last call, as errors with the id "validation".
    void collect_validation(Diagnostics& diagnostics);

private:
    /// Checks that a piglit program fails to link, and not for the wrong reason.
    void expect_link_error(const ProgramSource& source, const Location& where, Diagnostics& diagnostics);

    glsl::Compiler compiler_;
    std::future<void> compiler_started_;
    Assets assets_;
    std::optional<gl::HeadlessContext> context_;
    std::unique_ptr<gl::Renderer> gl_;
    std::unique_ptr<vulkan::Renderer> vk_;
    std::array<std::string, 2> why_not_{"OpenGL was not asked for", "Vulkan was not asked for"};
    std::shared_ptr<const Plan> plan_;
    Conventions conventions_;
};

}  // namespace gsplay
