#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <glm/common.hpp>

#include "app/window/ui/panels.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

/// A paragraph in which code stands between backticks.
void show_prose(std::string_view text, ImU32 ink = color::soft) {
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    const float width = ImGui::GetContentRegionAvail().x;
    const float line_height = measure("A").y + px(4);
    glm::vec2 pen(0, line_height / 2);
    bool in_code = false;
    for (const std::string_view word : split(text, " ")) {
        const auto each_part = [word](bool code, const auto& use) {
            for (std::size_t from = 0; from <= word.size(); code = !code) {
                const std::size_t to = std::min(word.find('`', from), word.size());
                use(word.substr(from, to - from), code ? Font::code : Font::text);
                from = to + 1;
            }
            return !code;
        };
        float needed = 0;
        each_part(in_code, [&](std::string_view part, Font role) { needed += measure(part, role).x; });
        if (pen.x > 0 && pen.x + needed > width) pen = {0, pen.y + line_height};
        in_code = each_part(in_code, [&](std::string_view part, Font role) {
            pen.x += paint(corner + pen, {0, 0.5F}, part, role == Font::code ? color::gl : ink, role);
        });
        pen.x += measure(" ", in_code ? Font::code : Font::text).x;
    }
    ImGui::Dummy({width, pen.y + line_height / 2});
}

/// A line that is too long goes on below, further in.
void show_listing(std::string_view code) {
    const float width = ImGui::GetContentRegionAvail().x;
    const auto columns = static_cast<std::size_t>(
        std::max((width - px(20)) / measure("0123456789", Font::code).x * 10, 24.0F));
    std::string lines;
    for (const std::string_view line : split(code, "\n")) {
        const std::size_t indent = std::min(line.find_first_not_of(' '), columns / 2);
        if (line.size() <= columns)
            lines.append(line) += '\n';
        else
            lines.append(indent, ' ') += broken_into_lines(line.substr(indent), indent + 4, columns);
    }
    ImGui::Dummy({width, measure(lines, Font::code).y + px(16)});
    fill(last_item(), color::backdrop, px(6));
    paint(last_item().from + glm::vec2(px(10), px(8)), {0, 0}, lines, color::text, Font::code);
}

void show_sketch(const Sketch& sketch) {
    const float scale = ImGui::GetContentRegionAvail().x / sketch_size.x;
    ImGui::Dummy(im(sketch_size * scale));
    const Placement placement{last_item().from, scale};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const SketchShape& shape : sketch) {
        std::vector<ImVec2> points;
        points.reserve(shape.points.size());
        for (const glm::vec2 point : shape.points) points.push_back(im(placement.to_window(point)));
        const auto count = static_cast<int>(points.size());
        if (shape.kind == SketchShape::Kind::text) {
            paint(vec(points.front()), {0.5F, 0.5F}, shape.text, rgb(shape.fill), Font::small);
        } else if (shape.kind == SketchShape::Kind::dot) {
            list.AddCircleFilled(points.front(), sketch_dot_radius * scale + 0.5F, rgb(shape.stroke));
            list.AddCircleFilled(points.front(), sketch_dot_radius * scale - 0.2F, rgb(shape.fill));
        } else {
            const bool closed = shape.kind == SketchShape::Kind::polygon;
            for (int at = 2; closed && at < count; ++at)
                list.AddTriangleFilled(points.front(), points[at - 1], points[at], rgb(shape.fill));
            for (int at = closed ? 0 : 1; at < count; ++at)
                list.AddLine(im(vec(points[(at + count - 1) % count]) - 0.5F), im(vec(points[at]) - 0.5F),
                             rgb(shape.stroke));
        }
    }
}

void show_idea(const OpenLesson& open) {
    show_prose(open.description, color::text);
    if (!open.drawing.empty()) show_sketch(open.drawing);
    paragraph(open.lesson.drawing_caption, color::dim, Font::small);
    for (const course::Excerpt& excerpt : open.code) {
        label(fmt::format("{}:{}", excerpt.file.filename().string(), excerpt.line), color::dim, Font::small);
        show_listing(excerpt.text);
    }
    for (const std::string& text : open.lesson.idea) show_prose(text);
}

void show_hints(OpenLesson& open) {
    const course::Exercise& exercise = open.lesson.exercise;
    for (std::size_t at = 0; at < std::min(open.hints_shown, exercise.hints.size()); ++at) {
        label(fmt::format("Hint {}", at + 1), color::accent, Font::bold);
        show_prose(exercise.hints[at]);
    }
    if (open.hints_shown <= exercise.hints.size()) {
        const std::string next =
            open.hints_shown == exercise.hints.size()
                ? "Show a solution"
                : fmt::format("Hint {} of {}", open.hints_shown + 1, exercise.hints.size());
        if (ImGui::Button(next.c_str())) ++open.hints_shown;
        return;
    }
    for (const course::Change& change : exercise.changes) {
        if (!change.solution) continue;
        label("A solution, in " + change.passage.file, color::accent, Font::bold);
        show_listing(course::unindented(*change.solution));
    }
}

void show_task(WindowState& state) {
    OpenLesson& open = *state.course.open;
    heading("Exercise: " + open.lesson.exercise.title);
    show_prose(open.lesson.exercise.task, color::text);
    if (!state.course.answering) return;
    paragraph(fmt::format("Edit the files beside {}. Each save is marked.",
                          shown_path(state.scene.request().ref.files.front())),
              color::dim, Font::small);
    show_hints(open);
}

/// It stays in sight while the lesson scrolls.
void show_lesson_foot(WindowState& state, const Rect& area) {
    const Panel panel("lesson foot", area, {px(16), px(10)}, ImGuiWindowFlags_NoScrollbar);
    fill({area.from, {area.to.x, area.from.y + px(1)}}, color::rule);
    LiveCourse& course = state.course;
    const int next = course.open->lesson.number + 1;
    const bool has_next = state.entry_of_lesson(next).has_value();
    const auto button = [](const char* text, bool leads, float width) {
        ImGui::PushStyleColor(ImGuiCol_Button, leads ? color::slider : color::raised);
        const bool clicked = ImGui::Button(text, {width, 0});
        ImGui::PopStyleColor();
        return clicked;
    };
    const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    if (!course.answering && button("Do the exercise", true, width)) course.start_exercise(state);
    if (course.answering && button("Back to the example", false, width)) course.open_lesson(state, next - 1);
    ImGui::SameLine();
    if (has_next && button("Next lesson", course.standing() == "solved", width))
        course.open_lesson(state, next);
}

std::string chapter_title(LiveCourse& course) {
    for (const course::Chapter& chapter : course.contents().chapters)
        if (std::ranges::count(chapter.lessons, course.open->lesson.number) > 0) return chapter.title;
    return {};
}

}  // namespace

void show_lesson(WindowState& state, const Rect& area) {
    LiveCourse& course = state.course;
    Rect body = area;
    if (course.open) body.to.y -= ImGui::GetFrameHeight() + px(20);
    {
        // Each lesson, and its exercise, keeps its own place when scrolled.
        const std::string name =
            fmt::format("lesson {} {}", course.open ? course.open->lesson.number : 0, course.answering);
        const Panel panel(name.c_str(), body, {px(16), px(14)}, ImGuiWindowFlags_AlwaysVerticalScrollbar);
        if (!course.open) {
            paragraph(course.why_no_lesson.empty() ? "This scene has no lesson." : course.why_no_lesson);
            if (ImGui::Button("Start the course")) course.open_lesson(state, 1);
            return;
        }
        label(chapter_title(course), color::accent, Font::small);
        paragraph(fmt::format("{}. {}", course.open->lesson.number, course.open->title), color::text,
                  Font::title);
        if (course.answering) {
            show_task(state);
            heading("The lesson");
        }
        show_idea(*course.open);
        if (!course.answering) show_task(state);
    }
    show_lesson_foot(state, {{area.from.x, body.to.y}, area.to});
}

Rect show_goal(WindowState& state, const Rect& area) {
    const LiveCourse& course = state.course;
    if (!course.answering) return area;
    const float pictures = state.controls.view == View::side_by_side ? 3 : 2;
    const Rect strip{{area.from.x, area.to.y - px(76)}, area.to};
    const Rect own{{glm::floor(area.to.x - (area.size().x - px(picture_margin)) / pictures), area.from.y},
                   {area.to.x, strip.from.y}};
    {
        const Panel panel("goal", own, {0, 0}, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
        const Rect room{own.from + glm::vec2(0, px(picture_margin / 2 + caption_height)),
                        own.to - px(picture_margin)};
        const glm::vec2 size(course.goal.width, course.goal.height);
        if (course.goal.bytes.empty()) {
            paint(room.centre(), {0.5F, 0.5F}, course.busy() ? "Drawing the goal…" : "No goal", color::dim);
        } else if (room.size().x > 0 && room.size().y > 0) {
            const Placement placement = state.controls.zoom.place(size, room);
            const Rect seen{glm::max(placement.corner, room.from),
                            glm::min(glm::round(placement.to_window(size)), room.to)};
            paint_picture(picture::goal, size,
                          {placement.to_picture(seen.from), placement.to_picture(seen.to)}, seen,
                          placement.scale == glm::floor(placement.scale));
            frame(seen, color::rule);
            paint({seen.from.x, seen.from.y - px(caption_height / 2)}, {0, 0.5F}, "Goal", color::accent,
                  Font::bold);
        }
    }
    const Panel panel("mark", strip, {px(picture_margin), px(10)});
    // A save that does not load leaves the last good picture, whose mark is no longer the files'.
    const bool broken = state.scene.diagnostics().failed() && !state.scene.undone();
    const bool solved = !broken && course.standing() == "solved";
    const ImU32 ink = solved ? color::good : course.mark || broken ? color::caution : color::dim;
    fill(strip, faded(ink, 30));
    label(solved ? "Solved" : course.mark || broken ? "Not yet" : "Marking…", ink, Font::title);
    ImGui::SameLine(0, px(16));
    std::string reason = broken        ? "the last save does not load"
                         : solved      ? "your scene draws the goal"
                         : course.mark ? course.mark->reason
                                       : "";
    if (!reason.empty()) {
        reason.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(reason.front())));
        const bool shows_task = course.panel && !state.sidebar_gives_way();
        paragraph(reason + (solved || shows_task ? "." : ". L shows the task and hints."));
    }
    return {area.from, {own.from.x, strip.from.y}};
}

}  // namespace gsplay::window::ui
