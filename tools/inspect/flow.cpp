#include "tools/inspect/flow.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/reflect/interface.hpp"

namespace gsplay::inspection {
namespace {

Flow::Result result_now(glsl::Replay& replay, const glsl::StepSites& sites, const glsl::Instruction& at) {
    Flow::Result result{.instruction = &at, .time = static_cast<std::int32_t>(replay.origins.size())};
    for (const glsl::Slot& slot : sites.outputs)
        for (glsl::NamedCells& leaf : replay.slot_values(slot))
            result.outputs.push_back({std::move(leaf), slot.variable, slot.location});
    return result;
}

void shift_origins(glsl::Cells& cells, std::int32_t by) {
    for (glsl::Cell& cell : cells) cell.origin += cell.origin >= 0 ? by : 0;
}

}  // namespace

std::optional<Flow> Flow::of(const InspectedFrame& inspected, const Invocation& invocation) {
    constexpr std::size_t most_origins = 200'000;
    const std::optional<DrawLog> log = record_invocation(inspected, invocation, Instrumentation::Use::values);
    if (!log) return std::nullopt;
    const glsl::StepSites& sites = *log->layout->steps;
    const bool emits = invocation.stage == Stage::geometry;
    Flow flow;
    flow.invocation = invocation;
    flow.stages_[0] = log->layout->steps;
    flow.corner_ids_.assign(log->words.data() + sites.corners,
                            log->words.data() + sites.corners + sites.corner_count);

    glsl::Replay replay(*log->layout, log->words);
    for (std::size_t run = 0; replay.origins.size() < most_origins && run < 10 * most_origins; ++run) {
        const glsl::Instruction* const each = replay.next();
        if (each == nullptr) break;
        if (glsl::is_discard(*each))
            flow.discard = each;
        else if (emits ? glsl::is_emit(*each) : replay.ended())
            flow.results.push_back(result_now(replay, sites, *each));
        if (glsl::is_emit(*each))
            flow.results.back().dropped =
                flow.results.size() > sites.unit.module.mode_number(spv::ExecutionModeOutputVertices);
        if ((each->op == spv::OpEndPrimitive || each->op == spv::OpEndStreamPrimitive) &&
            !flow.results.empty())
            flow.results.back().strip_end = each;
    }
    flow.whole = replay.ended();
    flow.origins = std::move(replay.origins);
    return flow;
}

void Flow::add_vertex_stage(const InspectedFrame& inspected) {
    const std::size_t own = origins.size();
    for (std::size_t corner = 0; corner < corner_ids_.size(); ++corner) {
        Invocation vertex{invocation.draw, Stage::vertex};
        vertex[glsl::Coordinate::instance] = invocation[glsl::Coordinate::instance];
        vertex[glsl::Coordinate::vertex] = corner_ids_[corner];
        std::optional<Flow> earlier = of(inspected, vertex);
        if (!earlier || earlier->results.empty()) continue;
        const auto first = static_cast<std::int32_t>(origins.size());
        stages_[first] = earlier->stages_.at(0);
        for (glsl::Origin& origin : earlier->origins) {
            shift_origins(origin.results, first);
            for (glsl::Cells& operand : origin.operands) shift_origins(operand, first);
            origins.push_back(std::move(origin));
        }
        // An input is a copy of the output that has its value.
        const std::string index = fmt::format("[{}]", corner);
        for (Result::Output& output : earlier->results[0].outputs) {
            shift_origins(output.leaf.cells, first);
            const auto input =
                std::find_if(origins.data(), origins.data() + own, [&](const glsl::Origin& each) {
                    return each.kind == glsl::Origin::Kind::input &&
                           each.name.find(index) != std::string::npos &&
                           std::ranges::equal(each.results, output.leaf.cells, {}, &glsl::Cell::value,
                                              &glsl::Cell::value);
                });
            if (input == origins.data() + own) continue;
            input->kind = glsl::Origin::Kind::load;
            input->operands = {output.leaf.cells, {}};
        }
    }
}

const glsl::Unit& Flow::unit(std::int32_t origin) const {
    return std::prev(stages_.upper_bound(origin))->second->unit;
}

Location Flow::where(std::int32_t origin) const {
    const glsl::Origin& found = origins.at(origin);
    const glsl::StepSites& sites = *std::prev(stages_.upper_bound(origin))->second;
    if (found.instruction != nullptr) return sites.unit.where(*found.instruction);
    for (const glsl::Slot& input : sites.inputs)
        if (input.variable == found.variable &&
            (input.member == glsl::no_member || found.name.ends_with(input.name)))
            return sites.unit.where(glsl::declaration_of(sites.unit, input));
    return {sites.unit.text->files[0].file};
}

}  // namespace gsplay::inspection
