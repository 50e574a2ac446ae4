// What the stepper draws over the picture: the input primitive, and the strips as far as they are emitted.
#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "app/window/ui/panels.hpp"

namespace gsplay::window::ui {
namespace {

/// In clip space. None for a vertex that has no place.
using Corners = std::vector<std::optional<glm::vec4>>;

struct TracedShape {
    Corners inputs{};
    Corners outputs{};
    Primitive input_kind = Primitive::points;
    int output_corners = 1;
};

/// What turns a port's position the way up that OpenGL has it.
glm::vec4 upright(const WindowState& state, const inspection::Trace& trace) {
    const Draw& draw = state.plan()->draws[trace.draw];
    return {1, draw.port && clip_space_of(Api::vk, draw, state.scene.request().conventions).y_down ? -1 : 1,
            1, 1};
}

TracedShape traced_shape(const WindowState& state) {
    const inspection::Trace& trace = *state.stepper.trace();
    const Draw& draw = state.plan()->draws[trace.draw];
    const auto& geometry = draw.vulkan_bindings().program->interface.geometry;
    if (!geometry || trace.draw >= state.outlines.size() || !state.outlines[trace.draw].on_screen) return {};
    const OutlinedDraw& outlined = state.outlines[trace.draw];
    TracedShape shape{.input_kind = geometry->input, .output_corners = corners_of(geometry->output)};

    // The trace has an input's position only if the shader reads it.
    const Primitives& inputs = outlined.emitted.inputs;
    const std::uint64_t input = state.stepper.subject->primitive - outlined.emitted.first_input;
    for (std::size_t corner = 0; corner < trace.corners.size(); ++corner) {
        const std::optional<glm::vec4> position =
            input < inputs.size() && std::cmp_less(corner, inputs.corners)
                ? inputs.position(input * inputs.corners + corner)
                : trace.corners[corner].position;
        shape.inputs.push_back(position ? std::optional(outlined.inputs_to_clip * *position) : std::nullopt);
    }
    for (const StripVertex& vertex : state.stepper.strips())
        shape.outputs.push_back(vertex.position
                                    ? std::optional(outlined.viewport(vertex.viewport) * *vertex.position)
                                    : std::nullopt);
    return shape;
}

class StripPainter {
public:
    StripPainter(glm::vec2 picture, const Placement& placement) : picture_(picture), placement_(placement) {}

    /// In the window: the part of a point, line or triangle that is between the near and far planes.
    [[nodiscard]] std::vector<ImVec2> points_of(const Corners& corners) const {
        std::vector<glm::vec4> positions;
        for (const std::optional<glm::vec4>& corner : corners) {
            if (!corner) return {};
            positions.push_back(*corner);
        }
        const Outline outline = outline_of(positions, picture_);
        std::vector<ImVec2> points(outline.count);
        for (int at = 0; at < outline.count; ++at)
            points[at] = im(placement_.to_window(outline.corners.at(at)));
        return points;
    }

    void stroke(const Corners& corners, ImU32 ink, float width, bool dashed = false) const {
        const std::vector<ImVec2> points = points_of(corners);
        for (std::size_t at = 0; at + (points.size() > 2 ? 0 : 1) < points.size(); ++at) {
            const glm::vec2 from = vec(points[at]) - 0.5F;
            const glm::vec2 to = vec(points[(at + 1) % points.size()]) - 0.5F;
            const float dashes =
                dashed ? std::clamp(std::round(glm::distance(from, to) / px(9)), 1.0F, 400.0F) : 1;
            for (int dash = 0; dash < static_cast<int>(dashes); ++dash)
                list_.AddLine(
                    im(glm::mix(from, to, static_cast<float>(dash) / dashes)),
                    im(glm::mix(from, to, (static_cast<float>(dash) + (dashed ? 0.55F : 1)) / dashes)), ink,
                    width);
        }
    }

    void shade(const Corners& corners, ImU32 ink) const {
        const std::vector<ImVec2> points = points_of(corners);
        const ImDrawListFlags flags =
            std::exchange(list_.Flags, list_.Flags & ~ImDrawListFlags_AntiAliasedFill);
        list_.AddConvexPolyFilled(points.data(), static_cast<int>(points.size()), ink);
        list_.Flags = flags;
    }

    void dot(const std::optional<glm::vec4>& corner, ImU32 ink, float radius, bool hollow = false) const {
        for (const ImVec2& point : points_of({corner})) {
            list_.AddCircleFilled(point, radius + px(1), faded(color::backdrop, 200));
            list_.AddCircleFilled(point, radius, ink);
            if (hollow) list_.AddCircleFilled(point, radius - px(2), color::backdrop);
        }
    }

    /// Beside its vertex, on the side away from `middle`, or wherever else the picture has room. Left out
    /// where there is none.
    void tag(const std::optional<glm::vec4>& corner, glm::vec2 middle, const std::string& text, ImU32 ink,
             bool filled) {
        const std::vector<ImVec2> points = points_of({corner});
        if (points.empty()) return;
        const glm::vec2 point = vec(points.front());
        const glm::vec2 half(std::max(measure(text, Font::bold).x / 2 + px(6), px(11)), px(11));
        const Rect seen{vec(list_.GetClipRectMin()), vec(list_.GetClipRectMax())};
        if (!Rect{seen.from - px(4), seen.to + px(4)}.contains(point)) return;
        const float outwards = std::atan2(point.y - middle.y, point.x - middle.x);
        for (const float turn : {0.0F, 1.0F, -1.0F, 2.0F, -2.0F, 3.1F}) {
            const glm::vec2 way(std::cos(outwards + turn), std::sin(outwards + turn));
            const glm::vec2 centre = glm::round(
                glm::min(glm::max(point + way * (half + px(9)), seen.from + half), seen.to - half));
            const Rect box{centre - half, centre + half};
            if (Rect{box.from - px(4), box.to + px(4)}.contains(point) ||
                std::ranges::any_of(tags_, [&](const Rect& other) {
                    return Rect{other.from - half, other.to + half}.contains(centre);
                }))
                continue;
            tags_.push_back(box);
            fill(box, filled ? ink : faded(color::backdrop, 225), half.y);
            if (!filled) frame({box.from + 1.0F, box.to - 1.0F}, ink, half.y - 1);
            paint(centre, {0.5F, 0.5F}, text, filled ? color::backdrop : ink, Font::bold);
            return;
        }
    }

private:
    glm::vec2 picture_;
    Placement placement_;
    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    std::vector<Rect> tags_;
};

std::optional<Rect> bounds_of(const TracedShape& shape, glm::vec2 picture) {
    std::optional<Rect> bounds;
    for (const Corners* corners : {&shape.inputs, &shape.outputs})
        for (const std::optional<glm::vec4>& corner : *corners) {
            const Outline outline = corner ? outline_of({&*corner, 1}, picture) : Outline();
            if (outline.count == 0) continue;
            const glm::vec2 point = outline.corners[0];
            bounds = bounds ? Rect{glm::min(bounds->from, point), glm::max(bounds->to, point)}
                            : Rect{point, point};
        }
    return bounds;
}

bool is_adjacent(Primitive kind, std::size_t corner) {
    return kind == Primitive::triangles_adjacency ? corner % 2 == 1
                                                  : kind == Primitive::lines_adjacency && corner % 3 == 0;
}

/// Each neighbour hangs by dashes from the corners that it lies beside.
void paint_input_primitive(const StripPainter& painter, const TracedShape& shape) {
    Corners own;
    const std::size_t count = shape.inputs.size();
    for (std::size_t at = 0; at < count; ++at) {
        if (!is_adjacent(shape.input_kind, at)) {
            own.push_back(shape.inputs[at]);
            continue;
        }
        painter.stroke({shape.inputs[at], shape.inputs[at == 0 ? 1 : at - 1]}, color::input, px(1.5F), true);
        if (shape.input_kind == Primitive::triangles_adjacency)
            painter.stroke({shape.inputs[at], shape.inputs[(at + 1) % count]}, color::input, px(1.5F), true);
    }
    painter.shade(own, faded(color::input, 50));
    painter.stroke(own, color::input, px(2));
    for (std::size_t at = 0; at < count; ++at)
        painter.dot(shape.inputs[at], color::input, px(5), is_adjacent(shape.input_kind, at));
}

/// What is still to come is faint, and the newest primitive bright.
void paint_strips(const StripPainter& painter, const TracedShape& shape, const Stepper& stepper) {
    const int emitted = stepper.moment().emitted;
    for (int at = static_cast<int>(shape.outputs.size()); at-- > 0;) {
        const StripVertex& vertex = stepper.strips()[at];
        const int joined = std::min(vertex.place + 1, shape.output_corners);
        const Corners corners(shape.outputs.begin() + at + 1 - joined, shape.outputs.begin() + at + 1);
        if (at >= emitted || vertex.dropped) {
            painter.stroke(corners, at < emitted ? color::bad : faded(color::text, 130),
                           px(at < emitted ? 2 : 1), true);
            continue;
        }
        painter.shade(corners, faded(color::picked, at + 1 == emitted ? 150 : 55));
        painter.stroke(corners, color::picked, px(2));
    }
    for (int at = static_cast<int>(shape.outputs.size()); at-- > 0;)
        painter.dot(shape.outputs[at],
                    at >= emitted                  ? color::soft
                    : stepper.strips()[at].dropped ? color::bad
                                                   : color::picked,
                    px(at >= emitted       ? 2
                       : at + 1 == emitted ? 6
                                           : 4));
}

void paint_traced_pixel(const WindowState& state, const Placement& placement) {
    const Subject& subject = *state.stepper.subject;
    glm::vec2 pixel = subject.pixel;
    if (state.targets.ready()) {
        const Sheet& sheet = state.targets.sheet();
        const int index = static_cast<int>(subject.layer) - sheet.first;
        if (index < 0 || index >= sheet.count) return;
        pixel = sheet.corner(index) + subject.pixel / sheet.stride;
    }
    const glm::vec2 middle = glm::round(placement.to_window(pixel + 0.5F));
    const float reach = std::max(placement.scale / 2, px(4));
    frame({middle - reach, middle + reach}, color::backdrop, 0, px(4));
    frame({middle - reach - px(1), middle + reach + px(1)}, color::text, 0, px(2));
}

void paint_traced_vertex(const WindowState& state, const inspection::Trace& trace,
                         const Placement& placement) {
    const auto output = std::ranges::find(trace.outputs, "gl_Position", &inspection::TracedValue::name);
    if (output == trace.outputs.end() || trace.draw >= state.outlines.size() ||
        !state.outlines[trace.draw].on_screen)
        return;
    const std::vector<double>& numbers = output->values;
    const glm::vec4 position =
        state.outlines[trace.draw].inputs_to_clip *
        (glm::vec4(numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3)) * upright(state, trace));
    StripPainter painter(state.picture_size(), placement);
    painter.dot(position, color::text, px(6));
    painter.tag(position, placement.to_window(state.picture_size() * glm::vec2(0.5F, 4)), "gl_Position",
                color::text, false);
}

}  // namespace

void frame_traced_shape(WindowState& state, const Rect& area) {
    Controls& controls = state.controls;
    if (!state.trace_is_current() || !state.stepper.trace() || !std::exchange(controls.frames_trace, false))
        return;
    const std::optional<Rect> bounds = bounds_of(traced_shape(state), state.picture_size());
    if (!bounds || (controls.zoom.scale && !controls.zoomed_for_trace)) return;
    const glm::vec2 size = glm::max(bounds->size(), 1.0F);
    const float fitting = fitting_scale(state.picture_size(), area.size());
    const float filling = std::min(area.size().x / size.x, area.size().y / size.y);
    controls.zoomed_for_trace = filling > 3 * fitting && size != glm::vec2(1) &&
                                Rect{{}, state.picture_size()}.contains(bounds->centre());
    controls.zoom =
        controls.zoomed_for_trace ? Zoom{std::min(filling * 0.66F, 48.0F), bounds->centre()} : Zoom{};
}

void paint_trace(const WindowState& state, const Placement& placement, const Rect& visible) {
    const Stepper& stepper = state.stepper;
    if (!state.trace_is_current() || !stepper.trace()) return;
    const Subject& subject = *stepper.subject;
    if (subject.stage == Stage::fragment) paint_traced_pixel(state, placement);
    if (subject.stage == Stage::vertex) paint_traced_vertex(state, *stepper.trace(), placement);
    if (subject.stage != Stage::geometry) return;
    const TracedShape shape = traced_shape(state);
    const std::optional<Rect> bounds = bounds_of(shape, state.picture_size());
    if (!bounds) return;

    fill(visible, faded(color::backdrop, 120));
    StripPainter painter(state.picture_size(), placement);
    paint_strips(painter, shape, stepper);
    paint_input_primitive(painter, shape);
    const glm::vec2 middle = placement.to_window(bounds->centre());
    for (int at = stepper.moment().emitted; at-- > 0 && std::cmp_less(at, shape.outputs.size());)
        painter.tag(shape.outputs[at], middle, std::to_string(at),
                    stepper.strips()[at].dropped ? color::bad : color::picked,
                    at + 1 == stepper.moment().emitted);
    for (std::size_t at = 0; at < shape.inputs.size(); ++at)
        painter.tag(shape.inputs[at], middle, fmt::format("in {}", at), color::input, false);
}

}  // namespace gsplay::window::ui
