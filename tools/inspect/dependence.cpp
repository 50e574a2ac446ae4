#include "tools/inspect/dependence.hpp"

#include <algorithm>
#include <set>

#include "common/plan/primitives.hpp"

namespace gsplay::inspection {
namespace {

Experiment with_convention(const InspectedFrame& inspected, Convention convention) {
    Experiment experiment(inspected);
    experiment.conventions = inspected.conventions.with(convention);
    for (Draw& draw : experiment.plan.draws)
        if (draw.port) draw.port->conventions = draw.port->conventions.with(convention);
    return experiment;
}

Experiment originals_without(const InspectedFrame& inspected, Convention convention) {
    Experiment experiment(inspected);
    experiment.conventions = Conventions().without(convention);
    for (Draw& draw : experiment.plan.draws) draw.port.reset();
    return experiment;
}

/// Without `row-order` our own draws get a negative viewport height, which a plain port lacks.
Experiment never_flipped(Experiment experiment) {
    for (Draw& draw : experiment.plan.draws) {
        if (!draw.port) draw.port = Port{draw.bindings, Conventions()};
        draw.port->conventions = draw.port->conventions.without(Convention::row_order);
    }
    return experiment;
}

bool reads_flat_varying(const Draw& draw) {
    const StageInterface* const fragment = draw.vulkan_bindings().program->interface.find(Stage::fragment);
    return fragment != nullptr && std::ranges::any_of(fragment->inputs, [](const Varying& input) {
               return input.flat && input.used;
           });
}

/// A driver may interpolate from the provoking vertex, which rounds otherwise. With nothing flat, the few
/// pixels that this takes past the tolerance are still rounding.
bool is_rounding(const Plan& plan, Convention convention, const FrameDifference& change) {
    return change.faults() == 0 ||
           (convention == Convention::provoking_vertex && change.captures.beyond_tolerance == 0 &&
            change.pixels.beyond_tolerance * 4 < change.pixels.differing &&
            std::ranges::none_of(plan.draws, reads_flat_varying));
}

void find_changed_draws(const InspectedFrame& inspected, const Experiment& without,
                        const ComparedImages& images, const DrawChanges& differing, Dependence& dependence) {
    if (inspected.plan->draws.size() == 1) return dependence.draws.push_back(0);
    const DrawChanges changes = find_draw_changes(inspected, without, images);
    dependence.unsearched = changes.unsearched;
    for (const DrawChange& change : changes.draws) {
        const auto anyway = std::ranges::find(differing.draws, change.draw, &DrawChange::draw);
        if (anyway == differing.draws.end() || anyway->faults != change.faults)
            dependence.draws.push_back(change.draw);
    }
}

/// With no flip at all, every draw that follows `row-order` is upside down.
void add_plain_port(const Plan& plan, const FrameDifference& plain, Dependence& dependence) {
    dependence.with_flipped_viewport = dependence.change;
    dependence.draws_with_flipped_viewport = dependence.draws;
    if (plain.faults() <= dependence.change.faults()) return;
    dependence.change = plain;
    dependence.only_rounding = false;
    dependence.draws.clear();
    for (std::size_t index = 0; index < plan.draws.size(); ++index)
        if (const Draw& draw = plan.draws[index];
            !draw.built_in && !draw.state.discard && conventions_of(draw, {}).has(Convention::row_order))
            dependence.draws.push_back(index);
}

}  // namespace

Diagnostics reliance_in_source(const Plan& plan, std::size_t index, Convention convention) {
    const Draw& draw = plan.draws[index];
    const ProgramInterface& interface = draw.vulkan_bindings().program->interface;
    Diagnostics found;
    if (convention == Convention::point_size &&
        (draw.state.discard || interface.writes_point_size ||
         rasterised_primitive(with_port_call(draw), interface) != Primitive::points))
        return found;

    for (const ProgramInterface::Finding& finding : interface.findings)
        if (finding.diagnostic.id == info(convention).name) found.add(finding.diagnostic);
    // Only the draw knows that a program with no geometry stage makes points.
    if (convention == Convention::point_size && found.all().empty())
        found.warning("point-size", draw.where, draw.name + " makes points and never writes gl_PointSize");
    return found;
}

std::vector<Dependence> find_dependences(const InspectedFrame& inspected, const ComparedImages& images,
                                         const DrawChanges& differing) {
    const Plan& plan = *inspected.plan;
    const FrameOutput with_all = output_of(inspected, Experiment(inspected), Api::vk, images);
    std::vector<Dependence> dependences;
    for (const ConventionInfo& entry : all_conventions) {
        Dependence dependence{entry.convention};
        if (inspected.conventions.has(entry.convention)) {
            Experiment without(inspected);
            without.conventions = inspected.conventions.without(entry.convention);
            dependence.change =
                compare_frames(plan, images, with_all, output_of(inspected, without, Api::vk, images));
            dependence.only_rounding = is_rounding(plan, entry.convention, dependence.change);
            if (!dependence.only_rounding)
                find_changed_draws(inspected, without, images, differing, dependence);
            if (entry.convention == Convention::row_order)
                add_plain_port(plan,
                               compare_frames(plan, images, with_all,
                                              output_of(inspected, never_flipped(without), Api::vk, images)),
                               dependence);
        }
        std::set<std::size_t> draws(dependence.draws.begin(), dependence.draws.end());
        for (std::size_t draw = 0; draw < plan.draws.size(); ++draw) {
            const Diagnostics reliance = reliance_in_source(plan, draw, entry.convention);
            if (!reliance.all().empty()) draws.insert(draw);
            dependence.in_source.add(reliance);
        }
        dependence.draws.assign(draws.begin(), draws.end());
        dependences.push_back(std::move(dependence));
    }
    return dependences;
}

std::vector<MissingConvention> find_missing_conventions(const InspectedFrame& inspected, std::size_t draw,
                                                        const FrameOutput& gl, const FrameOutput& vk,
                                                        const ComparedImages& images) {
    const std::size_t faults = compare_frames(*inspected.plan, images, gl, vk).faults();
    const auto faults_from = [&](const FrameOutput& goal, const Experiment& experiment) {
        try {
            return compare_frames(experiment.plan, images, goal,
                                  output_of(inspected, experiment, Api::vk, images, draw))
                .faults();
        } catch (const Refusal&) {
            return faults;  // The device cannot run this experiment, which then shows nothing.
        }
    };
    const bool ported = inspected.draw(draw).vulkan_bindings().program->source.ported;
    std::vector<MissingConvention> missing;
    for (const ConventionInfo& entry : all_conventions) {
        MissingConvention candidate{entry.convention, faults};
        if (!conventions_of(inspected.draw(draw), inspected.conventions).has(entry.convention))
            candidate.faults_left = faults_from(gl, with_convention(inspected, entry.convention));
        if (candidate.faults_left > faults / 2 && ported)
            candidate = {entry.convention, faults_from(vk, originals_without(inspected, entry.convention)),
                         true};
        if (candidate.faults_left <= faults / 2) missing.push_back(candidate);
    }
    return missing;
}

}  // namespace gsplay::inspection
