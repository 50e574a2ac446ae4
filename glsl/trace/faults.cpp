#include "glsl/trace/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "glsl/reflect/checks.hpp"
#include "glsl/reflect/interface.hpp"
#include "glsl/trace/loop_checks.hpp"
#include "glsl/trace/output_checks.hpp"

namespace gsplay::glsl::checks {
namespace {

constexpr OutputUse::Components all_components{~0U, ~0U};

/// The inputs that a stage reads, and that are for the stage before it to write.
std::vector<Slot> fed_inputs(const Unit& unit, Stage before) {
    std::vector<Slot> inputs = slots_of(unit.module, spv::StorageClassInput);
    std::erase_if(inputs, [&](const Slot& input) {
        if (!input.read || !input.built_in) return !input.read;
        if (unit.stage != Stage::fragment) return input.vertices == 0;
        return input.built_in != spv::BuiltInPrimitiveId || before != Stage::geometry;
    });
    return inputs;
}

const Slot* output_for(const Slot& input, const std::vector<Slot>& outputs) {
    if (!input.built_in) return output_feeding(input, outputs);
    const auto found = std::ranges::find(outputs, input.built_in, &Slot::built_in);
    return found == outputs.end() ? nullptr : &*found;
}

std::uint32_t location_of_color(const Unit& unit, const Slot& color) {
    const std::vector<Slot> colors = declared_slots(unit, spv::StorageClassOutput);
    std::vector<Varying> wanted;
    wanted.reserve(colors.size());
    for (const Slot& each : colors)
        wanted.push_back({each.name, {.array_size = static_cast<int>(each.type.length)}, each.location});
    const auto found = std::ranges::find(colors, color.variable, &Slot::variable);
    return found == colors.end() ? 0 : locations_of(wanted).at(found - colors.begin());
}

OutputUse use_of_color(const Unit& unit, const Slot& color, const FaultChecks& checks) {
    const auto at = [&](std::uint32_t location) {
        const std::uint32_t shift = std::min(location, 8U) * 4;
        const auto own = [&](std::uint64_t channels) {
            return static_cast<std::uint32_t>(channels >> shift & 15) >> color.component;
        };
        return OutputUse::Components{own(checks.channels), own(checks.needed_channels)};
    };
    const std::uint32_t first = location_of_color(unit, color);
    OutputUse use{.elements = {at(first)}};
    for (std::uint32_t location = 1; color.name == "gl_FragColor" && location < 8; ++location)
        use.elements[0] = {use.elements[0].used | at(location).used,
                           use.elements[0].needed | at(location).needed};
    if (color.type.length == 0) return use;
    const Usage usage(unit.module);
    use.elements.clear();
    for (std::uint32_t i = 0; i < color.type.length; ++i)
        use.elements.push_back(usage.writes(color.variable, {i}) ? at(first + i) : OutputUse::Components{});
    return use;
}

bool rasteriser_takes(spv::BuiltIn which, const FaultChecks& checks) {
    switch (which) {
        case spv::BuiltInPrimitiveId: return false;
        case spv::BuiltInPointSize: return checks.sizes_points;
        case spv::BuiltInLayer: return checks.layers > 0;
        case spv::BuiltInFragDepth: return checks.tests_depth;
        default: return true;
    }
}

OutputUse use_of(const Unit& unit, const Slot& output, bool is_last, const FaultChecks& checks) {
    if (unit.stage == Stage::fragment && !output.built_in) return use_of_color(unit, output, checks);
    if (!is_last) return {};
    const auto is_captured = [&](const Leaf& leaf) {
        return std::ranges::count(checks.captured, leaf.name) > 0;
    };
    if (!checks.captured.empty() && std::ranges::any_of(output.leaves(), is_captured))
        return {.elements = {all_components}};
    if (!output.built_in || !checks.rasterises || !rasteriser_takes(*output.built_in, checks)) return {};
    if (output.built_in != spv::BuiltInClipDistance) return {.elements = {all_components}};
    OutputUse use{.elements = std::vector<OutputUse::Components>(output.type.length)};
    for (std::uint32_t plane = 0; plane < std::min(output.type.length, 32U); ++plane)
        if ((checks.clip_planes >> plane & 1U) != 0) use.elements[plane] = all_components;
    return use;
}

std::uint32_t invocations_of(const Unit& unit) {
    if (unit.stage == Stage::tess_control)
        return unit.module.mode_number(spv::ExecutionModeOutputVertices, 1);
    return unit.stage == Stage::geometry ? unit.module.mode_number(spv::ExecutionModeInvocations, 1) : 1;
}

/// Reports the first tessellation level that the patch needs and that no line of the control shader writes.
void check_levels(Spirv& module, const Spirv& evaluation, const StageFacts& facts, FaultLog& log) {
    const auto makes = [&](spv::ExecutionMode shape) { return module.mode(shape) || evaluation.mode(shape); };
    const std::uint32_t inner = makes(spv::ExecutionModeQuads)       ? 2
                                : makes(spv::ExecutionModeTriangles) ? 1
                                                                     : 0;
    const Usage usage(module);
    for (const auto& [which, name, needed] :
         {std::tuple(spv::BuiltInTessLevelOuter, "gl_TessLevelOuter", inner + 2),
          std::tuple(spv::BuiltInTessLevelInner, "gl_TessLevelInner", inner)}) {
        const auto slot = std::ranges::find(facts.outputs, which, &Slot::built_in);
        const Id variable = slot == facts.outputs.end() ? 0 : slot->variable;
        std::uint32_t level = 0;
        while (level < needed && usage.writes(variable, {level})) ++level;
        if (level == needed) continue;
        Instruction at = module.main().body.back();
        for (const Function& function : module.functions)
            for (const Instruction& each : function.body)
                if (each.op == spv::OpAccessChain && each[0] == variable) at = each;
        const std::uint32_t place = log.add_site(
            {.kind = FaultKind::unwritten_output, .name = fmt::format("{}[{}]", name, level), .size = 1}, at);
        return at_start(module, [&](Code& plain) {
            ShadowCode code{plain};
            log.raise(code, code.word(place), code.truth(true), {code.word(1)});
        });
    }
}

/// What a stage leaves to the next.
struct Handover {
    std::vector<Feed> feeds{};
    std::uint32_t patch_vertices = 0;
    bool hides_vertices = false;
};

Handover check_stage(StageLog& stage, const Unit* next, Handover from, const FaultChecks& checks,
                     FaultSites& sites) {
    Unit& unit = stage.unit;
    Spirv& module = unit.module;
    const bool tessellates = unit.stage == Stage::tess_control || unit.stage == Stage::tess_evaluation;
    StageFacts facts{.pointers = trace_pointers(module),
                     .types = types_of_values(module),
                     .feeds = std::move(from.feeds),
                     .outputs = slots_of(module, spv::StorageClassOutput),
                     .locate = checks.locate,
                     .patch_vertices = tessellates ? from.patch_vertices : 0};
    const std::vector<Slot> declared = facts.outputs;
    std::erase_if(facts.outputs, [](const Slot& output) { return !output.written; });
    const Taint taint(module, facts);

    CheckedStage& checked =
        sites.stages.emplace_back(CheckedStage{unit.stage, unit.text, invocations_of(unit)});
    std::vector<OutputUse> uses;
    for (const Slot& output : facts.outputs) {
        checked.outputs.push_back(output.name);
        uses.push_back(use_of(unit, output, next == nullptr || next->stage == Stage::fragment, checks));
    }
    Handover to{
        .patch_vertices = unit.stage == Stage::tess_control ? checked.invocations : from.patch_vertices,
        .hides_vertices = from.hides_vertices || writes_zero_position(module, facts)};
    for (const Slot& input : next != nullptr ? fed_inputs(*next, unit.stage) : std::vector<Slot>()) {
        const Slot* const output = output_for(input, facts.outputs);
        // A port's input may be a part of an output at another location.
        if (output == nullptr && !input.built_in && input.location && output_for(input, declared) == nullptr)
            continue;
        Feed& feed = to.feeds.emplace_back(Feed{input});
        if (output == nullptr) continue;
        const auto index = static_cast<std::uint32_t>(output - facts.outputs.data());
        uses[index].passed = true;
        feed.sink = index % output_sinks;
        feed.poisoned = unit.stage == Stage::tess_control || taint.has(output->variable, Taint::undefined);
    }

    FaultLog log(stage, sites, checks.locate);
    ValueChecks values(unit, facts, taint, log);
    values.add();
    add_output_checks(unit, facts, uses, checks, to.hides_vertices, values, log);
    if (unit.stage == Stage::tess_control && next != nullptr) check_levels(module, next->module, facts, log);
    give_loops_exits(unit);
    add_loop_checks(module, checks.locate, log);
    log.finish();
    return to;
}

}  // namespace
}  // namespace gsplay::glsl::checks

namespace gsplay::glsl {

void check_faults(std::vector<StageLog>& stages, LogLayout& layout, const FaultChecks& checks) {
    std::vector<StageLog*> run;
    for (StageLog& stage : stages)
        if (stage.unit.stage < Stage::fragment || (stage.unit.stage == Stage::fragment && checks.rasterises))
            run.push_back(&stage);
    const auto sites = std::make_shared<FaultSites>();
    sites->header = stages.front().reserve(evidence_word + evidence_words);
    checks::Handover handover{.patch_vertices = checks.patch_vertices};
    for (std::size_t i = 0; i < run.size(); ++i)
        handover = checks::check_stage(*run[i], i + 1 < run.size() ? &run[i + 1]->unit : nullptr,
                                       std::move(handover), checks, *sites);
    layout.faults = sites;
}

}  // namespace gsplay::glsl
