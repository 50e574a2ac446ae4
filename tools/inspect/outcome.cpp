#include "tools/inspect/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "common/image/pixels.hpp"
#include "tools/compare/judging.hpp"

namespace gsplay::inspection {
namespace {

ImageView part_of(const Image& image, glm::ivec2 corner, glm::ivec2 size) {
    ImageView part = image.view();
    part.top = part.row(corner.y) + corner.x * part.pixel_bytes();
    part.width = size.x;
    part.height = size.y;
    return part;
}

std::vector<double> stored_channels(const Image& image, glm::ivec2 pixel, Alpha alpha) {
    const std::array<double, 4> all = channels_at(image.view(), pixel);
    std::vector<double> channels(all.begin(),
                                 all.begin() + std::min(image.channels, alpha == Alpha::keep ? 4 : 3));
    if (image.type == ChannelType::u8)
        for (double& channel : channels) channel = std::round(channel * 255);
    return channels;
}

}  // namespace

Scrutiny scrutiny_of(const Plan& plan, Alpha screen_alpha) {
    return {compared_targets(plan), plan.tolerance, alpha_of_targets(plan, screen_alpha)};
}

Outcome outcome_of(const Subject& subject, const Experiment& experiment, Api api, const Scrutiny& scrutiny,
                   std::optional<std::size_t> last_draw) {
    Diagnostics refusals;
    if (!experiment.run(api, refusals, {.last_draw = last_draw}))
        throw Refusal(*std::ranges::find(refusals.all(), Severity::error, &Diagnostic::severity));
    Renderer& renderer = subject.session.require(api);
    Outcome outcome{.captures = read_captures(renderer, experiment.plan)};
    for (const std::size_t target : scrutiny.targets) renderer.start_read(target);
    for (const std::size_t target : scrutiny.targets)
        outcome.targets[target] = Image(renderer.finish_read(target));
    return outcome;
}

Gap gap_between(const Plan& plan, const Outcome& a, const Outcome& b, const Scrutiny& scrutiny) {
    Gap gap{.captures = compare_captures(plan, a.captures, b.captures)};
    for (const std::size_t target : scrutiny.targets) {
        const Difference found = difference(a.targets.at(target).view(), b.targets.at(target).view(),
                                            scrutiny.tolerance, scrutiny.alphas.at(target));
        gap.differing += found.differing;
        gap.beyond_tolerance += found.beyond_tolerance;
        if (!found.within(scrutiny.tolerance) && !gap.failing_target) gap.failing_target = target;
    }
    return gap;
}

Region worst_region(std::size_t target, const Outcome& gl, const Outcome& vk, const Scrutiny& scrutiny) {
    constexpr int tile = 32;
    const Image& a = gl.targets.at(target);
    const Image& b = vk.targets.at(target);
    const Alpha alpha = scrutiny.alphas.at(target);
    Region worst{.target = target};
    double worst_delta = 0;
    for (int y = 0; y < a.height; y += tile)
        for (int x = 0; x < a.width; x += tile) {
            const glm::ivec2 corner{x, y};
            const glm::ivec2 size = glm::min(glm::ivec2(a.width, a.height) - corner, tile);
            const Difference found =
                difference(part_of(a, corner, size), part_of(b, corner, size), scrutiny.tolerance, alpha);
            if (std::pair(found.beyond_tolerance, found.max_delta) <= std::pair(worst.differing, worst_delta))
                continue;
            worst = {target, corner, size, found.beyond_tolerance, corner + *found.worst};
            worst_delta = found.max_delta;
        }
    worst.gl = stored_channels(a, worst.pixel, alpha);
    worst.vk = stored_channels(b, worst.pixel, alpha);
    return worst;
}

}  // namespace gsplay::inspection
