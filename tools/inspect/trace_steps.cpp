#include "tools/inspect/trace_steps.hpp"

#include <algorithm>

#include "glsl/trace/replay.hpp"
#include "tools/compare/vertices.hpp"

namespace gsplay::inspection {
namespace {

/// Mesa ends a shader's loops after 65,535 laps in all, whatever their conditions say.
constexpr std::size_t most_replayed_laps = 60'000;
constexpr int most_listed_components = 256;

TracedValue traced(const glsl::NamedCells& leaf) {
    TracedValue value{.name = leaf.name, .type = leaf.type, .global = leaf.global};
    value.cut = value.type.components() > most_listed_components;
    if (value.cut) value.type.array_size = most_listed_components / (value.type.rows * value.type.columns);
    const auto cells = std::span(leaf.cells).first(value.type.components());
    const bool all_set = std::ranges::all_of(cells, &glsl::Cell::set);
    for (const glsl::Cell& cell : cells) {
        value.values.push_back(cell.value);
        if (!all_set) value.unset.push_back(!cell.set);
    }
    return value;
}

/// A later value takes the place of an earlier one of the same name.
void put_values(const std::vector<glsl::NamedCells>& leaves, std::vector<TracedValue>& values) {
    for (const glsl::NamedCells& leaf : leaves) {
        const auto same = std::ranges::find(values, leaf.name, &TracedValue::name);
        (same != values.end() ? *same : values.emplace_back()) = traced(leaf);
    }
}

class StepLister {
public:
    StepLister(const DrawLog& log, const TraceRequest& request, Trace& trace)
        : sites_(*log.layout->steps),
          module_(sites_.unit.module),
          request_(request),
          trace_(trace),
          replay_(*log.layout, log.words) {}

    /// The inputs, which only mean something before `list_steps`.
    void list_inputs(std::span<const std::uint32_t> corner_ids) {
        for (const glsl::Slot& input : sites_.inputs)
            if (input.vertices == 0) put_values(replay_.slot_values(input), trace_.inputs);
        for (std::uint32_t corner = 0; corner < sites_.corner_count; ++corner) {
            TracedVertex& vertex = trace_.corners.emplace_back(vertex_of(sites_.inputs, corner, true));
            if (!corner_ids.empty()) vertex.id = corner_ids[corner];
            vertex.adjacent =
                sites_.corner_count == 6 ? corner % 2 == 1 : sites_.corner_count == 4 && corner % 3 == 0;
        }
    }

    void list_steps() {
        while (laps_ < most_replayed_laps && trace_.steps.size() <= request_.most_steps) {
            const glsl::Function& function = replay_.function();
            const int depth = replay_.depth();
            const glsl::Instruction* const each = replay_.next();
            if (each == nullptr) break;
            follow_loops(*each, depth);
            if (is_written_on_its_line(*each)) enter_line(*each, function, depth);
            if (!trace_.steps.empty()) describe(*each, depth);
        }
        trace_.cut = !replay_.ended() || trace_.steps.size() > request_.most_steps;
        if (trace_.steps.size() > request_.most_steps) trace_.steps.resize(request_.most_steps);
        if (sites_.unit.stage == Stage::geometry || discarded_) return;
        if (!replay_.ended()) replay_.skip_to_end();
        trace_.outputs = vertex_of(sites_.outputs, 0, false).values;
    }

private:
    struct OpenLoop {
        const glsl::Instruction* head = nullptr;
        int depth = 0;
        std::size_t laps = 0;
        std::size_t start = 0;  ///< The first step of the lap that is running.
        /// That of the lap before, if it is only listed in case it is the last.
        std::optional<std::size_t> spare{};
        bool tested = false;
    };

    TracedVertex vertex_of(const std::vector<glsl::Slot>& slots, std::uint32_t corner, bool arrayed) {
        TracedVertex vertex;
        for (const glsl::Slot& slot : slots) {
            if ((slot.vertices > 0) != arrayed) continue;
            const std::vector<glsl::NamedCells> leaves = replay_.slot_values(slot, corner);
            put_values(leaves, vertex.values);
            if (slot.built_in != spv::BuiltInPosition) continue;
            const glsl::Cells& cells = leaves.at(0).cells;
            vertex.position = glm::vec4(cells[0].value, cells[1].value, cells[2].value, cells[3].value);
        }
        return vertex;
    }

    /// The jumps that close a block, and what reads the result of `?:`, only carry on the line before them.
    [[nodiscard]] bool is_written_on_its_line(const glsl::Instruction& each) const {
        switch (each.op) {
            case spv::OpLabel:
            case spv::OpVariable:
            case spv::OpSelectionMerge:
            case spv::OpLoopMerge: return false;
            case spv::OpLoad: return each.line == 0 || !module_.name(each[0]).empty();
            case spv::OpBranch:
            case spv::OpReturn: return each.line != (&each - 1)->line || each.file != (&each - 1)->file;
            default: return true;
        }
    }

    TraceStep& add_step(const glsl::Instruction& at, const glsl::Function& function, int depth) {
        line_ = {at.file, at.line};
        closed_ = false;
        const auto [place, is_new] = places_.try_emplace(line_);
        if (is_new) place->second = sites_.unit.where(at);
        return trace_.steps.emplace_back(
            TraceStep{.where = place->second, .function = function_name(function), .depth = depth});
    }

    [[nodiscard]] std::string function_name(const glsl::Function& function) const {
        const std::string name = module_.name(function.head.id);
        return !name.empty()                                ? name.substr(0, name.find('('))
               : function.head.id == module_.entry.function ? "main"
                                                            : "function";
    }

    /// With no lines to go by, each store is a step.
    void enter_line(const glsl::Instruction& each, const glsl::Function& function, int depth) {
        if (closed_ && each.op == spv::OpEndPrimitive && line_ == std::pair(each.file, each.line) &&
            trace_.steps.back().emits && !trace_.steps.back().ends_primitive)
            return;
        if (closed_ || line_ != std::pair(each.file, each.line)) add_step(each, function, depth);
    }

    void describe(const glsl::Instruction& each, int depth) {
        TraceStep& step = trace_.steps.back();
        const glsl::Id stored =
            each.op == spv::OpStore || each.op == spv::OpCopyMemory ? each[0] : glsl::second_result_of(each);
        if (stored != 0) {
            put_values(replay_.variable_at(stored), step.sets);
            closed_ = each.line == 0 && !step.sets.empty();
        }
        discarded_ = step.discards = glsl::is_discard(each);
        switch (each.op) {
            case spv::OpBranchConditional:
                step.condition = replay_.cells(each[0]).at(0).value != 0;
                // A loop's test ends a step, also where the loop has only one line.
                if ((&each - 1)->op != spv::OpSelectionMerge && !loops_.empty())
                    closed_ = loops_.back().tested = true;
                break;
            case spv::OpEmitVertex:
            case spv::OpEmitStreamVertex:
                step.emits = vertex_of(sites_.outputs, 0, false);
                step.emits->dropped = ++emitted_ > module_.mode_number(spv::ExecutionModeOutputVertices);
                closed_ = true;
                break;
            case spv::OpEndPrimitive:
            case spv::OpEndStreamPrimitive: closed_ = step.ends_primitive = true; break;
            case spv::OpFunctionCall:
                step.calls = function_name(replay_.function());
                put_values(replay_.parameters(),
                           add_step(first_line_of(replay_.function()), replay_.function(), depth + 1).sets);
                break;
            case spv::OpReturnValue:
                put_values(replay_.value_named(each[0], "return"), step.returned);
                [[fallthrough]];
            case spv::OpReturn:
                if (depth == 0) break;
                // Its last line may have been a call.
                (step.depth == depth ? step : resume(depth)).returns = closed_ = true;
                break;
            default: break;
        }
    }

    /// A further step on the line of the call that has just returned.
    TraceStep& resume(int depth) {
        const TraceStep& caller =
            *std::ranges::find(trace_.steps.rbegin(), trace_.steps.rend(), depth, &TraceStep::depth);
        return trace_.steps.emplace_back(
            TraceStep{.where = caller.where, .function = caller.function, .depth = depth});
    }

    /// Where a function's definition starts: at the last mention of its name that comes before its code.
    [[nodiscard]] glsl::Instruction first_line_of(const glsl::Function& function) const {
        const auto code = std::ranges::find_if(function.body, [this](const glsl::Instruction& each) {
            return each.op != spv::OpFunctionParameter && is_written_on_its_line(each);
        });
        glsl::Instruction first = code != function.body.end() ? *code : function.head;
        const auto& functions = sites_.unit.text->outline.functions;
        const auto declared = functions.find(function_name(function));
        if (declared == functions.end()) return first;
        int line = 0;
        for (const glsl::Declaration& each : declared->second)
            if (code == function.body.end() || (each.file == first.file && each.line <= first.line))
                line = each.line;
        if (line > 0) first.line = line;
        return first;
    }

    void follow_loops(const glsl::Instruction& each, int depth) {
        const auto leaves = [&](const OpenLoop& loop) {
            const bool jumps =
                each.op == spv::OpBranch || each.op == spv::OpBranchConditional || each.op == spv::OpSwitch;
            return loop.depth == depth &&
                   (replay_.depth() < depth || (jumps && replay_.block() == (*loop.head)[0]));
        };
        while (!loops_.empty() && leaves(loops_.back())) loops_.pop_back();
        if (each.op != spv::OpLoopMerge) return;
        if (loops_.empty() || loops_.back().head != &each)
            loops_.push_back({&each, depth, 0, trace_.steps.size()});
        else
            end_lap(loops_.back());
    }

    void end_lap(OpenLoop& loop) {
        std::vector<TraceStep>& steps = trace_.steps;
        const auto at = [&](std::size_t step) { return steps.begin() + static_cast<std::ptrdiff_t>(step); };
        ++laps_;
        closed_ = closed_ || !loop.tested;
        const bool emits = std::any_of(at(loop.start), steps.end(), [](const TraceStep& step) {
            return (step.emits && !step.emits->dropped) || step.ends_primitive;
        });
        if (loop.spare && loop.start < steps.size()) {
            steps[loop.start].laps_left_out += steps[*loop.spare].laps_left_out + 1;
            steps.erase(at(*loop.spare), at(loop.start));
            loop.start = *loop.spare;
        }
        const bool spare = ++loop.laps > request_.most_laps && !emits && loop.start < steps.size();
        loop.spare = spare ? std::optional(loop.start) : std::nullopt;
        loop.start = steps.size();
    }

    const glsl::StepSites& sites_;
    const glsl::Spirv& module_;
    const TraceRequest& request_;
    Trace& trace_;
    glsl::Replay replay_;
    std::map<std::pair<std::uint32_t, int>, Location> places_;
    std::pair<std::uint32_t, int> line_;  ///< Of the last step.
    bool closed_ = true;                  ///< Nothing more is added to it.
    bool discarded_ = false;
    std::uint32_t emitted_ = 0;
    std::size_t laps_ = 0;
    std::vector<OpenLoop> loops_;
};

}  // namespace

Trace steps_of(const InspectedFrame& inspected, std::size_t draw, const DrawLog& log,
               const TraceRequest& request) {
    const glsl::StepSites& sites = *log.layout->steps;
    const bool tessellated =
        inspected.draw(draw).vulkan_bindings().program->interface.tessellated.has_value();
    Trace trace{.stage = sites.unit.stage, .draw = draw};
    StepLister lister(log, request, trace);
    lister.list_inputs(std::span(log.words).subspan(sites.corners, tessellated ? 0 : sites.corner_count));
    lister.list_steps();

    const ClipSpace space =
        inspected.draw(draw).port ? clip_space_of(Api::vk, inspected.draw(draw), {}) : ClipSpace{};
    for (TraceStep& step : trace.steps) {
        if (!step.emits || !step.emits->position) continue;
        glm::vec4& position = *step.emits->position;
        if (space.y_down) position.y = -position.y;
        if (space.z_from_zero) position.z = 2 * position.z - position.w;
    }
    return trace;
}

}  // namespace gsplay::inspection
