#include "tools/inspect/explanation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "tools/inspect/blank.hpp"

namespace gsplay::inspection {
namespace {

constexpr std::size_t most_checked_programs = 32;

void check_depth(const InspectedFrame& inspected, std::size_t index, Diagnostics& hidden_faults) {
    const Draw& draw = inspected.draw(index);
    if (!draw.port || !draw.state.depth_test) return;
    if (const std::optional<OutputFault> fault = compare_stage_outputs(inspected, index).depth_fault)
        hidden_faults.warning("depth-range", draw.where, draw.name + ": " + fault->text);
}

/// Each program is looked at in its first draw.
Diagnostics find_hidden_faults(const InspectedFrame& inspected) {
    Diagnostics hidden_faults;
    std::set<const Program*> seen;
    for (std::size_t draw = 0; draw < inspected.plan->draws.size() && seen.size() < most_checked_programs;
         ++draw) {
        if (!seen.insert(inspected.draw(draw).vulkan_bindings().program.get()).second) continue;
        check_depth(inspected, draw, hidden_faults);
        hidden_faults.add(crossed_varyings(inspected.draw(draw)));
    }
    return hidden_faults;
}

/// One pixel of rounding in an early draw must not hide a fault in a later one.
std::optional<Divergence> find_main_divergence(const InspectedFrame& inspected, ComparedImages images,
                                               const FrameOutput& gl, const FrameOutput& vk,
                                               const Divergence& first) {
    const Plan& plan = *inspected.plan;
    const std::size_t tenth = compare_frames(plan, images, gl, vk).pixels.beyond_tolerance / 10;
    for (ComparedImage& image : images) image.max_pixels = tenth;
    if (first.faults > tenth || !compare_frames(plan, images, gl, vk).fails()) return std::nullopt;
    Divergence later = find_divergence(inspected, images);
    const bool same_fault =
        later.phase == first.phase &&
        plan.draws[later.draw].vulkan_bindings().program == plan.draws[first.draw].vulkan_bindings().program;
    return same_fault ? std::nullopt : std::optional(std::move(later));
}

/// The draws that have been traced keep what was found. A draw may be blamed for what shows in a later one.
void list_differing_draws(const InspectedFrame& inspected, const ComparedImages& images, DrawChanges changes,
                          Explanation& result) {
    constexpr std::size_t most_traced_programs = 8;
    const Divergence& first = result.divergence.value();
    if (std::ranges::count(changes.draws, first.draw, &DrawChange::draw) == 0)
        changes.draws.insert(std::ranges::upper_bound(changes.draws, first.draw, {}, &DrawChange::draw),
                             {first.draw, first.faults});
    result.unsearched = changes.unsearched;
    std::map<const Program*, std::size_t> first_with;
    for (const DrawChange& change : changes.draws) {
        DifferingDraw& entry = result.differing_draws.emplace_back(DifferingDraw{change});
        const auto [known, is_new] =
            first_with.try_emplace(inspected.draw(change.draw).vulkan_bindings().program.get(), change.draw);
        if (!is_new) entry.like = known->second;
        if (change.draw == first.draw) {
            entry.divergence = first;
        } else if (result.main_divergence && change.draw == result.main_divergence->draw) {
            entry.divergence = result.main_divergence;
        } else if (is_new && change.alone && first_with.size() <= most_traced_programs) {
            ComparedImages strict = images;
            for (ComparedImage& image : strict) image.max_pixels = 0;
            Divergence alone = find_divergence(with_draw_alone(inspected, change.draw), strict);
            alone.draw = change.draw;
            alone.frame = inspected.input.index;
            if (alone.faults > 0) entry.divergence = std::move(alone);
        }
    }
}

void explain_difference(const InspectedFrame& inspected, const ComparedImages& images, const FrameOutput& gl,
                        const FrameOutput& vk, Explanation& result) {
    const std::vector<Draw>& draws = inspected.plan->draws;
    result.divergence = find_divergence(inspected, images);
    result.main_divergence = find_main_divergence(inspected, images, gl, vk, *result.divergence);
    InspectedFrame earliest = inspected;
    earliest.input.index = result.divergence->frame;
    const DrawChanges changes =
        draws.size() > 1 ? find_draw_changes(earliest, Experiment(earliest), images) : DrawChanges();
    list_differing_draws(earliest, images, changes, result);
    for (const DifferingDraw& each : result.differing_draws)
        result.hidden_faults.add(crossed_varyings(draws[each.change.draw]));
    if (std::ranges::count_if(draws, [](const Draw& draw) { return !draw.port && !draw.built_in; }) > 1)
        result.dependences = find_dependences(earliest, images, changes);
}

}  // namespace

Explanation explain(const InspectedFrame& inspected, Alpha screen_alpha, std::optional<Tolerance> tolerance) {
    const Plan& plan = *inspected.plan;
    ComparedImages images = compared_images(plan, tolerance.value_or(plan.tolerance), screen_alpha);
    const FrameOutput gl = output_of(inspected, Experiment(inspected), Api::gl, images);
    const FrameOutput vk = output_of(inspected, Experiment(inspected), Api::vk, images);
    Explanation result{.difference = compare_frames(plan, images, gl, vk)};
    inspected.session.collect_validation(result.validation);

    result.verdict = result.difference.verdict;
    if (result.difference.fails()) {
        if (!plan.draws.empty()) explain_difference(inspected, images, gl, vk, result);
    } else if (is_blank(plan, gl.images.front().view(), vk.images.front().view(), screen_alpha,
                        result.difference.captures.vertices)) {
        result.verdict = Verdict::blank;
        result.blank_reasons =
            why_blank(inspected.session, inspected.plan, inspected.input, inspected.conventions);
    } else {
        const bool some_differ = result.difference.faults() > 0 && plan.draws.size() > 1;
        result.dependences = find_dependences(
            inspected, images,
            some_differ ? find_draw_changes(inspected, Experiment(inspected), images) : DrawChanges());
        result.hidden_faults = find_hidden_faults(inspected);
        images = compared_images(plan, {0, 0}, screen_alpha);
        if (result.difference.pixels.differing > 0 && !plan.draws.empty())
            result.divergence = find_divergence(inspected, images);
    }
    Diagnostics of_experiments;
    inspected.session.collect_validation(of_experiments);
    inspected.restore();
    return result;
}

void blame_faults(const InspectedFrame& inspected, const Faults& faults, Explanation& explanation) {
    if (explanation.verdict == Verdict::blank && !faults.found.empty())
        explanation.blank_reasons =
            why_blank(inspected.session, inspected.plan, inspected.input, inspected.conventions, faults);
    for (const Fault& fault : faults.found) {
        const Diagnostic& warning = fault.warning;
        for (std::optional<Divergence>* const found : {&explanation.divergence, &explanation.main_divergence})
            if (*found && (*found)->draw == fault.draw) (*found)->suspects.add(warning);
        if (warning.id == "dropped-vertices" && explanation.verdict >= Verdict::close)
            explanation.hidden_faults.warning(warning.id, warning.where, warning.cause,
                                              "In Vulkan that is undefined. " + warning.remedy);
    }
}

}  // namespace gsplay::inspection
