// The text of the source pane. ImGui's own text field takes the typing, but is invisible: the text is painted
// here, in colours, with what is known of each line.
#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <glm/common.hpp>
#include <utility>

#include "app/window/ui/imgui_backend.hpp"
#include "app/window/ui/panels.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

ImU32 ink_of(Syntax syntax) {
    switch (syntax) {
        case Syntax::plain: return rgb(0xd5dae8);
        case Syntax::comment: return rgb(0x7882a0);
        case Syntax::directive: return rgb(0xe89ac7);
        case Syntax::keyword: return rgb(0xbba6ff);
        case Syntax::type: return rgb(0x62d0c8);
        case Syntax::built_in: return rgb(0xffa98a);
        case Syntax::call: return rgb(0x86b9ff);
        case Syntax::emit: return rgb(0xffdd6b);
        case Syntax::number: return rgb(0xb5e08c);
        case Syntax::text: return rgb(0xe6c58d);
    }
    return color::text;
}

/// With no rounding, so that the pieces of a line add up as the text field's do.
float code_width(std::string_view text) {
    if (text.empty()) return 0;
    return font(Font::source)
        ->CalcTextSizeA(source_line_height(), FLT_MAX, 0, text.data(), text.data() + text.size())
        .x;
}

std::size_t start_of_line(const SourceFile& file, int line) {
    const auto& lines = file.lines();
    return lines[std::clamp<std::ptrdiff_t>(line - 1, 0, std::ssize(lines) - 1)].data() - file.text().data();
}

/// What passes between the text field and the view in one frame.
struct Typing {
    std::string text;
    std::optional<std::size_t> move_caret_to{};
    std::optional<std::size_t> caret{};  ///< None unless the field has the keyboard.
};

int on_typing(ImGuiInputTextCallbackData* data) {
    Typing& typing = *static_cast<Typing*>(data->UserData);
    if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        typing.text.resize(data->BufTextLen);
        data->Buf = typing.text.data();
        return 0;
    }
    if (typing.move_caret_to)
        data->CursorPos = data->SelectionStart = data->SelectionEnd =
            std::min(static_cast<int>(*typing.move_caret_to), data->BufTextLen);
    typing.caret = data->CursorPos;
    return 0;
}

/// Scrolls the current window by as little as shows a box of its contents.
void scroll_to_show(const Rect& box, glm::vec2 room) {
    const glm::vec2 scroll(ImGui::GetScrollX(), ImGui::GetScrollY());
    const glm::vec2 wanted = glm::max(glm::min(glm::max(scroll, box.to - room), box.from), 0.0F);
    if (wanted.x != scroll.x) ImGui::SetScrollX(wanted.x);
    if (wanted.y != scroll.y) ImGui::SetScrollY(wanted.y);
}

struct FieldView {
    glm::vec2 origin{};  ///< Of the first line's top left.
    float right = 0;     ///< Where the scroll bar starts.
    std::optional<glm::vec2> caret{};
};

/// The field is as large as its text, in a window that scrolls.
FieldView show_text_field(WindowState& state, SourceFile& file, const Rect& area, bool read_only) {
    Sources& sources = state.sources;
    const float row = source_line_height();
    const glm::vec2 padding(px(6), px(6));
    ImGuiStorage& kept = *ImGui::GetStateStorage();
    const ImGuiID last_caret = ImGui::GetID("caret");
    const ImGuiID last_field = ImGui::GetID("field");
    const ImGuiID last_height = ImGui::GetID("height");
    const ImGuiID refocused = ImGui::GetID("refocused");

    ImGui::SetCursorScreenPos(im(area.from));
    ImGui::BeginChild(ImGui::GetID(file.path().string().c_str()), im(glm::max(area.size(), 1.0F)), false,
                      ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_AlwaysVerticalScrollbar);
    const glm::vec2 room = area.size() - ImGui::GetStyle().ScrollbarSize;
    const auto longest = std::ranges::max(file.lines(), {}, [](std::string_view line) {
        return line.size() + 3 * std::ranges::count(line, '\t');
    });
    const glm::vec2 size = glm::max(
        room,
        glm::vec2(code_width(longest) + px(16), row * static_cast<float>(file.lines().size() + 2)) + padding);
    FieldView view{vec(ImGui::GetCursorScreenPos()) + padding, area.from.x + room.x};

    // Another text needs another field, as the old one's undo steps do not fit it. The keyboard goes along,
    // or the next letters would act as shortcuts.
    ImGui::PushID(file.revision());
    const auto field = static_cast<int>(ImGui::GetID("##text"));
    if (std::exchange(*kept.GetIntRef(last_field), field) != field && kept.GetInt(last_caret, -1) >= 0) {
        hand_keyboard_to_next_field();
        kept.SetBool(refocused, true);
    }
    Typing typing{file.text()};
    const int page = static_cast<int>(room.y / row) - 1;
    if (const int pages = pages_turned(); pages != 0 || kept.GetBool(refocused)) {
        const std::size_t start = start_of_line(file, sources.line + pages * page);
        typing.move_caret_to =
            std::min(start + (pages == 0 ? sources.column : 0), file.text().find('\n', start));
    }

    ImGui::PushFont(font(Font::source));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, im(padding));
    ImGui::PushStyleColor(ImGuiCol_Text, 0U);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
    leave_text_field_on_escape("##text");
    const bool typed = ImGui::InputTextMultiline(
        "##text", typing.text.data(), typing.text.size() + 1, im(size),
        ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoHorizontalScroll |
            ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_CallbackAlways |
            (read_only ? ImGuiInputTextFlags_ReadOnly : 0),
        on_typing, &typing);
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ImGui::PopID();
    if (typed) file.type(std::move(typing.text));

    const int caret = typing.caret ? static_cast<int>(std::min(*typing.caret, file.text().size())) : -1;
    const bool moved = std::exchange(*kept.GetIntRef(last_caret, -1), caret) != caret;
    const bool shrank = std::exchange(*kept.GetFloatRef(last_height), room.y) > room.y;
    if (typing.caret) {
        kept.SetBool(refocused, false);
        const std::string_view before = std::string_view(file.text()).substr(0, caret);
        sources.line = static_cast<int>(std::ranges::count(before, '\n')) + 1;
        sources.column = caret - start_of_line(file, sources.line);
        const glm::vec2 place(code_width(before.substr(caret - sources.column)),
                              row * static_cast<float>(sources.line - 1));
        view.caret = view.origin + place;
        if (moved || typed || shrank)
            scroll_to_show({place - glm::vec2(px(24), 0), place + 2.0F * padding + row}, room);
    }
    if (const std::optional<int> line = std::exchange(sources.wanted_line, {})) {
        const float y = row * static_cast<float>(file.line_now(*line) - 1);
        const float margin = std::min(5 * row, room.y / 3);
        scroll_to_show({{0, y - margin}, {0, y + row + margin}}, room);
    }
    ImGui::EndChild();
    return view;
}

void paint_code(const SourceFile& file, std::string_view line, glm::vec2 pen, float right) {
    const Syntax* syntax = file.syntax().data() + (line.data() - file.text().data());
    for (std::size_t from = 0, to = 0; from < line.size() && pen.x < right; from = to) {
        while (to < line.size() && syntax[to] == syntax[from]) ++to;
        const std::string_view piece = line.substr(from, to - from);
        ImGui::GetWindowDrawList()->AddText(font(Font::source), source_line_height(), im(pen),
                                            ink_of(syntax[from]), piece.data(), piece.data() + piece.size());
        pen.x += code_width(piece);
    }
}

/// What is shown at a line, other than its text.
struct LineNote {
    std::vector<Diagnostic> problems{};
    std::string values{};
    bool runs = false;  ///< At some step of the trace.
    bool lit = false;
};

std::string text_of_run(const Stepper& stepper, const std::vector<std::size_t>& run) {
    std::string text;
    const auto add = [&text](const std::string& more) { (text += text.empty() ? "" : "   ") += more; };
    for (const std::size_t at : run) {
        const inspection::TraceStep& step = stepper.trace()->steps[at];
        if (step.laps_left_out > 0)
            add(fmt::format("after {} not shown:", counted(step.laps_left_out, "lap")));
        for (const inspection::TracedValue& value : step.sets) add(value.name + " = " + short_text(value));
        for (const inspection::TracedValue& value : step.returned) add("returns " + short_text(value));
        if (step.condition) add(*step.condition ? "true" : "false");
        if (step.emits)
            add(fmt::format(
                "{} vertex {}", step.emits->dropped ? "drops" : "emits",
                std::ranges::find(stepper.strips(), at, &StripVertex::step) - stepper.strips().begin()));
        if (step.ends_primitive) add("ends the strip");
        if (step.discards) add("discarded");
        if (!step.calls.empty() && at == stepper.at()) add("calls " + step.calls);
    }
    return text;
}

/// By the lines of the text as it now stands.
std::map<int, LineNote> notes_for(WindowState& state, const SourceFile& file) {
    std::map<int, LineNote> notes;
    const Diagnostics problems = state.problems();
    for (const Diagnostic& found : problems.all())
        if (state.sources.is_shown(found.where.file))
            notes[file.line_now(found.where.line)].problems.push_back(found);
    const Stepper& stepper = state.stepper;
    if (!state.trace_is_current() || stepper.step() == nullptr) return notes;
    for (const auto& [path, line] : stepper.lines_run())
        if (state.sources.is_shown(path)) notes[file.line_now(line)].runs = true;
    for (const auto& [place, run] : stepper.moment().last_runs) {
        if (!state.sources.is_shown(place.first)) continue;
        LineNote& note = notes[file.line_now(place.second)];
        note.values = text_of_run(stepper, run);
        note.lit = run.back() == stepper.at();
    }
    return notes;
}

/// After the end of the line. Those of the lit line go below it where they do not fit.
void paint_beside(const LineNote& note, const Rect& row, float line_end) {
    const bool tells_problem = note.values.empty();
    if (tells_problem && note.problems.empty()) return;
    const Font role = tells_problem ? Font::small : Font::code;
    std::string text = tells_problem ? one_line(note.problems.front().cause) : note.values;
    const ImU32 ink = tells_problem ? color_of(note.problems.front().severity)
                      : note.lit    ? color::backdrop
                                    : color::accent;

    const float right = row.to.x - px(4);
    glm::vec2 corner(std::max(line_end + px(12), row.from.x), row.from.y + px(1));
    const float width = measure(text, role).x + px(12);
    if (note.lit && !tells_problem && corner.x + width > right)
        corner = {std::max(right - width, row.from.x), row.to.y};
    if (right - corner.x < std::min(width, px(70))) return;
    text = shortened(text, right - corner.x - px(12), role);
    const Rect chip{corner, corner + glm::vec2(measure(text, role).x + px(12), row.size().y - px(2))};
    if (!tells_problem) fill(chip, note.lit ? color::picked : faded(color::accent, 30), px(4));
    paint(chip.centre(), {0.5F, 0.5F}, text, ink, role);
}

void paint_gutter(const LineNote& note, int line, const Rect& cell) {
    const ImU32 ink = note.lit                 ? color::picked
                      : !note.problems.empty() ? color_of(note.problems.front().severity)
                      : note.runs              ? color::soft
                                               : faded(color::dim, 150);
    paint({cell.to.x - px(4), cell.centre().y}, {1, 0.5F}, std::to_string(line), ink, Font::code);
    const glm::vec2 mark(cell.from.x + px(11), cell.centre().y);
    if (note.lit)
        ImGui::GetWindowDrawList()->AddTriangleFilled({mark.x - px(4), mark.y - px(5)},
                                                      {mark.x + px(5), mark.y},
                                                      {mark.x - px(4), mark.y + px(5)}, ink);
    else if (!note.problems.empty())
        ImGui::GetWindowDrawList()->AddCircleFilled(im(mark), px(4), ink);
}

/// Acts on the last item, which is the gutter.
void point_at_line(WindowState& state, const SourceFile& file, int line, const LineNote& note) {
    std::string tip;
    for (const Diagnostic& found : note.problems) (tip += found.cause) += '\n';
    if (!note.values.empty()) (tip += note.values) += '\n';
    if (note.runs) tip += "Click to go to this line's next run.";
    hint(tip);
    if (!ImGui::IsItemClicked()) return;
    state.sources.line = line;
    const auto is_here = [&](const inspection::TraceStep& step) {
        return file.line_now(step.where.line) == line && state.sources.is_shown(step.where.file);
    };
    if (note.runs && !state.stepper.seek(1, is_here)) state.stepper.seek_first(is_here);
}

}  // namespace

void show_code(WindowState& state, SourceFile& file, const Rect& area, bool read_only) {
    const float row = source_line_height();
    const std::size_t digits = std::max<std::size_t>(std::to_string(file.lines().size()).size(), 2);
    const float left = area.from.x + px(26) + measure(std::string(digits, '0'), Font::code).x;
    const FieldView view = show_text_field(state, file, {{left, area.from.y}, area.to}, read_only);
    std::map<int, LineNote> notes = notes_for(state, file);
    const auto line_at = [&](float y) { return static_cast<int>(std::floor((y - view.origin.y) / row)) + 1; };
    const auto row_of = [&](int line, float from, float to) {
        const float top = view.origin.y + row * static_cast<float>(line - 1);
        return Rect{{from, top}, {to, top + row}};
    };
    ImGui::SetCursorScreenPos(im(area.from));
    ImGui::InvisibleButton("gutter", im(glm::max(glm::vec2(left, area.to.y) - area.from, 1.0F)));
    if (const int line = line_at(ImGui::GetMousePos().y); ImGui::IsItemHovered() && line > 0)
        point_at_line(state, file, line, notes[line]);

    const int first = std::max(line_at(area.from.y), 1);
    const int last = std::min(line_at(area.to.y), static_cast<int>(file.lines().size()));
    fill(area, color::page);
    ImGui::PushClipRect(im(area.from), im(area.to), true);
    for (int line = first; line <= last; ++line) {
        const LineNote& note = notes[line];
        const Rect whole = row_of(line, area.from.x, view.right);
        if (note.lit)
            fill(whole, color::lit_line);
        else if (!note.problems.empty())
            fill(whole, faded(color_of(note.problems.front().severity), 34));
        else if (view.caret && line == state.sources.line)
            fill(whole, color::panel);
        paint_gutter(note, line, row_of(line, area.from.x, left));
    }
    ImGui::PushClipRect({left, area.from.y}, {view.right, area.to.y}, true);
    for (int line = first; line <= last; ++line)
        paint_code(file, file.lines()[line - 1], row_of(line, view.origin.x, 0).from, view.right);
    for (const bool lit : {false, true})
        for (int line = first; line <= last; ++line)
            if (notes[line].lit == lit)
                paint_beside(notes[line], row_of(line, left, view.right),
                             view.origin.x + code_width(file.lines()[line - 1]));
    if (view.caret)
        fill({glm::floor(*view.caret) + glm::vec2(0, px(1)),
              glm::floor(*view.caret) + glm::vec2(px(2), row - px(1))},
             color::text);
    ImGui::PopClipRect();
    ImGui::PopClipRect();
}

}  // namespace gsplay::window::ui
