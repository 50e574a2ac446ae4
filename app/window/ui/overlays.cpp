#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "app/window/ui/panels.hpp"
#include "common/image/pixels.hpp"

namespace gsplay::window::ui {
namespace {

struct Pen {
    ImU32 ink = 0;
    float width = 1;
    float dot = 0;         ///< The radius of a point.
    bool corners = false;  ///< Every corner gets a dot.
    bool halo = false;     ///< A dark edge keeps it clear on any colour.
};

void paint_outline(const Outline& outline, const Placement& placement, const Rect& visible, const Pen& pen) {
    if (outline.count == 0) return;
    std::array<ImVec2, 5> points;
    Rect bounds{placement.to_window(outline.corners[0]), placement.to_window(outline.corners[0])};
    for (int at = 0; at < outline.count; ++at) {
        const glm::vec2 point = placement.to_window(outline.corners.at(at));
        bounds = {glm::min(bounds.from, point), glm::max(bounds.to, point)};
        points.at(at) = im(point - 0.5F);  // `AddLine` adds it again.
    }
    if (bounds.to.x < visible.from.x || bounds.to.y < visible.from.y || bounds.from.x > visible.to.x ||
        bounds.from.y > visible.to.y)
        return;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto stroke = [&](ImU32 ink, float grown) {
        for (int at = 0; at < (outline.count > 2 ? outline.count : outline.count - 1); ++at)
            list.AddLine(points.at(at), points.at((at + 1) % outline.count), ink, pen.width + 2 * grown);
        for (int at = 0; at < outline.count && (pen.corners || outline.count == 1); ++at)
            list.AddCircleFilled(im(vec(points.at(at)) + 0.5F), pen.dot + grown, ink, pen.halo ? 0 : 6);
    };
    if (pen.halo) stroke(faded(color::backdrop, 170), px(1));
    stroke(pen.ink, 0);
}

/// The length of line in each pixel of the box around the outlines. Crowded ones are drawn faintly, or they
/// would merge into one blot.
float crowding(const std::vector<Outline>& outlines, glm::vec2 picture) {
    Rect box{picture, {0, 0}};
    float length = 0;
    for (const Outline& outline : outlines) {
        const auto corner = [&](int at) {
            return glm::clamp(glm::vec2(outline.corners.at(at % outline.count)), glm::vec2(0), picture);
        };
        for (int at = 0; at < outline.count; ++at) {
            box = {glm::min(box.from, corner(at)), glm::max(box.to, corner(at))};
            length += outline.count == 1 ? 16 : glm::distance(corner(at), corner(at + 1));
        }
    }
    return length / std::max(box.size().x * box.size().y, 1.0F);
}

void paint_pick(const OutlinedDraw& draw, std::uint64_t input, glm::vec2 size, const Placement& placement,
                const Rect& visible) {
    const auto [first, end] = outputs_of(draw.emitted, input);
    for (std::size_t at = first; at < end; ++at)
        paint_outline(draw.output(at, size), placement, visible, {color::picked, px(2), px(3), true, true});
    if (const std::size_t at = input - draw.emitted.first_input; at < draw.emitted.inputs.size())
        paint_outline(outline_of(draw.emitted.inputs, at, draw.inputs_to_clip, size), placement, visible,
                      {color::input, px(2), px(5), true, true});
}

/// A pixel's channels as they are stored, and a colour for them.
struct PixelValues {
    std::array<std::string, 4> texts{};
    std::array<double, 4> numbers{};
    glm::vec3 colour{};
};

PixelValues values_at(const ImageView& picture, glm::ivec2 pixel) {
    PixelValues values{.numbers = channels_at(picture, pixel)};
    for (int channel = 0; channel < picture.channels; ++channel) {
        const double number = values.numbers.at(channel);
        values.texts.at(channel) = picture.type == ChannelType::u8    ? fmt::format("{:.0f}", number * 255)
                                   : picture.type >= ChannelType::i32 ? fmt::format("{:.0f}", number)
                                                                      : fmt::format("{:.6g}", number);
    }
    for (int at = 0; at < 3; ++at)
        values.colour[at] =
            static_cast<float>(std::fmin(std::fmax(values.numbers.at(picture.channels < 3 ? 0 : at), 0), 1));
    return values;
}

}  // namespace

void paint_outlines(const WindowState& state, const Placement& placement, const Rect& visible) {
    const glm::vec2 size = state.picture_size();
    const auto paint_all = [&](const OutlinedDraw& draw, bool inputs, Pen pen) {
        std::vector<Outline> outlines((inputs ? draw.emitted.inputs : draw.emitted.outputs).size());
        for (std::size_t at = 0; at < outlines.size(); ++at)
            outlines[at] = inputs ? outline_of(draw.emitted.inputs, at, draw.inputs_to_clip, size)
                                  : draw.output(at, size);
        const float crowd = crowding(outlines, size) / placement.scale * px(1);
        if (outlines.size() > 64 && crowd > 0.02F)
            pen = {faded(pen.ink, static_cast<std::uint32_t>(std::clamp(50 / crowd, 14.0F, 220.0F))), px(1),
                   px(2)};
        for (const Outline& outline : outlines) paint_outline(outline, placement, visible, pen);
    };
    if (!state.outlines_are_current()) return;
    for (const OutlinedDraw& draw : state.outlines)
        if (draw.on_screen && state.controls.show_wireframe)
            paint_all(draw, false, {color::wireframe, px(1), px(2), false, true});
    for (const OutlinedDraw& draw : state.outlines)
        if (draw.on_screen && state.controls.show_inputs)
            paint_all(draw, true, {color::input, px(1), px(4), true, true});
    const bool shows_strips =
        state.trace_is_current() && state.stepper.trace() && state.stepper.trace()->stage == Stage::geometry;
    if (!shows_strips && state.pick && state.pick->draw < state.outlines.size() &&
        state.outlines[state.pick->draw].on_screen)
        paint_pick(state.outlines.at(state.pick->draw), state.pick->input, size, placement, visible);
    paint_trace(state, placement, visible);
}

void paint_pixel_grid(WindowState& state, std::optional<Api> values, const Placement& placement,
                      const Rect& visible) {
    if (!state.controls.zoom.scale || placement.scale < 12) return;
    const glm::ivec2 first(placement.to_picture(visible.from));
    const glm::ivec2 end =
        glm::min(glm::ivec2(placement.to_picture(visible.to)) + 1, glm::ivec2(state.picture_size()));
    constexpr ImU32 ink = rgb(0x808080, 56);
    for (int x = first.x; x < end.x; ++x) {
        const float at = placement.to_window({x, 0}).x;
        fill({{at, visible.from.y}, {at + 1, visible.to.y}}, ink);
    }
    for (int y = first.y; y < end.y; ++y) {
        const float at = placement.to_window({0, y}).y;
        fill({{visible.from.x, at}, {visible.to.x, at + 1}}, ink);
    }

    const ImageView* view = values && placement.scale >= px(56) ? state.shown_values(*values) : nullptr;
    if (!view || view->type != ChannelType::u8 || view->channels < 3) return;
    for (int y = first.y; y < end.y; ++y)
        for (int x = first.x; x < end.x; ++x) {
            const PixelValues pixel = values_at(*view, {x, y});
            const bool bright = glm::dot(pixel.colour, glm::vec3(3, 6, 1)) > 4.7F;
            paint(placement.to_window(glm::vec2(x, y) + 0.5F), {0.5F, 0.5F},
                  fmt::format("{:>3}\n{:>3}\n{:>3}", pixel.texts[0], pixel.texts[1], pixel.texts[2]),
                  rgb(bright ? 0x000000 : 0xffffff, 170), Font::code);
        }
}

void paint_pixel_values(WindowState& state, glm::ivec2 pixel, const Rect& area) {
    std::vector<std::pair<Api, PixelValues>> rows;
    for (const Api api : {Api::gl, Api::vk})
        if (const ImageView* view = state.shown_values(api);
            view && pixel.x < view->width && pixel.y < view->height)
            rows.emplace_back(api, values_at(*view, pixel));
    const auto texel = state.shows_target() ? state.targets.sheet().texel_at(pixel) : std::pair(0, pixel);
    if (rows.empty() || !texel) return;
    const int channels = state.shown_values(rows.front().first)->channels;
    std::size_t digits = 3;
    for (const auto& [api, values] : rows)
        for (const std::string& text : values.texts) digits = std::max(digits, text.size());

    const float line = px(20);
    const float column = measure(std::string(digits + 1, '0'), Font::code).x;
    const glm::vec2 size(px(96) + static_cast<float>(channels) * column,
                         line * static_cast<float>(rows.size() + 1) + px(16));
    Rect card{{area.from.x + px(picture_margin + 8), area.to.y - px(picture_margin + 8) - size.y}};
    card.to = card.from + size;
    if (Rect{card.from - px(24), card.to + px(24)}.contains(vec(ImGui::GetMousePos())))
        card = {{area.to.x - px(picture_margin + 8) - size.x, card.from.y},
                {area.to.x - px(picture_margin + 8), card.to.y}};
    fill(card, faded(color::panel, 240), px(8));
    frame(card, color::pressed, px(8));

    glm::vec2 pen = card.from + glm::vec2(px(12), px(8) + line / 2);
    const auto column_end = [&](int channel) {
        return glm::vec2(card.to.x - px(12) - static_cast<float>(channels - 1 - channel) * column, pen.y);
    };
    paint(pen, {0, 0.5F}, fmt::format("{}, {}", texel->second.x, texel->second.y), color::soft, Font::small);
    for (int channel = 0; channel < channels && channels > 1; ++channel)
        paint(column_end(channel), {1, 0.5F}, std::string_view("RGBA").substr(channel, 1), color::dim,
              Font::code);
    for (const auto& [api, values] : rows) {
        pen.y += line;
        const Rect swatch{{pen.x, pen.y - px(5)}, {pen.x + px(10), pen.y + px(5)}};
        fill(swatch, ImColor(values.colour.r, values.colour.g, values.colour.b));
        frame(swatch, color::pressed);
        paint({pen.x + px(18), pen.y}, {0, 0.5F}, name_of(api), color_of(api), Font::small);
        for (int channel = 0; channel < channels; ++channel) {
            const double first = rows.front().second.numbers.at(channel);
            const double last = rows.back().second.numbers.at(channel);
            const bool same = first == last || (std::isnan(first) && std::isnan(last));
            paint(column_end(channel), {1, 0.5F}, values.texts.at(channel), same ? color::text : color::bad,
                  Font::code);
        }
    }
}

}  // namespace gsplay::window::ui
