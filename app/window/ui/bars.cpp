#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/window/ui/panels.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

constexpr ImGuiWindowFlags unscrolled = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

struct Badge {
    std::string word;
    std::string detail{};
    ImU32 ink = color::dim;
    std::string tip{};
    bool warns = false;
};

Badge verdict_badge(WindowState& state) {
    if (state.scene.slow()) return {"loading", state.plan() ? "last good picture" : "", color::caution};
    if (state.scene.diagnostics().failed() && !state.scene.undone())
        return {"error", state.plan() ? "last good picture" : "waiting for a save", color::bad};
    if (!state.pictures.drawn()) return {"loading"};
    const auto& verdict = state.pictures.verdict(!state.playing());
    if (!verdict) {
        return {fmt::format("{} only", name_of(state.presenting)), "", color::dim,
                state.options.api ? "Leave out --api to compare the two." : state.why_one_api};
    }
    const auto ink = verdict->kind == Verdict::different ? color::bad
                     : verdict->kind == Verdict::blank   ? color::caution
                                                         : color::good;
    return {std::string(name_of(verdict->kind)), verdict->detail(), ink,
            verdict->max_delta == 0
                ? ""
                : fmt::format("By at most {:g} of 255. N jumps to the next one.", verdict->max_delta)};
}

/// Pictures that match are no good news while there is a warning.
Badge badge_for(WindowState& state) {
    Badge badge = verdict_badge(state);
    // In an exercise, that the two APIs agree must not pass for its being solved.
    if (const std::string standing(state.course.standing()); !standing.empty() && badge.ink == color::good)
        badge = {standing, "", standing == "solved" ? color::good : color::dim,
                 "The two APIs' pictures are " + badge.word + "."};
    const Diagnostics problems = state.problems();
    if (problems.all().empty() || problems.failed() || badge.word == "loading") return badge;
    const std::string warnings = counted(problems.all().size(), "warning");
    if (badge.ink == color::bad) return {badge.word, badge.detail + ", " + warnings, badge.ink, badge.tip};
    return {warnings, badge.word, color::caution, problems.all().front().cause + "\nClick to see the line.",
            true};
}

/// Returns its left edge.
float show_badge(WindowState& state, glm::vec2 top_right, bool with_detail) {
    Badge badge = badge_for(state);
    if (!with_detail) badge.detail.clear();
    const float detail = badge.detail.empty() ? 0 : measure(badge.detail).x + px(8);
    const float width = px(26) + measure(badge.word, Font::bold).x + detail + px(13);
    ImGui::SetCursorScreenPos({top_right.x - width, top_right.y});
    if (ImGui::InvisibleButton("verdict", {width, ImGui::GetFrameHeight()})) {
        if (const Diagnostics problems = state.problems(); badge.warns || problems.failed())
            state.show_source(problems.all().front().where);
        else
            state.jump_to_next_difference();
    }
    hint(badge.tip);
    const Rect area = last_item();
    fill(area, faded(badge.ink, 36), area.size().y / 2);
    glm::vec2 pen(area.from.x + px(15), area.centre().y);
    ImGui::GetWindowDrawList()->AddCircleFilled(im(pen), px(4), badge.ink);
    pen.x += px(11);
    pen.x += paint(pen, {0, 0.5F}, badge.word, badge.ink, Font::bold) + px(8);
    paint(pen, {0, 0.5F}, badge.detail, color::soft);
    return area.from.x;
}

std::vector<Segment> view_segments(const WindowState& state, bool as_numbers) {
    constexpr std::array names{"OpenGL", "Vulkan", "Side by side", "Wipe", "Difference", "Blink"};
    std::vector<Segment> segments;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const std::string reason = state.why_not(static_cast<View>(index));
        segments.push_back({as_numbers ? std::to_string(index + 1) : names.at(index),
                            reason.empty() ? fmt::format("{} ({})", names.at(index), index + 1) : reason,
                            reason.empty()});
    }
    return segments;
}

void show_scrubber(SceneClock& clock, float width) {
    // The track grows by doubling, and never while it is held.
    ImGuiStorage& kept = *ImGui::GetStateStorage();
    const ImGuiID span_key = ImGui::GetID("span");
    ImGui::InvisibleButton("scrubber", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
    const Rect area{last_item().from + glm::vec2(px(7), 0), last_item().to - glm::vec2(px(7), 0)};
    if (ImGui::IsItemActive()) {
        const float share = std::clamp((ImGui::GetMousePos().x - area.from.x) / area.size().x, 0.0F, 1.0F);
        clock.elapsed = share * kept.GetFloat(span_key, 10);
        clock.step(0);
    } else {
        kept.SetFloat(span_key, 10 * std::exp2(std::ceil(std::log2(std::max(clock.elapsed / 10, 1.0)))));
    }
    const float y = area.centre().y;
    const float x =
        area.from.x + area.size().x * static_cast<float>(clock.elapsed) / kept.GetFloat(span_key, 10);
    fill({{area.from.x, y - px(2)}, {area.to.x, y + px(2)}}, color::hovered, px(2));
    fill({{area.from.x, y - px(2)}, {x, y + px(2)}}, color::accent, px(2));
    ImGui::GetWindowDrawList()->AddCircleFilled({x, y}, px(ImGui::IsItemHovered() ? 7 : 6), color::text);
}

void show_transport(WindowState& state, float width) {
    SceneClock& clock = state.controls.clock;
    const float right = ImGui::GetCursorScreenPos().x + width;
    if (icon_button(Icon::step_back, "Step back (,)")) clock.step(-1);
    ImGui::SameLine(0, px(2));
    if (icon_button(clock.playing ? Icon::pause : Icon::play, "Pause or play (Space)"))
        clock.playing = !clock.playing;
    ImGui::SameLine(0, px(2));
    if (icon_button(Icon::step_on, "Step on (.)")) clock.step(1);
    ImGui::SameLine();
    const float readout = measure("0000.00 s  frame 00000", Font::code).x;
    show_scrubber(clock, right - ImGui::GetCursorScreenPos().x - readout);
    const FrameInput input = state.frame_input();
    paint({last_item().to.x, last_item().centre().y}, {0, 0.5F},
          fmt::format("{:7.2f} s  frame {}", input.time, input.index), color::soft, Font::code);
}

std::string milliseconds_text(double seconds) {
    return fmt::format("{:.{}f} ms", seconds * 1000, seconds < 0.001 ? 2 : seconds < 0.1 ? 1 : 0);
}

void show_device(const WindowState& state, Api api, float name_width) {
    const Renderer* renderer = state.session.renderer(api);
    if (!renderer && state.options.api) return;
    std::string name(name_of(api));
    if (renderer && api == Api::vk)
        if (const Via via = state.scene.request().options.via.value_or(renderer->device().routes.front());
            via != Via::geometry)
            name += fmt::format(" via {}", name_of(via));
    label(name, renderer ? color_of(api) : color::dim, Font::small);
    ImGui::SameLine();
    if (!renderer) {
        label(shortened(state.why_one_api, name_width + px(120), Font::small), color::caution, Font::small);
        hint(state.why_one_api);
        return ImGui::SameLine(0, px(22));
    }
    const DeviceInfo& device = renderer->device();
    label(shortened(device.name, name_width, Font::small), color::dim, Font::small);
    hint(fmt::format("{}\n{} {}.{}, {}", device.name, name_of(api), device.version / 10, device.version % 10,
                     device.driver));
    ImGui::SameLine();
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    ImGui::Dummy(im(measure("CPU 00.0 ms  GPU 00.0 ms", Font::small)));
    hint("One frame of the scene: submitting it, and drawing it on the device.");
    if (const auto& time = state.pictures.time(api); time && state.plan())
        paint(corner, {0, 0},
              "CPU " + milliseconds_text(time->cpu_seconds) +
                  (time->gpu_seconds ? "  GPU " + milliseconds_text(*time->gpu_seconds) : ""),
              color::soft, Font::small);
    ImGui::SameLine(0, px(18));
}

/// Returns its left edge.
float show_swapchain(WindowState& state, const Rect& bar) {
    const PresenterStatus& status = state.presenter_status;
    const std::string mode(name_of(status.mode));
    ImGui::PushFont(font(Font::small));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(3)});
    const float width = measure(mode, Font::small).x + px(16) + ImGui::GetFrameHeight();
    const glm::vec2 corner(bar.to.x - px(10) - width, bar.centre().y - ImGui::GetFrameHeight() / 2);
    ImGui::SetCursorScreenPos(im(corner));
    ImGui::SetNextItemWidth(width);
    choose_present_mode(state);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    const std::string text = state.presenting == Api::vk
                                 ? fmt::format("Swapchain {} × {}", status.images, status.format)
                                 : "Back buffer " + status.format;
    const float right = corner.x - px(10);
    const float left = right - measure(text, Font::small).x;
    ImGui::SetCursorScreenPos({left, bar.from.y});
    if (ImGui::InvisibleButton("timeline", {right - left, bar.size().y})) state.toggle_timeline();
    hint("Timeline of the swapchain (T)");
    paint({right, bar.centre().y}, {1, 0.5F}, text, ImGui::IsItemHovered() ? color::text : color::dim,
          Font::small);
    return left;
}

}  // namespace

void choose_present_mode(WindowState& state) {
    const PresenterStatus& status = state.presenter_status;
    if (!ImGui::BeginCombo("##present-mode", std::string(name_of(status.mode)).c_str()))
        return hint("The present mode");
    for (const PresentMode offered : status.offered)
        if (ImGui::Selectable(std::string(name_of(offered)).c_str(), offered == status.mode))
            state.pacing.mode = offered;
    ImGui::EndCombo();
}

void show_top_bar(WindowState& state, const Rect& area) {
    const float top = std::floor(area.centre().y - ImGui::GetFrameHeight() / 2);
    const Panel panel("top bar", area, {px(10), top - area.from.y}, unscrolled);
    fill({{area.from.x, area.to.y - px(1)}, area.to}, color::rule);
    Controls& controls = state.controls;

    if (icon_button(Icon::gallery, "Gallery (G)", controls.gallery)) controls.gallery = !controls.gallery;
    ImGui::SameLine(0, px(2));
    if (icon_button(Icon::previous, "Previous scene (←)")) state.open_neighbour(-1);
    ImGui::SameLine(0, px(2));
    if (icon_button(Icon::next, "Next scene (→)")) state.open_neighbour(1);
    if (state.has_room_for_source) {
        ImGui::SameLine(0, px(8));
        ImGui::PushStyleColor(ImGuiCol_Button,
                              controls.source && !controls.gallery ? color::pressed : color::raised);
        if (ImGui::Button("Source")) state.toggle_source();
        ImGui::PopStyleColor();
        hint("Read, edit and step through the shaders (S)");
    }
    const float name_left = last_item().to.x + px(10);

    ImGui::SetCursorScreenPos({area.to.x - px(10) - ImGui::GetFrameHeight(), top});
    if (icon_button(Icon::help, "Keys (?)", controls.help)) controls.help = !controls.help;
    if (state.source_crowds_sidebar) {
        ImGui::SetCursorScreenPos({last_item().from.x - px(2) - ImGui::GetFrameHeight(), top});
        if (icon_button(Icon::sidebar, "The sidebar too", controls.sidebar_beside_source))
            controls.sidebar_beside_source = !controls.sidebar_beside_source;
    }
    const float badge_left = show_badge(state, {last_item().from.x - px(8), top}, area.size().x >= px(640));

    const std::vector<Segment> views = view_segments(state, area.size().x < px(1060));
    const float width = segments_width(views);
    const float left = std::floor(std::min(area.centre().x - width / 2, badge_left - px(12) - width));
    ImGui::SetCursorScreenPos({left, top});
    const auto shown =
        controls.gallery ? std::nullopt : std::optional(static_cast<std::size_t>(controls.view));
    if (const auto clicked = segmented("views", views, shown, width))
        state.choose_view(static_cast<View>(*clicked));

    paint({name_left, area.centre().y}, {0, 0.5F},
          shortened(state.scene_name(), left - name_left - px(12), Font::bold), color::text, Font::bold);
}

void show_time_bar(WindowState& state, const Rect& area) {
    const float top = std::floor(area.centre().y - ImGui::GetFrameHeight() / 2);
    const Panel panel("time bar", area, {px(10), top - area.from.y}, unscrolled);
    fill({area.from, {area.to.x, area.from.y + px(1)}}, color::rule);
    Controls& controls = state.controls;

    float right = area.to.x - px(10);
    const auto button_from_right = [&](const char* text, const char* tip) {
        right -= measure(text).x + px(20);
        ImGui::SetCursorScreenPos({right, top});
        right -= px(8);
        const bool clicked = ImGui::Button(text);
        hint(tip);
        return clicked;
    };
    if (controls.zoom.scale && button_from_right("Fit", "Show the whole picture (0)")) controls.zoom = {};
    if (state.targets.chosen() &&
        button_from_right("Finished picture", "Back to the picture at the frame's end (Esc)"))
        state.show_target({.target = state.plan()->screen});
    if (controls.camera && button_from_right("Reset camera", "Back to the scene's camera (C)"))
        controls.camera.reset();

    ImGui::SetCursorScreenPos({area.from.x + px(10), top});
    if (state.moves()) return show_transport(state, right - area.from.x - px(10));
    ImGui::Dummy({0, 0});
    if (!state.plan()) return;
    const std::string advice = controls.zoom.scale ? "Drag to pan, and scroll to zoom."
                               : state.follows_camera
                                   ? "A still scene. Drag to orbit, and click a shape to see what made it."
                                   : "A still scene. Scroll to zoom, and click a shape to see what made it.";
    paint({area.from.x + px(picture_margin), area.centre().y}, {0, 0.5F},
          shortened(advice, right - area.from.x - px(20)), color::dim);
}

void show_status_bar(WindowState& state, const Rect& area) {
    const float top = std::floor(area.centre().y - measure("A", Font::small).y / 2);
    const Panel panel("status bar", area, {0, 0}, unscrolled);
    fill({area.from, {area.to.x, area.from.y + px(1)}}, color::rule);
    const float right = show_swapchain(state, area) - px(12);

    const float devices = state.options.api ? 1 : 2;
    ImGui::PushClipRect(im(area.from), {right, area.to.y}, true);
    ImGui::SetCursorScreenPos({area.from.x + px(picture_margin), top});
    for (const Api api : {Api::gl, Api::vk}) show_device(state, api, right / devices - px(235));
    ImGui::Dummy({0, 0});
    ImGui::PopClipRect();
}

}  // namespace gsplay::window::ui
