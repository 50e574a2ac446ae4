#include "common/plan/plan.hpp"

#include <algorithm>
#include <cmath>

namespace gsplay {

Draw with_port_call(Draw draw) {
    if (!draw.port || !draw.port->call) return draw;
    const PortCall call = *draw.port->call;
    draw.port->call.reset();
    draw.topology = call.topology;
    draw.first = call.first;
    draw.count = call.count;
    draw.instances = call.instances;
    draw.indices = call.indices;
    draw.count_from = call.count_from;
    return draw;
}

Conventions conventions_of(const Draw& draw, Conventions allowed) {
    if (draw.state.first_vertex_provokes) allowed = allowed.without(Convention::provoking_vertex);
    return draw.port ? draw.port->conventions & allowed : allowed;
}

std::vector<std::size_t> steps_to_run(const Plan& plan, std::optional<std::size_t> last_draw) {
    std::vector<std::size_t> steps;
    bool stopped = false;
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        const auto* const copy = std::get_if<Copy>(&plan.steps[index]);
        const bool resolves =
            copy != nullptr && plan.targets[copy->from].samples > plan.targets[copy->to].samples;
        if (!stopped || resolves) steps.push_back(index);
        if (const auto* pass = std::get_if<Pass>(&plan.steps[index]); pass != nullptr && last_draw)
            stopped = stopped || (!pass->draws.empty() && pass->draws.back() >= *last_draw);
    }
    return steps;
}

const Target& first_attachment(const Plan& plan, const Pass& pass) {
    return plan.targets.at(pass.colors.empty() ? pass.depth.value() : pass.colors.front());
}

std::array<float, 4> exact_clear(std::array<float, 4> color, Format format) {
    if (format == Format::rgba8)
        for (float& channel : color) channel = std::round(std::clamp(channel, 0.0F, 1.0F) * 255) / 255;
    return color;
}

std::array<std::uint32_t, 4> integer_clear(const std::array<float, 4>& color) {
    std::array<std::uint32_t, 4> whole{};
    std::ranges::transform(color, whole.begin(), [](float channel) { return std::llround(channel); });
    return whole;
}

Sampling fitted_sampling(Sampling sampling, const TextureShape& shape) {
    if (is_integer(shape.format)) {
        sampling.filter = Filter::nearest;
        if (sampling.mip_filter) sampling.mip_filter = Filter::nearest;
    }
    if (shape.kind == TextureKind::rectangle) {
        sampling.mip_filter.reset();
        if (sampling.wrap != Wrap::clamp_to_border) sampling.wrap = Wrap::clamp_to_edge;
    }
    return sampling;
}

}  // namespace gsplay
