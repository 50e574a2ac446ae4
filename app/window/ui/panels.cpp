#include "app/window/ui/panels.hpp"

#include <algorithm>
#include <glm/common.hpp>

namespace gsplay::window::ui {

void show_panels(WindowState& state, glm::vec2 size) {
    Rect middle{{0, 0}, size};
    // A window too small for panels shows the pictures alone.
    const bool panels = state.controls.panels && size.x >= px(480) && size.y >= px(300);
    if (panels) {
        middle = {{0, px(top_bar_height)}, {size.x, size.y - px(status_bar_height)}};
        show_top_bar(state, {{0, 0}, {size.x, middle.from.y}});
        show_status_bar(state, {{0, middle.to.y}, size});
        if (state.pacing.timed) middle.to.y -= show_timeline(state, middle);
        if (state.course.panel && !state.controls.gallery) {
            middle.to.x -= std::min(px(lesson_width), glm::floor(middle.size().x / 2));
            show_lesson(state, {{middle.to.x, middle.from.y}, {size.x, middle.to.y}});
        } else if (size.x >= px(2 * sidebar_width)) {
            middle.to.x -= px(sidebar_width);
            show_sidebar(state, {{middle.to.x, middle.from.y}, {size.x, middle.to.y}});
        }
    }
    if (state.controls.gallery) {
        show_gallery(state, middle);
    } else {
        state.has_left_gallery = true;
        if (panels) {
            show_time_bar(state, {{0, middle.to.y - px(time_bar_height)}, middle.to});
            middle.to.y -= px(time_bar_height);
        }
        show_pictures(state, panels ? show_goal(state, middle) : middle, panels);
        show_errors(state, middle);
    }
    show_help(state, middle);
    show_notice(state, middle);
    state.dragging = ImGui::IsAnyMouseDown();
}

}  // namespace gsplay::window::ui
