#include "app/window/state/sketch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

#include "app/window/state/controls.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"

namespace gsplay::window {
namespace {

namespace ink {
constexpr std::uint32_t paper = 0x0b0d12;
constexpr std::uint32_t faint = 0x59627a;
constexpr std::uint32_t words = 0xb4bccf;
constexpr std::uint32_t edge = 0xf4f6ff;
constexpr std::uint32_t input = 0xff5fd2;
}  // namespace ink

constexpr Rect input_box{{26, 62}, {146, 240}};
constexpr Rect output_box{{226, 56}, {454, 246}};
constexpr std::size_t most_numbered = 12;

using Points = std::vector<glm::vec2>;

Rect bounds_of(const Points& points) {
    Rect bounds{points.front(), points.front()};
    for (const glm::vec2 point : points) bounds = {glm::min(bounds.from, point), glm::max(bounds.to, point)};
    return bounds;
}

float longest_side(const Points& points) {
    return std::max(bounds_of(points).size().x, bounds_of(points).size().y);
}

Placement fitted_into(const Points& points, const Rect& box, float most_scale = 1e9F) {
    const Rect bounds = bounds_of(points);
    const glm::vec2 scales = box.size() / glm::max(bounds.size(), 1e-6F);
    const float scale = longest_side(points) == 0 ? 1 : std::min({scales.x, scales.y, most_scale});
    return {box.centre() - bounds.centre() * scale, scale};
}

const Column* column_where(const Primitives& list, bool (*fits)(const Column&)) {
    const auto found = std::ranges::find_if(list.columns, fits);
    return found == list.columns.end() ? nullptr : &*found;
}

bool is_three_reals(const Column& column) {
    return column.type == ValueType{.rows = 3};
}

bool is_a_colour(const Column& column) {
    const std::string name = lower_case(column.name);
    return is_three_reals(column) && (name.find("colo") != std::string::npos || name.ends_with("paint"));
}

struct ClipCorner {
    glm::vec4 position{};
    float clip_distance = 1;
};

/// What is left inside the picture's sides, the near plane and the first clip distance.
std::vector<ClipCorner> clipped(std::vector<ClipCorner> corners) {
    constexpr std::array<glm::vec4, 6> planes{
        {{0, 0, 1, 1}, {1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}, {0, 0, 0, 0}}};
    for (const glm::vec4& plane : planes) {
        const auto inside = [&](const ClipCorner& corner) {
            return &plane == &planes.back() ? corner.clip_distance : glm::dot(plane, corner.position);
        };
        std::vector<ClipCorner> kept;
        for (std::size_t at = 0; at < corners.size(); ++at) {
            const ClipCorner& from = corners[at];
            const ClipCorner& to = corners[(at + 1) % corners.size()];
            if (inside(from) >= 0) kept.push_back(from);
            if ((corners.size() <= 2 && at + 1 == corners.size()) || !(inside(from) * inside(to) < 0))
                continue;
            const float share = inside(from) / (inside(from) - inside(to));
            kept.push_back({glm::mix(from.position, to.position, share),
                            glm::mix(from.clip_distance, to.clip_distance, share)});
        }
        corners = std::move(kept);
    }
    std::erase_if(corners, [](const ClipCorner& corner) {
        return !(corner.position.w > 0 && std::isfinite(corner.position.w));
    });
    return corners;
}

/// An output primitive, in a plane where the picture is 2 high.
struct Figure {
    Points corners{};
    glm::vec3 colour{0.62F, 0.55F, 1};
    float depth = 0;
};

class Sketcher {
public:
    Sketcher(const OutlinedDraw& draw, const Plan& plan) : draw_(draw), outputs_(draw.emitted.outputs) {
        const TextureShape& screen = plan.targets[plan.screen].shape;
        layer_ = column_where(outputs_, [](const Column& column) { return column.name == "gl_Layer"; });
        aspect_ =
            layer_ != nullptr ? 1 : static_cast<float>(screen.width) / static_cast<float>(screen.height);
        captured_only_ = plan.draws[draw.emitted.draw].state.discard;
        for (std::size_t primitive = 0; primitive < outputs_.size(); ++primitive) add_figure(primitive);
        find_inputs();
    }

    void draw(Sketch& sketch) {
        Points all;
        for (const Figure& figure : figures_)
            all.insert(all.end(), figure.corners.begin(), figure.corners.end());
        const Points emitted = distinct(all);
        for (int layer = 0; layer < layers_; ++layer)
            for (const float side : {-1.0F, 1.0F}) all.push_back(cell_of(layer) + side);
        const bool overlaid = !all.empty() && layers_ == 0 && lies_with(all);
        if (overlaid) all.insert(all.end(), inputs_.begin(), inputs_.end());
        if (!inputs_.empty()) draw_inputs(fitted_into(inputs_, input_box), true, sketch);
        if (all.empty()) return;

        const Placement placement = fitted_into(all, output_box);
        for (int layer = 0; layer < layers_; ++layer) draw_cell(layer, placement, sketch);
        if (draw_.depth_test) std::ranges::stable_sort(figures_, std::greater(), &Figure::depth);
        for (const Figure& figure : figures_) draw_figure(figure, placement, sketch);
        if (overlaid && (draw_.emitted.has_geometry_stage || cut_)) draw_inputs(placement, false, sketch);
        // Where strips share corners, as a box's faces do, a corner has no one number.
        const bool has_order = emitted.size() >= outputs_.size() + outputs_.corners - 1;
        if (has_order && emitted.size() <= most_numbered && layers_ == 0 && !cut_)
            number(placed(emitted, placement), draw_.emitted.has_geometry_stage ? 1 : 0, ink::edge, sketch);
    }

private:
    static glm::vec2 cell_of(int layer) { return glm::vec2(layer % 3, layer / 3) * glm::vec2(2.2F, 2.9F); }

    static Points placed(Points points, const Placement& placement) {
        for (glm::vec2& point : points) point = placement.to_window(point);
        return points;
    }

    static Points distinct(const Points& points) {
        Points kept;
        for (const glm::vec2 point : points)
            if (kept.size() <= most_numbered && std::ranges::count(kept, point) == 0) kept.push_back(point);
        return kept;
    }

    [[nodiscard]] glm::vec2 flat(glm::vec4 clip) const {
        return glm::vec2(clip.x * aspect_, -clip.y) / clip.w;
    }

    [[nodiscard]] glm::vec3 three_of(std::size_t vertex, const Column& column) const {
        const std::vector<double> values = outputs_.values(vertex, column);
        return {values[0], values[1], values[2]};
    }

    void add_figure(std::size_t primitive) {
        const Column* const colour = column_where(outputs_, is_a_colour);
        const Column* const distance =
            column_where(outputs_, [](const Column& column) { return column.name == "gl_ClipDistance"; });
        // What is only captured need have no gl_Position.
        const Column* const place = captured_only_ ? column_where(outputs_, is_three_reals) : nullptr;
        const std::size_t first = primitive * outputs_.corners;
        std::vector<ClipCorner> corners;
        Figure figure;
        for (std::size_t vertex = first; vertex < first + outputs_.corners; ++vertex) {
            corners.push_back(
                {place != nullptr ? glm::vec4(three_of(vertex, *place), 100) : outputs_.position(vertex),
                 distance != nullptr ? static_cast<float>(outputs_.values(vertex, *distance)[0]) : 1});
            if (place != nullptr) corners.back().position.x /= aspect_;
            if (colour != nullptr)
                figure.colour = glm::mix(figure.colour, three_of(vertex, *colour), 1.0F / corners.size());
            figure.depth += corners.back().position.w;
        }
        const int layer = layer_ != nullptr
                              ? static_cast<int>(std::clamp(outputs_.values(first, *layer_)[0], 0.0, 11.0))
                              : 0;
        if (layer_ != nullptr) layers_ = std::max(layers_, layer + 1);
        for (const ClipCorner& corner : clipped(corners)) {
            cut_ = cut_ || std::ranges::count(corners, corner.position, &ClipCorner::position) == 0;
            figure.corners.push_back(flat(corner.position) + cell_of(layer));
        }
        if (!figure.corners.empty()) figures_.push_back(std::move(figure));
    }

    /// Where the vertex shader leaves `gl_Position` unwritten, an input is drawn as a regular figure.
    void find_inputs() {
        const Primitives& list = draw_.emitted.inputs;
        for (std::size_t vertex = 0; vertex < list.vertices(); ++vertex)
            inputs_.push_back(flat(draw_.inputs_to_clip * list.position(vertex)));
        inputs_are_placed_ =
            !inputs_.empty() && !captured_only_ &&
            std::ranges::all_of(inputs_, [](glm::vec2 point) { return glm::length(point) < 100; }) &&
            (inputs_.size() == 1 || longest_side(inputs_) > 0);
        if (inputs_are_placed_ || inputs_.empty()) return;
        inputs_.resize(list.corners);
        for (int corner = 0; corner < list.corners; ++corner) {
            const float angle =
                glm::two_pi<float>() * static_cast<float>(corner) / static_cast<float>(list.corners);
            inputs_[corner] = {-std::sin(angle), -std::cos(angle)};
        }
    }

    [[nodiscard]] bool lies_with(const Points& outputs) const {
        Points both = outputs;
        both.insert(both.end(), inputs_.begin(), inputs_.end());
        return inputs_are_placed_ && longest_side(both) <= 3 * longest_side(outputs);
    }

    void draw_inputs(const Placement& placement, bool in_full, Sketch& sketch) const {
        const Primitives& list = draw_.emitted.inputs;
        const Points points = placed(inputs_, placement);
        for (std::size_t first = 0; first < points.size(); first += list.corners) {
            const auto line = [&](std::initializer_list<int> corners, std::uint32_t stroke) {
                sketch.push_back({.kind = SketchShape::Kind::line, .stroke = stroke});
                for (const int corner : corners) sketch.back().points.push_back(points[first + corner]);
            };
            if (list.kind == Primitive::lines) line({0, 1}, ink::input);
            if (list.kind == Primitive::triangles && (draw_.emitted.has_geometry_stage || !in_full))
                line({0, 1, 2, 0}, ink::input);
            if (list.kind == Primitive::lines_adjacency) {
                line({0, 1, 2, 3}, ink::faint);
                line({1, 2}, ink::input);
            } else if (list.kind == Primitive::triangles_adjacency) {
                line({0, 1, 2, 3, 4, 5, 0}, ink::faint);
                line({0, 2, 4, 0}, ink::input);
            }
        }
        Points dotted;
        for (const glm::vec2 point : points)
            if ((in_full || list.corners == 1) && std::ranges::count(dotted, point) == 0)
                dotted.push_back(point);
        for (const glm::vec2 point : dotted)
            sketch.push_back({SketchShape::Kind::dot, {point}, ink::input, ink::paper});
        if (in_full && dotted.size() <= most_numbered) number(dotted, 0, ink::input, sketch);
    }

    static void draw_cell(int layer, const Placement& placement, Sketch& sketch) {
        const glm::vec2 at = cell_of(layer);
        sketch.push_back(
            {SketchShape::Kind::polygon,
             placed({at - 1.0F, {at.x + 1, at.y - 1}, at + 1.0F, {at.x - 1, at.y + 1}}, placement),
             ink::paper, ink::faint});
        sketch.push_back({SketchShape::Kind::text,
                          {placement.to_window(at + glm::vec2(0, 1.35F))},
                          ink::words,
                          0,
                          fmt::format("layer {}", layer)});
    }

    static std::uint32_t packed(glm::vec3 colour) {
        const auto byte = [](float share) {
            return static_cast<std::uint32_t>(std::lround(255 * (share > 0 ? std::min(share, 1.0F) : 0)));
        };
        return byte(colour.r) << 16 | byte(colour.g) << 8 | byte(colour.b);
    }

    static void draw_figure(const Figure& figure, const Placement& placement, Sketch& sketch) {
        // Faint light, which shows only where much of it adds up, is raised until it can be seen alone.
        const float brightest = std::max({figure.colour.r, figure.colour.g, figure.colour.b, 1e-6F});
        const glm::vec3 colour = figure.colour * std::clamp(brightest, 0.5F, 1.0F) / brightest;
        const std::size_t corners = figure.corners.size();
        sketch.push_back({corners == 1   ? SketchShape::Kind::dot
                          : corners == 2 ? SketchShape::Kind::line
                                         : SketchShape::Kind::polygon,
                          placed(figure.corners, placement), corners == 2 ? 0 : packed(colour * 0.55F),
                          packed(glm::mix(colour, glm::vec3(1), 0.55F))});
    }

    /// Each number stands on the far side of its point from the middle, and further out where that is taken.
    static void number(const Points& points, int first, std::uint32_t colour, Sketch& sketch) {
        Points taken;
        for (const glm::vec2 point : points) {
            const glm::vec2 out = point - bounds_of(points).centre();
            float angle = glm::length(out) > 1 ? std::atan2(out.y, out.x) : -1;
            const auto place = [&] { return point + 13.0F * glm::vec2(std::cos(angle), std::sin(angle)); };
            const auto crowds = [&](glm::vec2 other) { return glm::distance(other, place()) < 13; };
            for (int turn = 0; turn < 6 && std::ranges::any_of(taken, crowds); ++turn) angle += 1;
            taken.push_back(place());
            sketch.push_back({SketchShape::Kind::dot, {point}, colour, ink::paper});
            sketch.push_back({SketchShape::Kind::text, {taken.back()}, colour, 0, std::to_string(first++)});
        }
    }

    const OutlinedDraw& draw_;
    const Primitives& outputs_;
    const Column* layer_ = nullptr;
    float aspect_ = 1;
    bool captured_only_ = false;
    std::vector<Figure> figures_;
    int layers_ = 0;
    bool cut_ = false;
    Points inputs_;
    bool inputs_are_placed_ = false;
};

SketchShape box_shape(const Rect& box, std::uint32_t fill) {
    return {SketchShape::Kind::polygon,
            {box.from, {box.to.x, box.from.y}, box.to, {box.from.x, box.to.y}},
            fill,
            fill};
}

std::string count_of(const Primitives& list) {
    return list.words.empty() ? "nothing" : counted(list.size(), noun_for(list.kind));
}

}  // namespace

Sketch sketch_of(const std::vector<OutlinedDraw>& draws, const Plan& plan) {
    Sketch sketch{box_shape({{0, 0}, sketch_size}, ink::paper),
                  {SketchShape::Kind::line, {{174, 151}, {196, 151}}, 0, ink::words},
                  {SketchShape::Kind::polygon, {{192, 146}, {201, 151}, {192, 156}}, ink::words, ink::words}};
    const auto title = [&](const std::string& in, const std::string& out) {
        sketch.push_back(
            {SketchShape::Kind::text, {{input_box.centre().x + 12, 22}}, ink::input, 0, "In: " + in});
        sketch.push_back(
            {SketchShape::Kind::text, {{output_box.centre().x, 22}}, ink::edge, 0, "Out: " + out});
    };
    if (draws.empty()) {
        title("nothing", "the clear colour");
        std::uint32_t clear = 0;
        for (std::size_t channel = 0; channel < 3; ++channel)
            clear = clear << 8 | static_cast<std::uint32_t>(std::lround(255 * plan.clear.at(channel)));
        sketch.push_back(box_shape(output_box, clear));
        return sketch;
    }
    const auto with_stage =
        std::ranges::find_if(draws, [](const OutlinedDraw& draw) { return draw.emitted.has_geometry_stage; });
    const OutlinedDraw& draw = with_stage != draws.end() ? *with_stage : draws.front();
    title(draw.emitted.has_geometry_stage ? count_of(draw.emitted.inputs) : "vertices",
          count_of(draw.emitted.outputs));
    Sketcher(draw, plan).draw(sketch);
    return sketch;
}

}  // namespace gsplay::window
