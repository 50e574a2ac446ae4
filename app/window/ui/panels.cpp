#include "app/window/ui/panels.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace gsplay::window::ui {

void show_panels(WindowState& state, glm::vec2 size) {
    Rect middle{{0, 0}, size};
    // A window too small for panels shows the pictures alone.
    const bool panels = state.controls.panels && size.x >= px(480) && size.y >= px(300);
    state.has_room_for_source = size.x >= px(least_width_for_source) && size.y >= px(400);
    const bool source =
        panels && state.has_room_for_source && state.controls.source && !state.controls.gallery;
    state.source_crowds_sidebar = source && size.x < px(least_width_for_both);
    const bool sidebar_gives_way = state.sidebar_gives_way();
    state.shows_draws = false;
    if (panels) {
        middle = {{0, px(top_bar_height)}, {size.x, size.y - px(status_bar_height)}};
        show_top_bar(state, {{0, 0}, {size.x, middle.from.y}});
        show_status_bar(state, {{0, middle.to.y}, size});
        if (state.pacing.timed) middle.to.y -= show_timeline(state, middle);
        if (state.course.panel && !state.controls.gallery && !sidebar_gives_way) {
            middle.to.x -= std::min(px(lesson_width), glm::floor(middle.size().x / 2));
            show_lesson(state, {{middle.to.x, middle.from.y}, {size.x, middle.to.y}});
        } else if (size.x >= px(2 * sidebar_width) && !sidebar_gives_way) {
            middle.to.x -= px(sidebar_width);
            show_sidebar(state, {{middle.to.x, middle.from.y}, {size.x, middle.to.y}});
        }
    }
    if (source) {
        const float room = middle.size().x;
        middle.from.x = std::floor(std::max(std::min(room * state.controls.source_share, room - px(300)),
                                            std::min(px(360), room * 0.6F)));
        show_source_pane(state, {{0, middle.from.y}, {middle.from.x, middle.to.y}}, room);
    }
    if (state.controls.gallery) {
        show_gallery(state, middle);
    } else {
        state.has_left_gallery = true;
        if (state.is_stepping()) {
            const float height = std::floor(std::clamp(middle.size().y * 0.36F, px(170), px(340)));
            show_stepper(state, {{middle.from.x, middle.to.y - height}, middle.to});
            middle.to.y -= height;
        } else if (panels) {
            show_time_bar(state, {{middle.from.x, middle.to.y - px(time_bar_height)}, middle.to});
            middle.to.y -= px(time_bar_height);
        }
        const Rect pictures = panels && !state.is_stepping() ? show_goal(state, middle) : middle;
        show_pictures(state, pictures, panels);
        middle.to.y = pictures.to.y;  // No card lies over an exercise's mark.
        if (panels) show_why_blank(state, middle);
        show_errors(state, middle);
    }
    show_help(state, {{0, middle.from.y}, size});
    show_notice(state, middle);
    state.dragging = ImGui::IsAnyMouseDown();
}

}  // namespace gsplay::window::ui
