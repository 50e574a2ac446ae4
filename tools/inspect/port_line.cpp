#include "tools/inspect/port_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <glm/geometric.hpp>
#include <stdexcept>

#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"
#include "tools/inspect/divergence.hpp"
#include "tools/inspect/parting.hpp"

namespace gsplay::inspection {
namespace {

using Output = Flow::Result::Output;

// Varyings whose locations disagree.

/// "normal" for "vNormal", "in_normal" and "Block.fragNormal".
std::string stem_of(std::string_view name) {
    name = name.substr(name.rfind('.') + 1);
    std::size_t end = 1;
    while (end < name.size() && std::islower(static_cast<unsigned char>(name[end])) != 0) ++end;
    if (end < name.size() && is_among(name.substr(0, end), "i o v f g in out vs fs gs vert frag geom var"))
        name.remove_prefix(end + (name[end] == '_' ? 1 : 0));
    return lower_case(std::string(name));
}

struct Crossing {
    Stage producer = Stage::vertex;
    const Varying* input = nullptr;
    const Varying* meant = nullptr;  ///< The output that should feed it.
    const Varying* fed_by = nullptr;

    [[nodiscard]] std::string text() const {
        const Location& other = meant->where;
        return fmt::format(
            "the input '{}' has location {}, but the {} shader's '{}' ({}{}) has location {}{}", input->name,
            input->location.value_or(0), name_of(producer), meant->name, other.file.filename().string(),
            other.line > 0 ? fmt::format(":{}", other.line) : "", meant->location.value_or(0),
            fed_by != nullptr ? fmt::format(", so it gets '{}'", fed_by->name) : "");
    }
};

/// With `by_order`, an input that has no namesake is taken for the output that is declared in the same place.
std::vector<Crossing> crossings_in(const ProgramInterface& interface, bool by_order) {
    std::vector<Crossing> found;
    for (std::size_t stage = 1; stage < interface.stages.size(); ++stage) {
        const std::vector<Varying>& outputs = interface.stages[stage - 1].outputs;
        const std::vector<Varying>& inputs = interface.stages[stage].inputs;
        for (const Varying& input : inputs) {
            const auto stem = [](const Varying& each) { return stem_of(each.name); };
            auto meant = std::ranges::find(outputs, input.name, &Varying::name);
            if (meant == outputs.end() && std::ranges::count(outputs, stem(input), stem) == 1)
                meant = std::ranges::find(outputs, stem(input), stem);
            if (meant == outputs.end() && by_order && inputs.size() == outputs.size())
                meant = outputs.begin() + (&input - inputs.data());
            if (!input.used || meant == outputs.end() || meant->location == input.location) continue;
            const auto fed_by = std::ranges::find(outputs, input.location, &Varying::location);
            found.push_back({interface.stages[stage - 1].stage, &input, &*meant,
                             fed_by != outputs.end() ? &*fed_by : nullptr});
        }
    }
    return found;
}

PortLine line_of(const Crossing& crossing) {
    return {.where = crossing.input->where,
            .text = crossing.text(),
            .other = crossing.meant->where,
            .name = crossing.input->name};
}

// The values of both versions.

bool is_near(double a, double b, double share) {
    return std::abs(a - b) <= share * std::max({std::abs(a), std::abs(b), 1.0}) || a == b ||
           (std::isnan(a) && std::isnan(b));
}

const Output* position_in(const Flow::Result& result) {
    const auto found =
        std::ranges::find(result.outputs, "gl_Position", [](const Output& each) { return each.leaf.name; });
    return found != result.outputs.end() ? &*found : nullptr;
}

glm::vec4 position_of(const Flow::Result& result) {
    const Output* const output = position_in(result);
    if (output == nullptr) return {};
    const glsl::Cells& cells = output->leaf.cells;
    return {cells[0].value, cells[1].value, cells[2].value, cells[3].value};
}

/// The output that has what transform feedback recorded. What was never written may be recorded as anything.
const Output* output_with(const Flow::Result& result, const std::string& name,
                          const std::vector<double>& values) {
    const Output* found = nullptr;
    for (const Output& output : result.outputs) {
        const bool fits =
            (output.leaf.name == "gl_Position") == (name == "gl_Position") &&
            std::ranges::equal(output.leaf.cells, values, [](const glsl::Cell& cell, double value) {
                return !cell.set || is_near(cell.value, value, 1e-3);
            });
        if (fits && (found == nullptr || stem_of(output.leaf.name) == stem_of(name))) found = &output;
    }
    return found;
}

struct OutputPair {
    const Flow* port = nullptr;
    const Flow* original = nullptr;
    const Flow::Result* result = nullptr;
    const Output* ours = nullptr;
    const Output* theirs = nullptr;
};

/// Of a position it prefers x and w, which no convention changes, and of anything else the worst component.
std::optional<Parting> part_outputs(const OutputPair& pair, std::vector<double> wanted, double share) {
    const glsl::Cells& ours = pair.ours->leaf.cells;
    const glsl::Cells& theirs = pair.theirs->leaf.cells;
    if (wanted.empty())
        for (const glsl::Cell& cell : theirs) wanted.push_back(cell.value);
    const bool position = pair.ours->leaf.name == "gl_Position";
    std::optional<std::pair<double, std::size_t>> worst;
    for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
        if (!theirs[i].set || (ours[i].set && is_near(ours[i].value, wanted[i], share))) continue;
        const double off = std::abs(ours[i].value - wanted[i]);
        const double rank = position ? std::array{4, 2, 1, 3}.at(i) : std::isnan(off) ? HUGE_VAL : off;
        if (!worst || rank > worst->first) worst = {rank, i};
    }
    if (!worst) return std::nullopt;
    const std::size_t i = worst->second;
    return find_parting(*pair.port, *pair.original,
                        {pair.result, pair.ours, i, {ours[i], theirs[i]}, wanted[i]});
}

class PortTracer {
public:
    PortTracer(const InspectedFrame& inspected, std::size_t draw)
        : port_(inspected),
          original_{
              inspected.session, without_ports(*inspected.plan), inspected.input, {}, inspected.on_progress},
          draw_(draw),
          interface_(inspected.draw(draw).vulkan_bindings().program->interface),
          space_(clip_space_of(Api::vk, inspected.draw(draw), {})) {}

    std::string invocation;  ///< Of the port.

    std::optional<Parting> from_vertices(const OutputFault& fault) {
        const ProgramInterface& original = port_.draw(draw_).bindings.program->interface;
        const bool reshaped = fault.port_primitive.has_value();
        const Stage port_stage = reshaped ? interface_.last_vertex_stage()->stage : fault.stage;
        const auto is_traced = [](Stage stage) { return stage == Stage::vertex || stage == Stage::geometry; };
        if (!is_traced(fault.stage) || !is_traced(port_stage) || interface_.find(port_stage) == nullptr)
            return std::nullopt;
        if (fault.stage == Stage::geometry && !fault.input_primitive) return from_first_inputs(fault);

        std::vector<Flow> theirs = fault.stage == Stage::geometry
                                       ? flows_of_input(original_, *fault.input_primitive)
                                   : reshaped ? flows_of_corners(original_, fault.primitive.value_or(0))
                                              : flows_of_vertex(original_, fault.vertex.value_or(0));
        std::vector<Flow> ours =
            port_stage == Stage::geometry
                ? flows_of_input(port_, fault.port_input.value_or(fault.input_primitive.value_or(0)))
            : reshaped ? flows_of_corners(port_, *fault.port_primitive)
                       : flows_of_vertex(port_, fault.vertex.value_or(0));
        if (port_stage != fault.stage && !interface_.tessellated && !original.tessellated)
            for (Flow& flow : port_stage == Stage::geometry ? ours : theirs)
                flow.add_vertex_stage(port_stage == Stage::geometry ? port_ : original_);
        const bool both_emit = port_stage == Stage::geometry && fault.stage == Stage::geometry;
        for (std::size_t i = 0; both_emit && i < std::min(ours.size(), theirs.size()); ++i)
            if (auto parting = from_strips(ours[i], theirs[i])) return parting;
        return fault.values ? from_values(ours, theirs, *fault.values, both_emit) : std::nullopt;
    }

    std::optional<Parting> from_pixel(const Region& region) {
        constexpr std::size_t most_layers = 6;
        const Plan& plan = *port_.plan;
        const TextureShape& shape = first_attachment(plan, pass_of(plan, draw_)).shape;
        if (region.pixel.x >= shape.width) return std::nullopt;
        // Layers are stacked, the last on top.
        const glm::ivec2 pixel(region.pixel.x, region.pixel.y % shape.height);
        const auto layer =
            static_cast<std::uint32_t>(std::max(shape.layers - 1 - region.pixel.y / shape.height, 0));
        invocation = fmt::format("pixel ({}, {})", pixel.x, pixel.y);
        std::vector<FoundFragment> ours = find_fragments(port_, {draw_}, pixel, layer);
        std::vector<FoundFragment> theirs = find_fragments(original_, {draw_}, pixel, layer);
        const auto is_seen = [](const FoundFragment& each) {
            return each.hit.fate != PixelHit::Fate::hidden && each.hit.fate != PixelHit::Fate::discarded;
        };
        if (ours.size() != theirs.size()) {
            std::erase_if(ours, std::not_fn(is_seen));
            std::erase_if(theirs, std::not_fn(is_seen));
        }
        for (std::size_t traced = 0; !ours.empty() && !theirs.empty() && traced < most_layers;
             ours.pop_back(), theirs.pop_back()) {
            if (!is_seen(ours.back()) && !is_seen(theirs.back())) continue;
            ++traced;
            const std::optional<Flow> our_flow = Flow::of(port_, ours.back().invocation);
            const std::optional<Flow> their_flow = Flow::of(original_, theirs.back().invocation);
            if (!our_flow || !their_flow || !our_flow->whole || !their_flow->whole) continue;
            if (auto parting = from_fragment(*our_flow, *their_flow, region.image.threshold.alpha))
                return parting;
        }
        return std::nullopt;
    }

private:
    void add_flow(const InspectedFrame& inspected, const Invocation& chosen, std::vector<Flow>& flows) const {
        if (std::optional<Flow> flow = Flow::of(inspected, chosen)) flows.push_back(std::move(*flow));
    }

    [[nodiscard]] std::vector<Flow> flows_of_input(const InspectedFrame& inspected,
                                                   std::uint64_t input) const {
        std::vector<Flow> flows;
        Invocation chosen = invocation_for_input(inspected, draw_, input);
        const int count =
            inspected.draw(draw_).vulkan_bindings().program->interface.geometry.value().invocations;
        for (; static_cast<int>(chosen[glsl::Coordinate::invocation]) < count;
             ++chosen[glsl::Coordinate::invocation])
            add_flow(inspected, chosen, flows);
        return flows;
    }

    /// `list` is the vertices of one instance, and the places count through all instances.
    [[nodiscard]] std::vector<Flow> flows_at(const InspectedFrame& inspected, const Draw& list,
                                             std::uint64_t first, int count) const {
        std::vector<Flow> flows;
        const std::vector<std::uint32_t> ids = list_indices(list);
        for (std::uint64_t place = first; place < first + count && !ids.empty(); ++place) {
            Invocation chosen{draw_, Stage::vertex};
            chosen[glsl::Coordinate::instance] = static_cast<std::uint32_t>(place / ids.size());
            chosen[glsl::Coordinate::vertex] = ids[place % ids.size()];
            add_flow(inspected, chosen, flows);
        }
        return flows;
    }

    [[nodiscard]] std::vector<Flow> flows_of_vertex(const InspectedFrame& inspected,
                                                    std::uint64_t place) const {
        Draw points = with_port_call(inspected.draw(draw_));
        points.topology = Topology::points;
        if (points.count_from)
            points.count = static_cast<std::uint32_t>(inspected.plan->buffers[*points.count_from].capacity);
        return flows_at(inspected, points, place, 1);
    }

    [[nodiscard]] std::vector<Flow> flows_of_corners(const InspectedFrame& inspected,
                                                     std::uint64_t primitive) const {
        const Draw draw = with_port_call(inspected.draw(draw_));
        const int corners = vertices_of(assembled_primitive(draw.topology));
        return flows_at(inspected, draw, primitive * corners, corners);
    }

    void name_invocation(const Flow& flow) {
        Invocation chosen = flow.invocation;
        const std::uint32_t instance = chosen[glsl::Coordinate::instance];
        invocation =
            chosen.stage == Stage::geometry
                ? fmt::format("input primitive {}",
                              input_number(port_, draw_, instance, chosen[glsl::Coordinate::primitive]))
                : fmt::format("vertex {}{}", chosen[glsl::Coordinate::vertex],
                              instance > 0 ? fmt::format(" of instance {}", instance) : "");
    }

    /// Transform feedback cannot tell which input of a `.spv` file made too few primitives.
    std::optional<Parting> from_first_inputs(OutputFault fault) {
        constexpr std::uint64_t most_inputs = 8;
        if (!interface_.geometry) return std::nullopt;
        const std::uint64_t inputs = std::min(most_inputs, primitives_of_instance(port_, draw_));
        for (std::uint64_t input = 0; input < inputs; ++input) {
            fault.input_primitive = input;
            if (auto parting = from_vertices(fault)) return parting;
        }
        return std::nullopt;
    }

    /// Nothing where the two emit strips of the same lengths.
    std::optional<Parting> from_strips(const Flow& ours, const Flow& theirs) {
        name_invocation(ours);
        const GeometryLayout& layout = interface_.geometry.value();
        const GeometryLayout& wanted = port_.draw(draw_).bindings.program->interface.geometry.value();
        const auto kept = [](const Flow& flow) {
            return static_cast<std::size_t>(std::ranges::count(flow.results, false, &Flow::Result::dropped));
        };
        if (layout.output != wanted.output ||
            (kept(ours) != kept(theirs) && ours.results.size() == theirs.results.size()))
            return Parting{layout.output_where, wanted.output_where,
                           fmt::format("it puts out {} with max_vertices = {}, and the original {} with {}",
                                       name_of(layout.output), layout.max_vertices, name_of(wanted.output),
                                       wanted.max_vertices)};
        const std::size_t shared = std::min(kept(ours), kept(theirs));
        const auto ends = [&](const Flow::Result& result) {
            return result.strip_end != nullptr && layout.output != Primitive::points;
        };
        std::size_t first = 0;
        while (first + 1 < shared && ends(ours.results[first]) == ends(theirs.results[first])) ++first;
        const bool strips_differ = first + 1 < shared;
        if (!strips_differ && kept(ours) == kept(theirs)) return std::nullopt;
        if (auto parting = find_parting_of_ways(ours, theirs)) return parting;
        if (ours.results.empty())
            return Parting{.where = layout.output_where, .text = "the port emits nothing"};

        // An `EmitVertex` is missing or spare, where the positions first differ.
        std::size_t same = 0;
        while (same < shared && glm::distance(position_of(ours.results[same]),
                                              space_.from_opengl(position_of(theirs.results[same]))) < 1e-3F)
            ++same;
        const bool counts_differ = kept(ours) != kept(theirs);
        const Flow::Result& at =
            ours.results[counts_differ ? std::min(same, ours.results.size() - 1) : first];
        return Parting{
            .where = ours.unit().where(!counts_differ && ends(at) ? *at.strip_end : *at.instruction),
            .text = counts_differ ? fmt::format("the port emits {} and the original {}; the first {} agree",
                                                counted(kept(ours), "vertex", "vertices"), kept(theirs), same)
                                  : fmt::format("the port {} the strip after vertex {}, and the original {}",
                                                ends(at) ? "ends" : "does not end", first,
                                                ends(at) ? "does not" : "does")};
    }

    /// Finds the two vertices that were compared: they have these values, and lie closest together.
    std::optional<Parting> from_values(const std::vector<Flow>& ours, const std::vector<Flow>& theirs,
                                       const Mismatch& values, bool in_step) {
        const auto candidates = [&](const std::vector<Flow>& flows, const std::vector<double>& recorded) {
            std::vector<std::tuple<const Flow*, const Flow::Result*, const Output*>> found;
            for (const Flow& flow : flows)
                for (const Flow::Result& result : flow.results)
                    if (const Output* const output = output_with(result, values.varying, recorded))
                        found.emplace_back(&flow, &result, output);
            return found;
        };
        const auto originals = candidates(theirs, values.gl);
        std::optional<OutputPair> best;
        float least = 0;
        for (const auto& [flow, result, output] : candidates(ours, values.vk)) {
            for (const auto& [their_flow, their_result, their_output] : originals) {
                const bool same_place =
                    result - flow->results.data() == their_result - their_flow->results.data();
                const float apart =
                    in_step && same_place
                        ? -1
                        : glm::distance(position_of(*result), space_.from_opengl(position_of(*their_result)));
                if (best && !(apart < least)) continue;
                least = apart;
                best = {flow, their_flow, result, output, their_output};
            }
        }
        if (in_step && least >= 0 && values.varying == "gl_Position")
            if (auto parting = from_first_misplaced(ours, theirs)) return parting;
        if (!best) return std::nullopt;
        name_invocation(*best->port);
        return part_outputs(*best, values.expected, stage_rounding);
    }

    /// Where corners have changed places, those that were compared are not the ones that were emitted in
    /// step.
    std::optional<Parting> from_first_misplaced(const std::vector<Flow>& ours,
                                                const std::vector<Flow>& theirs) {
        constexpr double clearly = 1e-4;
        for (std::size_t flow = 0; flow < std::min(ours.size(), theirs.size()); ++flow) {
            name_invocation(ours[flow]);
            for (std::size_t i = 0; i < std::min(ours[flow].results.size(), theirs[flow].results.size());
                 ++i) {
                const Flow::Result& result = ours[flow].results[i];
                const Flow::Result& original = theirs[flow].results[i];
                const OutputPair pair{&ours[flow], &theirs[flow], &result, position_in(result),
                                      position_in(original)};
                if (pair.ours == nullptr || pair.theirs == nullptr) continue;
                const glm::vec4 wanted = space_.from_opengl(position_of(original));
                if (auto parting = part_outputs(pair, {wanted.x, wanted.y, wanted.z, wanted.w}, clearly))
                    return parting;
            }
        }
        return std::nullopt;
    }

    static std::optional<Parting> from_fragment(const Flow& ours, const Flow& theirs, Alpha alpha) {
        constexpr double quarter_of_a_shade = 0.25 / 255;
        if ((ours.discard != nullptr) != (theirs.discard != nullptr)) {
            if (auto parting = find_parting_of_ways(ours, theirs)) return parting;
            if (ours.discard != nullptr)
                return Parting{.where = ours.unit().where(*ours.discard),
                               .text = "the port discards the fragment, and the original does not"};
            const Location lacking = theirs.unit().where(*theirs.discard);
            return Parting{ours.unit().where(*ours.results.at(0).instruction), lacking,
                           fmt::format("the original discards the fragment at {}:{}, and the port does not",
                                       lacking.file.filename().string(), lacking.line)};
        }
        if (ours.results.empty() || theirs.results.empty()) return std::nullopt;
        std::uint32_t next_location = 0;
        for (const Output& original : theirs.results[0].outputs) {
            const bool is_color =
                original.leaf.name != "gl_FragDepth" && original.leaf.name != "gl_SampleMask";
            const std::uint32_t location = original.location.value_or(is_color ? next_location++ : 0);
            for (const Output& output : ours.results[0].outputs) {
                if (is_color ? output.location != location : output.leaf.name != original.leaf.name) continue;
                const OutputPair pair{&ours, &theirs, ours.results.data(), &output, &original};
                // The colour comes first, since an alpha that differs may not be seen.
                std::vector<double> wanted;
                for (const glsl::Cell& cell : original.leaf.cells) wanted.push_back(cell.value);
                if (alpha == Alpha::ignore && wanted.size() == 4 && output.leaf.cells.size() == 4)
                    wanted[3] = output.leaf.cells[3].value;
                if (auto parting = part_outputs(pair, wanted, quarter_of_a_shade)) return parting;
                if (auto parting = part_outputs(pair, {}, quarter_of_a_shade)) return parting;
            }
        }
        return std::nullopt;
    }

    const InspectedFrame& port_;
    InspectedFrame original_;
    std::size_t draw_;
    const ProgramInterface& interface_;
    ClipSpace space_;
};

}  // namespace

std::optional<PortLine> find_port_line(const InspectedFrame& inspected, const Divergence& divergence) {
    const Program& program = *inspected.draw(divergence.draw).vulkan_bindings().program;
    if (!program.source.ported) return std::nullopt;
    if (const std::vector<Crossing> crossed = crossings_in(program.interface, false); !crossed.empty())
        return line_of(crossed[0]);

    PortTracer tracer(inspected, divergence.draw);
    std::optional<Parting> parting;
    try {
        if (divergence.output)
            parting = tracer.from_vertices(*divergence.output);
        else if (divergence.region && divergence.phase == Phase::shading)
            parting = tracer.from_pixel(*divergence.region);
        // The same shape gets other varyings, so its vertices are wrong after all.
        if (parting && parting->at_input && divergence.recut)
            if (std::optional<Parting> earlier = tracer.from_vertices(*divergence.recut))
                parting = std::move(earlier);
    } catch (const Refusal&) {
        return std::nullopt;  // The device cannot trace this draw, and all else that was found still holds.
    } catch (const std::out_of_range&) {
        return std::nullopt;  // Nor can a replay follow all that SPIR-V allows.
    }
    if (!parting) return std::nullopt;
    // Inputs that have no namesakes, and whose values have changed places.
    for (const Crossing& crossing : crossings_in(program.interface, true))
        if (parting->input == crossing.input->name) return line_of(crossing);
    if (parting->at_input && divergence.phase == Phase::shading)
        parting->text += "; look at its location, and at flat, noperspective and centroid";
    return PortLine{parting->where, parting->text,     parting->original_where, parting->name,
                    parting->port,  parting->original, tracer.invocation};
}

Diagnostics crossed_varyings(const Draw& draw) {
    Diagnostics found;
    const Program& program = *draw.vulkan_bindings().program;
    if (!program.source.ported) return found;
    for (const Crossing& crossing : crossings_in(program.interface, false))
        found.warning("varying-locations", crossing.input->where, crossing.text(),
                      "Vulkan joins stages by location and not by name: give both the same one.");
    return found;
}

}  // namespace gsplay::inspection
