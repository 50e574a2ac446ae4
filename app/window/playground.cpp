#include "app/window/playground.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <thread>
#include <utility>

#include "app/report/console.hpp"
#include "app/window/shortcuts.hpp"
#include "app/window/shown_pictures.hpp"
#include "app/window/ui/panels.hpp"
#include "app/window/ui/toolkit.hpp"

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

SessionOptions session_options(const PlaygroundStart& start, const Screen& screen) {
    SessionOptions options{
        .device = start.options.device, .gl = start.options.api != Api::vk, .vk = screen.api() == Api::vk};
    screen.share_with(options);
    return options;
}

/// A load is announced once its pictures are in the window.
struct UnannouncedLoad {
    std::string name;
    Instant asked_at;
    bool again = false;
};

class Playground {
public:
    explicit Playground(PlaygroundStart start)
        : start_(std::move(start)),
          options_(start_.options),
          screen_(start_.display, options_),
          session_(session_options(start_, screen_)),
          shown_(screen_),
          bench_(options_, session_, start_.scene),
          toolkit_(screen_.presenter(), picture::font) {
        bench_.presenting = screen_.api();
        bench_.gallery = std::move(start_.gallery);
        bench_.current = start_.first;
        bench_.controls.gallery = options_.arguments.empty();
        bench_.controls.clock = {.start = options_.time.value_or(0), .playing = !options_.time};
        check_apis();
    }

    ~Playground() {
        try {
            release();
        } catch (const std::exception&) {
            return;  // A lost device has nothing left in flight.
        }
    }
    Playground(const Playground&) = delete;
    Playground& operator=(const Playground&) = delete;

    void run() {
        while (!start_.inbox.closed() && !has_shown_enough()) {
            wait();
            take_events();
            if (const bool slow = bench_.scene.slow(); std::exchange(load_is_slow_, slow) != slow)
                unsettled_frames_ = frames_to_settle;
            if (bench_.scene.ready(bench_.frame_input(), 0ms)) load();
            if (shape_.visible() && is_busy() && (unsettled_frames_ > 0 || !awaits_scene())) show_frame();
            report_validation();
        }
        if (options_.exit_after) raise_exit(diagnostics_exit());
    }

private:
    void check_apis() {
        static_cast<void>(session_.require(screen_.api()));
        if (session_.gl() && session_.vk()) {
            if (!session_.same_device())
                print_note(fmt::format("the APIs run on different devices: {} and {}",
                                       session_.gl()->device().name, session_.vk()->device().name));
            return;
        }
        bench_.controls.view = screen_.api() == Api::gl ? View::gl : View::vk;
        if (options_.api) return;
        bench_.why_one_api = session_.gl() ? start_.why_no_vulkan : session_.why_not(Api::gl);
        print_note(fmt::format("drawing with {} alone: {}", name_of(screen_.api()), bench_.why_one_api));
    }

    [[nodiscard]] bool has_shown_enough() const {
        return options_.exit_after && has_tried_ && frames_shown_ >= *options_.exit_after;
    }

    [[nodiscard]] Exit diagnostics_exit() const {
        const Diagnostics& diagnostics = bench_.scene.diagnostics();
        return diagnostics.failed()                                    ? Exit::no_answer
               : options_.strict && diagnostics.has(Severity::warning) ? Exit::no
                                                                       : Exit::yes;
    }

    void raise_exit(Exit exit) { start_.exit = std::max(start_.exit.load(), exit); }

    void report_validation() {
        if (!options_.device.validate) return;
        Diagnostics found;
        session_.collect_validation(found);
        raise_exit(report(found, options_));
    }

    /// The next time that the window changes by itself, other than by playing.
    [[nodiscard]] std::optional<Instant> next_alarm() const {
        std::optional<Instant> alarm;
        if (bench_.notice) alarm = bench_.notice->until;
        if (bench_.controls.view == View::blink && !bench_.controls.gallery)
            alarm = std::min(alarm.value_or(Instant::max()), blinked_at_ + blink_interval);
        return alarm;
    }

    [[nodiscard]] bool is_busy() const {
        return unsettled_frames_ > 0 || bench_.playing() || bench_.pictures.behind() ||
               (options_.exit_after && has_tried_) ||
               next_alarm().value_or(Instant::max()) <= LoopClock::now();
    }

    /// MAILBOX never holds a frame back, nor does a display with no vertical blank, so the screen's rate is
    /// kept here. A save is shown at once.
    void wait() {
        const bool busy = shape_.visible() && is_busy();
        const bool paced =
            screen_.presenter().status().mode != PresentMode::immediate && options_.vsync != false;
        const Instant turn = paced ? frame_began_ + 980'000us / shape_.refresh_rate : Instant();
        if (bench_.scene.pending()) {
            if (!busy || awaits_scene() || LoopClock::now() < turn)
                bench_.scene.ready(bench_.frame_input(), 10ms);
        } else if (busy) {
            while (LoopClock::now() < turn && !bench_.scene.pending())
                std::this_thread::sleep_until(std::min(turn, LoopClock::now() + 4ms));
        } else {
            start_.inbox.wait(shape_.visible() ? next_alarm() : std::nullopt);
            ticked_at_ = LoopClock::now();
        }
    }

    void take_events() {
        had_events_ = false;
        for (Event& event : start_.inbox.take(toolkit_.has_keyboard())) {
            had_events_ = true;
            unsettled_frames_ = frames_to_settle;
            toolkit_.feed(event);
            if (const auto* shape = std::get_if<Shape>(&event)) {
                shape_ = *shape;
                shape_.scale = options_.ui_scale.value_or(std::clamp(shape->scale, 0.5F, 8.0F));
                must_present_ = true;
            } else if (const auto* dropped = std::get_if<Dropped>(&event)) {
                bench_.drop(dropped->files);
            } else if (!toolkit_.has_keyboard()) {
                keys_.push_back(std::move(event));
            }
        }
    }

    void release() {
        bench_.pictures.release();
        shown_.release();
    }

    void load() {
        release();
        const bool again = std::exchange(last_tried_, bench_.current) == bench_.current;
        const bool starts_afresh = bench_.scene.load(session_);
        unannounced_.reset();
        if (!bench_.scene.diagnostics().failed())
            unannounced_ = {bench_.scene_name(), bench_.scene.asked_at(), again};
        if (starts_afresh) {
            bench_.pictures.start(bench_.scene.good().plan);
            bench_.adopt_plan();
        }
        if (!has_tried_ && !bench_.controls.gallery && is_installed_example(bench_.scene.request().ref))
            print_note("installed examples are read-only; to edit a copy: gsplay new DIR --from " +
                       bench_.scene.request().ref.name);
        has_tried_ = true;
        unsettled_frames_ = frames_to_settle;
    }

    /// The old scene stands still for a moment, and leaves the processor to the one that is about to replace
    /// it.
    [[nodiscard]] bool awaits_scene() const { return bench_.scene.pending() && !bench_.scene.slow(); }

    void draw_scene() {
        const Instant began = LoopClock::now();
        if (!awaits_scene() && bench_.wants_capture()) {
            release();
            bench_.capture();
            bench_.pictures.start(bench_.scene.good().plan);
        }
        if (!awaits_scene()) bench_.pictures.submit(bench_.frame_input());
        if (bench_.pictures.collect()) {
            shown_.outdate();
            scene_is_slow_ = std::exchange(submitting_, {}) + (LoopClock::now() - began) > slow_frame;
        }
        must_present_ |= shown_.update(bench_);
    }

    void act_on_keys() {
        if (bench_.wants_screenshots && !bench_.pictures.behind()) {
            bench_.wants_screenshots = false;
            bench_.save_screenshots();
        }
        bench_.resolve_click();
        for (const Event& event : std::exchange(keys_, {})) {
            if (const auto* key = std::get_if<KeyChanged>(&event)) press(bench_, *key);
            if (const auto* typed = std::get_if<Typed>(&event)) press(bench_, *typed);
        }
        if (bench_.notice && bench_.notice->until <= frame_began_) bench_.notice.reset();
        if (frame_began_ >= blinked_at_ + blink_interval) {
            blinked_at_ = frame_began_;
            bench_.blinking = bench_.blinking == Api::gl ? Api::vk : Api::gl;
        }
    }

    /// A canvas like the last, over the same pictures, is not presented: that is what leaves a still scene
    /// idle.
    void present_panels(double seconds) {
        bench_.presenter_status = screen_.presenter().status();
        toolkit_.begin_frame(shape_, seconds);
        ui::show_panels(bench_, shape_.framebuffer);
        toolkit_.end_frame(next_canvas_);
        must_present_ |= shown_.update(bench_);
        if (bench_.controls.gallery) must_present_ |= shown_.fill_gallery(bench_.gallery);

        --unsettled_frames_;
        if (!must_present_ && !options_.exit_after && next_canvas_ == canvas_) return;
        std::swap(canvas_, next_canvas_);
        unsettled_frames_ = frames_to_settle - 1;
        must_present_ = !screen_.presenter().present(canvas_, nullptr);
        if (has_tried_) ++frames_shown_;
        // Presenting may have read the window's events into a queue that the main thread is not waiting on.
        Desktop::interrupt();
    }

    void tell_the_desktop() {
        Window& window = start_.display.window;
        if (bench_.wants_to_close) start_.inbox.close();
        start_.inbox.escape_is_taken = toolkit_.has_keyboard() || escape_closes_a_panel(bench_);
        if (auto text = toolkit_.take_copied()) window.request_clipboard(std::move(*text));
        if (auto text = std::exchange(bench_.wanted_clipboard, {}))
            window.request_clipboard(std::move(*text));
        if (const auto mode = std::exchange(bench_.wanted_mode, {})) {
            screen_.presenter().set_pacing({mode});
            fmt::print("present mode: {}\n", name_of(screen_.presenter().status().mode));
            std::fflush(stdout);
            must_present_ = true;
        }
        const std::string state = state_text();
        const std::string title = fmt::format("{}: {} - gsplay", bench_.scene_name(), state);
        if (has_tried_ && !awaits_scene() && std::exchange(title_, title) != title)
            window.request_title(title);
        const auto loaded = std::exchange(unannounced_, {});
        if (!loaded) return;
        const std::chrono::duration<double, std::milli> taken = LoopClock::now() - loaded->asked_at;
        fmt::print("{} {}: {}, {:.0f} ms\n", loaded->again ? "reloaded" : "loaded", loaded->name, state,
                   taken.count());
        std::fflush(stdout);
    }

    std::string state_text() {
        if (bench_.scene.slow()) return "loading";
        if (bench_.scene.diagnostics().failed() && !bench_.scene.undone()) return "error";
        const auto& verdict = bench_.pictures.verdict(!bench_.playing());
        return verdict ? fmt::format("{}, {}", name_of(verdict->kind), verdict->detail())
                       : fmt::format("{} only", name_of(screen_.api()));
    }

    void show_frame() {
        const double seconds = seconds_since(frame_began_);
        draw_scene();
        act_on_keys();
        present_panels(seconds);
        tell_the_desktop();
        play_on();
    }

    /// The next frame goes to the devices now, to be drawn while the window waits for its turn.
    void play_on() {
        const double passed = seconds_since(ticked_at_);
        if (!bench_.playing() || awaits_scene()) return;
        // A click takes several frames, and should not have to wait for several slow ones.
        if (scene_is_slow_ && (start_.inbox.has_events() || bench_.controls.click || had_events_)) return;
        if (!bench_.pictures.behind()) bench_.controls.clock.advance(passed, bench_.plan()->has_history);
        if (!bench_.wants_capture() && !bench_.scene.pending() && !has_shown_enough())
            bench_.pictures.submit(bench_.frame_input());
        submitting_ = LoopClock::now() - ticked_at_;
    }

    PlaygroundStart start_;
    const Options& options_;
    Screen screen_;
    Session session_;
    ShownPictures shown_;
    Workbench bench_;
    ui::Toolkit toolkit_;

    Shape shape_;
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

}  // namespace

void run_playground(PlaygroundStart start) {
    Playground(std::move(start)).run();
}

}  // namespace gsplay::window
