#include "tools/inspect/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "common/base/text.hpp"
#include "tools/compare/vertices.hpp"
#include "tools/inspect/invocation.hpp"
#include "tools/inspect/pixel_history.hpp"
#include "tools/inspect/trace_steps.hpp"

namespace gsplay::inspection {
namespace {

[[noreturn]] void refuse_invocation(std::string cause, std::string remedy = {}) {
    refuse("no-such-invocation", {}, std::move(cause), std::move(remedy));
}

const ProgramInterface& traced_interface(const InspectedFrame& inspected, std::size_t draw) {
    return inspected.draw(draw).vulkan_bindings().program->interface;
}

/// The draws of the request that have its stage.
std::vector<std::size_t> draws_with_stage(const InspectedFrame& inspected, const TraceRequest& request) {
    std::vector<std::size_t> draws = request.draws;
    if (draws.empty()) {
        draws.resize(inspected.plan->draws.size());
        std::iota(draws.begin(), draws.end(), 0);
    }
    std::erase_if(draws, [&](std::size_t draw) { return inspected.draw(draw).built_in; });
    if (draws.empty()) refuse_invocation("there is only a clear or a copy, with no shader to trace");
    const Draw& first = inspected.draw(draws.front());
    const std::string_view stage = name_of(request.stage);
    const std::string none =
        draws.size() > 1
            ? fmt::format("no draw has a {} shader", stage)
            : fmt::format("{}{} has no {} shader", first.port ? "the port of " : "", first.name, stage);
    std::erase_if(draws, [&](std::size_t draw) {
        return traced_interface(inspected, draw).find(request.stage) == nullptr;
    });
    if (draws.empty())
        refuse_invocation(none, request.stage == Stage::geometry ? "Trace a vertex or a pixel." : "");
    return draws;
}

/// Why a draw does not shade a vertex, or nothing if it may.
std::string lack_of_vertex(const InspectedFrame& inspected, std::size_t index, const TraceRequest& request) {
    const Draw draw = with_port_call(inspected.draw(index));
    if (request.instance >= draw.instances)
        return fmt::format("there is no instance {}: {} has {}, counted from 0", request.instance, draw.name,
                           counted(draw.instances, "instance"));
    std::vector<std::uint32_t> ids;
    if (draw.indices) {
        ids = list_indices(draw);
    } else if (draw.count > 0 && !draw.count_from) {
        ids = {draw.first, std::clamp(request.vertex, draw.first, draw.first + draw.count - 1),
               draw.first + draw.count - 1};
    }
    if (draw.count_from || std::ranges::count(ids, request.vertex) > 0) return {};
    if (ids.empty()) return draw.name + " has no vertices";
    const auto [least, most] = std::ranges::minmax(ids);
    return fmt::format("{} does not draw vertex {}: its {} from {} to {}", draw.name, request.vertex,
                       draw.indices ? "indices go" : "gl_VertexID goes", least, most);
}

std::string lack_of_primitive(const InspectedFrame& inspected, std::size_t index,
                              const TraceRequest& request) {
    const Draw draw = with_port_call(inspected.draw(index));
    const std::uint64_t count = primitives_of_instance(inspected, index) * draw.instances;
    const ProgramInterface& interface = traced_interface(inspected, index);
    if (request.primitive >= count && !interface.tessellated)
        return fmt::format("there is no primitive {}: {} has {}, counted from 0", request.primitive,
                           draw.name, counted(count, "input primitive"));
    const auto invocations = static_cast<std::uint32_t>(interface.geometry.value().invocations);
    if (request.invocation < invocations) return {};
    return fmt::format("there is no invocation {}: the geometry shader of {} has {}, counted from 0",
                       request.invocation, draw.name, counted(invocations, "invocation"));
}

Trace trace_vertex_or_primitive(const InspectedFrame& inspected, const TraceRequest& request) {
    const bool vertex = request.stage == Stage::vertex;
    std::string first_lack;
    for (const std::size_t draw : draws_with_stage(inspected, request)) {
        std::string lack = (vertex ? lack_of_vertex : lack_of_primitive)(inspected, draw, request);
        if (lack.empty()) {
            Invocation invocation =
                vertex ? Invocation{draw} : invocation_for_input(inspected, draw, request.primitive);
            if (vertex) invocation[glsl::Coordinate::instance] = request.instance;
            invocation[glsl::Coordinate::vertex] = request.vertex;
            invocation[glsl::Coordinate::invocation] = request.invocation;
            if (const auto log = record_invocation(inspected, invocation, Instrumentation::Use::steps))
                return steps_of(inspected, draw, *log, request);
            lack = fmt::format("the {} shader of {} did not run for {} {}", name_of(request.stage),
                               inspected.draw(draw).name, vertex ? "vertex" : "primitive",
                               vertex ? request.vertex : request.primitive);
        }
        if (first_lack.empty()) first_lack = std::move(lack);
    }
    refuse_invocation(first_lack);
}

std::optional<std::size_t> hit_to_trace(const std::vector<PixelHit>& hits, const TraceRequest& request) {
    if (request.hit && *request.hit >= hits.size())
        refuse_invocation(
            fmt::format("only {} that pixel", counted(hits.size(), "primitive reaches", "primitives reach")));
    if (request.hit) return request.hit;
    std::optional<std::size_t> last;
    std::optional<std::size_t> last_drawn;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        if (!request.draws.empty() && !std::ranges::binary_search(request.draws, hits[i].draw)) continue;
        last = i;
        if (hits[i].fate == PixelHit::Fate::won || hits[i].fate == PixelHit::Fate::drawn) last_drawn = i;
    }
    return last_drawn ? last_drawn : last;
}

Trace trace_pixel(const InspectedFrame& inspected, const TraceRequest& request) {
    const Plan& plan = *inspected.plan;
    const std::optional<std::size_t> draw =
        request.draws.empty() ? std::nullopt : std::optional(draws_with_stage(inspected, request).back());
    const TextureShape& shape =
        (draw ? first_attachment(plan, pass_of(plan, *draw)) : plan.targets[plan.screen]).shape;
    const glm::ivec2 pixel = request.pixel;
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= shape.width || pixel.y >= shape.height)
        refuse_invocation(
            fmt::format("pixel ({}, {}) is outside the {}, which is {}x{}", pixel.x, pixel.y,
                        request.draws.empty() ? "picture" : "draw's target", shape.width, shape.height),
            "Pixels count from 0, from the top left.");
    if (request.layer >= static_cast<std::uint32_t>(shape.layers))
        refuse_invocation(fmt::format("there is no layer {}: the target has {}, counted from 0",
                                      request.layer, counted(shape.layers, "layer")));

    std::vector<FoundFragment> fragments;
    PixelHistory history =
        draw ? history_over_draw(plan, *draw, pixel, request.layer) : history_in_picture(plan, pixel);
    const auto has_won = [](const FoundFragment& each) { return each.hit.fate == PixelHit::Fate::won; };
    for (const PixelHistory::Stretch& stretch : history.stretches) {
        // Each one draws the frame again.
        if (std::ranges::any_of(fragments, has_won)) {
            history.arrival.reset();
            break;
        }
        const std::vector<FoundFragment> found =
            find_fragments(inspected, stretch.draws, stretch.pixel, stretch.layer);
        fragments.insert(fragments.begin(), found.begin(), found.end());
    }
    std::vector<PixelHit> hits;
    hits.reserve(fragments.size());
    for (const FoundFragment& each : fragments) hits.push_back(each.hit);
    const std::optional<std::size_t> hit = hit_to_trace(hits, request);
    Trace traced{.stage = Stage::fragment, .draw = request.draws.empty() ? 0 : request.draws.front()};
    if (hit) {
        const std::optional<DrawLog> log =
            record_invocation(inspected, fragments[*hit].invocation, Instrumentation::Use::steps);
        if (!log)
            refuse_invocation("the primitive only grazes that pixel, and missed it when it was drawn again",
                              "Try the pixel beside it.");
        traced = steps_of(inspected, hits[*hit].draw, *log, request);
    }
    traced.hits = std::move(hits);
    traced.hit = hit;
    traced.arrival = history.arrival;
    return traced;
}

}  // namespace

std::string text_of(const TracedValue& value) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < value.values.size(); ++i) {
        const double number = value.values[i];
        parts.push_back(!value.unset.empty() && value.unset[i] ? "?"
                        : value.type.scalar == Scalar::boolean ? (number != 0 ? "true" : "false")
                        : is_real(value.type.scalar) && !std::isnan(number)
                            ? fmt::format("{:.6g}", number)
                            : number_text(value.type.scalar, number));
    }
    const auto group = [&](std::ptrdiff_t size, std::string_view open, std::string_view close) {
        std::vector<std::string> groups;
        for (auto first = parts.begin(); first != parts.end(); first += size)
            groups.push_back(fmt::format("{}{}{}", open, fmt::join(first, first + size, ", "), close));
        parts = std::move(groups);
    };
    if (value.type.rows > 1) group(value.type.rows, "(", ")");
    if (value.type.columns > 1) group(value.type.columns, "[", "]");
    if (value.type.array_size > 0) group(value.type.array_size, "[", value.cut ? ", ...]" : "]");
    return parts.at(0);
}

std::string_view name_of(PixelHit::Fate fate) {
    switch (fate) {
        case PixelHit::Fate::won: return "won";
        case PixelHit::Fate::drawn: return "drawn over";
        case PixelHit::Fate::hidden: return "hidden";
        case PixelHit::Fate::masked: return "masked";
        case PixelHit::Fate::discarded: break;
    }
    return "discarded";
}

Trace trace(const InspectedFrame& inspected, const TraceRequest& request) {
    if (inspected.plan->draws.empty()) refuse_invocation("the scene has no draw");
    try {
        Trace traced =
            (request.stage == Stage::fragment ? trace_pixel : trace_vertex_or_primitive)(inspected, request);
        inspected.restore();
        return traced;
    } catch (const Refusal&) {
        inspected.restore();
        throw;
    } catch (const std::out_of_range& surprise) {
        inspected.restore();
        refuse("shader-unsupported", {},
               std::string("the shader's SPIR-V has a form that a trace cannot follow: ") + surprise.what());
    }
}

}  // namespace gsplay::inspection
