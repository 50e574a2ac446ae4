#include "app/report/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/base/path_text.hpp"
#include "common/base/text.hpp"
#include "tools/compare/vertices.hpp"
#include "tools/json.hpp"

namespace gsplay::inspection {
namespace {

std::string assignments_text(const std::vector<TracedValue>& values) {
    std::vector<std::string> parts;
    parts.reserve(values.size());
    for (const TracedValue& value : values)
        parts.push_back(fmt::format("{} = {}", value.name, text_of(value)));
    return one_line(fmt::format("{}", fmt::join(parts, ", ")));
}

std::string invocation_text(const Plan& plan, const TraceRequest& request, const Trace& trace) {
    const std::string& draw = plan.draws[trace.draw].name;
    if (trace.stage == Stage::vertex)
        return fmt::format("{}, vertex {}{}", draw, request.vertex,
                           request.instance > 0 ? fmt::format(" of instance {}", request.instance) : "");
    if (trace.stage == Stage::geometry)
        return fmt::format("{}, input primitive {}{}", draw, request.primitive,
                           request.invocation > 0 ? fmt::format(", invocation {}", request.invocation) : "");
    return fmt::format("{}, primitive {}", draw, trace.hits.at(trace.hit.value()).primitive);
}

std::string hits_text(const Plan& plan, const TraceRequest& request, const Trace& trace) {
    const std::string_view arrival =
        trace.arrival == Arrival::blit
            ? "a blit that moves or scales it. Name a draw into the blit's source with --draw, and the pixel "
              "there"
            : "an upload. Name a draw that came before with --draw, if there is one";
    if (trace.arrival && trace.hits.empty())
        return fmt::format("Pixel ({}, {}) arrives by {}.\n", request.pixel.x, request.pixel.y, arrival);
    std::string text =
        fmt::format("Pixel ({}, {}) is reached by {}{}\n", request.pixel.x, request.pixel.y,
                    trace.hits.empty() ? "no primitive" : counted(trace.hits.size(), "primitive"),
                    trace.hits.empty() ? "." : ":");
    for (std::size_t i = 0; i < trace.hits.size(); ++i) {
        const PixelHit& hit = trace.hits[i];
        text += fmt::format(
            "  {}. {}, primitive {}{}, at depth {:.6g}: {}\n", i + 1, plan.draws[hit.draw].name,
            hit.primitive, hit.invocation > 0 ? fmt::format(", invocation {}", hit.invocation) : "",
            hit.depth,
            hit.fate == PixelHit::Fate::hidden ? "hidden by the depth or stencil test" : name_of(hit.fate));
    }
    if (!trace.hit && !trace.hits.empty())
        text += fmt::format("None of them is of {}.\n", plan.draws[trace.draw].name);
    if (trace.arrival) text += fmt::format("What lay there before arrives by {}.\n", arrival);
    return trace.hit ? text + "\n" : text;
}

std::string short_place(const Location& where) {
    const std::string file = one_line(where.file.filename().string());
    return where.line > 0 ? fmt::format("{}:{}", file, where.line) : file;
}

/// What a step did, one thing to a line.
std::vector<std::string> effects_of(const TraceStep& step, std::size_t& emitted) {
    std::vector<std::string> effects;
    effects.reserve(step.sets.size());
    for (const TracedValue& value : step.sets) effects.push_back(assignments_text({value}));
    if (step.condition)
        effects.emplace_back(*step.condition ? "the condition is true" : "the condition is false");
    if (!step.calls.empty()) effects.push_back("calls " + one_line(step.calls));
    if (step.emits)
        effects.push_back(fmt::format("emits vertex {}{}: {}", emitted++,
                                      step.emits->dropped ? ", which is dropped past max_vertices" : "",
                                      assignments_text(step.emits->values)));
    if (step.ends_primitive) effects.emplace_back("ends the strip");
    if (step.discards) effects.emplace_back("discards the fragment");
    if (step.returns)
        effects.push_back(step.returned.empty()
                              ? "returns"
                              : "returns " + (step.returned.size() == 1 ? text_of(step.returned[0])
                                                                        : assignments_text(step.returned)));
    return effects;
}

std::string steps_text(const Trace& trace) {
    std::size_t width = 0;
    for (const TraceStep& step : trace.steps) width = std::max(width, short_place(step.where).size());
    std::string text;
    std::size_t emitted = 0;
    for (const TraceStep& step : trace.steps) {
        const std::string indent(2 + 2 * static_cast<std::size_t>(step.depth), ' ');
        if (step.laps_left_out > 0)
            text += fmt::format("{:{}}{}... the loop is cut: {} left out\n", "", width, indent,
                                counted(step.laps_left_out, "lap is", "laps are"));
        const std::string source = one_line(step.where.text);
        text += fmt::format("{:{}}{}{}\n", short_place(step.where), width, indent,
                            source.substr(std::min(source.find_first_not_of(' '), source.size())));
        for (const std::string& effect : effects_of(step, emitted))
            text += fmt::format("{:{}}{}  > {}\n", "", width, indent, effect);
    }
    if (trace.cut)
        text += fmt::format("... the trace is cut after {}, and the shader went on\n",
                            counted(trace.steps.size(), "step"));
    return text;
}

/// Nested as a scene file has it: elements, then columns, then rows.
Json value_json(const TracedValue& value) {
    Json parts = Json::array();
    for (std::size_t i = 0; i < value.values.size(); ++i) {
        const double number = value.values[i];
        const std::string text = number_text(value.type.scalar, number);
        parts.push_back(!value.unset.empty() && value.unset[i] ? Json()
                        : value.type.scalar == Scalar::boolean ? Json(number != 0)
                        : std::isfinite(number)                ? Json::parse(text)
                                                               : Json(text));
    }
    const auto group = [&](std::ptrdiff_t size) {
        Json groups = Json::array();
        for (auto first = parts.begin(); first != parts.end(); first += size)
            groups.push_back(Json(first, first + size));
        parts = std::move(groups);
    };
    if (value.type.rows > 1) group(value.type.rows);
    if (value.type.columns > 1) group(value.type.columns);
    if (value.type.array_size > 0) group(value.type.array_size);
    return parts.at(0);
}

Json values_json(const std::vector<TracedValue>& values) {
    Json json = Json::object();
    for (const TracedValue& value : values) json[value.name] = value_json(value);
    return json;
}

Json step_json(const TraceStep& step) {
    Json json{{"file", path_text(step.where.file)}, {"line", step.where.line},
              {"sets", values_json(step.sets)},     {"emits", step.emits.has_value()},
              {"function", step.function},          {"depth", step.depth}};
    if (step.emits)
        json.update({{"vertex", values_json(step.emits->values)}, {"dropped", step.emits->dropped}});
    if (step.condition) json["condition"] = *step.condition;
    if (!step.calls.empty()) json["calls"] = step.calls;
    if (step.returns) json["returns"] = values_json(step.returned);
    if (step.ends_primitive) json["ends_primitive"] = true;
    if (step.discards) json["discards"] = true;
    if (step.laps_left_out > 0) json["laps_left_out"] = step.laps_left_out;
    return json;
}

}  // namespace

std::string trace_text(const Plan& plan, const TraceRequest& request, const Trace& trace) {
    std::string text = trace.stage == Stage::fragment ? hits_text(plan, request, trace) : "";
    if (trace.stage == Stage::fragment && !trace.hit) return text;
    text += fmt::format("The {}{} shader for {}\n", plan.draws[trace.draw].port ? "port's " : "",
                        name_of(trace.stage), invocation_text(plan, request, trace));
    for (const TracedValue& input : trace.inputs)
        text += fmt::format("  in: {}\n", assignments_text({input}));
    for (const TracedVertex& corner : trace.corners)
        text += fmt::format("  in{}{}: {}\n", corner.id ? fmt::format(", from vertex {}", *corner.id) : "",
                            corner.adjacent ? " (adjacent)" : "",
                            corner.values.empty() ? "nothing is read" : assignments_text(corner.values));
    text += "\n" + steps_text(trace) + (trace.outputs.empty() ? "" : "\n");
    for (const TracedValue& output : trace.outputs)
        text += fmt::format("  out: {}\n", assignments_text({output}));
    return text;
}

std::string trace_json(const Plan& plan, const Trace& trace) {
    const std::vector<DrawNumber> numbers = draw_numbers(plan);
    const bool ran = trace.stage != Stage::fragment || trace.hit;
    const bool lacks_laps =
        std::ranges::any_of(trace.steps, [](const TraceStep& step) { return step.laps_left_out > 0; });
    Json json{{"stage", name_of(trace.stage)},
              {"draw", ran ? Json(numbers[trace.draw].draw) : Json()},
              {"part", ran ? Json(numbers[trace.draw].part) : Json()},
              {"truncated", trace.cut || lacks_laps},
              {"inputs", values_json(trace.inputs)}};
    for (const TracedVertex& corner : trace.corners)
        json["input_vertices"].push_back({{"vertex", corner.id ? Json(*corner.id) : Json()},
                                          {"adjacent", corner.adjacent},
                                          {"values", values_json(corner.values)}});
    if (trace.stage == Stage::fragment) json["primitives"] = Json::array();
    if (trace.arrival) json["arrives_by"] = trace.arrival == Arrival::blit ? "blit" : "upload";
    for (std::size_t i = 0; i < trace.hits.size(); ++i) {
        const PixelHit& hit = trace.hits[i];
        json["primitives"].push_back({{"draw", numbers[hit.draw].draw},
                                      {"part", numbers[hit.draw].part},
                                      {"primitive", hit.primitive},
                                      {"invocation", hit.invocation},
                                      {"depth", value_json({"", {}, {hit.depth}})},
                                      {"fate", name_of(hit.fate)},
                                      {"won", hit.fate == PixelHit::Fate::won},
                                      {"traced", trace.hit == i}});
    }
    json["steps"] = Json::array();
    for (const TraceStep& step : trace.steps) json["steps"].push_back(step_json(step));
    if (trace.stage != Stage::geometry) json["outputs"] = values_json(trace.outputs);
    return json_text(json);
}

}  // namespace gsplay::inspection
