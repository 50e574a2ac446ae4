#include "tools/port/wishes.hpp"

#include <algorithm>

#include "common/plan/primitives.hpp"
#include "vk/route.hpp"

namespace gsplay::port {
namespace {

/// A direction finds the same texel of a cube map in both APIs, so its faces must not be turned over.
bool keeps_row_order(const TextureShape& shape) {
    return shape.kind == TextureKind::cube || shape.kind == TextureKind::cube_array;
}

/// Whether a draw can tell which vertex of its primitives comes first.
bool needs_own_order(const Draw& draw) {
    const ProgramInterface& interface = draw.bindings.program->interface;
    const Topology list = list_topology(draw.topology);
    if (interface.tessellated || list == Topology::points) return false;
    if (interface.geometry)
        return list != draw.topology &&
               (list == Topology::triangles || list == Topology::triangles_adjacency);
    const StageInterface* const fragment = interface.find(Stage::fragment);
    return fragment != nullptr && std::ranges::any_of(fragment->inputs, [](const Varying& input) {
               return input.flat && input.used;
           });
}

}  // namespace

Division divide(const inspection::InspectedFrame& inspected, std::size_t index, Flip flip) {
    const Plan& plan = *inspected.plan;
    const Draw& draw = plan.draws[index];
    const Pass& pass = inspection::pass_of(plan, index);
    const Conventions followed =
        conventions_of(draw, inspected.conventions).without(Convention::arithmetic_order);

    Division division;
    glsl::edit::Wishes& shaders = division.shaders;
    shaders.options = vulkan::compile_options(plan, draw, pass, followed);
    shaders.rasterises = !draw.state.discard;
    division.engine.conventions = followed;
    division.engine.flipped_viewport =
        !followed.has(Convention::row_order) &&
        (!draw.port || draw.port->flipped_viewport || draw.port->conventions.has(Convention::row_order));
    if (flip == Flip::none || draw.vulkan_bindings().program->source.ported) return division;

    const bool row_order = keeps_row_order(first_attachment(plan, pass).shape);
    shaders.plain = true;
    shaders.flip = row_order ? Flip::none : flip;
    shaders.last_vertex_provokes = followed.has(Convention::provoking_vertex);
    shaders.options.conventions = Conventions::none()
                                      .with(Convention::point_size)
                                      .with(Convention::kept_outputs)
                                      .with(Convention::row_order, row_order)
                                      .with(Convention::point_coord, row_order);
    for (const TextureBinding& texture : draw.bindings.textures)
        if (const std::size_t* const target = std::get_if<std::size_t>(&texture.source);
            target != nullptr && !keeps_row_order(plan.targets[*target].shape))
            shaders.flipped_samplers.insert(texture.name);
    division.engine = {.conventions = Conventions::none().with(Convention::row_order, row_order),
                       .flipped_viewport = shaders.flip == Flip::viewport,
                       .reorders_indices = shaders.last_vertex_provokes && needs_own_order(draw)};
    return division;
}

}  // namespace gsplay::port
