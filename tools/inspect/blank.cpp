#include "tools/inspect/blank.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/inspect/emitted.hpp"
#include "tools/inspect/experiment.hpp"
#include "tools/inspect/instrument.hpp"

namespace gsplay::inspection {
namespace {

/// The reasons of this many draws are enough to act on.
constexpr std::size_t most_blank_draws = 8;

/// The picture's pass draws into it, or into samples that are resolved to it.
bool draws_into_picture(const Plan& plan, std::size_t draw) {
    return std::ranges::any_of(pass_of(plan, draw).colors, [&plan](std::size_t target) {
        return target == plan.screen || std::ranges::any_of(plan.steps, [&](const Step& step) {
                   const Copy* const copy = std::get_if<Copy>(&step);
                   return copy != nullptr && copy->from == target && copy->to == plan.screen;
               });
    });
}

/// The draws into the picture first, since the others can only feed them.
std::vector<std::size_t> blank_suspects(const Plan& plan) {
    std::vector<std::size_t> draws;
    for (std::size_t draw = 0; draw < plan.draws.size(); ++draw) draws.push_back(draw);
    std::stable_partition(draws.begin(), draws.end(),
                          [&plan](std::size_t draw) { return draws_into_picture(plan, draw); });
    draws.resize(std::min(draws.size(), most_blank_draws));
    return draws;
}

/// Whether a draw leaves a sample once `change` has been made to it.
template <typename Change>
bool leaves_samples_with(const InspectedFrame& inspected, Api api, std::size_t draw, Change change) {
    Experiment experiment(inspected);
    change(experiment.plan.draws[draw]);
    Diagnostics ignored;
    const std::optional<FrameStats> stats = experiment.run(api, ignored, {.count_samples = true});
    return stats && stats->samples.at(draw) > 0;
}

/// Takes away, one after another, what stands between the rasteriser and the target.
void add_why_no_sample(const InspectedFrame& inspected, Api api, std::size_t index, Diagnostics& reasons) {
    const Draw& draw = inspected.draw(index);
    const auto without_depth = [](Draw& changed) { changed.state.depth_test = false; };
    const auto without_tests = [](Draw& changed) {
        changed.state.depth_test = false;
        changed.state.stencil.reset();
    };
    const auto without_shading = [&](Draw& changed) {
        Diagnostics ignored;
        const ProgramSource white = shading_white(bindings_on(api, draw).program->source);
        changed = Variants(inspected.session, api).of(draw, white, ignored).value_or(draw);
        without_tests(changed);
    };
    if (draw.state.depth_test && leaves_samples_with(inspected, api, index, without_depth))
        reasons.warning("depth-test-fails", draw.where, draw.name + ": every fragment fails the depth test",
                        "check `depth_function`, the depth that is cleared, and z");
    else if (draw.state.stencil && leaves_samples_with(inspected, api, index, without_tests))
        reasons.warning("stencil-test-fails", draw.where,
                        draw.name + ": every fragment fails the stencil test");
    else if (leaves_samples_with(inspected, api, index, without_shading))
        reasons.warning("all-discarded", draw.where,
                        draw.name + ": the fragment shader discards every fragment");
    else
        reasons.warning("too-small", draw.where, draw.name + ": its primitives cover no pixel's centre",
                        "they are too small or thin, or lie on the picture's edge");
}

void add_why_unseen(const InspectedFrame& inspected, Api api, std::size_t index, Diagnostics& reasons) {
    const Draw& draw = inspected.draw(index);
    const std::array<bool, 4>& mask = draw.state.color_mask;
    if (!draws_into_picture(*inspected.plan, index))
        reasons.warning("drawn-elsewhere", draw.where,
                        draw.name + ": it draws into a target, not the picture");
    else if (bindings_on(api, draw).program->interface.find(Stage::fragment) == nullptr)
        reasons.warning("no-colour", draw.where, draw.name + ": with no fragment shader it writes no colour");
    else if (!mask[0] && !mask[1] && !mask[2])
        reasons.warning("no-colour", draw.where, draw.name + ": `color_mask` lets no colour through");
    else
        reasons.warning("clear-coloured", draw.where,
                        draw.name + ": it covers pixels, but they end up in the clear colour",
                        draw.state.blend ? "check the fragment shader's colour and alpha, and `blend`"
                                         : "check the fragment shader's colour and the values that it reads");
}

bool explains_blank(const Diagnostic& notice) {
    return notice.id != "not-captured";
}

}  // namespace

Diagnostics why_blank(Session& session, const std::shared_ptr<const Plan>& plan, const FrameInput& input,
                      Conventions conventions, const Faults& /*faults*/) {
    const InspectedFrame inspected{session, plan, input, conventions};
    const Api api = session.gl() != nullptr ? Api::gl : Api::vk;
    Diagnostics reasons;
    const std::optional<FrameStats> stats = Experiment(inspected).run(api, reasons, {.count_samples = true});
    if (!stats) return reasons;
    const std::vector<bool> culled = Experiment(inspected).frame_at(input.index).culled;

    for (const std::size_t index : blank_suspects(*plan)) {
        const Draw& draw = plan->draws[index];
        if (culled[index]) {
            reasons.warning("all-clipped", draw.where,
                            draw.name + ": `frustum_cull` finds it outside the view");
        } else if (stats->samples.at(index) > 0) {
            add_why_unseen(inspected, api, index, reasons);
        } else {
            const EmittedOptions options{.draw = index, .max_vertices = 1, .conventions = conventions};
            const Diagnostics notices = capture_emitted(session, api, plan, input, options).front().notices;
            for (const Diagnostic& notice : notices.all())
                if (explains_blank(notice)) reasons.add(notice);
            if (std::ranges::any_of(notices.all(), explains_blank)) continue;
            if (draw.state.discard)
                reasons.warning("not-rasterised", draw.where, draw.name + ": `discard` rasterises nothing");
            else
                add_why_no_sample(inspected, api, index, reasons);
        }
    }
    inspected.restore();
    return reasons;
}

Diagnostics warn_of_unseen_draws(const Plan& plan, const Frame& frame,
                                 const std::array<FrameStats, 2>& stats) {
    std::map<std::pair<std::string, int>, const Draw*> unseen;
    for (std::size_t index = 0; index < plan.draws.size(); ++index) {
        const Draw& draw = plan.draws[index];
        if (draw.state.discard || (index < frame.culled.size() && frame.culled[index])) continue;
        const auto shows = [&](const FrameStats& api) {
            return index < api.samples.size() && api.samples[index] > 0;
        };
        const auto entry = unseen.try_emplace({draw.where.file.string(), draw.where.line}, &draw).first;
        if (std::ranges::any_of(stats, shows)) entry->second = nullptr;
    }
    Diagnostics warnings;
    for (const auto& [place, draw] : unseen)
        if (draw != nullptr)
            warnings.warning(
                "no-samples", draw->where,
                fmt::format("{} leaves no sample", draw->name.substr(0, draw->name.find(','))),
                "It is empty, outside the view, culled, hidden or discarded. `gsplay emitted` shows its "
                "primitives.");
    return warnings;
}

}  // namespace gsplay::inspection
