#include "app/window/state/outlines.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <limits>

#include "tools/inspect/experiment.hpp"

namespace gsplay::window {
namespace {

/// A convex polygon in clip space. Each plane that cuts it adds at most one corner.
struct ClipPolygon {
    std::array<glm::vec4, 5> corners{};
    int count = 0;

    void add(glm::vec4 corner) {
        if (count < static_cast<int>(corners.size())) corners.at(count++) = corner;
    }
};

ClipPolygon cut_by(const ClipPolygon& whole, glm::vec4 plane) {
    ClipPolygon kept;
    for (int at = 0; at < whole.count; ++at) {
        const glm::vec4 from = whole.corners.at(at);
        const glm::vec4 to = whole.corners.at((at + 1) % whole.count);
        const float here = glm::dot(plane, from);
        const float there = glm::dot(plane, to);
        if (here >= 0) kept.add(from);
        const bool is_edge = whole.count > 2 || at + 1 < whole.count;
        if (is_edge && (here >= 0) != (there >= 0)) kept.add(glm::mix(from, to, here / (here - there)));
    }
    return kept;
}

/// Without the vertices that are only adjacent.
ClipPolygon drawn_corners(const Primitives& primitives, std::size_t primitive) {
    const bool lines = primitives.kind == Primitive::lines_adjacency;
    const int step = primitives.kind == Primitive::triangles_adjacency ? 2 : 1;
    ClipPolygon polygon;
    for (int corner = lines ? 1 : 0; corner < (lines ? 3 : primitives.corners); corner += step)
        polygon.add(primitives.position(primitive * primitives.corners + corner));
    return polygon;
}

glm::vec4 mean_position(const Primitives& primitives, std::size_t first, std::size_t end) {
    glm::vec4 sum(0);
    for (std::size_t vertex = first * primitives.corners; vertex < end * primitives.corners; ++vertex)
        sum += primitives.position(vertex);
    return sum / static_cast<float>((end - first) * primitives.corners);
}

/// A shader may scale a position by any w. No single miss counts for more than the picture is wide.
float miss_between(glm::vec4 a, glm::vec4 b) {
    const float miss = glm::distance(glm::vec3(a) / a.w, glm::vec3(b) / b.w);
    return miss < 4 ? miss : 4;
}

std::vector<glm::mat4> candidate_matrices(const Draw& draw, const Frame& frame, const Camera& camera,
                                          float aspect) {
    const glm::mat4 projection = camera.projection(aspect);
    const std::array fronts{glm::mat4(1), projection, projection * camera.view()};
    std::vector<glm::mat4> candidates(fronts.begin(), fronts.end());
    for (const UniformSlot& slot : draw.bindings.uniforms) {
        if (slot.type != ValueType{Scalar::real, 4, 4}) continue;
        glm::mat4 matrix;
        for (int at = 0; at < 16; ++at)
            matrix[at / 4][at % 4] = std::bit_cast<float>(frame.words[slot.offset + at]);
        for (const glm::mat4& front : fronts) candidates.push_back(front * matrix);
    }
    return candidates;
}

bool draws_on_screen(const Plan& plan, std::size_t draw) {
    const TextureShape& screen = plan.targets[plan.screen].shape;
    const Pass& pass = inspection::pass_of(plan, draw);
    if (pass.colors.empty() || plan.draws[draw].state.discard || plan.draws[draw].built_in) return false;
    const TextureShape& shape = plan.targets[pass.colors[0]].shape;
    return shape.layers == 1 && shape.width == screen.width && shape.height == screen.height;
}

std::vector<glm::mat4> viewport_matrices(const Plan& plan, std::size_t draw) {
    const DrawState& state = plan.draws[draw].state;
    const TextureShape& shape = first_attachment(plan, inspection::pass_of(plan, draw)).shape;
    const glm::vec2 whole(shape.width, shape.height);
    std::vector<glm::mat4> matrices(std::max<std::size_t>(state.viewports.size(), 1), glm::mat4(1));
    for (std::size_t index = 0; index < matrices.size(); ++index) {
        const Box box = state.viewport(index).box.value_or(Box{0, 0, shape.width, shape.height});
        const glm::vec2 share = glm::vec2(box.width, box.height) / whole;
        matrices[index][0].x = share.x;
        matrices[index][1].y = state.clip_y_down ? -share.y : share.y;
        matrices[index][2].z = state.clip_z_from_zero ? 2 : 1;
        matrices[index][3] = {2.0F * glm::vec2(box.x, box.y) / whole + share - 1.0F,
                              state.clip_z_from_zero ? -1 : 0, 1};
    }
    return matrices;
}

float signed_area(glm::vec2 a, glm::vec2 b, glm::vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct OutlineHit {
    float distance = 0;
    float depth = 0;
};

/// Exactly inside a polygon, or else the nearest point of the outline.
OutlineHit hit_outline(const Outline& outline, glm::vec2 point) {
    const auto& corners = outline.corners;
    for (int at = 2; at < outline.count; ++at) {
        const glm::vec3 a = corners[0], b = corners.at(at - 1), c = corners.at(at);
        const glm::vec3 weights =
            glm::vec3(signed_area(point, b, c), signed_area(a, point, c), signed_area(a, b, point)) /
            signed_area(a, b, c);
        if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && signed_area(a, b, c) != 0)
            return {0, glm::dot(weights, glm::vec3(a.z, b.z, c.z))};
    }
    OutlineHit nearest{std::numeric_limits<float>::max()};
    for (int at = 0; at < outline.count; ++at) {
        const glm::vec3 from = corners.at(at), to = corners.at((at + 1) % outline.count);
        const glm::vec2 edge(to - from);
        const float along = glm::dot(point - glm::vec2(from), edge) / std::max(glm::dot(edge, edge), 1e-12F);
        const glm::vec3 closest = glm::mix(from, to, std::clamp(along, 0.0F, 1.0F));
        const float distance = glm::distance(glm::vec2(closest), point);
        if (distance < nearest.distance) nearest = {distance, closest.z};
    }
    return nearest;
}

}  // namespace

Outline outline_of(const Primitives& primitives, std::size_t primitive, const glm::mat4& to_clip,
                   glm::vec2 picture) {
    ClipPolygon polygon = drawn_corners(primitives, primitive);
    for (glm::vec4& corner : polygon.corners) corner = to_clip * corner;
    return outline_of({polygon.corners.data(), static_cast<std::size_t>(polygon.count)}, picture);
}

Outline outline_of(std::span<const glm::vec4> corners, glm::vec2 picture) {
    ClipPolygon polygon;
    for (const glm::vec4& corner : corners) polygon.add(corner);
    polygon = cut_by(cut_by(polygon, {0, 0, 1, 1}), {0, 0, -1, 1});
    Outline outline;
    for (int at = 0; at < polygon.count; ++at) {
        const glm::vec3 device = glm::vec3(polygon.corners.at(at)) / polygon.corners.at(at).w;
        if (!(glm::dot(device, device) < 1e20F)) return {};
        outline.corners.at(outline.count++) = {(1 + device.x) / 2 * picture.x, (1 - device.y) / 2 * picture.y,
                                               device.z};
    }
    return outline;
}

const glm::mat4& OutlinedDraw::viewport(double index) const {
    return viewports[index > 0 && index < static_cast<double>(viewports.size())
                         ? static_cast<std::size_t>(index)
                         : 0];
}

Outline OutlinedDraw::output(std::size_t primitive, glm::vec2 picture) const {
    const Primitives& outputs = emitted.outputs;
    double index = 0;
    for (std::size_t at = 0; viewports.size() > 1 && at < outputs.columns.size(); ++at)
        if (outputs.columns[at].name == "gl_ViewportIndex")
            index = outputs.values((primitive + 1) * outputs.corners - 1, outputs.columns[at]).front();
    return outline_of(outputs, primitive, viewport(index), picture);
}

glm::ivec2 pixel_of(const OutlinedDraw& draw, std::uint64_t input, glm::vec2 picture) {
    const auto [first, end] = outputs_of(draw.emitted, input);
    for (std::size_t at = first; at < std::min(end, draw.emitted.outputs.size()); ++at) {
        const Outline outline = draw.output(at, picture);
        glm::vec2 middle(0);
        for (int corner = 0; corner < outline.count; ++corner)
            middle += glm::vec2(outline.corners.at(corner)) / static_cast<float>(outline.count);
        if (outline.count > 0 && middle == glm::clamp(middle, glm::vec2(0), picture - 0.5F)) return middle;
    }
    return picture / 2.0F;
}

std::pair<std::size_t, std::size_t> outputs_of(const inspection::EmittedDraw& draw, std::uint64_t input) {
    const auto [first, end] = std::equal_range(draw.made_by.begin(), draw.made_by.end(), input);
    return {first - draw.made_by.begin(), end - draw.made_by.begin()};
}

glm::mat4 best_input_matrix(const inspection::EmittedDraw& draw, const std::vector<glm::mat4>& candidates) {
    std::vector<float> misses(candidates.size(), 0);
    for (std::size_t at = 0; at < draw.made_by.size(); at += draw.made_by.size() / 64 + 1) {
        const std::size_t input = draw.made_by[at] - draw.first_input;
        if (input >= draw.inputs.size()) break;
        const auto [first, end] = outputs_of(draw, draw.made_by[at]);
        const glm::vec4 made = mean_position(draw.outputs, first, end);
        const glm::vec4 source = mean_position(draw.inputs, input, input + 1);
        for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate)
            misses[candidate] += miss_between(candidates[candidate] * source, made);
    }
    return candidates.at(std::ranges::min_element(misses) - misses.begin());
}

std::vector<OutlinedDraw> outline_draws(std::vector<inspection::EmittedDraw> captured, const Plan& plan,
                                        const FrameInput& input) {
    const Frame frame = evaluate(plan, input);
    const TextureShape& screen = plan.targets[plan.screen].shape;
    const float aspect = static_cast<float>(screen.width) / static_cast<float>(screen.height);
    std::vector<OutlinedDraw> draws;
    for (inspection::EmittedDraw& emitted : captured) {
        const Draw& draw = plan.draws[emitted.draw];
        const glm::mat4 to_clip = best_input_matrix(
            emitted, candidate_matrices(draw, frame, input.camera.value_or(plan.camera), aspect));
        const bool on_screen = draws_on_screen(plan, emitted.draw);
        const std::vector<glm::mat4> viewports = viewport_matrices(plan, emitted.draw);
        draws.push_back(
            {std::move(emitted), on_screen, draw.state.depth_test, viewports.front() * to_clip, viewports});
    }
    return draws;
}

std::optional<Pick> pick_at(const std::vector<OutlinedDraw>& draws, glm::vec2 point, glm::vec2 picture,
                            float reach) {
    // A pass over the whole picture covers every shape, so draws with a geometry stage go first.
    for (const bool needs_stage : {true, false}) {
        std::optional<Pick> best;
        OutlineHit best_hit{reach};
        for (std::size_t index = 0; index < draws.size(); ++index) {
            const inspection::EmittedDraw& draw = draws[index].emitted;
            if (!draws[index].on_screen || (needs_stage && !draw.has_geometry_stage)) continue;
            for (std::size_t at = 0; at < std::min(draw.made_by.size(), draw.outputs.size()); ++at) {
                const OutlineHit hit = hit_outline(draws[index].output(at, picture), point);
                const bool hidden = best && draws[index].depth_test && hit.depth >= best_hit.depth;
                if (hit.distance > best_hit.distance || (hit.distance == best_hit.distance && hidden))
                    continue;
                best = Pick{index, draw.made_by[at]};
                best_hit = hit;
            }
        }
        if (best) return best;
    }
    return std::nullopt;
}

}  // namespace gsplay::window
