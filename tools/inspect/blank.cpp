#include "tools/inspect/blank.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/base/text.hpp"
#include "tools/inspect/emitted.hpp"
#include "tools/inspect/experiment.hpp"
#include "tools/inspect/instrument.hpp"

namespace gsplay::inspection {
namespace {

/// The reasons of this many draws are enough to act on.
constexpr std::size_t most_blank_draws = 8;
/// With more, a frame is like a real program's, in which hidden draws are no mistake.
constexpr std::size_t most_watched_draws = 16;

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

/// Finds why one draw shows nothing. A run-time fault is the reason only where it bears on what went wrong.
class BlankDraw {
public:
    BlankDraw(const InspectedFrame& inspected, Api api, std::size_t index, const Faults& faults,
              Diagnostics& reasons)
        : inspected_(inspected),
          api_(api),
          index_(index),
          draw_(inspected.draw(index)),
          program_(*bindings_on(api, draw_).program),
          faults_(faults),
          reasons_(reasons) {}

    void add_why_unseen() {
        const std::array<bool, 4>& mask = draw_.state.color_mask;
        if (!draws_into_picture(*inspected_.plan, index_))
            add("drawn-elsewhere", {}, "it draws into a target, not the picture");
        else if (program_.interface.find(Stage::fragment) == nullptr)
            add("no-colour", {}, "with no fragment shader it writes no colour");
        else if (!mask[0] && !mask[1] && !mask[2])
            add("no-colour", {}, "`color_mask` lets no colour through");
        else if (!program_.interface.color_where)
            add_unwritten_color();
        else if (!blame_fragments())
            add("clear-coloured", program_.interface.color_where,
                "it covers pixels, but they end up in the clear colour",
                draw_.state.blend ? "check the fragment shader's colour and alpha, and `blend`"
                                  : "check the fragment shader's colour and the values that it reads");
    }

    void add_why_no_sample() {
        const EmittedOptions options{
            .draw = index_, .max_vertices = 1, .conventions = inspected_.conventions};
        const EmittedDraw emitted =
            capture_emitted(inspected_.session, api_, inspected_.plan, inspected_.input, options).front();
        // Lost vertices are no reason where whole primitives are left.
        const auto explains = [&](const Diagnostic& warning) {
            return warning.id != "not-captured" &&
                   (emitted.primitives_out == 0 || !is_among(warning.id, "dropped-vertices short-strip"));
        };
        const auto blame_vertices = [&] {
            return blame([&](const Fault& fault) {
                return fault.harmed_stage != Stage::fragment && explains(fault.warning);
            });
        };
        if (std::ranges::any_of(emitted.notices.all(), explains)) {
            const bool only_culled = emitted.notices.all().size() == 1 && emitted.notices.has("all-culled");
            if (!only_culled && blame_vertices()) return;
            for (const Diagnostic& notice : emitted.notices.all())
                if (explains(notice)) reasons_.add(notice);
        } else if (draw_.state.discard) {
            add("not-rasterised", {}, "`discard` rasterises nothing");
        } else if (!add_what_stops_fragments() && !blame_vertices()) {
            add("too-small", program_.interface.position_where, "its primitives cover no pixel's centre",
                "they are too small or thin, or lie on the picture's edge");
        }
    }

private:
    void add(std::string id, const std::optional<Location>& where, const std::string& cause,
             std::string remedy = {}) {
        reasons_.warning(std::move(id), where.value_or(draw_.where), draw_.name + ": " + cause,
                         std::move(remedy));
    }

    /// Adds the draw's faults that fit, and says whether there is one.
    bool blame(const std::function<bool(const Fault&)>& fits) {
        bool any = false;
        for (const Fault& fault : faults_.found) {
            if (fault.draw != index_ || fault.in_port != program_.source.ported || !fits(fault)) continue;
            reasons_.add(fault.warning);
            any = true;
        }
        return any;
    }

    bool blame_fragments() {
        return blame([](const Fault& fault) {
            return fault.harmed_stage == Stage::fragment &&
                   !is_among(fault.warning.id, "depth-not-written varying-index");
        });
    }

    void add_unwritten_color() {
        for (const auto& [stage, found] : program_.interface.findings)
            if (stage == Stage::fragment && found.id == "output-never-written") return reasons_.add(found);
        if (blame_fragments()) return;
        const auto shader = std::ranges::find(program_.source.shaders, Stage::fragment, &ShaderSource::stage);
        add("output-never-written", Location{shader->file}, "the fragment shader writes no colour",
            "declare an `out vec4`, and write it");
    }

    /// Whether the draw leaves a sample once `change` has been made to it.
    bool leaves_samples_with(const std::function<void(Draw&)>& change) const {
        Experiment experiment(inspected_);
        change(experiment.plan.draws[index_]);
        Diagnostics ignored;
        const std::optional<FrameStats> stats = experiment.run(api_, ignored, {.count_samples = true});
        return stats && stats->samples.at(index_) > 0;
    }

    /// Takes away, one after another, what stands between the rasteriser and the target.
    bool add_what_stops_fragments() {
        const auto without_depth = [](Draw& changed) { changed.state.depth_test = false; };
        const auto without_tests = [](Draw& changed) {
            changed.state.depth_test = false;
            changed.state.stencil.reset();
        };
        const auto without_shading = [&](Draw& changed) {
            Diagnostics ignored;
            changed = Variants(inspected_.session, api_)
                          .of(draw_, shading_white(program_.source), ignored)
                          .value_or(draw_);
            without_tests(changed);
        };
        if (draw_.state.depth_test && leaves_samples_with(without_depth)) {
            if (!blame([](const Fault& fault) { return fault.warning.id == "depth-not-written"; }))
                add("depth-test-fails", {}, "every fragment fails the depth test",
                    "check `depth_function`, the depth that is cleared, and z");
        } else if (draw_.state.stencil && leaves_samples_with(without_tests)) {
            add("stencil-test-fails", {}, "every fragment fails the stencil test");
        } else if (!leaves_samples_with(without_shading)) {
            return false;
        } else if (blame_fragments()) {
            return true;
        } else if (program_.interface.discard_where) {
            add("all-discarded", program_.interface.discard_where,
                "the fragment shader discards every fragment");
        } else {
            add("not-shaded", program_.interface.color_where,
                "its primitives cover pixels, but with this fragment shader none of them is drawn",
                "`gsplay check` looks for an input that nothing writes");
        }
        return true;
    }

    const InspectedFrame& inspected_;
    Api api_;
    std::size_t index_;
    const Draw& draw_;
    const Program& program_;
    const Faults& faults_;
    Diagnostics& reasons_;
};

}  // namespace

Diagnostics why_blank(Session& session, const std::shared_ptr<const Plan>& plan, const FrameInput& input,
                      Conventions conventions, const Faults& faults) {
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
            BlankDraw(inspected, api, index, faults, reasons).add_why_unseen();
        } else {
            BlankDraw(inspected, api, index, faults, reasons).add_why_no_sample();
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
        if (draw.state.discard || draw.built_in || (index < frame.culled.size() && frame.culled[index]))
            continue;
        const auto shows = [&](const FrameStats& api) {
            return index < api.samples.size() && api.samples[index] > 0;
        };
        const auto entry = unseen.try_emplace({draw.where.file.string(), draw.where.line}, &draw).first;
        if (std::ranges::any_of(stats, shows)) entry->second = nullptr;
    }
    Diagnostics warnings;
    if (unseen.size() > most_watched_draws) return warnings;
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
