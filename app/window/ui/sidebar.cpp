#include <fmt/core.h>

#include <glm/common.hpp>

#include "app/window/ui/panels.hpp"

namespace gsplay::window::ui {
namespace {

/// A tinted box as tall as what `contents` shows.
template <class Contents>
void show_callout(ImU32 ink, Contents contents) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    const float width = ImGui::GetContentRegionAvail().x;
    list.ChannelsSplit(2);
    list.ChannelsSetCurrent(1);
    ImGui::SetCursorScreenPos(im(corner + px(10)));
    ImGui::BeginGroup();

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(4)});
    contents();
    ImGui::PopStyleVar();

    ImGui::EndGroup();
    const float height = last_item().to.y + px(10) - corner.y;
    list.ChannelsSetCurrent(0);
    fill({corner, corner + glm::vec2(width, height)}, faded(ink, 26), px(8));
    list.ChannelsMerge();
    ImGui::SetCursorScreenPos(im(corner));
    ImGui::Dummy({width, height});
}

void show_preview(const WindowState& state) {
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({width, glm::floor(width * 3 / 4)});
    const Rect area = last_item();
    if (!state.pictures.drawn()) return fill(area, color::backdrop, px(8));
    const Placement placement = Zoom{}.place(state.picture_size(), area);
    const glm::vec2 size = state.picture_size();
    paint_picture(picture::of(state.presenting), size, {{}, size},
                  {placement.corner, glm::round(placement.to_window(size))}, false, px(8));
}

void show_about(const WindowState& state) {
    const Scene* scene = state.scene.good().scene.get();
    paragraph(scene && !scene->title.empty() ? scene->title : state.scene_name(), color::text, Font::title);
    if (!scene) return;
    if (!scene->description.empty()) paragraph(scene->description);
    if (scene->exercise.empty()) return;
    show_callout(color::accent, [scene] {
        label("Try this", color::accent, Font::bold);
        paragraph(scene->exercise, color::soft, Font::text, px(10));
    });
}

void show_files(WindowState& state) {
    const SceneRequest& request = state.scene.request();
    heading("Files");
    if (is_installed_example(request.ref))
        show_callout(color::caution, [&] {
            paragraph("Installed examples are read-only. Saving in the source pane makes a copy, as does:",
                      color::soft, Font::text, px(10));
            paragraph("gsplay new DIR --from " + request.ref.name, color::caution, Font::code, px(10));
        });
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(5)});
    for (const std::filesystem::path& file : state.files) {
        paragraph(shown_path(file), color::soft, Font::small);
        hint("Click to copy the path. Saving the file reloads the scene.");
        if (ImGui::IsItemClicked()) state.copy(shown_path(file));
    }
    ImGui::PopStyleVar();
    ImGui::Dummy({0, 0});

    const SceneOptions& own = state.gallery[state.current].options;
    if ((request.options.mesh != own.mesh || request.options.textures != own.textures) &&
        ImGui::Button("Take out what was dropped"))
        state.scene.vary({request.ref, own, request.conventions});
}

void show_sidebar_diagnostics(WindowState& state, Severity severity) {
    const Diagnostics diagnostics = state.problems();
    if (!diagnostics.has(severity)) return;
    heading(severity == Severity::error ? "Errors" : "Warnings");
    for (const Diagnostic& diagnostic : diagnostics.all())
        if (diagnostic.severity == severity) show_diagnostic(state, diagnostic);
}

const char* convention_title(Convention convention) {
    switch (convention) {
        case Convention::row_order: return "Count rows from the bottom";
        case Convention::depth_range: return "Clip z from -w to w";
        case Convention::provoking_vertex: return "Take flat values from the last vertex";
        case Convention::line_rule: return "Draw lines by OpenGL's rule";
        case Convention::point_coord: return "Start gl_PointCoord at the top";
        case Convention::point_size: return "Give every point a size";
        case Convention::kept_outputs: return "Keep outputs after EmitVertex";
        case Convention::tess_origin: return "Tessellate from the lower left";
        case Convention::arithmetic_order: return "Add and multiply in OpenGL's order";
    }
    return "";
}

void show_conventions(WindowState& state) {
    paragraph(
        "What Vulkan does to draw as OpenGL does. Switch one off to see what a plain port would break.");
    if (!state.session.vk()) paragraph("They act on Vulkan, which is not drawing.", color::caution);
    ImGui::BeginDisabled(!state.session.vk());
    for (const ConventionInfo& entry : all_conventions) {
        bool on = state.scene.request().conventions.has(entry.convention);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(3), px(3)});
        if (ImGui::Checkbox(convention_title(entry.convention), &on))
            state.toggle_convention(entry.convention);
        ImGui::PopStyleVar();

        paragraph(fmt::format("{}: {}", entry.name, entry.reason), color::dim, Font::small);
        if (!on)
            show_callout(color::vk, [&entry] { paragraph(entry.remedy, color::vk, Font::small, px(10)); });
    }
    ImGui::EndDisabled();
}

}  // namespace

void show_sidebar(WindowState& state, const Rect& area) {
    Controls& controls = state.controls;
    Rect body = area;
    const auto paint_edge = [&area] { fill({area.from, {area.from.x + px(1), area.to.y}}, color::rule); };
    if (!controls.gallery) {
        body.from.y += ImGui::GetFrameHeight() + px(16);
        const Panel panel("sidebar tabs", {area.from, {area.to.x, body.from.y}}, {px(16), px(12)},
                          ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        paint_edge();
        const std::array<Segment, 4> tabs{{{"Scene"}, {"Draws"}, {"Geometry"}, {"Conventions"}}};
        if (const auto clicked = segmented("tabs", tabs, static_cast<std::size_t>(controls.tab),
                                           ImGui::GetContentRegionAvail().x))
            controls.tab = static_cast<SidebarTab>(*clicked);
    }

    const Panel panel("sidebar", body, {px(16), px(controls.gallery ? 20 : 12)});
    paint_edge();
    if (controls.gallery) {
        show_preview(state);
        show_about(state);
        show_sidebar_diagnostics(state, Severity::error);
        return show_files(state);
    }
    state.shows_draws = controls.tab == SidebarTab::draws;
    if (state.shows_draws) return show_draws(state);
    if (controls.tab == SidebarTab::geometry) return show_geometry(state);
    if (controls.tab == SidebarTab::conventions) return show_conventions(state);
    show_about(state);
    if (state.course.open && ImGui::Button("Lesson and exercise (L)", {-1, 0})) state.course.panel = true;
    show_uniforms(state);
    show_sidebar_diagnostics(state, Severity::warning);
    show_files(state);
}

}  // namespace gsplay::window::ui
