#include "tools/inspect/explanation.hpp"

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
        if (!plan.draws.empty()) result.divergence = find_divergence(inspected, images);
        if (result.divergence)
            result.main_divergence = find_main_divergence(inspected, images, gl, vk, *result.divergence);
    } else if (is_blank(plan, gl.images.front().view(), vk.images.front().view(), screen_alpha,
                        result.difference.captures.vertices)) {
        result.verdict = Verdict::blank;
        result.blank_reasons =
            why_blank(inspected.session, inspected.plan, inspected.input, inspected.conventions);
    } else {
        result.dependences = find_dependences(inspected, images);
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
