#include "tools/compare/compared_images.hpp"

#include <fmt/core.h>

#include <map>

namespace gsplay {
namespace {

/// Depth comes from a z between -1 and 1, so its rounding is the same near 0 as near 1.
constexpr double depth_rounding = 4e-6;

/// How many components a draw's fragment shader gives one of its pass's colours, if it declares that output.
std::optional<int> components_written(const Draw& draw, int color) {
    const StageInterface* fragment = draw.bindings.program->interface.find(Stage::fragment);
    if (fragment == nullptr || draw.state.discard) return std::nullopt;
    const std::vector<int> locations = locations_of(fragment->outputs);
    for (std::size_t index = 0; index < locations.size(); ++index)
        if (const ValueType& type = fragment->outputs[index].type;
            color >= locations[index] && color < locations[index] + type.elements())
            return type.rows;
    return std::nullopt;
}

/// An output of fewer than four components leaves alpha undefined. By target: whether all its draws do.
std::map<std::size_t, bool> undefined_alphas(const Plan& plan) {
    std::map<std::size_t, bool> undefined;
    for (const Step& step : plan.steps) {
        if (const auto* copy = std::get_if<Copy>(&step)) {
            const auto source = undefined.find(copy->from);
            if (!copy->part && source != undefined.end()) undefined[copy->to] = source->second;
            if (copy->part && (source != undefined.end() || plan.targets[copy->from].texels))
                undefined.try_emplace(copy->to, true).first->second &=
                    source != undefined.end() && source->second;
            continue;
        }
        const Pass& pass = std::get<Pass>(step);
        for (int color = 0; color < std::ssize(pass.colors); ++color)
            for (const std::size_t draw : pass.draws)
                if (const std::optional<int> components = components_written(plan.draws[draw], color);
                    components && !plan.draws[draw].built_in)
                    undefined.try_emplace(pass.colors[color], true).first->second &= *components < 4;
    }
    return undefined;
}

}  // namespace

Threshold threshold_for(Format format, std::optional<double> max_delta) {
    if (max_delta) return {*max_delta};
    const FormatInfo& layout = info(format);
    const int bits = layout.bits[0];
    if (is_depth(format) && bits > 16) return {255 * depth_rounding};
    if (layout.encoding == Encoding::real)
        return {.rounding = bits == 32   ? FloatPrecision::single
                            : bits == 16 ? FloatPrecision::half
                                         : FloatPrecision::packed};
    if (is_integer(format) || (bits == 8 && layout.encoding != Encoding::snorm)) return {};
    // One step, and room for the rounding of the floats that it is read as.
    const int steps = (1 << (layout.encoding == Encoding::snorm ? bits - 1 : bits)) - 1;
    return {255.0 / steps * 1.02};
}

ComparedImages compared_images(const Plan& plan, const Tolerance& tolerance, Alpha screen_alpha) {
    std::map<std::size_t, bool> alpha_undefined = undefined_alphas(plan);
    ComparedImages images;
    for (std::size_t index = 0; index < plan.targets.size(); ++index) {
        const Target& target = plan.targets[index];
        const bool screen = index == plan.screen;
        if (!target.compared && !screen) continue;
        ComparedImage image{index, false, screen ? "" : target.name,
                            threshold_for(target.shape.format, tolerance.max_delta),
                            tolerance.max_pixels * target.samples};
        image.threshold.alpha = screen || alpha_undefined[index] ? screen_alpha : Alpha::keep;
        for (; image.level < target.levels; ++image.level) {
            if (image.level > 0) image.name = fmt::format("{} level {}", target.name, image.level);
            images.insert(screen ? images.begin() : images.end(), image);
            if (has_stencil(target.shape.format))
                images.push_back(
                    {index, true, image.name + " stencil", {.max_delta = 0}, image.max_pixels, image.level});
        }
    }
    return images;
}

}  // namespace gsplay
