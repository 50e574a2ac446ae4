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
void show_errors(WindowState& state, const Rect& over);
void show_help(WindowState& state, const Rect& over);
void show_notice(const WindowState& state, const Rect& over);

// Parts of those.
void choose_present_mode(WindowState& state);
void show_uniforms(WindowState& state);
void show_geometry(WindowState& state);
void show_diagnostic(const Diagnostic& diagnostic);
void paint_outlines(const WindowState& state, const Placement& placement, const Rect& visible);
void paint_pixel_grid(WindowState& state, std::optional<Api> values, const Placement& placement,
                      const Rect& visible);
void paint_pixel_values(WindowState& state, glm::ivec2 pixel, const Rect& area);

}  // namespace gsplay::window::ui
