#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "app/window/state/shortcuts.hpp"
#include "app/window/ui/panels.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

void show_source_line(const Location& where, ImU32 ink) {
    std::string text = where.text.substr(0, 400);
    text.erase(0, text.find_first_not_of(" \t"));
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({width, px(26)});
    const Rect area = last_item();
    fill(area, color::backdrop, px(5));
    glm::vec2 pen(area.from.x + px(10), area.centre().y);
    pen.x += paint(pen, {0, 0.5F}, std::to_string(where.line), ink, Font::code) + px(14);
    paint(pen, {0, 0.5F}, shortened(text, area.to.x - pen.x - px(8), Font::code), color::text, Font::code);
}

void show_keys(const ShortcutHelp& line) {
    ImGui::Dummy({px(310), px(22)});
    const Rect row = last_item();
    glm::vec2 pen(row.from.x, row.centre().y);
    for (const std::string_view key : split(line.keys, " ")) {
        const Rect cap{{pen.x, row.from.y},
                       {pen.x + std::max(measure(key, Font::small).x + px(12), px(22)), row.to.y}};
        fill(cap, color::hovered, px(5));
        paint(cap.centre(), {0.5F, 0.5F}, key, color::text, Font::small);
        pen.x = cap.to.x + px(4);
    }
    paint({row.from.x + px(102), pen.y}, {0, 0.5F}, line.does, color::soft);
}

}  // namespace

void show_diagnostic(WindowState& state, const Diagnostic& diagnostic, Quoted quoted) {
    const ImU32 ink = color_of(diagnostic.severity);
    const Location& where = diagnostic.where;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(5)});
    ImGui::BeginGroup();
    if (!diagnostic.reporter.empty()) {
        label(diagnostic.reporter, diagnostic.reporter == name_of(Api::gl) ? color::gl : color::vk,
              Font::bold);
        if (!where.file.empty()) ImGui::SameLine();
    }
    if (!where.file.empty())
        paragraph((quoted == Quoted::yes ? shown_path(where.file) : where.file.filename().string()) +
                      (where.line > 0 ? fmt::format(":{}", where.line) : ""),
                  ink);
    const Rect place = last_item();
    paragraph(diagnostic.cause, color::text);
    if (quoted == Quoted::yes && !where.text.empty()) show_source_line(where, ink);
    if (!diagnostic.remedy.empty()) paragraph(diagnostic.remedy, color::dim);
    ImGui::EndGroup();
    bool shows_line = !where.file.empty() && ImGui::IsItemClicked();
    if (!where.file.empty() && ImGui::IsItemHovered())
        fill({{place.from.x, place.to.y}, place.to + glm::vec2(0, px(1))}, ink);

    const inspection::Fault* fault = state.checks.fault_of(diagnostic);
    if (fault && fault->stage != Stage::tess_control && fault->stage != Stage::tess_evaluation) {
        // Beside the file's name if there is room, so that a short strip shows it.
        const glm::vec2 below = vec(ImGui::GetCursorScreenPos());
        const bool beside = place.to.x + px(130) < below.x + ImGui::GetContentRegionAvail().x;
        if (beside) ImGui::SetCursorScreenPos({place.to.x + px(12), place.from.y - px(2)});
        ImGui::PushID(fault);
        ImGui::PushFont(font(Font::small));
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(3)});
        if (ImGui::Button("Step to it")) state.trace_fault(*fault);
        ImGui::PopStyleVar();
        ImGui::PopFont();
        ImGui::PopID();
        shows_line = shows_line && !ImGui::IsItemHovered();
        if (beside) ImGui::SetCursorScreenPos(im(below));
    }
    if (shows_line) state.show_source(where);
    ImGui::Dummy({0, px(2)});
    ImGui::PopStyleVar();
}

void show_why_blank(WindowState& state, const Rect& over) {
    const std::vector<Diagnostic>& causes = state.checks.why_blank().all();
    if (causes.empty() || !state.pictures.drawn() || state.targets.chosen() || state.is_stepping()) return;
    if (const auto verdict = state.pictures.verdict(!state.playing());
        verdict && verdict->kind != Verdict::blank)
        return;
    const Card card("blank", over.centre(), {0.5F, 0.5F},
                    {std::min(over.size().x - px(48), px(560)), over.size().y * 0.8F}, color::caution);
    label("Nothing was drawn", color::caution, Font::title);
    show_diagnostic(state, causes.front());
}

void show_errors(WindowState& state, const Rect& over) {
    if (!state.scene.diagnostics().failed()) return;
    const bool has_picture = state.pictures.drawn();
    const float margin = px(picture_margin + 8);
    const Card card(
        "errors", has_picture ? glm::vec2(over.centre().x, over.to.y - margin) : over.centre(),
        {0.5F, has_picture ? 1 : 0.5F},
        {std::min(over.size().x - 2 * margin, px(780)), over.size().y * (has_picture ? 0.5F : 0.9F)},
        color::bad);
    const bool undone = state.scene.undone();
    label(undone ? "That change does not load" : "The scene does not load", color::text, Font::bold);
    ImGui::SameLine();
    label(undone        ? "It has been undone."
          : has_picture ? "This is the last good picture. Save again to retry."
                        : "Mend it and save, and it will appear here.",
          color::dim);
    ImGui::Separator();
    for (const Diagnostic& diagnostic : state.scene.diagnostics().all())
        if (diagnostic.severity == Severity::error) show_diagnostic(state, diagnostic);
    if (undone && ImGui::Button("Dismiss")) state.scene.dismiss_diagnostics();
}

void show_help(WindowState& state, const Rect& over) {
    if (!state.controls.help) return;
    const int columns = std::clamp(static_cast<int>(over.size().x / px(360)), 1, 3);
    const Card card("keys", over.centre(), {0.5F, 0.5F},
                    {px(22 + 338 * static_cast<float>(columns)), over.size().y - px(24)}, color::pressed);
    const bool clicked_outside = over.contains(vec(ImGui::GetMousePos())) && !ImGui::IsWindowHovered();
    if (ImGui::IsMouseClicked(0) && clicked_outside) state.controls.help = false;
    label("Keys and mouse", color::text, Font::title);
    const auto lines = shortcut_help();
    std::size_t column = 1;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(28), px(5)});
    ImGui::BeginGroup();
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (!lines[at].keys.empty()) {
            show_keys(lines[at]);
            continue;
        }
        if (at + 2 >= lines.size() * column / columns) {
            ++column;
            ImGui::EndGroup();
            ImGui::SameLine();
            ImGui::BeginGroup();
        }
        ImGui::Dummy({0, px(4)});
        label(lines[at].does, color::accent, Font::bold);
    }
    ImGui::EndGroup();
    ImGui::PopStyleVar();
}

void show_notice(const WindowState& state, const Rect& over) {
    if (!state.notice) return;
    const float width = std::min(measure(state.notice->text).x + px(38), over.size().x - px(40));
    const Card card("notice", {over.centre().x, over.from.y + px(44)}, {0.5F, 0}, {width, over.size().y},
                    color::accent);
    paragraph(state.notice->text, color::text);
}

}  // namespace gsplay::window::ui
