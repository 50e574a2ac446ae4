#include "tools/inspect/invocation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "common/plan/primitives.hpp"
#include "common/plan/viewports.hpp"

namespace gsplay::inspection {
namespace {

using glsl::Coordinate;

constexpr std::uint32_t step_log_words = 1 << 20;
constexpr std::uint32_t value_log_words = 1 << 17;
constexpr std::uint32_t fragment_words = sizeof(glsl::FragmentRecord) / sizeof(std::uint32_t);
/// Of one draw at one pixel.
constexpr std::uint32_t most_fragments = 1024;

/// Spares the driver all fragments but those of one pixel, or all where a vertex or primitive is wanted.
void narrow_scissors(const Box& wanted, DrawState& state) {
    if (state.viewports.empty()) state.viewports.emplace_back();
    for (Viewport& viewport : state.viewports)
        viewport.scissor = clipped(viewport.scissor.value_or(wanted), wanted);
}

LogRequest request_for(const InspectedFrame& inspected, Invocation invocation, Instrumentation::Use use) {
    const std::uint32_t room = use == Instrumentation::Use::steps    ? step_log_words
                               : use == Instrumentation::Use::values ? value_log_words
                                                                     : most_fragments * fragment_words;
    Box pixel{};
    if (invocation.stage == Stage::fragment) {
        const int height =
            first_attachment(*inspected.plan, pass_of(*inspected.plan, invocation.draw)).shape.height;
        const int row = row_from_top(inspected, invocation.draw, static_cast<int>(invocation[Coordinate::y]));
        pixel = {static_cast<int>(invocation[Coordinate::x]), height - 1 - row, 1, 1};
    }
    return {.draw = invocation.draw,
            .instrumentation = {.use = use, .stage = invocation.stage, .record_words = room},
            .prepare =
                [invocation](const glsl::LogLayout& layout, std::span<std::uint32_t> words) {
                    std::ranges::copy(invocation.coordinates, &words[layout.chosen]);
                },
            .adjust = [pixel](Draw& draw) { narrow_scissors(pixel, draw.state); }};
}

void throw_refusal(const DrawLog& log) {
    for (const Diagnostic& refusal : log.refusals.all())
        if (refusal.severity == Severity::error) throw Refusal(refusal);
}

std::vector<DrawLog> log_fragments(const InspectedFrame& inspected, const std::vector<LogRequest>& requests) {
    std::vector<DrawLog> logs = run_logged(inspected, requests, true);
    std::ranges::for_each(logs, throw_refusal);
    return logs;
}

LogRequest also_adjusted(LogRequest request, const std::function<void(Draw&)>& more) {
    request.adjust = [first = std::move(request.adjust), more](Draw& draw) {
        first(draw);
        more(draw);
    };
    return request;
}

/// Makes requests for one primitive of a draw. They leave the others out of the call too, which is much
/// quicker, but for those before it where a shader may count them.
class SinglePrimitives {
public:
    SinglePrimitives(const InspectedFrame& inspected, std::size_t index) : inspected_(inspected) {
        const Draw& draw = inspected.draw(index);
        if (draw.port || draw.count_from || draw.capture || draw.topology == Topology::patches) return;
        may_count_ =
            std::ranges::any_of(draw.bindings.program->source.shaders, [](const ShaderSource& shader) {
                return shader.text.find("gl_PrimitiveID") != std::string::npos;
            });
        const bool last_provokes =
            conventions_of(draw, inspected.conventions).has(Convention::provoking_vertex);
        list_ = std::make_shared<std::vector<std::uint32_t>>(list_indices(draw, 0, !last_provokes));
        corners_ = vertices_of(assembled_primitive(draw.topology));
    }

    [[nodiscard]] LogRequest request(Invocation chosen, Instrumentation::Use use) const {
        const std::size_t end = (chosen[Coordinate::primitive] + std::size_t{1}) * corners_;
        if (!list_ || end > list_->size()) return request_for(inspected_, chosen, use);
        Words indices = list_;
        if (!may_count_) {
            chosen[Coordinate::primitive] = 0;
            indices = std::make_shared<std::vector<std::uint32_t>>(list_->data() + end - corners_,
                                                                   list_->data() + end);
        }
        const auto count = static_cast<std::uint32_t>(std::min(end, indices->size()));
        return also_adjusted(request_for(inspected_, chosen, use),
                             [indices, count, instance = chosen[Coordinate::instance]](Draw& draw) {
                                 draw.topology = list_topology(draw.topology);
                                 draw.indices = indices;
                                 draw.count = count;
                                 draw.restart = false;
                                 draw.instances = std::min(draw.instances, instance + 1);
                             });
    }

private:
    const InspectedFrame& inspected_;
    bool may_count_ = false;
    Words list_;
    std::size_t corners_ = 1;
};

/// One for each primitive. It may have run for several samples, or for several of its edges.
std::vector<glsl::FragmentRecord> fragments_in(const DrawLog& log) {
    std::vector<glsl::FragmentRecord> records;
    for (auto words = log.records(); words.size() >= fragment_words; words = words.subspan(fragment_words))
        records.push_back({words[0], words[1], words[2], words[3], std::bit_cast<float>(words[4]), words[5]});
    const auto primitive = [](const glsl::FragmentRecord& each) {
        return std::tuple(each.instance, each.primitive, each.invocation, each.emitted);
    };
    std::ranges::sort(records, {},
                      [&](const auto& each) { return std::pair(primitive(each), each.discarded); });
    const auto same = [&](const auto& a, const auto& b) { return primitive(a) == primitive(b); };
    records.erase(std::unique(records.begin(), records.end(), same), records.end());
    return records;
}

bool masks_all_colors(const Plan& plan, std::size_t draw) {
    const std::size_t colors = pass_of(plan, draw).colors.size();
    for (std::size_t color = 0; color < colors; ++color)
        if (plan.draws[draw].state.color(color).mask != std::array<bool, 4>{}) return false;
    return colors > 0;
}

}  // namespace

std::optional<DrawLog> record_invocation(const InspectedFrame& inspected, const Invocation& invocation,
                                         Instrumentation::Use use) {
    LogRequest request = invocation.stage == Stage::vertex
                             ? request_for(inspected, invocation, use)
                             : SinglePrimitives(inspected, invocation.draw).request(invocation, use);
    request.even_if_culled = true;
    DrawLog log = std::move(run_logged(inspected, {request}).front());
    throw_refusal(log);
    if (log.words.at(log.layout->steps->started) == 0) return std::nullopt;
    return log;
}

Invocation invocation_for_input(const InspectedFrame& inspected, std::size_t draw, std::uint64_t primitive) {
    const std::uint64_t each = std::max<std::uint64_t>(primitives_of_instance(inspected, draw), 1);
    Invocation invocation{draw, Stage::geometry};
    invocation[Coordinate::instance] =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(primitive / each, UINT32_MAX));
    invocation[Coordinate::primitive] = static_cast<std::uint32_t>(primitive % each);
    return invocation;
}

std::vector<FoundFragment> find_fragments(const InspectedFrame& inspected,
                                          const std::vector<std::size_t>& draws, glm::ivec2 pixel,
                                          std::uint32_t layer) {
    std::vector<Invocation> whole_draws;
    for (const std::size_t index : draws) {
        const Draw& draw = inspected.draw(index);
        if (draw.state.discard || draw.built_in ||
            draw.vulkan_bindings().program->interface.find(Stage::fragment) == nullptr)
            continue;
        Invocation& any = whole_draws.emplace_back(Invocation{index, Stage::fragment});
        any[Coordinate::instance] = glsl::any_primitive;
        any[Coordinate::x] = pixel.x;
        any[Coordinate::y] = row_from_top(inspected, index, pixel.y);
        any[Coordinate::layer] = layer;
    }
    std::vector<LogRequest> requests;
    requests.reserve(whole_draws.size());
    for (const Invocation& each : whole_draws)
        requests.push_back(request_for(inspected, each, Instrumentation::Use::fragments));
    const std::vector<DrawLog> logs = log_fragments(inspected, requests);

    // The driver counts the samples that pass its tests, but only for a whole draw. So where that does not
    // tell, the draw is made again for each of its primitives in turn.
    std::vector<FoundFragment> found;
    std::vector<LogRequest> split;
    std::map<std::size_t, std::size_t> undecided;  // From an index in `split` to one in `found`.
    for (std::size_t i = 0; i < logs.size(); ++i) {
        const Draw& draw = inspected.draw(whole_draws[i].draw);
        if (logs[i].overflowed)
            refuse("past-limit", draw.where,
                   fmt::format("more than {} primitives of {} reach that pixel", most_fragments, draw.name));
        const std::vector<glsl::FragmentRecord> records = fragments_in(logs[i]);
        const bool needs_split = (draw.state.depth_test || draw.state.stencil) && logs[i].samples > 0 &&
                                 std::ranges::count(records, 0U, &glsl::FragmentRecord::discarded) > 1;
        std::optional<SinglePrimitives> singly;
        if (needs_split)
            singly.emplace(inspected, whole_draws[i].draw);
        else if (records.empty() && !draw.capture && !draw.port)
            split.push_back(also_adjusted(requests[i], [](Draw& missing) { missing.instances = 0; }));
        else
            split.push_back(requests[i]);
        for (const glsl::FragmentRecord& record : records) {
            Invocation invocation = whole_draws[i];
            invocation[Coordinate::instance] = record.instance;
            invocation[Coordinate::primitive] = record.primitive;
            invocation[Coordinate::invocation] = record.invocation;
            invocation[Coordinate::emitted] = record.emitted;
            if (singly && record.discarded == 0) {
                undecided[split.size()] = found.size();
                split.push_back(singly->request(invocation, Instrumentation::Use::fragments));
            }
            found.push_back({{invocation.draw,
                              input_number(inspected, invocation.draw, record.instance, record.primitive),
                              record.invocation, record.depth,
                              record.discarded != 0 ? PixelHit::Fate::discarded
                              : logs[i].samples > 0 ? PixelHit::Fate::drawn
                                                    : PixelHit::Fate::hidden},
                             invocation});
        }
    }
    if (!undecided.empty()) {
        split.resize(undecided.rbegin()->first + 1);
        const std::vector<DrawLog> each_alone = log_fragments(inspected, split);
        for (const auto& [request, fragment] : undecided)
            if (each_alone[request].samples == 0) found[fragment].hit.fate = PixelHit::Fate::hidden;
    }
    for (FoundFragment& each : found)
        if (each.hit.fate == PixelHit::Fate::drawn && masks_all_colors(*inspected.plan, each.hit.draw))
            each.hit.fate = PixelHit::Fate::masked;
    for (auto each = found.rbegin(); each != found.rend(); ++each) {
        if (each->hit.fate != PixelHit::Fate::drawn) continue;
        each->hit.fate = PixelHit::Fate::won;
        break;
    }
    return found;
}

}  // namespace gsplay::inspection
