#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "app/window/state/live_pictures.hpp"
#include "app/window/ui/panels.hpp"

namespace gsplay::window::ui {
namespace {

/// The room for one picture.
struct Pane {
    Rect area{};
    std::optional<Api> api{};  ///< None shows the difference.
};

std::vector<Pane> panes_for(const WindowState& state, Rect area, bool captioned) {
    if (captioned)
        area = {area.from + glm::vec2(px(picture_margin), px(picture_margin / 2 + caption_height)),
                area.to - px(picture_margin)};
    switch (state.controls.view) {
        case View::side_by_side: {
            const glm::vec2 room = area.size() / state.picture_size();
            if (state.controls.source && captioned && room.y > 1.15F * room.x) {
                const float height = glm::floor((area.size().y - px(caption_height + 4)) / 2);
                return {{{area.from, {area.to.x, area.from.y + height}}, Api::gl},
                        {{{area.from.x, area.to.y - height}, area.to}, Api::vk}};
            }
            const float width = glm::floor((area.size().x - (captioned ? px(picture_margin) : 0)) / 2);
            return {{{area.from, {area.from.x + width, area.to.y}}, Api::gl},
                    {{{area.to.x - width, area.from.y}, area.to}, Api::vk}};
        }
        case View::difference: return {{area}};
        case View::blink: return {{area, state.blinking}};
        default: return {{area, state.controls.view == View::vk ? Api::vk : Api::gl}};
    }
}

Rect visible_part(const Placement& placement, glm::vec2 picture, const Rect& area) {
    return {glm::max(placement.corner, area.from),
            glm::min(glm::round(placement.to_window(picture)), area.to)};
}

void paint_placed(PictureId id, const Placement& placement, glm::vec2 picture, const Rect& part) {
    if (part.size().x <= 0 || part.size().y <= 0) return;
    const bool whole_pixels = placement.scale == glm::floor(placement.scale);
    paint_picture(id, picture, {placement.to_picture(part.from), placement.to_picture(part.to)}, part,
                  whole_pixels);
}

float wipe_edge(const Controls& controls, const Rect& visible) {
    return glm::round(glm::mix(visible.from.x, visible.to.x, controls.wipe));
}

void paint_wipe_handle(float x, const Rect& visible) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float y = glm::floor(visible.centre().y);
    fill({{x - px(1), visible.from.y}, {x + px(1), visible.to.y}}, color::text);
    list.AddCircleFilled({x, y}, px(16), faded(color::backdrop, 90));
    list.AddCircleFilled({x, y}, px(14), color::text);
    for (const float way : {-1.0F, 1.0F})
        list.AddTriangleFilled({x + way * px(2), y - way * px(5)}, {x + way * px(9), y},
                               {x + way * px(2), y + way * px(5)}, color::panel);
}

void paint_heat_legend(glm::vec2 pen) {
    const auto ink = [](double delta) { return IM_COL32(255, heat_green(delta), 0, 255); };
    pen.x += paint(pen, {0, 0.5F}, "off by 1", color::dim, Font::small) + px(6);
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
        {pen.x, pen.y - px(4)}, {pen.x + px(80), pen.y + px(4)}, ink(1), ink(255), ink(255), ink(1));
    paint({pen.x + px(86), pen.y}, {0, 0.5F}, "255", color::dim, Font::small);
}

void paint_caption(const WindowState& state, const Pane& pane, const Placement& placement,
                   const Rect& visible) {
    const float y = visible.from.y - px(caption_height / 2);
    const std::string size = fmt::format("{} × {}  ·  {:.0f}%", state.picture_size().x,
                                         state.picture_size().y, placement.scale * 100);
    const auto name = [&](float x, float pivot, Api api) {
        return paint({x, y}, {pivot, 0.5F}, name_of(api), color_of(api), Font::bold);
    };
    if (state.controls.view == View::wipe) {
        name(visible.from.x, 0, Api::gl);
        name(visible.to.x, 1, Api::vk);
        if (visible.size().x > px(260))
            paint({visible.centre().x, y}, {0.5F, 0.5F}, size, color::dim, Font::small);
        return;
    }
    float x = visible.from.x;
    x += pane.api ? name(x, 0, *pane.api) : paint({x, y}, {0, 0.5F}, "Difference", color::text, Font::bold);
    if (state.shows_target()) {
        paint({x + px(10), y}, {0, 0.5F}, shortened(target_caption(state), visible.to.x - x - px(10)),
              color::soft);
        return;
    }
    if (!pane.api && visible.size().x > px(420)) paint_heat_legend({x + px(18), y});
    if (visible.size().x > px(200)) paint({visible.to.x, y}, {1, 0.5F}, size, color::dim, Font::small);
}

void paint_pane(WindowState& state, const Pane& pane, bool captioned) {
    const glm::vec2 size = state.picture_size();
    const Placement placement = state.controls.zoom.place(size, pane.area);
    const Rect visible = visible_part(placement, size, pane.area);
    const bool wipes = state.controls.view == View::wipe;
    const float edge = wipes ? wipe_edge(state.controls, visible) : visible.to.x;
    const auto paint_part = [&](std::optional<Api> api, const Rect& part) {
        paint_placed(api ? state.shown_picture(*api) : picture::difference, placement, size, part);
        ImGui::PushClipRect(im(part.from), im(part.to), true);
        if (captioned) paint_pixel_grid(state, api, placement, part);
        ImGui::PopClipRect();
    };
    paint_part(pane.api, {visible.from, {edge, visible.to.y}});
    if (wipes) paint_part(Api::vk, {{edge, visible.from.y}, visible.to});

    ImGui::PushClipRect(im(visible.from), im(visible.to), true);
    if (state.shows_target()) paint_layer_names(state, placement);
    paint_outlines(state, placement, visible);
    if (const auto& marked = state.controls.marked; marked && state.controls.zoom.scale)
        frame({placement.to_window(*marked), placement.to_window(*marked + 1)}, color::picked, 0, px(2));
    ImGui::PopClipRect();

    if (wipes) paint_wipe_handle(edge, visible);
    if (!captioned) return;
    frame(visible, color::rule);
    paint_caption(state, pane, placement, visible);
}

void steer_with_drag(WindowState& state, const Rect& visible) {
    const ImGuiIO& io = ImGui::GetIO();
    Controls& controls = state.controls;
    const glm::vec2 moved = vec(io.MouseDelta);
    if (moved == glm::vec2(0)) return;
    if (controls.zoom.scale && !io.MouseDown[1]) return controls.zoom.pan(moved, state.picture_size());
    if (!state.follows_camera) return controls.zoom.pan(moved, state.picture_size());
    const Camera camera = controls.camera.value_or(state.plan()->camera);
    const glm::vec2 drag = moved / std::max(visible.size().y, 1.0F);
    controls.camera = io.MouseDown[0] && !io.KeyShift ? orbited(camera, drag) : panned(camera, drag);
}

void steer_with_wheel(WindowState& state, const Pane& pane) {
    const ImGuiIO& io = ImGui::GetIO();
    Controls& controls = state.controls;
    if (io.MouseWheel == 0) return;
    if (state.follows_camera && !io.KeyCtrl && !controls.zoom.scale) {
        controls.camera = dollied(controls.camera.value_or(state.plan()->camera), io.MouseWheel);
        return;
    }
    // A touchpad scrolls by small parts of a step.
    float& gathered = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("wheel"));
    gathered += io.MouseWheel;
    const int steps = static_cast<int>(gathered);
    gathered -= static_cast<float>(steps);
    if (steps != 0) controls.zoom.step(steps, vec(io.MousePos), state.picture_size(), pane.area);
}

/// Acts on the last item, which covers the pictures. Returns the pixel under the pointer.
std::optional<glm::ivec2> steer(WindowState& state, const std::vector<Pane>& panes) {
    const ImGuiIO& io = ImGui::GetIO();
    Controls& controls = state.controls;
    const glm::vec2 size = state.picture_size();
    const glm::vec2 pointer = vec(io.MousePos);
    const bool in_first =
        pointer.x < panes.back().area.from.x ||
        (pointer.y < panes.back().area.from.y && panes.front().area.from.y < panes.back().area.from.y);
    const Pane& pane = in_first ? panes.front() : panes.back();
    const Placement placement = controls.zoom.place(size, pane.area);
    const Rect visible = visible_part(placement, size, pane.area);
    const bool over = ImGui::IsItemHovered() && visible.contains(pointer);
    const glm::vec2 point = placement.to_picture(pointer + 0.5F);

    bool& wiping = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("wiping"));
    if (ImGui::IsItemActivated()) {
        const bool drag_is_free = !state.follows_camera && !controls.zoom.scale;
        wiping = controls.view == View::wipe && io.MouseDown[0] &&
                 (drag_is_free || glm::abs(pointer.x - wipe_edge(controls, visible)) <= px(16));
    }
    const bool dragged = io.MouseDragMaxDistanceSqr[0] > px(4) * px(4);
    if (ImGui::IsItemActive() && wiping)
        controls.wipe =
            std::clamp((pointer.x - visible.from.x) / std::max(visible.size().x, 1.0F), 0.0F, 1.0F);
    else if (ImGui::IsItemActive() && (dragged || !io.MouseDown[0]))
        steer_with_drag(state, visible);
    else if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(0) && over && !dragged && !wiping)
        state.click(point, io.KeyCtrl);

    if (over && !state.shows_target() && !state.is_stepping()) controls.mouse = {point.x, size.y - point.y};
    if (ImGui::IsItemHovered()) steer_with_wheel(state, pane);
    if (const int steps = std::exchange(controls.zoom_steps, 0))
        controls.zoom.step(steps, over ? pointer : pane.area.centre(), size, pane.area);
    if (!over || ImGui::IsItemActive()) return std::nullopt;
    return glm::clamp(glm::ivec2(point), glm::ivec2(0), glm::ivec2(size) - 1);
}

}  // namespace

void show_pictures(WindowState& state, const Rect& area, bool captioned) {
    const Panel panel(
        "picture area", area, {0, 0},
        ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (!state.pictures.drawn()) {
        if (!state.scene.diagnostics().failed()) paint(area.centre(), {0.5F, 0.5F}, "Loading…", color::dim);
        return;
    }

    const std::vector<Pane> panes = panes_for(state, area, captioned);
    ImGui::InvisibleButton("pictures", im(glm::max(area.size(), 1.0F)),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    frame_traced_shape(state, panes.front().area);
    std::optional<glm::ivec2> pixel = steer(state, panes);
    for (const Pane& pane : panes) paint_pane(state, pane, captioned);

    const auto& marked = state.controls.marked;
    if (!pixel && marked && state.controls.zoom.scale) pixel = marked;
    if (pixel && captioned) paint_pixel_values(state, *pixel, area);
}

}  // namespace gsplay::window::ui
