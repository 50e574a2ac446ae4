#include "tools/compare/judging.hpp"

#include <map>

namespace gsplay {
namespace {

/// Whether a draw leaves the alpha of a pass's colour undefined, by an output of fewer than four components.
bool leaves_alpha_undefined(const Draw& draw, std::size_t color) {
    const StageInterface* fragment = draw.bindings.program->interface.find(Stage::fragment);
    if (fragment == nullptr) return false;
    std::map<std::size_t, int> rows;
    for (const Varying& output : fragment->outputs)
        for (int element = 0; output.location && element < output.type.elements(); ++element)
            rows[*output.location + element] = output.type.rows;
    std::size_t vacant = 0;
    for (const Varying& output : fragment->outputs) {
        for (int element = 0; !output.location && element < output.type.elements(); ++element) {
            while (rows.contains(vacant)) ++vacant;
            rows[vacant] = output.type.rows;
        }
    }
    return rows.contains(color) && rows[color] < 4;
}

}  // namespace

std::vector<std::size_t> compared_targets(const Plan& plan) {
    std::vector<std::size_t> targets{plan.screen};
    for (std::size_t index = 0; index < plan.targets.size(); ++index)
        if (plan.targets[index].compared && index != plan.screen) targets.push_back(index);
    return targets;
}

std::vector<Alpha> alpha_of_targets(const Plan& plan, Alpha on_screen) {
    std::vector<Alpha> alphas(plan.targets.size(), Alpha::keep);
    alphas[plan.screen] = on_screen;
    for (const Step& step : plan.steps) {
        if (const auto* pass = std::get_if<Pass>(&step))
            for (std::size_t color = 0; color < pass->colors.size(); ++color)
                for (const std::size_t draw : pass->draws)
                    if (leaves_alpha_undefined(plan.draws[draw], color))
                        alphas[pass->colors[color]] = on_screen;
        if (const auto* copy = std::get_if<Copy>(&step);
            copy != nullptr && alphas[copy->from] == Alpha::ignore)
            alphas[copy->to] = Alpha::ignore;
    }
    return alphas;
}

bool should_draw_something(const Plan& plan) {
    return !plan.draws.empty() && plan.probes.empty();
}

}  // namespace gsplay
