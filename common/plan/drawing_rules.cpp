#include "common/plan/drawing_rules.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/letter_case.hpp"

namespace gsplay {

Primitive assembled_primitive(Topology topology) {
    using enum Topology;
    switch (topology) {
        case points:
            return Primitive::points;
        case lines:
        case line_strip:
        case line_loop:
            return Primitive::lines;
        case triangles:
        case triangle_strip:
        case triangle_fan:
            return Primitive::triangles;
        case lines_adjacency:
        case line_strip_adjacency:
            return Primitive::lines_adjacency;
        case triangles_adjacency:
        case triangle_strip_adjacency:
            return Primitive::triangles_adjacency;
        case patches:
            break;
    }
    return Primitive::patches;
}

Primitive final_primitive(Topology topology, const ProgramInterface& interface) {
    if (interface.geometry) return interface.geometry->output;
    if (interface.tessellated) return *interface.tessellated;
    const Primitive assembled = assembled_primitive(topology);
    if (assembled == Primitive::lines_adjacency) return Primitive::lines;
    return assembled == Primitive::triangles_adjacency ? Primitive::triangles : assembled;
}

Primitive rasterised_primitive(const Draw& draw, const ProgramInterface& interface) {
    const Primitive primitive = final_primitive(draw.topology, interface);
    if (primitive != Primitive::triangles || draw.state.polygon_mode == PolygonMode::fill) return primitive;
    return draw.state.polygon_mode == PolygonMode::line ? Primitive::lines : Primitive::points;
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

ImageLayout readback_layout(const TextureShape& shape) {
    ImageLayout layout{shape.width, shape.height * shape.layers, 4, ChannelType::f32};
    if (shape.format == Format::rgba8 || shape.format == Format::srgb8_alpha8) layout.type = ChannelType::u8;
    if (shape.format == Format::rgba32i) layout.type = ChannelType::i32;
    if (shape.format == Format::rgba32ui) layout.type = ChannelType::u32;
    if (shape.format == Format::r32f || is_depth(shape.format)) layout.channels = 1;
    return layout;
}

void BlockWriter::add(std::size_t from, const ValueType& type, std::size_t block, const Spread& spread) {
    const std::size_t size = type.scalar == Scalar::real64 ? 8 : 4;
    const bool by_rows = spread.row_major && type.columns > 1;
    for (int component = 0; component < type.components(); ++component, from += size / 4) {
        const std::size_t row = component % type.rows;
        const std::size_t column = component / type.rows % type.columns;
        const std::size_t element = component / (type.rows * type.columns);
        const std::size_t to = block + spread.offset + element * spread.array_stride +
                               (by_rows ? row : column) * spread.matrix_stride +
                               (by_rows ? column : row) * size;
        Run* last = runs_.empty() ? nullptr : &runs_.back();
        if (last != nullptr && last->to + last->bytes == to && last->from + last->bytes / 4 == from)
            last->bytes += size;
        else
            runs_.push_back({from, to, size});
    }
}

void report(const Refusal& refusal, Api api, Diagnostics& diagnostics) {
    Diagnostic diagnostic = refusal.diagnostic;
    diagnostic.reporter = name_of(api);
    diagnostics.add(std::move(diagnostic));
}

bool is_same_device(const DeviceInfo& gl, const DeviceInfo& vk) {
    if (gl.software || vk.software) return gl.software == vk.software;
    return gl.uuid && vk.uuid ? gl.uuid == vk.uuid : names_device(vk.name, gl.name);
}

bool names_device(std::string_view part, std::string_view name) {
    return lower_case(name).find(lower_case(part)) != std::string::npos;
}

}  // namespace gsplay
