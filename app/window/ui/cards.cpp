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

void show_diagnostic(const Diagnostic& diagnostic) {
    const ImU32 ink = diagnostic.severity == Severity::error ? color::bad : color::caution;
    const Location& where = diagnostic.where;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(5)});
    if (!diagnostic.reporter.empty()) {
        label(diagnostic.reporter, diagnostic.reporter == name_of(Api::gl) ? color::gl : color::vk,
              Font::bold);
        if (!where.file.empty()) ImGui::SameLine();
    }
    if (!where.file.empty())
        paragraph(shown_path(where.file) + (where.line > 0 ? fmt::format(":{}", where.line) : ""), ink);
    paragraph(diagnostic.cause, color::text);
    if (!where.text.empty()) show_source_line(where, ink);
    if (!diagnostic.remedy.empty()) paragraph(diagnostic.remedy, color::dim);
    ImGui::Dummy({0, px(2)});
    ImGui::PopStyleVar();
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
        if (diagnostic.severity == Severity::error) show_diagnostic(diagnostic);
    if (undone && ImGui::Button("Dismiss")) state.scene.dismiss_diagnostics();
}

void show_help(WindowState& state, const Rect& over) {
    if (!state.controls.help) return;
    const bool two_columns = over.size().x >= px(720);
    const Card card("keys", over.centre(), {0.5F, 0.5F},
                    {px(two_columns ? 690 : 360), over.size().y - px(24)}, color::pressed);
    const bool clicked_outside = over.contains(vec(ImGui::GetMousePos())) && !ImGui::IsWindowHovered();
    if (ImGui::IsMouseClicked(0) && clicked_outside) state.controls.help = false;
    label("Keys and mouse", color::text, Font::title);
    const auto lines = shortcut_help();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(28), px(5)});
    ImGui::BeginGroup();
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (!lines[at].keys.empty()) {
            show_keys(lines[at]);
            continue;
        }
        if (two_columns && at == lines.size() / 2 + 1) {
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
