// What a click in the picture, and the stepper's keys and buttons, do.
#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "app/window/state/window_state.hpp"
#include "common/base/text.hpp"
#include "common/image/pixels.hpp"

namespace gsplay::window {
namespace {

bool has_geometry_shader(const Draw& draw) {
    return draw.vulkan_bindings().program->interface.geometry.has_value();
}

/// The stage of the tab on show, or else the most telling one that the draw has.
Stage stage_on_show(Sources& sources, const Draw& draw) {
    for (const ShaderSource& shader : draw.vulkan_bindings().program->source.shaders)
        if (sources.is_shown(shader.file) &&
            (shader.stage == Stage::vertex || shader.stage == Stage::fragment))
            return shader.stage;
    return has_geometry_shader(draw) ? Stage::geometry : Stage::vertex;
}

}  // namespace

void WindowState::click(glm::vec2 point, bool wants_pixel) {
    const ImageView* view = shows_target() ? nullptr : pictures.view(presenting);
    const glm::ivec2 pixel(point);
    const bool is_clear = view && pixel.x < view->width && pixel.y < view->height &&
                          count_drawn(view->part(pixel, {1, 1}), plan()->clear) == 0;
    controls.click = {point, wants_pixel, is_clear};
    trace_asked_at_ = std::chrono::steady_clock::now();
    if (playing() && plan()->has_history) controls.clock.playing = false;
}

void WindowState::resolve_click() {
    if (!controls.click || wants_capture()) return;
    const Click clicked = std::exchange(controls.click, {}).value_or(Click());
    const float reach = 6 / std::max(controls.zoom.scale.value_or(1), 1.0F);
    const std::optional<Pick> found = pick_at(outlines, clicked.point, picture_size(), reach);
    if (!has_room_for_source || !controls.panels) {
        pick = found == pick ? std::nullopt : found;
        if (pick) controls.tab = SidebarTab::geometry;
        return;
    }

    const auto texel =
        shows_target() ? targets.sheet().texel_at(clicked.point) : std::pair(0, glm::ivec2(clicked.point));
    if (!plan() || !texel || (!found && !clicked.wants_pixel && clicked.on_clear_colour)) return end_trace();
    Subject subject{
        .stage = Stage::fragment, .pixel = texel->second, .layer = static_cast<std::uint32_t>(texel->first)};
    if (found) {
        subject.draw = found->draw;
        subject.primitive = found->input;
    }
    if (found && !clicked.wants_pixel && has_geometry_shader(plan()->draws[found->draw])) {
        subject.stage = Stage::geometry;
        subject.draws = {found->draw};
    } else if (shows_target()) {
        for (std::size_t draw = 0; draw < plan()->draws.size(); ++draw)
            if (targets.shows(draw)) subject.draws.push_back(draw);
        if (subject.draws.empty()) return say("No draw has gone into this target yet");
        // A pass into one layer has only that.
        if (first_attachment(*plan(), inspection::pass_of(*plan(), subject.draws.back())).shape.layers == 1)
            subject.layer = 0;
    }
    const Instant clicked_at = trace_asked_at_;
    begin_trace(std::move(subject));
    trace_asked_at_ = clicked_at;
}

void WindowState::begin_trace(Subject subject) {
    show_source({});
    if (!controls.source || !plan() || subject.draw >= plan()->draws.size()) return;
    controls.clock.playing = controls.clock.playing && !moves();
    if (!stepper.subject) {
        before_trace_ = {controls.view, controls.zoom};
        // One large picture shows a strip better than two small ones.
        if (controls.view == View::side_by_side) controls.view = View::gl;
    }
    pick = Pick{subject.draw, subject.primitive};
    stepper.begin(std::move(subject));
    trace_asked_at_ = std::chrono::steady_clock::now();
}

void WindowState::trace_stage(Stage stage) {
    if (!stepper.subject) return;
    Subject subject = *stepper.subject;
    subject.stage = stage;
    begin_trace(std::move(subject));
}

void WindowState::trace_primitive(std::size_t draw, std::uint64_t primitive, Stage stage) {
    begin_trace({.stage = stage, .draw = draw, .primitive = primitive, .pixel = {-1, -1}, .draws = {draw}});
}

void WindowState::trace_fault(const inspection::Fault& fault) {
    begin_trace({.stage = fault.stage,
                 .draw = fault.draw,
                 .primitive = fault.primitive,
                 .invocation = fault.invocation,
                 .vertex = fault.stage == Stage::vertex
                               ? std::optional(glm::uvec2(fault.vertex, fault.instance))
                               : std::nullopt,
                 .line = fault.warning.where,
                 .pixel = fault.stage == Stage::fragment ? fault.pixel : glm::ivec2(-1),
                 .draws = {fault.draw}});
}

void WindowState::trace_shown_stage() {
    if (!plan() || plan()->draws.empty()) return say("There is no draw to step through");
    trace_primitive(sources.draw(), 0, stage_on_show(sources, plan()->draws[sources.draw()]));
}

void WindowState::end_trace() {
    if (!stepper.subject) return;
    stepper.end();
    pick.reset();
    if (before_trace_.first == View::side_by_side && controls.view == View::gl)
        controls.view = View::side_by_side;
    if (std::exchange(controls.zoomed_for_trace, false)) controls.zoom = before_trace_.second;
}

bool WindowState::is_stepping() const {
    return stepper.subject && plan() && controls.source && controls.panels && has_room_for_source &&
           !controls.gallery;
}

bool WindowState::trace_is_current() const {
    return is_stepping() && (!scene.diagnostics().failed() || scene.undone()) &&
           stepper.is_current(*plan(), frame_input());
}

bool WindowState::wants_trace() const {
    return is_stepping() && !playing() && !dragging && !stepper.is_current(*plan(), frame_input());
}

void WindowState::run_trace() {
    if (!stepper.subject) return;
    Subject& subject = *stepper.subject;
    if (subject.pixel.x < 0) {
        const TextureShape& shape =
            first_attachment(*plan(), inspection::pass_of(*plan(), subject.draw)).shape;
        const glm::vec2 size(shape.width, shape.height);
        subject.pixel = subject.draw < outlines.size()
                            ? pixel_of(outlines[subject.draw], subject.primitive, size)
                            : glm::ivec2(size / 2.0F);
    }
    const bool is_new = stepper.run(session, scene.good().plan, frame_input(), scene.request().conventions);
    const bool has_primitive = stepper.trace() && !(subject.stage == Stage::vertex && subject.vertex) &&
                               (subject.stage != Stage::fragment || stepper.trace()->hit);
    pick = has_primitive ? std::optional(Pick{subject.draw, subject.primitive}) : std::nullopt;
    if (!is_new) return;
    if (stepper.step()) sources.choose_draw(subject.draw);
    show_step();
    controls.frames_trace = subject.stage == Stage::geometry;
    trace_is_unannounced_ = true;
}

void WindowState::announce_trace() {
    if (!std::exchange(trace_is_unannounced_, false) || !stepper.subject || !stepper.trace()) return;
    const Subject& subject = *stepper.subject;
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - trace_asked_at_;
    const std::string what =
        subject.stage == Stage::fragment ? fmt::format("pixel {},{}", subject.pixel.x, subject.pixel.y)
        : subject.stage == Stage::vertex ? fmt::format("vertex {}", request_for(*plan(), subject).vertex)
                                         : fmt::format("primitive {}", subject.primitive);
    fmt::print("traced {}: {}, {:.0f} ms\n", what, counted(stepper.trace()->steps.size(), "step"),
               taken.count());
    std::fflush(stdout);
}

void WindowState::show_step() {
    if (const inspection::TraceStep* step = stepper.step()) sources.show(step->where);
}

void WindowState::go_to_step(std::int64_t step) {
    stepper.go_to(step);
    show_step();
}

void WindowState::step_to_emit(int direction) {
    if (!stepper.seek(direction, [](const inspection::TraceStep& step) { return step.emits.has_value(); }))
        stepper.go_to(direction < 0 ? 0 : INT64_MAX);
    show_step();
}

void WindowState::step_over(int direction) {
    const inspection::TraceStep* from = stepper.step();
    if (from && !stepper.seek(direction, [from](const inspection::TraceStep& step) {
            return step.depth <= from->depth;
        }))
        stepper.go_to(direction < 0 ? 0 : INT64_MAX);
    show_step();
}

}  // namespace gsplay::window
