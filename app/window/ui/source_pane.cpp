#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "app/window/ui/panels.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

std::optional<Severity> worst_in(Sources& sources, const SourceTab& tab, const Diagnostics& problems) {
    for (const Diagnostic& found : problems.all())
        if (sources.key(found.where.file) == tab.file) return found.severity;
    return std::nullopt;
}

/// In as many rows as they need, up to a point. Returns their lower edge.
float show_source_tabs(WindowState& state, const Rect& area) {
    Sources& sources = state.sources;
    const Diagnostics problems = state.problems();
    const float height = px(46);
    const std::vector<SourceTab> tabs = sources.tabs();
    std::vector<Rect> places;
    glm::vec2 pen(0);
    for (const SourceTab& tab : tabs) {
        const float words =
            std::max(measure(tab.role, Font::small).x, measure(tab.file.filename().string()).x);
        const float width = std::min(words, px(170)) + px(26);
        if (pen.x > 0 && pen.x + width > area.size().x) pen = {0, pen.y + height};
        places.push_back({pen, pen + glm::vec2(width, height)});
        pen.x += width;
    }
    const float shown_height = std::min(pen.y + height, px(46 * 2.5F));
    ImGui::SetCursorScreenPos(im(area.from));
    ImGui::BeginChild("tabs", {area.size().x, shown_height}, false,
                      pen.y > height ? 0 : ImGuiWindowFlags_NoScrollbar);
    for (std::size_t index = 0; index < tabs.size(); ++index) {
        const SourceTab& tab = tabs[index];
        ImGui::SetCursorPos(im(places[index].from));
        ImGui::PushID(static_cast<int>(index));
        if (ImGui::InvisibleButton("tab", im(places[index].size()))) sources.show({tab.file});
        ImGui::PopID();
        const Rect box = last_item();
        const bool chosen = sources.is_shown(tab.file);
        if (chosen || ImGui::IsItemHovered()) fill(box, chosen ? color::page : color::raised);
        if (chosen) fill({box.from, {box.to.x, box.from.y + px(2)}}, color::accent);
        const std::string name = shortened(tab.file.filename().string(), px(170));
        paint(box.from + glm::vec2(px(13), px(7)), {0, 0}, tab.role, chosen ? color::accent : color::dim,
              Font::small);
        paint(box.from + glm::vec2(px(13), px(23)), {0, 0}, name, chosen ? color::text : color::soft);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        if (const std::optional<Severity> worst = worst_in(sources, tab, problems))
            list.AddCircleFilled({box.to.x - px(7), box.from.y + px(14)}, px(3), color_of(*worst));
        if (sources.is_edited(tab))
            list.AddCircleFilled({box.to.x - px(7), box.from.y + px(31)}, px(3), color::text);
        if (ImGui::IsItemHovered())
            hint(shown_path(tab.file) + (sources.is_edited(tab) ? ", not saved" : ""));
    }
    ImGui::EndChild();
    return area.from.y + shown_height;
}

void show_draw_chooser(WindowState& state, float width) {
    Sources& sources = state.sources;
    const Plan& plan = *state.plan();
    ImGui::SetNextItemWidth(width);
    if (!ImGui::BeginCombo("##draw", plan.draws[sources.draw()].name.c_str(), ImGuiComboFlags_HeightLarge))
        return hint("The draw whose shaders are shown");
    for (const std::size_t draw : sources.programs()) {
        ImGui::PushID(static_cast<int>(draw));
        if (ImGui::Selectable("##draw", draw == sources.draw())) sources.choose_draw(draw);
        ImGui::PopID();
        ImGui::SameLine(0, 0);
        label(plan.draws[draw].name);
        ImGui::SameLine();
        label(shader_names(plan.draws[draw]), color::dim);
    }
    ImGui::EndCombo();
}

void show_source_buttons(WindowState& state, const Rect& area) {
    Sources& sources = state.sources;
    const float top = std::floor(area.centre().y - ImGui::GetFrameHeight() / 2);
    fill({area.from, {area.to.x, area.from.y + px(1)}}, color::rule);
    float right = area.to.x - px(10);
    const auto button_from_right = [&](const char* text, const char* tip, bool urged = false) {
        right -= measure(text).x + px(20);
        ImGui::SetCursorScreenPos({right, top});
        right -= px(6);
        ImGui::PushStyleColor(ImGuiCol_Button, urged ? color::slider : color::raised);
        const bool clicked = ImGui::Button(text);
        ImGui::PopStyleColor();
        hint(tip);
        return clicked;
    };
    const bool edited = !sources.edited().empty();
    SourceFile* file = sources.shown();
    if (sources.is_example()) {
        if (button_from_right(
                edited ? "Save a copy" : "Make a copy",
                "An example is never changed. This copies it, with what you have typed, to a new "
                "folder and opens that (Ctrl+S).",
                edited))
            state.copy_example();
    } else {
        ImGui::BeginDisabled(!edited);
        if (button_from_right("Save", "Save what you have typed, and draw it (Ctrl+S)", edited))
            state.save_sources();
        ImGui::EndDisabled();
    }
    if (file != nullptr && file->edited()) {
        if (button_from_right("Set aside", "Go back to the saved text. Yours is kept in a file of its own."))
            state.set_typing_aside(*file);
    } else if (button_from_right("Open in editor",
                                 "Open this line in your own editor: $VISUAL or $EDITOR (E)")) {
        state.edit_outside();
    }

    ImGui::SetCursorScreenPos({area.from.x + px(10), top});
    ImGui::BeginDisabled(!state.plan() || state.plan()->draws.empty());
    if (ImGui::Button("Step through")) state.trace_shown_stage();
    ImGui::EndDisabled();
    hint("Follow this shader line by line (F10). Or click a shape in the picture.");
    const float room = right - last_item().to.x - px(6);
    if (!state.plan() || sources.programs().size() < 2 || room < px(60)) return;
    ImGui::SameLine(0, px(6));
    show_draw_chooser(state, room);
}

/// A strip between the text and the buttons, as tall as what it last held, up to `most`. Returns its upper
/// edge.
template <class Contents>
float show_strip(const char* name, const Rect& above, float most, ImU32 ink, Contents contents) {
    float& needed = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(name), px(40));
    const Rect area{{above.from.x, above.to.y - std::min(needed, most)}, above.to};
    fill(area, faded(ink, 18));
    fill({area.from, {area.to.x, area.from.y + px(1)}}, faded(ink, 110));
    ImGui::SetCursorScreenPos(im(area.from));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(14), px(10)});
    ImGui::BeginChild(name, im(area.size()), false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    contents();
    needed = ImGui::GetCursorPosY() + px(6);
    ImGui::EndChild();
    return area.from.y;
}

void show_conflict(WindowState& state, SourceFile& file) {
    paragraph("This file was changed outside while you typed. Saving would undo that change.", color::text);
    if (ImGui::Button("Load it, and keep my text beside it")) state.set_typing_aside(file);
    hint(file.draft().empty() ? "" : "Your text stays in " + shown_path(file.draft()));
    ImGui::SameLine();
    if (ImGui::Button("Copy my text")) state.wanted_clipboard = file.text();
}

}  // namespace

std::string shader_names(const Draw& draw) {
    std::string names;
    for (const ShaderSource& shader : draw.bindings.program->source.shaders)
        (names += names.empty() ? "" : "  ") += shader.file.filename().string();
    return names;
}

void show_source_pane(WindowState& state, const Rect& area, float room) {
    const Panel panel("source", area, {0, 0},
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const Rect edge{{area.to.x - px(5), area.from.y}, area.to};
    ImGui::SetCursorScreenPos(im(edge.from));
    ImGui::InvisibleButton("edge", im(edge.size()));
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0))
        state.controls.source_share = std::clamp(ImGui::GetMousePos().x / room, 0.1F, 0.9F);
    if (ImGui::IsItemActive() || ImGui::IsItemHovered()) fill(edge, color::slider);
    fill({{area.to.x - px(1), area.from.y}, area.to}, color::rule);

    Rect body{area.from, {edge.from.x, area.to.y - px(time_bar_height)}};
    show_source_buttons(state, {{area.from.x, body.to.y}, area.to});
    body.from.y = show_source_tabs(state, body);
    SourceFile* file = state.sources.shown();
    if (file == nullptr) return;

    const float most = body.size().y * 0.3F;
    if (const Diagnostics problems = state.problems(); !problems.all().empty())
        body.to.y = show_strip("problems", body, most, color_of(problems.all().front().severity), [&] {
            for (const Diagnostic& found : problems.all()) show_diagnostic(state, found, Quoted::no);
        });
    std::string why_read_only = file->why_read_only();
    if (state.sources.is_example() && file->path().extension() == ".toml")
        why_read_only = "Make a copy of the example to change its scene file";
    if (!why_read_only.empty())
        body.to.y = show_strip("read-only", body, most, color::accent, [&] { paragraph(why_read_only); });
    if (file->conflicts())
        body.to.y = show_strip("conflict", body, most, color::bad, [&] { show_conflict(state, *file); });
    if (file = state.sources.shown(); file != nullptr) show_code(state, *file, body, !why_read_only.empty());
}

}  // namespace gsplay::window::ui
