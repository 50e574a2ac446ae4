#include "app/window/ui/panels.hpp"

namespace gsplay::window::ui {

void show_panels(Workbench& bench, glm::vec2 size) {
    Rect middle{{0, 0}, size};
    // A window too small for panels shows the pictures alone.
    const bool panels = bench.controls.panels && size.x >= px(480) && size.y >= px(300);
    if (panels) {
        middle = {{0, px(top_bar_height)}, {size.x, size.y - px(status_bar_height)}};
        show_top_bar(bench, {{0, 0}, {size.x, middle.from.y}});
        show_status_bar(bench, {{0, middle.to.y}, size});
        if (size.x >= px(2 * sidebar_width)) {
            middle.to.x -= px(sidebar_width);
            show_sidebar(bench, {{middle.to.x, middle.from.y}, {size.x, middle.to.y}});
        }
    }
    if (bench.controls.gallery) {
        show_gallery(bench, middle);
    } else {
        bench.has_left_gallery = true;
        if (panels) {
            show_time_bar(bench, {{0, middle.to.y - px(time_bar_height)}, middle.to});
            middle.to.y -= px(time_bar_height);
        }
        show_stage(bench, middle, panels);
        show_errors(bench, middle);
    }
    show_help(bench, middle);
    show_notice(bench, middle);
    bench.dragging = ImGui::IsAnyMouseDown();
}

}  // namespace gsplay::window::ui
