#include "app/window/state/step_names.hpp"

#include <fmt/core.h>

#include "app/window/state/target_pictures.hpp"

namespace gsplay::window {
namespace {

bool takes_back_working_copy(const Copy& copy) {
    return copy.ends_pass && copy.part;
}

std::string attachment_name(const Plan& plan, std::size_t pass, std::size_t attachment) {
    for (std::size_t step = pass + 1; step < plan.steps.size(); ++step) {
        const auto* copy = std::get_if<Copy>(&plan.steps[step]);
        if (copy == nullptr || !copy->ends_pass) break;
        if (copy->from != attachment || !takes_back_working_copy(*copy)) continue;
        const Target& whole = plan.targets[copy->to];
        const Region& part = copy->part->to;
        std::string name = image_name(plan, copy->to);
        if (whole.levels > 1) name += fmt::format(" level {}", part.level);
        if (part.layers < whole.shape.level(part.level).layers) name += ' ' + layer_name(whole, part.layer);
        return name;
    }
    return image_name(plan, attachment);
}

}  // namespace

std::string image_name(const Plan& plan, std::size_t target, bool stencil) {
    const std::string& name = plan.targets[target].name;
    return (name.empty() ? fmt::format("target {}", target) : name) + (stencil ? " (stencil)" : "");
}

std::set<std::size_t> working_copies(const Plan& plan) {
    std::set<std::size_t> targets;
    for (const Step& step : plan.steps)
        if (const auto* copy = std::get_if<Copy>(&step); copy != nullptr && takes_back_working_copy(*copy))
            targets.insert(copy->from);
    return targets;
}

std::vector<std::size_t> scenes_own_steps(const Plan& plan) {
    const std::set<std::size_t> working = working_copies(plan);
    std::vector<std::size_t> steps;
    for (std::size_t step = 0; step < plan.steps.size(); ++step)
        if (const auto* copy = std::get_if<Copy>(&plan.steps[step]);
            copy == nullptr || (!working.contains(copy->from) && !working.contains(copy->to)))
            steps.push_back(step);
    return steps;
}

std::string step_text(const Plan& plan, std::size_t step) {
    const auto* copy = std::get_if<Copy>(&plan.steps[step]);
    if (copy && copy->part && copy->part->way == CopiedPart::Way::mipmap)
        return fmt::format("Make level {} of {}", copy->part->to.level, image_name(plan, copy->to));
    if (copy)
        return fmt::format(
            "{} {} → {}",
            plan.targets[copy->from].samples > plan.targets[copy->to].samples ? "Resolve" : "Copy",
            image_name(plan, copy->from), image_name(plan, copy->to));
    const Pass& pass = std::get<Pass>(plan.steps[step]);
    std::string names;
    for (const std::size_t color : pass.colors)
        (names += names.empty() ? "" : ", ") += attachment_name(plan, step, color);
    if (names.empty() && pass.depth) names = attachment_name(plan, step, *pass.depth);
    return (pass.draws.empty() ? "Clear " : "Pass into ") + names;
}

}  // namespace gsplay::window
