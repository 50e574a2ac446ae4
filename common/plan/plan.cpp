#include "common/plan/plan.hpp"

#include <algorithm>
#include <bit>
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
    if (draw.state.clip_z_from_zero) allowed = allowed.without(Convention::depth_range);
    return draw.port ? draw.port->conventions & allowed : allowed;
}

std::vector<std::size_t> steps_to_run(const Plan& plan, std::optional<std::size_t> last_draw) {
    std::vector<std::size_t> steps;
    bool stopped = false;
    bool ending = false;
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        const auto* const copy = std::get_if<Copy>(&plan.steps[index]);
        const bool resolves =
            copy != nullptr && plan.targets[copy->from].samples > plan.targets[copy->to].samples;
        ending = ending && copy != nullptr && copy->ends_pass;
        if (!stopped || resolves || ending) steps.push_back(index);
        if (const auto* pass = std::get_if<Pass>(&plan.steps[index]);
            pass != nullptr && last_draw && !stopped)
            ending = stopped = !pass->draws.empty() && pass->draws.back() >= *last_draw;
    }
    return steps;
}

const Target& first_attachment(const Plan& plan, const Pass& pass) {
    return plan.targets.at(pass.colors.empty() ? pass.depth.value() : pass.colors.front());
}

std::array<float, 4> exact_clear(std::array<float, 4> color, Format format) {
    const FormatInfo& layout = info(format);
    if (layout.channels() < 4) color[3] = 1;
    const bool is_signed = layout.encoding == Encoding::snorm || layout.encoding == Encoding::sint;
    for (int channel = 0; channel < layout.channels(); ++channel) {
        const float most = std::ldexp(1.0F, layout.bits.at(channel) - (is_signed ? 1 : 0)) - 1;
        float& value = color.at(channel);
        if (is_integer(format))
            value = std::clamp(value, is_signed ? -most - 1 : 0.0F, most);
        else if (layout.encoding == Encoding::unorm || layout.encoding == Encoding::snorm)
            value = std::round(std::clamp(value, is_signed ? -1.0F : 0.0F, 1.0F) * most) / most;
    }
    return color;
}

std::array<std::uint32_t, 4> integer_clear(const std::array<float, 4>& color) {
    std::array<std::uint32_t, 4> whole{};
    std::ranges::transform(color, whole.begin(), [](float channel) { return std::llround(channel); });
    return whole;
}

const TextureShape& shape_of(const Plan& plan, const TextureBinding& binding) {
    const auto* const target = std::get_if<std::size_t>(&binding.source);
    return target != nullptr ? plan.targets[*target].shape : std::get<0>(binding.source)->shape;
}

Region whole_region(const TextureShape& shape, int level) {
    const TextureShape size = shape.level(level);
    return {{0, 0, size.width, size.height}, level, 0, size.layers};
}

std::array<std::uint32_t, 4> border_words(const Sampling& sampling, Format format) {
    const auto& [red, green, blue, alpha] = sampling.border;
    std::array<std::uint8_t, 16> bytes{};
    store_texel(!is_integer(format)                    ? Format::rgba32f
                : scalar_of(format) == Scalar::integer ? Format::rgba32i
                                                       : Format::rgba32ui,
                {red, green, blue, alpha}, bytes.data());
    return std::bit_cast<std::array<std::uint32_t, 4>>(bytes);
}

Sampling fitted_sampling(Sampling sampling, const TextureShape& shape) {
    if (is_integer(shape.format)) {
        sampling.filter = Filter::nearest;
        sampling.min_filter.reset();
        sampling.anisotropy = 1;
        if (sampling.mip_filter) sampling.mip_filter = Filter::nearest;
    }
    if (shape.kind == TextureKind::rectangle) {
        sampling.mip_filter.reset();
        for (Wrap& wrap : sampling.wrap)
            if (wrap != Wrap::clamp_to_border) wrap = Wrap::clamp_to_edge;
    }
    if (!is_cube(shape.kind)) sampling.seamless = true;
    const FormatInfo& layout = info(shape.format);
    if (layout.encoding != Encoding::real && !is_integer(shape.format))
        for (double& channel : sampling.border)
            channel = std::clamp(channel, layout.encoding == Encoding::snorm ? -1.0 : 0.0, 1.0);
    if (layout.channels() == 3) sampling.border[3] = 1;
    return sampling;
}

}  // namespace gsplay
