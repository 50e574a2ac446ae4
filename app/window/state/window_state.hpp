#pragma once

#include "app/window/state/controls.hpp"
#include "app/window/state/live_checks.hpp"
#include "app/window/state/live_course.hpp"
#include "app/window/state/live_pictures.hpp"
#include "app/window/state/live_scene.hpp"
#include "app/window/state/outlines.hpp"
#include "app/window/state/sources.hpp"
#include "app/window/state/stepper.hpp"
#include "app/window/state/target_pictures.hpp"
#include "app/window/state/timeline.hpp"
#include "app/window/state/uniforms.hpp"
#include "common/plan/presenter.hpp"

namespace gsplay::window {

/// The pictures that the presenter holds.
namespace picture {
inline constexpr PictureId font = 1;
inline constexpr PictureId gl = 2;
inline constexpr PictureId vk = 3;
inline constexpr PictureId difference = 4;
inline constexpr PictureId goal = 15;
inline constexpr PictureId gl_target = 5;
inline constexpr PictureId vk_target = 6;
inline constexpr PictureId first_thumbnail = 16;

constexpr PictureId of(Api api) {
    return api == Api::gl ? gl : vk;
}
}  // namespace picture

/// A scene of the gallery: an example, or one that the user has opened.
struct GalleryEntry {
    SceneRef ref{};
    SceneOptions options{};
    bool looked_up = false;  ///< The two below are read when the gallery first needs them.
    std::string title{};
    std::optional<glm::vec2> thumbnail_size{};
};

/// Names, a line each, the files of the scene that a window showed before it was opened again.
inline constexpr const char* reopened_scene_variable = "GSPLAY_REOPEN";

/// The examples and the scene on the command line, if any, and the index of the one to start with.
std::pair<std::vector<GalleryEntry>, std::size_t> gallery_for(const Options& options);
/// An example that is not in a checkout, where an edit would be refused or lost with the next upgrade.
bool is_installed_example(const SceneRef& ref);

struct Notice {
    std::string text{};
    Instant until{};
};

/// All that the panels show and change, and what the keys and buttons do. It knows no window and no ImGui.
class WindowState {
public:
    /// `wake` is called, on another thread, when the checks have an answer.
    WindowState(const Options& given, Session& open_session, LiveScene& live_scene,
                std::function<void()> wake)
        : options(given),
          session(open_session),
          scene(live_scene),
          pictures(open_session),
          checks(given, std::move(wake)) {}

    /// Null until the scene has loaded.
    [[nodiscard]] const Plan* plan() const { return scene.good().plan.get(); }
    /// An example's name, or the last parts of the path.
    [[nodiscard]] std::string scene_name() const;
    /// These three are of what stands in the picture's place, if a target does.
    [[nodiscard]] glm::vec2 picture_size() const;
    [[nodiscard]] PictureId shown_picture(Api api) const;
    [[nodiscard]] const ImageView* shown_values(Api api);
    [[nodiscard]] bool shows_target() const;
    [[nodiscard]] bool sidebar_gives_way() const {
        return source_crowds_sidebar && !controls.sidebar_beside_source;
    }
    [[nodiscard]] FrameInput frame_input() const;
    [[nodiscard]] bool moves() const { return plan() && (plan()->animated || plan()->has_history); }
    [[nodiscard]] bool playing() const { return moves() && controls.clock.playing; }
    [[nodiscard]] bool has_geometry_stage() const;
    /// The API whose emitted vertices are shown.
    [[nodiscard]] Api inspected_api() const;
    /// Why a view cannot be shown, or nothing.
    [[nodiscard]] std::string why_not(View view) const;

    /// Takes up the scene's new plan.
    void adopt_plan();
    /// Whether the frame's geometry must be captured before it is drawn.
    [[nodiscard]] bool wants_capture() const;
    /// False while a scene with history has moved on from its last capture.
    [[nodiscard]] bool outlines_are_current() const;
    /// This loads other plans into the session.
    void capture();
    [[nodiscard]] bool wants_target() const;
    void show_target(const TargetChoice& choice);
    /// What it draws into, just after it, and its shaders.
    void show_draw(std::size_t draw);
    void show_neighbouring_draw(int distance);
    void toggle_draws();
    void toggle_lesson();

    // The source pane, in editing.cpp.
    /// Call it after each attempt to load.
    void follow_load();
    /// The errors and then the warnings, of the load and of the checks.
    [[nodiscard]] Diagnostics problems() const;
    [[nodiscard]] std::size_t warning_count() const;
    void toggle_source();
    void show_source(const Location& where);
    void save_sources();
    /// Goes on in a copy of the example, which has what was typed. That of a broken lesson is its exercise.
    void copy_example();
    void set_typing_aside(SourceFile& file);
    void edit_outside();

    // The stepper, in stepping.cpp.
    /// At a point of the picture. It is resolved once the frame's geometry is captured.
    void click(glm::vec2 point, bool wants_pixel);
    void resolve_click();
    void begin_trace(Subject subject);
    void trace_stage(Stage stage);
    void trace_primitive(std::size_t draw, std::uint64_t primitive, Stage stage);
    void trace_fault(const inspection::Fault& fault);
    void trace_shown_stage();
    void end_trace();
    [[nodiscard]] bool is_stepping() const;
    /// It is of the frame and the text on show.
    [[nodiscard]] bool trace_is_current() const;
    [[nodiscard]] bool wants_trace() const;
    /// This loads other plans into the session.
    void run_trace();
    /// Call it when a frame is in the window.
    void announce_trace();
    void go_to_step(std::int64_t step);
    void step_to_emit(int direction);
    /// By a line, without going into a call.
    void step_over(int direction);

    void open(std::size_t entry);
    [[nodiscard]] std::optional<std::size_t> entry_of_lesson(int number) const;
    /// Outside the gallery, an exercise has the neighbours of its lesson.
    void open_neighbour(int distance);
    /// Of several models or images, the last counts. The .mtl and .bin files that come with a model are left
    /// out.
    void drop(const std::vector<std::filesystem::path>& dropped);
    void choose_view(View view);
    void jump_to_next_difference();
    void toggle_geometry_stage();
    void toggle_convention(Convention convention);
    void choose_route(Via via);
    void toggle_timeline();
    void restart_time();
    void save_screenshots();
    /// To the clipboard and to standard output.
    void copy(std::string text);
    void say(std::string text);

    const Options& options;
    Session& session;
    LiveScene& scene;
    LivePictures pictures;
    LiveChecks checks;
    TargetPictures targets;
    Sources sources;
    Stepper stepper;
    Controls controls;
    LiveCourse course;

    std::vector<GalleryEntry> gallery;
    std::size_t current = 0;
    bool has_left_gallery = false;

    std::vector<std::filesystem::path> files;  ///< Those that the scene is made of, its own first.
    std::vector<UniformControl> uniforms;
    bool follows_camera = false;

    std::vector<OutlinedDraw> outlines;
    std::optional<FrameInput> captured_for;
    std::optional<Pick> pick;
    bool dragging = false;
    bool has_room_for_source = false;
    bool source_crowds_sidebar = false;  ///< So that is hidden, as the lesson is, unless it is asked for.
    bool shows_draws = false;            ///< Their list is on the screen.

    Api presenting = Api::vk;
    std::string why_one_api;  ///< Where both were wanted.
    PresenterStatus presenter_status;
    Timeline timeline;
    Api blinking = Api::gl;
    std::optional<Notice> notice;

    // Asked of the window.
    Pacing pacing;
    std::optional<std::string> wanted_clipboard;
    bool wants_screenshots = false;
    bool wants_to_close = false;

private:
    void use_image(const std::filesystem::path& image);
    /// Of the example, with the options that it is shown with. Throws `Refusal`.
    FolderContents plain_copy();
    /// Writes a scene into a folder that did not exist, and opens it. Throws `Refusal` and `MachineError`.
    std::filesystem::path open_copy(const FolderContents& contents, const std::string& name);
    void show_step();

    std::pair<View, Zoom> before_trace_;
    Instant trace_asked_at_;
    bool trace_is_unannounced_ = false;
    std::optional<Camera> scene_camera_;
    std::optional<std::filesystem::path> dropped_image_;  ///< Waits for the scene that came with it.
};

}  // namespace gsplay::window
