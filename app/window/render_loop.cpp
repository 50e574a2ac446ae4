#include "app/window/render_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <glm/common.hpp>
#include <thread>
#include <utility>

#include "app/report/console.hpp"
#include "app/system/process.hpp"
#include "app/window/shown_pictures.hpp"
#include "app/window/state/shortcuts.hpp"
#include "app/window/ui/imgui_backend.hpp"
#include "app/window/ui/panels.hpp"
#include "common/base/text.hpp"

namespace gsplay::window {
namespace {

using namespace std::chrono_literals;
using LoopClock = std::chrono::steady_clock;

constexpr auto blink_interval = 500ms;
constexpr auto slow_frame = 150ms;
/// ImGui may need a frame to lay something out before it shows, and a control acts on the frame after it.
constexpr int frames_to_settle = 3;

double seconds_since(Instant& last) {
    const Instant before = std::exchange(last, LoopClock::now());
    return std::chrono::duration<double>(last - before).count();
}

/// Room for the pictures at their own size, as far as the screen has it.
glm::ivec2 first_window_size(const Options& options, const WindowSystem& windowing) {
    if (options.window_size) return *options.window_size;
    const glm::vec2 picture = options.scene.size.value_or(glm::ivec2(800, 600));
    const glm::vec2 panels(ui::sidebar_width + ui::picture_margin,
                           ui::top_bar_height + ui::time_bar_height + ui::status_bar_height +
                               ui::caption_height + 2 * ui::picture_margin);
    const glm::vec2 pictures((picture.x + ui::picture_margin) * (options.api ? 1.0F : 2.0F), picture.y);
    const glm::vec2 wanted = glm::max(pictures + panels, glm::vec2(1100, 640));
    return glm::min(wanted, glm::vec2(windowing.room()) * 0.92F);
}

/// Vulkan presents wherever it draws, and OpenGL where Vulkan cannot.
std::unique_ptr<Display> open_display(const WindowSystem& windowing, const Options& options,
                                      std::string& why_no_vulkan) {
    const auto open = [&](Api api) {
        return std::make_unique<Display>(windowing, api, first_window_size(options, windowing), options);
    };
    if (options.api) return open(*options.api);
    try {
        return open(Api::vk);
    } catch (const std::runtime_error& error) {
        why_no_vulkan = error.what();
    }
    try {
        return open(Api::gl);
    } catch (const MachineError& error) {
        throw MachineError("neither API can draw here: " + why_no_vulkan + "; and " + error.what());
    }
}

/// What the main thread shares with the thread that draws.
struct Shared {
    explicit Shared(const Options& given) : options(given), scene(given, [this] { events.wake(); }) {}

    const Options& options;
    EventQueue events;
    LiveScene scene;
    std::string why_no_vulkan;           ///< Where it was wanted, and could not present.
    std::atomic<Exit> exit = Exit::yes;  ///< Kept up to date, since a slow frame may not be waited for.
    std::atomic<bool> presenting = false;
};

SessionOptions session_options(const Options& options, const BoundDisplay& display) {
    SessionOptions wanted{
        .device = options.device, .gl = options.api != Api::vk, .vk = display.api() == Api::vk};
    display.share_with(wanted);
    return wanted;
}

/// A load is announced once its pictures are in the window.
struct UnannouncedLoad {
    std::string name;
    Instant asked_at;
    bool again = false;
};

/// The thread that draws. It runs until the window closes, or for `--exit-after` frames.
class RenderLoop {
public:
    /// The scene has been asked to open the gallery's entry `first`.
    RenderLoop(Shared& shared, Display& display, std::vector<GalleryEntry> gallery, std::size_t first)
        : shared_(shared),
          options_(shared.options),
          window_(display.window),
          display_(display, options_),
          session_(session_options(options_, display_)),
          shown_(display_),
          state_(options_, session_, shared.scene, [&shared] { shared.events.wake(); }),
          imgui_(display_.presenter(), picture::font) {
        state_.presenting = display_.api();
        state_.pacing = pacing_ = pacing_of(options_);
        state_.gallery = std::move(gallery);
        state_.current = first;
        state_.controls.gallery = options_.arguments.empty() && first == 0;
        state_.controls.clock = {.start = options_.time.value_or(0), .playing = !options_.time};
        check_apis();
    }

    ~RenderLoop() {
        try {
            release();
        } catch (const std::exception&) {
            return;  // A lost device has nothing left in flight.
        }
    }

    void run() {
        while (!shared_.events.closed() && !has_shown_enough()) {
            wait();
            take_events();
            if (const bool slow = state_.scene.slow(); std::exchange(load_is_slow_, slow) != slow)
                unsettled_frames_ = frames_to_settle;
            if (state_.scene.ready(state_.frame_input(), 0ms)) load();
            if (state_.checks.collect()) unsettled_frames_ = frames_to_settle;
            if (shape_.visible() && is_busy() && (unsettled_frames_ > 0 || !awaits_scene())) show_frame();
            report_validation();
        }
        if (options_.exit_after) raise_exit(exit_code(state_.problems(), options_));
        for (const std::filesystem::path& draft : state_.sources.drafts())
            print_note("what you typed and did not save is in " + draft.string());
    }

private:
    void check_apis() {
        static_cast<void>(session_.require(display_.api()));
        if (session_.gl() && session_.vk()) {
            if (!session_.same_device())
                print_note(fmt::format("the APIs run on different devices: {} and {}",
                                       session_.gl()->device().name, session_.vk()->device().name));
            return;
        }
        state_.controls.view = display_.api() == Api::gl ? View::gl : View::vk;
        if (options_.api) return;
        state_.why_one_api = session_.gl() ? shared_.why_no_vulkan : session_.why_not(Api::gl);
        print_note(fmt::format("drawing with {} alone: {}", name_of(display_.api()), state_.why_one_api));
    }

    [[nodiscard]] bool has_shown_enough() const {
        const bool awaits_checks =
            options_.strict && !state_.checks.answered() && !state_.scene.diagnostics().failed();
        return options_.exit_after && has_tried_ && frames_shown_ >= *options_.exit_after && !awaits_checks;
    }

    void raise_exit(Exit exit) { shared_.exit = std::max(shared_.exit.load(), exit); }

    void report_validation() {
        if (!options_.device.validate) return;
        Diagnostics found;
        session_.collect_validation(found);
        raise_exit(report(found, options_));
    }

    /// The next time that the window changes by itself, other than by playing.
    [[nodiscard]] std::optional<Instant> next_alarm() const {
        std::optional<Instant> alarm;
        if (state_.notice) alarm = state_.notice->until;
        if (state_.controls.view == View::blink && !state_.controls.gallery)
            alarm = std::min(alarm.value_or(Instant::max()), blinked_at_ + blink_interval);
        return alarm;
    }

    [[nodiscard]] bool is_busy() const {
        return unsettled_frames_ > 0 || state_.playing() || pacing_.timed || state_.pictures.behind() ||
               state_.course.busy() || state_.wants_trace() || (options_.exit_after && has_tried_) ||
               next_alarm().value_or(Instant::max()) <= LoopClock::now();
    }

    /// MAILBOX never holds a frame back, nor does a display with no vertical blank, so the screen's rate is
    /// kept here, except while the timeline shows who else holds it back. A save is shown at once.
    void wait() {
        const bool busy = shape_.visible() && is_busy();
        const bool paced = display_.presenter().status().mode != PresentMode::immediate &&
                           options_.vsync != false && !pacing_.timed;
        const Instant next_frame_at = paced ? frame_began_ + 980'000us / shape_.refresh_rate : Instant();
        if (state_.scene.pending()) {
            if (!busy || awaits_scene() || LoopClock::now() < next_frame_at)
                state_.scene.ready(state_.frame_input(), 10ms);
        } else if (busy) {
            while (LoopClock::now() < next_frame_at && !state_.scene.pending())
                std::this_thread::sleep_until(std::min(next_frame_at, LoopClock::now() + 4ms));
        } else {
            shared_.events.wait(shape_.visible() ? next_alarm() : std::nullopt);
            ticked_at_ = LoopClock::now();
        }
    }

    void take_events() {
        had_events_ = false;
        if (imgui_.is_handing_over()) {
            unsettled_frames_ = frames_to_settle;
            return;
        }
        for (Event& event : shared_.events.take(imgui_.has_keyboard())) {
            had_events_ = true;
            unsettled_frames_ = frames_to_settle;
            imgui_.feed(event);
            if (const auto* shape = std::get_if<WindowShape>(&event)) {
                shape_ = *shape;
                shape_.scale = options_.ui_scale.value_or(std::clamp(shape->scale, 0.5F, 8.0F));
                must_present_ = true;
            } else if (const auto* dropped = std::get_if<Dropped>(&event)) {
                state_.drop(dropped->files);
            } else if (!imgui_.has_keyboard() || acts_while_typing(event)) {
                keys_.push_back(std::move(event));
            }
        }
    }

    void release() {
        state_.pictures.release();
        shown_.release();
    }

    void load() {
        std::optional<Loaded> read = state_.scene.read(session_);
        if (!read) return;
        release();
        const bool again = std::exchange(last_tried_, state_.current) == state_.current;
        const bool starts_afresh = state_.scene.load(session_, std::move(*read));
        unannounced_.reset();
        if (!state_.scene.diagnostics().failed())
            unannounced_ = {state_.scene_name(), state_.scene.asked_at(), again};
        if (starts_afresh) {
            state_.pictures.start(state_.scene.good().plan);
            state_.adopt_plan();
        }
        state_.follow_load();
        if (!has_tried_ && !state_.controls.gallery && is_installed_example(state_.scene.request().ref))
            print_note("installed examples are read-only; to edit a copy: gsplay new DIR --from " +
                       state_.scene.request().ref.name);
        has_tried_ = true;
        unsettled_frames_ = frames_to_settle;
    }

    /// The old scene stands still for a moment, and leaves the processor to the one that is about to replace
    /// it.
    [[nodiscard]] bool awaits_scene() const { return state_.scene.pending() && !state_.scene.slow(); }

    /// Each of these draws frames of its own, and so goes before the one that is shown.
    [[nodiscard]] bool wants_a_look_inside() const {
        return state_.wants_capture() || state_.wants_trace() || state_.wants_target();
    }

    void draw_scene() {
        const Instant began = LoopClock::now();
        state_.resolve_click();
        if (!awaits_scene() && wants_a_look_inside()) {
            release();
            if (state_.wants_capture()) state_.capture();
            state_.resolve_click();
            if (state_.wants_trace()) state_.run_trace();
            if (state_.wants_target()) state_.targets.read(session_, state_.frame_input());
            state_.pictures.start(state_.scene.good().plan);
        }
        if (!awaits_scene()) state_.pictures.submit(state_.frame_input());
        if (state_.pictures.collect()) {
            shown_.outdate();
            scene_is_slow_ = std::exchange(submitting_, {}) + (LoopClock::now() - began) > slow_frame;
        }
        must_present_ |= shown_.update(state_);
    }

    void act_on_keys() {
        if (state_.wants_screenshots && !state_.pictures.behind()) {
            state_.wants_screenshots = false;
            state_.save_screenshots();
        }
        for (const Event& event : std::exchange(keys_, {})) {
            if (const auto* key = std::get_if<KeyChanged>(&event)) press(state_, *key);
            if (const auto* typed = std::get_if<Typed>(&event)) press(state_, *typed);
        }
        if (state_.notice && state_.notice->until <= frame_began_) state_.notice.reset();
        if (frame_began_ >= blinked_at_ + blink_interval) {
            blinked_at_ = frame_began_;
            state_.blinking = state_.blinking == Api::gl ? Api::vk : Api::gl;
        }
    }

    /// A canvas like the last, over the same pictures, is not presented: that is what leaves a still scene
    /// idle.
    void present_panels(double seconds) {
        state_.presenter_status = display_.presenter().status();
        state_.timeline.add(display_.presenter().take_times());
        imgui_.begin_frame(shape_, seconds);
        ui::show_panels(state_, shape_.framebuffer);
        imgui_.end_frame(next_canvas_);
        must_present_ |= shown_.update(state_);
        if (state_.controls.gallery) must_present_ |= shown_.fill_gallery(state_.gallery);

        --unsettled_frames_;
        if (!must_present_ && !pacing_.timed && !options_.exit_after && next_canvas_ == canvas_) return;
        std::swap(canvas_, next_canvas_);
        unsettled_frames_ = frames_to_settle - 1;
        shared_.presenting = true;
        must_present_ = !display_.presenter().present(canvas_, nullptr);
        shared_.presenting = false;
        if (has_tried_) ++frames_shown_;
        // Presenting may have read the window's events into a queue that the main thread is not waiting on.
        WindowSystem::interrupt();
    }

    void change_pacing() {
        display_.presenter().set_pacing(state_.pacing);
        if (state_.pacing.mode != pacing_.mode) {
            fmt::print("present mode: {}\n", name_of(display_.presenter().status().mode));
            std::fflush(stdout);
        }
        pacing_ = state_.pacing;
        must_present_ = true;
    }

    void update_window() {
        if (state_.wants_to_close) shared_.events.close();
        shared_.events.escape_is_taken = imgui_.has_keyboard() || escape_closes_a_panel(state_);
        if (auto text = imgui_.take_copied()) window_.request_clipboard(std::move(*text));
        if (auto text = std::exchange(state_.wanted_clipboard, {}))
            window_.request_clipboard(std::move(*text));
        if (state_.pacing != pacing_) change_pacing();
        const std::string state = state_text();
        const std::size_t warnings = state_.warning_count();
        const std::string title =
            fmt::format("{}{}: {}{} - gsplay", state_.sources.edited().empty() ? "" : "*",
                        state_.scene_name(), state, warnings > 0 ? ", " + counted(warnings, "warning") : "");
        if (has_tried_ && !awaits_scene() && std::exchange(title_, title) != title)
            window_.request_title(title);
        if (!unannounced_ || !state_.pictures.drawn()) return;
        const auto loaded = std::exchange(unannounced_, {});
        const std::chrono::duration<double, std::milli> taken = LoopClock::now() - loaded->asked_at;
        fmt::print("{} {}: {}, {:.0f} ms\n", loaded->again ? "reloaded" : "loaded", loaded->name, state,
                   taken.count());
        std::fflush(stdout);
    }

    std::string state_text() {
        if (state_.scene.slow()) return "loading";
        if (state_.scene.diagnostics().failed() && !state_.scene.undone()) return "error";
        if (!state_.pictures.drawn()) return "loading";
        const auto& verdict = state_.pictures.verdict(!state_.playing());
        return verdict ? fmt::format("{}, {}", name_of(verdict->kind), verdict->detail())
                       : fmt::format("{} only", name_of(display_.api()));
    }

    /// They come after the pictures, and after the second frame that a still scene gets for its timing.
    void ask_for_checks() {
        if (!state_.pictures.drawn() || state_.pictures.behind() || state_.controls.gallery) return;
        const auto verdict = state_.pictures.verdict(!state_.playing());
        state_.checks.follow(state_.scene, state_.frame_input(), state_.playing(),
                             verdict && verdict->kind == Verdict::blank);
    }

    void show_frame() {
        const double seconds = seconds_since(frame_began_);
        state_.course.follow(state_);
        draw_scene();
        act_on_keys();
        present_panels(seconds);
        update_window();
        state_.announce_trace();
        ask_for_checks();
        play_on();
    }

    /// The next frame goes to the devices now, to be drawn while the window waits for the screen.
    void play_on() {
        const double passed = seconds_since(ticked_at_);
        if (!state_.playing() || awaits_scene()) return;
        // A click takes several frames, and should not have to wait for several slow ones.
        if (scene_is_slow_ && (shared_.events.has_events() || state_.controls.click || had_events_)) return;
        if (imgui_.has_keyboard() && shared_.events.has_events()) return;
        if (!state_.pictures.behind()) state_.controls.clock.advance(passed, state_.plan()->has_history);
        if (!wants_a_look_inside() && !state_.scene.pending() && !has_shown_enough())
            state_.pictures.submit(state_.frame_input());
        submitting_ = LoopClock::now() - ticked_at_;
    }

    Shared& shared_;
    const Options& options_;
    Window& window_;
    BoundDisplay display_;
    Session session_;
    ShownPictures shown_;
    WindowState state_;
    ui::ImGuiBackend imgui_;

    WindowShape shape_;
    Pacing pacing_;            ///< What the presenter has been told.
    std::vector<Event> keys_;  ///< They wait until the frame's pictures can be read.
    Canvas canvas_;
    Canvas next_canvas_;
    std::string title_;
    std::optional<std::size_t> last_tried_;
    std::optional<UnannouncedLoad> unannounced_;
    Instant frame_began_ = LoopClock::now();
    Instant ticked_at_ = LoopClock::now();
    Instant blinked_at_;
    LoopClock::duration submitting_{};
    bool scene_is_slow_ = false;
    bool load_is_slow_ = false;
    bool had_events_ = false;
    int unsettled_frames_ = 0;
    int frames_shown_ = 0;
    bool must_present_ = false;
    bool has_tried_ = false;
};

/// A shader that passed its trial may still hang, at a later time or with another value of a uniform. No API
/// can take that frame back, so a save that it holds up gets a new process.
void restart_if_stuck(Shared& shared) {
    // On Wayland, presenting may wait for as long as the window is covered.
    if (shared.presenting && std::getenv("WAYLAND_DISPLAY") != nullptr) return;
    const std::optional<SceneRef> scene = shared.scene.kept_waiting(
        std::chrono::duration<double>(std::clamp(shared.options.timeout, 2.0, 10.0)));
    if (!scene) return;
    print_note("a frame does not end, so the window opens again to load the save");
    std::string files;
    for (const std::filesystem::path& file : scene->files) files += file.string() + '\n';
    system::restart(reopened_scene_variable, files);
}

}  // namespace

Exit run_window(const Options& options) {
    auto [gallery, first] = gallery_for(options);
    if (options.device.validate) vulkan::validate_submissions();
    const WindowSystem windowing(options.device);
    Shared shared(options);
    shared.scene.open({gallery[first].ref, gallery[first].options, options.conventions});
    shared.scene.ready({.time = options.time.value_or(0)}, 0ms);  // The trial runs while the window opens.

    const auto display = open_display(windowing, options, shared.why_no_vulkan);
    display->window.show();
    display->window.send_events_to(shared.events);
    std::future<void> drawing = std::async(
        std::launch::async,
        [&](std::vector<GalleryEntry> entries, std::size_t current) {
            const std::shared_ptr<void> on_return(nullptr, [&](void*) {
                shared.events.close();
                WindowSystem::interrupt();
            });
            RenderLoop(shared, *display, std::move(entries), current).run();
        },
        std::move(gallery), first);
    while (!shared.events.closed()) {
        windowing.handle_events(0.5);
        display->window.carry_out_requests();
        restart_if_stuck(shared);
    }

    if (drawing.wait_for(200ms) == std::future_status::timeout) display->window.hide();
    if (drawing.wait_for(options.device.validate ? 10s : 1s) == std::future_status::timeout) {
        // No API can take back a frame that is being drawn, but the system frees all that a process held.
        print_note("closed in the middle of a slow frame");
        std::fflush(nullptr);
        std::_Exit(static_cast<int>(shared.exit.load()));
    }
    drawing.get();
    Diagnostics at_teardown;
    display->tear_down(at_teardown);
    return std::max(shared.exit.load(), report(at_teardown, options));
}

}  // namespace gsplay::window
