#pragma once

#include "app/window/state/window_state.hpp"
#include "app/window/ui/widgets.hpp"

/// Each panel shows a part of the window's state and changes it as the user asks.
namespace gsplay::window::ui {

/// The room that the panels take around the pictures, in pixels of an ordinary screen.
inline constexpr float sidebar_width = 320;
inline constexpr float lesson_width = 520;
inline constexpr float top_bar_height = 48;
inline constexpr float time_bar_height = 44;
inline constexpr float status_bar_height = 28;
/// A narrower window has no source pane, and in one below the second the pane takes the sidebar's room.
inline constexpr float least_width_for_source = 760;
inline constexpr float least_width_for_both = 1560;
inline constexpr float picture_margin = 14;
inline constexpr float caption_height = 28;

/// Lays the whole window out and shows every panel that is open.
void show_panels(WindowState& state, glm::vec2 size);

void show_top_bar(WindowState& state, const Rect& area);
void show_time_bar(WindowState& state, const Rect& area);
void show_status_bar(WindowState& state, const Rect& area);
void show_pictures(WindowState& state, const Rect& area, bool captioned);
void show_gallery(WindowState& state, const Rect& area);
void show_sidebar(WindowState& state, const Rect& area);
/// At the bottom of `area`. Returns its height.
float show_timeline(WindowState& state, const Rect& area);
/// It takes the sidebar's place.
void show_lesson(WindowState& state, const Rect& area);
/// For an answer to an exercise, shows its goal and its mark. Returns the room that is left.
Rect show_goal(WindowState& state, const Rect& area);
/// `room` is the width that it shares with the pictures.
void show_source_pane(WindowState& state, const Rect& area, float room);
void show_stepper(WindowState& state, const Rect& area);
void show_why_blank(WindowState& state, const Rect& over);
void show_errors(WindowState& state, const Rect& over);
void show_help(WindowState& state, const Rect& over);
void show_notice(const WindowState& state, const Rect& over);

// Parts of those.
void choose_present_mode(WindowState& state);
void show_uniforms(WindowState& state);
void show_geometry(WindowState& state);
void show_draws(WindowState& state);
void show_code(WindowState& state, SourceFile& file, const Rect& area, bool read_only);
enum class Quoted { no, yes };
/// With the line itself if `quoted`. A click shows that line in the source pane.
void show_diagnostic(WindowState& state, const Diagnostic& diagnostic, Quoted quoted = Quoted::yes);
std::string shader_names(const Draw& draw);
/// With four digits, and no more than a line holds.
std::string short_text(const inspection::TracedValue& value);
std::string target_caption(const WindowState& state);
void paint_layer_names(const WindowState& state, const Placement& placement);
/// Zooms in on a newly traced primitive that is too small to follow.
void frame_traced_shape(WindowState& state, const Rect& area);
void paint_trace(const WindowState& state, const Placement& placement, const Rect& visible);
void paint_outlines(const WindowState& state, const Placement& placement, const Rect& visible);
void paint_pixel_grid(WindowState& state, std::optional<Api> values, const Placement& placement,
                      const Rect& visible);
void paint_pixel_values(WindowState& state, glm::ivec2 pixel, const Rect& area);

}  // namespace gsplay::window::ui
