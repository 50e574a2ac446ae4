// Three kinds of run, each over fewer draws. The first has little code, and only says which draws may have a
// fault. The second finds each site's first invocation. The third runs the same pipelines again, once for
// each fault of a draw, for the values in that invocation.

#include "tools/inspect/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>
#include <utility>

#include "common/plan/primitives.hpp"
#include "tools/inspect/fault_text.hpp"
#include "tools/inspect/logged.hpp"

namespace gsplay::inspection {
namespace {

constexpr std::size_t most_faults = 20;
/// Bounds the memory of the logs that have words for every site.
constexpr std::size_t most_located_at_once = 2048;

FaultChecks checks_for(const Plan& plan, const Pass& pass, const Draw& draw) {
    const DrawState& state = draw.state;
    const TextureShape& shape = first_attachment(plan, pass).shape;
    const bool has_layers = shape.layers > 1 || shape.kind == TextureKind::d2_array;
    const Program& program = *draw.vulkan_bindings().program;
    FaultChecks checks{.rasterises = !state.discard,
                       .tests_depth = state.depth_test && pass.depth,
                       .sizes_points = state.program_point_size &&
                                       rasterised_primitive(draw, program.interface) == Primitive::points,
                       .clip_planes = state.clip_planes,
                       .layers = has_layers ? static_cast<std::uint32_t>(shape.layers) : 0,
                       .patch_vertices = static_cast<std::uint32_t>(draw.patch_vertices),
                       .captured = program.source.captured};
    for (std::size_t index = 0; index < pass.colors.size(); ++index) {
        const ColorState color = state.color(index);
        const int channels = info(plan.targets[pass.colors[index]].shape.format).channels();
        std::uint32_t stored = 0;
        for (int channel = 0; channel < channels; ++channel)
            stored |= color.mask.at(channel) ? 1U << channel : 0;
        // Many shaders leave out an alpha that nothing looks at.
        const std::uint32_t alpha = stored != 0 && (color.blend || state.alpha_to_coverage) ? 8 : 0;
        checks.channels |= (stored | alpha) << index * 4;
        checks.needed_channels |= ((stored & 7) | alpha) << index * 4;
    }
    return checks;
}

/// The plan without the colours that no shader samples, and without their copies. Blending and resolving
/// those would take longer than the checks do.
std::shared_ptr<const Plan> without_unseen_colors(const Plan& whole) {
    std::vector<bool> sampled(whole.targets.size());
    for (const Draw& draw : whole.draws)
        for (const TextureBinding& texture : draw.vulkan_bindings().textures)
            if (const auto* const target = std::get_if<std::size_t>(&texture.source)) sampled[*target] = true;
    for (bool more = true; std::exchange(more, false);)
        for (const Step& step : whole.steps)
            if (const Copy* const copy = std::get_if<Copy>(&step);
                copy != nullptr && sampled[copy->to] && !sampled[copy->from])
                more = sampled[copy->from] = true;

    auto plan = std::make_shared<Plan>(whole);
    for (Step& step : plan->steps) {
        Pass* const pass = std::get_if<Pass>(&step);
        if (pass == nullptr || !pass->depth ||
            std::ranges::any_of(pass->colors, [&](std::size_t target) { return sampled[target]; }))
            continue;
        pass->colors.clear();
        pass->clear_color.reset();
    }
    std::erase_if(plan->steps, [&](const Step& step) {
        const Copy* const copy = std::get_if<Copy>(&step);
        return copy != nullptr && !sampled[copy->to] && !is_depth(whole.targets[copy->to].shape.format);
    });
    return plan;
}

/// Undefined values, then NaNs and infinities, then the rest.
int sort_of(glsl::FaultKind kind) {
    return kind <= glsl::FaultKind::division ? 0 : kind <= glsl::FaultKind::input ? 1 : 2;
}

/// A cause is of its effect's sort, but for a NaN that became an undefined integer or texel on the way.
bool may_cause(glsl::FaultKind cause, glsl::FaultKind effect, bool by_lost_nan) {
    return by_lost_nan ? sort_of(cause) == 1 && sort_of(effect) == 0 : sort_of(cause) == sort_of(effect);
}

/// A fault in one draw's log.
struct Sighting {
    FaultFacts facts{};
    std::uint32_t inverted_key = 0;
};

/// An input that is bad is blamed on what the stage before passed to it, if that was bad too.
void add_origins(const DrawLog& log, const Sighting& seen, std::vector<Sighting>& origins) {
    const glsl::FaultSite& site = *seen.facts.site;
    const std::size_t before = origins.size();
    for (const bool by_lost_nan : {false, true}) {
        if (!site.fed_by || origins.size() > before) break;
        for (const glsl::FaultSite& source : seen.facts.sites->sites) {
            if (source.stage + 1 != site.stage || !may_cause(source.kind, site.kind, by_lost_nan) ||
                (log.words[source.place + glsl::passed_sinks] >> *site.fed_by & 1U) == 0)
                continue;
            Sighting earlier = seen;
            earlier.facts.site = &source;
            earlier.inverted_key = log.words[source.place + glsl::passed_key];
            add_origins(log, earlier, origins);
        }
    }
    if (origins.size() == before) origins.push_back(seen);
}

/// `gl_Position` is the worst that a value can reach.
std::uint32_t worst_sink(const glsl::CheckedStage& stage, std::uint32_t sinks) {
    const auto position =
        static_cast<std::uint32_t>(std::ranges::find(stage.outputs, "gl_Position") - stage.outputs.begin());
    const bool reaches_it = position < std::min<std::size_t>(stage.outputs.size(), glsl::output_sinks) &&
                            (sinks >> position & 1U) != 0;
    return reaches_it ? position : std::countr_zero(sinks);
}

std::vector<Sighting> sightings_in(const DrawLog& log) {
    const glsl::FaultSites& sites = *log.layout->faults;
    std::vector<Sighting> all;
    for (const glsl::FaultSite& site : sites.sites) {
        const std::uint32_t* const words = &log.words.at(site.place);
        if (words[glsl::reached_sinks] == 0) continue;
        Sighting seen{
            {&sites, &site, site.stage, worst_sink(sites.stages[site.stage], words[glsl::reached_sinks])},
            words[glsl::reached_key]};
        if (site.kind == glsl::FaultKind::varying_index) {
            seen.facts.highest_index = words[glsl::highest_index];
            seen.facts.lowest_index = ~words[glsl::inverted_lowest_index];
            if (seen.facts.highest_index == seen.facts.lowest_index) continue;
        }
        add_origins(log, seen, all);
    }
    std::ranges::stable_sort(all, {}, [](const Sighting& each) {
        return std::tuple(each.facts.site->stage, ~each.inverted_key, each.facts.site->at.file,
                          each.facts.site->at.line);
    });
    return all;
}

/// Looks for faults in some draws of a frame, with the programs that Vulkan runs for them.
class FaultSearch {
public:
    FaultSearch(const InspectedFrame& whole, Faults& faults)
        : whole_(*whole.plan),
          inspected_{whole.session, without_unseen_colors(*whole.plan), whole.input, whole.conventions},
          faults_(faults) {}

    void run(bool only_ports) {
        const std::vector<LogRequest> suspects = suspects_among(first_requests(only_ports));
        for (std::size_t first = 0; first < suspects.size() && has_room(); first += most_located_at_once) {
            const auto batch =
                std::span(suspects).subspan(first, std::min(most_located_at_once, suspects.size() - first));
            locate({batch.begin(), batch.end()});
        }
        gather_evidence();
        for (const Located& each : located_) faults_.found.push_back(described(each));
    }

private:
    struct Located {
        LogRequest request;
        std::shared_ptr<const glsl::LogLayout> layout;  ///< Keeps the sites.
        Sighting seen;
    };

    [[nodiscard]] bool has_room() const { return faults_.found.size() + located_.size() < most_faults; }

    [[nodiscard]] bool is_ported(std::size_t draw) const {
        return inspected_.draw(draw).vulkan_bindings().program->source.ported;
    }

    /// Of the keys of a draw's instances.
    [[nodiscard]] std::uint32_t stride_of(std::size_t index) const {
        const Draw& draw = inspected_.draw(index);
        const std::uint32_t instances =
            draw.port && draw.port->call ? draw.port->call->instances : draw.instances;
        return UINT32_MAX / std::max(instances, 1U);
    }

    [[nodiscard]] std::vector<LogRequest> first_requests(bool only_ports) const {
        const Plan& plan = whole_;
        std::vector<LogRequest> requests;
        for (const Step& step : plan.steps) {
            const Pass* const pass = std::get_if<Pass>(&step);
            for (std::size_t i = 0; pass != nullptr && i < pass->draws.size(); ++i) {
                const std::size_t draw = pass->draws[i];
                if (plan.draws[draw].built_in || (only_ports && !is_ported(draw))) continue;
                requests.push_back(
                    {.draw = draw,
                     .instrumentation = {.use = Instrumentation::Use::faults,
                                         .checks = checks_for(plan, *pass, plan.draws[draw])}});
            }
        }
        return requests;
    }

    std::vector<DrawLog> logs_of(const std::vector<LogRequest>& requests) {
        std::vector<DrawLog> logs = run_logged(inspected_, requests);
        for (std::size_t i = 0; i < logs.size() && !faults_.not_checked; ++i) {
            const std::vector<Diagnostic>& refusals = logs[i].refusals.all();
            const auto refusal = std::ranges::find(refusals, Severity::error, &Diagnostic::severity);
            if (refusal == refusals.end()) continue;
            faults_.not_checked = {"not-checked", inspected_.draw(requests[i].draw).where,
                                   "the checks for run-time faults cannot run: " + refusal->cause,
                                   "Try another device, such as --software, or pass --no-checks.",
                                   Severity::warning};
        }
        return logs;
    }

    std::vector<LogRequest> suspects_among(std::vector<LogRequest> requests) {
        const std::vector<DrawLog> logs = logs_of(requests);
        std::vector<LogRequest> suspects;
        for (std::size_t i = 0; i < logs.size(); ++i) {
            if (!logs[i].layout || logs[i].words.at(logs[i].layout->faults->header + glsl::suspect_word) == 0)
                continue;
            LogRequest& request = suspects.emplace_back(std::move(requests[i]));
            request.instrumentation.checks.locate = true;
            request.prepare = [stride = stride_of(request.draw)](const glsl::LogLayout& layout,
                                                                 std::span<std::uint32_t> words) {
                words[layout.faults->header + glsl::stride_word] = stride;
            };
        }
        return suspects;
    }

    bool is_news(const FaultFacts& facts) {
        const glsl::FaultSite& site = *facts.site;
        const std::string id = id_of(facts);
        if (!seen_.emplace(id, facts.sites->stages[site.stage].text, site.at.file, site.at.line).second)
            return false;
        const Location where = location_of(facts);
        const auto is_same = [&](const Located& other) {
            return id_of(other.seen.facts) == id && location_of(other.seen.facts) == where;
        };
        return std::ranges::none_of(located_, is_same) &&
               std::ranges::none_of(faults_.found, [&](const Fault& other) {
                   return other.warning.id == id && other.warning.where == where;
               });
    }

    void locate(const std::vector<LogRequest>& requests) {
        const std::vector<DrawLog> logs = logs_of(requests);
        for (std::size_t i = 0; i < logs.size(); ++i)
            for (Sighting& seen : logs[i].layout ? sightings_in(logs[i]) : std::vector<Sighting>())
                if (has_room() && is_news(seen.facts))
                    located_.push_back({requests[i], logs[i].layout, std::move(seen)});
    }

    void gather_evidence() {
        std::vector<Located*> waiting;
        for (Located& each : located_)
            if (each.seen.facts.site->kind != glsl::FaultKind::no_return &&
                each.seen.facts.site->kind != glsl::FaultKind::unwritten_depth)
                waiting.push_back(&each);
        while (!waiting.empty()) {
            std::vector<Located*> round;
            std::vector<LogRequest> requests;
            for (Located* const each : std::exchange(waiting, {})) {
                const bool draw_is_taken = !round.empty() && round.back()->request.draw == each->request.draw;
                (draw_is_taken ? waiting : round).push_back(each);
                if (draw_is_taken) continue;
                requests.emplace_back(each->request).prepare = [each](const glsl::LogLayout& layout,
                                                                      std::span<std::uint32_t> words) {
                    each->request.prepare(layout, words);
                    words[layout.faults->header + glsl::watched_place_word] = each->seen.facts.site->place;
                    words[layout.faults->header + glsl::watched_key_word] = each->seen.inverted_key;
                };
            }
            const std::vector<DrawLog> logs = logs_of(requests);
            for (std::size_t i = 0; i < logs.size(); ++i) {
                const std::uint32_t* const header =
                    logs[i].layout ? &logs[i].words.at(logs[i].layout->faults->header) : nullptr;
                if (header != nullptr && header[glsl::witnessed_word] != 0)
                    round[i]->seen.facts.evidence.assign(header + glsl::evidence_word,
                                                         header + glsl::evidence_word + glsl::evidence_words);
            }
        }
    }

    /// Fills in which invocation a key stands for, and returns it in words.
    std::string identify(Fault& fault, const glsl::CheckedStage& stage, std::uint32_t key,
                         bool tessellates) const {
        if (stage.stage == Stage::fragment) {
            fault.pixel = {static_cast<int>(key & 0xffff),
                           row_from_top(inspected_, fault.draw, static_cast<int>(key >> 16))};
            return fmt::format("pixel {},{}", fault.pixel.x, fault.pixel.y);
        }
        const std::uint32_t stride = stride_of(fault.draw);
        const std::uint32_t number = key % stride / stage.invocations;
        fault.instance = key / stride;
        fault.invocation = key % stride % stage.invocations;
        if (stage.stage == Stage::vertex) {
            fault.vertex = number;
            return stride == UINT32_MAX ? fmt::format("vertex {}", number)
                                        : fmt::format("vertex {} of instance {}", number, fault.instance);
        }
        fault.primitive = input_number(inspected_, fault.draw, fault.instance, number);
        const std::string input =
            fmt::format("{} {}", tessellates ? "patch" : "input primitive", fault.primitive);
        return stage.invocations > 1 ? fmt::format("invocation {} of {}", fault.invocation, input) : input;
    }

    [[nodiscard]] Fault described(const Located& located) const {
        const FaultFacts& facts = located.seen.facts;
        const Draw& draw = inspected_.draw(located.request.draw);
        const glsl::CheckedStage& stage = facts.sites->stages[facts.site->stage];
        Fault fault{.draw = located.request.draw,
                    .in_port = is_ported(located.request.draw),
                    .stage = stage.stage,
                    .harmed_stage = facts.sites->stages[facts.harmed_stage].stage};
        std::string invocation = identify(fault, stage, ~located.seen.inverted_key,
                                          draw.vulkan_bindings().program->interface.tessellated.has_value());
        if (inspected_.plan->draws.size() > 1) invocation += " in " + draw.name;
        fault.warning = warning_for(facts, invocation);
        return fault;
    }

    const Plan& whole_;
    InspectedFrame inspected_;
    Faults& faults_;
    std::vector<Located> located_;
    /// Spares thousands of draws of one program the search for the same line.
    std::set<std::tuple<std::string, std::shared_ptr<const glsl::StageText>, std::size_t, int>> seen_;
};

bool has_original_and_port(const Draw& draw) {
    return draw.vulkan_bindings().program->source.ported && !draw.bindings.program->source.ported;
}

}  // namespace

Diagnostics Faults::warnings() const {
    Diagnostics all;
    for (const Fault& fault : found) all.add(fault.warning);
    if (not_checked) all.add(*not_checked);
    return all;
}

Faults find_faults(const InspectedFrame& inspected) {
    Faults faults;
    if (inspected.session.vk() == nullptr) return faults;
    const bool has_ports = std::ranges::any_of(inspected.plan->draws, has_original_and_port);
    if (has_ports) {
        const auto originals = std::make_shared<Plan>(*inspected.plan);
        for (Draw& draw : originals->draws)
            if (has_original_and_port(draw)) draw.port.reset();
        const InspectedFrame unported{inspected.session, originals, inspected.input, inspected.conventions};
        FaultSearch(unported, faults).run(false);
    }
    FaultSearch(inspected, faults).run(has_ports);
    std::ranges::stable_sort(faults.found, {}, &Fault::draw);
    return faults;
}

}  // namespace gsplay::inspection
