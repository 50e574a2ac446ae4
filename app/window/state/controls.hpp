#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/plan/frame.hpp"

/// What the user has chosen, and the arithmetic of changing it. Nothing here draws.
namespace gsplay::window {

/// In the order of the keys 1 to 6.
enum class View { gl, vk, side_by_side, wipe, difference, blink };
enum class SidebarTab { scene, draws, geometry, conventions };

struct Rect {
    glm::vec2 from{};
    glm::vec2 to{};

    [[nodiscard]] glm::vec2 size() const { return to - from; }
    [[nodiscard]] glm::vec2 centre() const { return (from + to) / 2.0F; }
    [[nodiscard]] bool contains(glm::vec2 point) const {
        return point.x >= from.x && point.y >= from.y && point.x < to.x && point.y < to.y;
    }
};

/// Where a picture lies in the window.
struct Placement {
    glm::vec2 corner{};
    float scale = 1;

    [[nodiscard]] glm::vec2 to_window(glm::vec2 pixel) const { return corner + pixel * scale; }
    [[nodiscard]] glm::vec2 to_picture(glm::vec2 point) const { return (point - corner) / scale; }
};

/// The scale at which a picture fits an area. It is a whole number where that wastes little, so that every
/// pixel is shown as it is.
float fitting_scale(glm::vec2 picture, glm::vec2 area);

struct Zoom {
    static constexpr float most = 128;

    std::optional<float> scale{};  ///< None fits the picture.
    glm::vec2 centre{};            ///< The point of the picture in the middle of the area.

    [[nodiscard]] Placement place(glm::vec2 picture, const Rect& area) const;
    /// Goes `steps` powers of two in or out, and keeps the point under `anchor` where it is.
    void step(int steps, glm::vec2 anchor, glm::vec2 picture, const Rect& area);
    void pan(glm::vec2 by, glm::vec2 picture);
};

/// A drag is measured in heights of the picture, with y down.
Camera orbited(Camera camera, glm::vec2 drag);
Camera panned(Camera camera, glm::vec2 drag);
/// Positive steps go closer.
Camera dollied(Camera camera, float steps);

struct SceneClock {
    double start = 0;
    double elapsed = 0;
    double last_step = 1 / fixed_frame_rate;
    bool playing = true;

    [[nodiscard]] int index() const;
    /// A scene with history sees every frame at the fixed rate, and so slows down on a slow device.
    void advance(double seconds, bool has_history);
    /// Pauses, and moves by whole frames.
    void step(int frames);
};

/// The frame that the window shows for an input, as `Session::draw_frame` takes it.
FrameInput from_first_frame(FrameInput input);
/// Whether a plan draws the same for both.
bool is_same_frame(const Plan& plan, const FrameInput& a, const FrameInput& b);

struct Click {
    glm::vec2 point{};         ///< In the picture's pixels.
    bool wants_pixel = false;  ///< Whatever shape is there.
    bool on_clear_colour = false;
};

struct Controls {
    View view = View::side_by_side;
    float wipe = 0.5F;  ///< The share of the width that shows OpenGL.
    Zoom zoom{};
    int zoom_steps = 0;                  ///< Asked for by key, and not yet carried out.
    std::optional<glm::ivec2> marked{};  ///< The difference that was last jumped to.

    bool panels = true;
    bool gallery = false;
    bool help = false;
    SidebarTab tab = SidebarTab::scene;

    bool source = false;
    float source_share = 0.48F;  ///< Of the width that it shares with the pictures.
    /// The sidebar stays, though the window is too narrow to hold it and the source pane with ease.
    bool sidebar_beside_source = false;
    bool frames_trace = false;      ///< The zoom is yet to be fitted to a new trace,
    bool zoomed_for_trace = false;  ///< or it has been.
    std::array<char, 64> draw_filter{};
    std::set<std::size_t> folded_passes{};  ///< Indices in `Plan::steps`.

    SceneClock clock{};
    std::optional<Camera> camera{};
    glm::vec2 mouse{};
    std::map<std::string, std::vector<double>> uniforms{};

    bool show_inputs = false;
    bool show_wireframe = false;
    std::optional<Click> click{};  ///< Not yet looked up.

    [[nodiscard]] FrameInput frame_input(bool has_history) const;
};

}  // namespace gsplay::window
