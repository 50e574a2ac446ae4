#pragma once

#include "app/window/ui/widgets.hpp"
#include "app/window/workbench.hpp"

/// Each panel shows a part of the workbench and changes it as the user asks.
namespace gsplay::window::ui {

/// The room that the panels take around the pictures, in pixels of an ordinary screen.
inline constexpr float sidebar_width = 320;
inline constexpr float top_bar_height = 48;
inline constexpr float time_bar_height = 44;
inline constexpr float status_bar_height = 28;
inline constexpr float stage_margin = 14;
inline constexpr float stage_caption_height = 28;

/// Lays the whole window out and shows every panel that is open.
void show_panels(Workbench& bench, glm::vec2 size);

void show_top_bar(Workbench& bench, const Rect& area);
void show_time_bar(Workbench& bench, const Rect& area);
void show_status_bar(Workbench& bench, const Rect& area);
void show_stage(Workbench& bench, const Rect& area, bool captioned);
void show_gallery(Workbench& bench, const Rect& area);
void show_sidebar(Workbench& bench, const Rect& area);
void show_errors(Workbench& bench, const Rect& over);
void show_help(Workbench& bench, const Rect& over);
void show_notice(const Workbench& bench, const Rect& over);

// Parts of those.
void show_uniforms(Workbench& bench);
void show_geometry(Workbench& bench);
void show_diagnostic(const Diagnostic& diagnostic);
void paint_outlines(const Workbench& bench, const Placement& placement, const Rect& visible);
void paint_pixel_grid(Workbench& bench, std::optional<Api> values, const Placement& placement,
                      const Rect& visible);
void paint_pixel_values(Workbench& bench, glm::ivec2 pixel, const Rect& stage);

}  // namespace gsplay::window::ui
