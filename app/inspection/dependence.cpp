#include "app/inspection/dependence.hpp"

#include "common/drawing_rules.hpp"

namespace gsplay::inspection {

Diagnostics reliance_in_source(const Plan& plan, std::size_t index, Convention convention) {
    const Draw& draw = plan.draws[index];
    const ProgramInterface& interface = draw.vulkan_bindings().program->interface;
    Diagnostics found;
    if (convention == Convention::point_size && (draw.state.discard || interface.writes_point_size ||
                                                 rasterised_primitive(draw, interface) != Primitive::points))
        return found;

    for (const ProgramInterface::Finding& finding : interface.findings)
        if (finding.diagnostic.id == info(convention).name) found.add(finding.diagnostic);
    // Only the draw knows that a program with no geometry stage makes points.
    if (convention == Convention::point_size && found.all().empty())
        found.warning("point-size", draw.where, draw.name + " makes points and never writes gl_PointSize");
    return found;
}

std::vector<Dependence> find_dependences(const Subject& subject, const Scrutiny& scrutiny) {
    const Plan& plan = *subject.plan;
    const Outcome with_all = outcome_of(subject, Experiment(subject), Api::vk, scrutiny);
    std::vector<Dependence> dependences;
    for (const ConventionInfo& entry : all_conventions) {
        Dependence dependence{entry.convention};
        if (subject.conventions.has(entry.convention)) {
            Experiment without(subject);
            without.conventions = subject.conventions.without(entry.convention);
            dependence.change =
                gap_between(plan, with_all, outcome_of(subject, without, Api::vk, scrutiny), scrutiny);
        }
        for (std::size_t draw = 0; draw < plan.draws.size(); ++draw)
            dependence.in_source.add(reliance_in_source(plan, draw, entry.convention));
        dependences.push_back(std::move(dependence));
    }
    return dependences;
}

std::vector<Cure> find_cures(const Subject& subject, std::size_t draw, const Outcome& gl, const Gap& gap,
                             const Scrutiny& scrutiny) {
    std::vector<Cure> cures;
    for (const ConventionInfo& entry : all_conventions) {
        if (conventions_of(subject.draw(draw), subject.conventions).has(entry.convention)) continue;
        Experiment with(subject);
        with.conventions = subject.conventions.with(entry.convention);
        for (Draw& each : with.plan.draws)
            if (each.port) each.port->conventions = each.port->conventions.with(entry.convention);
        try {
            const Outcome vk = outcome_of(subject, with, Api::vk, scrutiny, draw);
            const std::size_t left = gap_between(with.plan, gl, vk, scrutiny).faults();
            if (left <= gap.faults() / 2) cures.push_back({entry.convention, left});
        } catch (const Refusal& refusal) {
            if (refusal.diagnostic.id != device_lacks) throw;
        }
    }
    return cures;
}

}  // namespace gsplay::inspection
