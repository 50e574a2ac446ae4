#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "app/window/ui/panels.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

using inspection::Trace;
using inspection::TracedValue;

std::string short_number(Scalar scalar, double value) {
    if (std::abs(value) >= 1e4 && std::abs(value) < 1e7) return fmt::format("{:.0f}", value);
    return is_real(scalar) ? fmt::format("{:.4g}", value + 0.0) : number_text(scalar, value);
}

void show_stage_choice(WindowState& state, const Draw& draw) {
    const ProgramInterface& interface = draw.vulkan_bindings().program->interface;
    constexpr std::array stages{Stage::vertex, Stage::geometry, Stage::fragment};
    const std::array<Segment, 3> segments{{
        {"Vertex", "The vertex shader, for a corner of this primitive"},
        {"Geometry",
         interface.geometry ? "The geometry shader, for this primitive" : "This draw has no geometry shader",
         interface.geometry.has_value()},
        {"Fragment", "The fragment shader, for the pixel", interface.find(Stage::fragment) != nullptr},
    }};
    const auto clicked =
        segmented("stage", segments, std::ranges::find(stages, state.stepper.subject->stage) - stages.begin(),
                  segments_width(segments));
    if (clicked && segments.at(*clicked).usable) state.trace_stage(stages.at(*clicked));
}

/// A number between two arrows, which can be typed too. Returns the one that was asked for.
std::optional<std::uint64_t> show_counter(const char* noun, std::uint64_t value, std::uint64_t count) {
    std::uint64_t wanted = value;
    ImGui::PushID(noun);
    ImGui::SameLine(0, px(12));
    ImGui::AlignTextToFramePadding();
    label(noun, color::soft);
    ImGui::SameLine(0, px(2));
    if (icon_button(Icon::previous, "The one before")) wanted = (value > 0 ? value : count) - 1;
    ImGui::SameLine(0, 0);
    ImGui::SetNextItemWidth(measure(std::to_string(count - 1)).x + px(24));
    if (std::uint64_t typed = value;
        ImGui::InputScalar("##number", ImGuiDataType_U64, &typed, nullptr, nullptr, nullptr,
                           ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
        wanted = std::min(typed, count - 1);
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::next, "The next one")) wanted = (value + 1) % count;
    ImGui::PopID();
    return wanted != value ? std::optional(wanted) : std::nullopt;
}

void show_subject(WindowState& state) {
    Subject subject = *state.stepper.subject;
    const Draw& draw = state.plan()->draws[subject.draw];
    show_stage_choice(state, draw);
    if (subject.stage == Stage::fragment || (subject.stage == Stage::vertex && subject.vertex)) {
        ImGui::SameLine(0, px(12));
        ImGui::AlignTextToFramePadding();
        return label(subject.stage == Stage::fragment
                         ? fmt::format("pixel {}, {}", subject.pixel.x, subject.pixel.y)
                         : fmt::format("vertex {}", subject.vertex->x),
                     color::soft);
    }
    const std::uint64_t inputs =
        subject.draw < state.outlines.size() ? state.outlines[subject.draw].emitted.primitives_in : 0;
    const auto primitive =
        show_counter("primitive", subject.primitive, std::max(inputs, subject.primitive + 1));
    const auto& geometry = draw.vulkan_bindings().program->interface.geometry;
    const int corners = corners_of(assembled_primitive(draw.topology));
    std::optional<std::uint64_t> corner;
    std::optional<std::uint64_t> invocation;
    if (subject.stage == Stage::vertex && corners > 1)
        corner = show_counter("corner", subject.corner, corners);
    if (subject.stage == Stage::geometry && geometry && geometry->invocations > 1)
        invocation = show_counter("run", subject.invocation, geometry->invocations);
    if (primitive) return state.trace_primitive(subject.draw, *primitive, subject.stage);
    subject.corner = static_cast<int>(corner.value_or(subject.corner));
    subject.invocation = static_cast<std::uint32_t>(invocation.value_or(subject.invocation));
    if (corner || invocation) state.begin_trace(std::move(subject));
}

/// A track of all steps, with a dot for each emit.
void show_step_track(WindowState& state, float width) {
    const Stepper& stepper = state.stepper;
    ImGui::InvisibleButton("steps", {std::max(width, px(20)), ImGui::GetFrameHeight()});
    const Rect area{last_item().from + glm::vec2(px(8), 0), last_item().to - glm::vec2(px(8), 0)};
    const auto last = static_cast<float>(std::max<std::size_t>(stepper.trace()->steps.size(), 2) - 1);
    if (ImGui::IsItemActive())
        state.go_to_step(std::lround((ImGui::GetMousePos().x - area.from.x) / area.size().x * last));
    const float y = area.centre().y;
    const auto x_of = [&](std::size_t step) {
        return area.from.x + area.size().x * static_cast<float>(step) / last;
    };
    fill({{area.from.x, y - px(2)}, {area.to.x, y + px(2)}}, color::hovered, px(2));
    fill({{area.from.x, y - px(2)}, {x_of(stepper.at()), y + px(2)}}, color::slider, px(2));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const StripVertex& vertex : stepper.strips())
        list.AddCircleFilled({x_of(vertex.step), y}, px(stepper.strips().size() > 40 ? 2 : 4),
                             vertex.dropped                ? color::bad
                             : vertex.step <= stepper.at() ? color::picked
                                                           : color::dim);
    list.AddCircleFilled({x_of(stepper.at()), y}, px(ImGui::IsItemHovered() ? 7 : 6), color::text);
}

void show_step_buttons(WindowState& state) {
    const Stepper& stepper = state.stepper;
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    const auto at = static_cast<std::int64_t>(stepper.at());
    if (ImGui::Button("↑ Back")) state.go_to_step(at - 1);
    hint("One line back (↑). With Shift, over calls.");
    ImGui::SameLine(0, px(4));
    ImGui::PushStyleColor(ImGuiCol_Button, color::slider);
    if (ImGui::Button("↓ Step")) state.go_to_step(at + 1);
    ImGui::PopStyleColor();
    hint("One line on (↓). With Shift, over calls.");
    if (!stepper.strips().empty()) {
        ImGui::SameLine(0, px(4));
        if (ImGui::Button("→ Emit")) state.step_to_emit(1);
        hint("To the next vertex that is emitted (→), or the one before (←)");
    }
    ImGui::SameLine();
    const std::string count =
        fmt::format("{}{}", stepper.trace()->steps.size(), stepper.trace()->cut ? ", cut short" : "");
    show_step_track(
        state, right - ImGui::GetCursorScreenPos().x -
                   measure(fmt::format(" {} of {}", stepper.trace()->steps.size(), count), Font::code).x);
    paint({right, last_item().centre().y}, {1, 0.5F}, fmt::format("{} of {}", stepper.at() + 1, count),
          stepper.trace()->cut ? color::caution : color::soft, Font::code);
}

bool looks_like_a_colour(const TracedValue& value) {
    const std::string name = lower_case(value.name);
    return value.type.scalar == Scalar::real && value.type.rows >= 3 && value.type.components() <= 4 &&
           std::ranges::any_of(std::array{"colo", "paint", "tint", "albedo"},
                               [&name](const char* word) { return name.find(word) != std::string::npos; });
}

void show_traced_value(const TracedValue& value, bool is_new = false) {
    const std::string text = short_text(value);
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    ImGui::BeginGroup();
    label(value.name, is_new ? color::picked : color::dim, Font::code);
    if (looks_like_a_colour(value)) {
        ImGui::SameLine(0, px(6));
        ImGui::Dummy({px(10), last_item().size().y});
        const glm::vec2 middle = last_item().centre();
        fill({middle - px(5), middle + px(5)},
             ImColor(static_cast<float>(value.values[0]), static_cast<float>(value.values[1]),
                     static_cast<float>(value.values[2])),
             px(2));
    }
    if (last_item().to.x + px(6) + measure(text, Font::code).x <= right) ImGui::SameLine(0, px(6));
    paragraph(text, is_new ? color::picked : color::text, Font::code);
    ImGui::EndGroup();
    if (ImGui::IsItemHovered())
        hint(fmt::format("{} {} = {}", name_of(value.type), value.name, text_of(value)));
}

/// Returns the one that was clicked.
std::optional<std::size_t> show_hits(const WindowState& state, const Trace& trace) {
    std::optional<std::size_t> chosen;
    for (std::size_t at = trace.hits.size(); at-- > 0 && at + 200 >= trace.hits.size();) {
        const inspection::PixelHit& hit = trace.hits[at];
        ImGui::PushID(static_cast<int>(at));
        if (ImGui::Selectable("##hit", at == trace.hit)) chosen = at;
        ImGui::PopID();
        const Rect row = last_item();
        const std::string name = state.plan()->draws[hit.draw].name;
        hint(fmt::format("Primitive {} of {}, at depth {:.6g}. Click to trace it.", hit.primitive, name,
                         hit.depth));
        const float fate =
            paint({row.to.x - px(10), row.centre().y}, {1, 0.5F}, name_of(hit.fate),
                  hit.fate == inspection::PixelHit::Fate::won ? color::good : color::dim, Font::small);
        paint({row.from.x + px(4), row.centre().y}, {0, 0.5F},
              shortened(fmt::format("#{} of {}", hit.primitive, name), row.size().x - fate - px(20),
                        Font::small),
              color::soft, Font::small);
    }
    return chosen;
}

void show_traced_inputs(const Trace& trace) {
    for (std::size_t at = 0; at < trace.corners.size(); ++at) {
        const inspection::TracedVertex& corner = trace.corners[at];
        label(fmt::format("in {}{}", at, corner.adjacent ? ", adjacent" : ""), color::input, Font::small);
        for (const TracedValue& value : corner.values) show_traced_value(value);
    }
    for (const TracedValue& value : trace.inputs) show_traced_value(value);
}

/// The latest first, so that what a step sets is in sight.
void show_variables(const Stepper& stepper) {
    std::vector<Moment::Variable> variables = stepper.moment().locals;
    variables.insert(variables.end(), stepper.moment().globals.begin(), stepper.moment().globals.end());
    std::ranges::stable_sort(variables, std::greater(), &Moment::Variable::step);
    if (variables.empty()) label("Nothing is set yet.", color::dim, Font::small);
    for (const Moment::Variable& variable : variables)
        show_traced_value(*variable.value, variable.step == stepper.at());
}

void show_traced_outputs(const Stepper& stepper) {
    const Trace& trace = *stepper.trace();
    for (const TracedValue& value : trace.outputs) show_traced_value(value);
    if (trace.stage != Stage::geometry) return;
    if (stepper.moment().emitted == 0)
        paragraph(stepper.strips().empty() ? "This primitive emits nothing." : "Nothing is emitted yet.",
                  color::dim, Font::small);
    for (int at = stepper.moment().emitted; at-- > 0 && at + 64 >= stepper.moment().emitted;) {
        const StripVertex& vertex = stepper.strips()[at];
        label(fmt::format("vertex {}{}", at,
                          vertex.dropped                ? ", dropped"
                          : at > 0 && vertex.place == 0 ? ", a new strip"
                                                        : ""),
              vertex.dropped ? color::bad : color::picked, Font::small);
        if (const auto& emits = trace.steps[vertex.step].emits)
            for (const TracedValue& value : emits->values) show_traced_value(value);
    }
}

void show_value_columns(WindowState& state, const Trace& trace) {
    const Stepper& stepper = state.stepper;
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    const glm::vec2 room = vec(ImGui::GetContentRegionAvail());
    const float width = std::floor((room.x - 2 * px(8)) / 3);
    const auto column = [&](int index, const std::string& title, const std::string& detail, ImU32 ink,
                            const auto& contents) {
        const glm::vec2 from = corner + glm::vec2(static_cast<float>(index) * (width + px(8)), 0);
        fill({from, from + glm::vec2(width, room.y)}, color::page, px(6));
        const float used =
            paint(from + glm::vec2(px(10), px(15)), {0, 0.5F}, title, ink, Font::bold) + px(18);
        paint(from + glm::vec2(used, px(15)), {0, 0.5F}, shortened(detail, width - used - px(6), Font::small),
              color::dim, Font::small);
        ImGui::SetCursorScreenPos(im(from + glm::vec2(px(10), px(28))));
        ImGui::BeginChild(title.c_str(), im(glm::max(glm::vec2(width - px(12), room.y - px(32)), 1.0F)));
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(3)});
        contents();
        ImGui::PopStyleVar();
        ImGui::EndChild();
    };
    std::string calls;
    for (const std::string& function : stepper.moment().calls)
        (calls += calls.empty() ? "" : " › ") += function;
    std::optional<std::size_t> hit;
    column(0, "In", state.plan()->draws[trace.draw].name, color::input, [&] {
        hit = show_hits(state, trace);
        show_traced_inputs(trace);
    });
    column(1, "Variables", calls, color::accent, [&] { show_variables(stepper); });
    column(2, "Out",
           trace.stage == Stage::geometry
               ? fmt::format("{} of {}", stepper.moment().emitted,
                             counted(stepper.strips().size(), "vertex", "vertices"))
               : "at the end",
           color::picked, [&] { show_traced_outputs(stepper); });
    if (!hit || hit == trace.hit) return;
    Subject subject = *stepper.subject;
    subject.hit = hit;
    state.begin_trace(std::move(subject));
}

}  // namespace

std::string short_text(const TracedValue& value) {
    constexpr std::size_t most_numbers = 16;
    const auto rows = static_cast<std::size_t>(value.type.rows);
    std::string text;
    for (std::size_t at = 0; at < std::min(value.values.size(), most_numbers); ++at) {
        text += at == 0 ? "" : at % rows == 0 && rows > 1 ? " " : ", ";
        text += rows > 1 && at % rows == 0 ? "(" : "";
        text += at < value.unset.size() && value.unset[at]
                    ? "?"
                    : short_number(value.type.scalar, value.values[at]);
        text += rows > 1 && at % rows == rows - 1 ? ")" : "";
    }
    if (value.cut || value.values.size() > most_numbers) text += " …";
    return value.type.array_size > 0 ? "[" + text + "]" : text;
}

void show_stepper(WindowState& state, const Rect& area) {
    const Panel panel("stepper", area, {px(12), px(10)},
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    fill({area.from, {area.to.x, area.from.y + px(1)}}, color::rule);
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    ImGui::SetCursorScreenPos({area.to.x - px(12) - ImGui::GetFrameHeight(), corner.y});
    if (icon_button(Icon::close, "Stop stepping (Esc)")) return state.end_trace();
    ImGui::PushClipRect(im(area.from), {last_item().from.x, area.to.y}, true);
    ImGui::SetCursorScreenPos(im(corner));
    show_subject(state);
    ImGui::PopClipRect();

    const Trace* trace = state.stepper.trace();
    if (state.playing()) return paragraph("Pause the scene to go on stepping (Space).", color::dim);
    if (state.scene.diagnostics().failed() && !state.scene.undone())
        return paragraph("Mend the error and save to go on stepping.", color::dim);
    if (!state.stepper.failure().empty()) return paragraph(state.stepper.failure(), color::caution);
    if (trace == nullptr) return paragraph("Tracing…", color::dim);
    if (trace->steps.empty())
        return paragraph(trace->arrival
                             ? "This pixel comes from a blit or an upload. D shows the draws before it."
                         : trace->stage == Stage::fragment ? "No primitive reached this pixel."
                                                           : "No line ran.",
                         color::dim);
    show_step_buttons(state);
    show_value_columns(state, *trace);
}

}  // namespace gsplay::window::ui
