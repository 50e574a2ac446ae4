#include "tools/port/wishes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/plan/frame.hpp"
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

/// For an input that is the same in every vertex, as the arguments of its constructor.
std::string constant_text(const Varying& input, const AttributeBinding* bound) {
    std::vector<double> values;
    if (bound != nullptr) values = from_words(bound->type, &(*bound->words)[bound->offset]);
    const int rows = bound != nullptr ? bound->type.rows : 0;
    std::vector<std::string> parts;
    for (int i = 0; i < input.type.components(); ++i) {
        const int row = i % input.type.rows;
        parts.push_back(fmt::format("{}", row < rows ? values.at(i / input.type.rows * rows + row)
                                          : row == 3 ? 1
                                                     : 0));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

void choose_route(const Draw& draw, const Target& target, Via via, glsl::edit::Wishes& shaders) {
    const Program& program = *draw.vulkan_bindings().program;
    if (via == Via::geometry || !program.interface.geometry) return;
    const char* const obstacle = program.source.ported             ? "a port of its own"
                                 : program.interface.tessellated   ? "tessellation"
                                 : draw.capture || draw.count_from ? "captured vertices"
                                                                   : nullptr;
    if (obstacle != nullptr)
        refuse("cannot-export", draw.where,
               fmt::format("{} has {}, and export cannot write the {} route for such a draw", draw.name,
                           obstacle, name_of(via)),
               "Export it with its geometry stage.");
    shaders.via = via;
    shaders.layered = target.shape.layers > 1;
    for (const Varying& input : program.interface.stages.front().inputs) {
        const auto bound = std::ranges::find(draw.bindings.attributes, input.name, &AttributeBinding::name);
        if (bound == draw.bindings.attributes.end() || bound->stride == 0)
            shaders.constant_inputs[input.name] =
                constant_text(input, bound == draw.bindings.attributes.end() ? nullptr : &*bound);
        else if (bound->per_instance)
            shaders.instance_inputs.insert(input.name);
    }
}

}  // namespace

Division divide(const inspection::InspectedFrame& inspected, std::size_t index, Flip flip, Via via) {
    const Plan& plan = *inspected.plan;
    const Draw& draw = plan.draws[index];
    const Pass& pass = inspection::pass_of(plan, index);
    const Conventions followed =
        conventions_of(draw, inspected.conventions).without(Convention::arithmetic_order);

    Division division;
    glsl::edit::Wishes& shaders = division.shaders;
    shaders.options = vulkan::compile_options(plan, draw, pass, followed);
    shaders.rasterises = !draw.state.discard;
    shaders.z_is_from_zero = draw.state.clip_z_from_zero;
    shaders.last_vertex_provokes = !draw.state.first_vertex_provokes;
    choose_route(draw, first_attachment(plan, pass), via, shaders);
    division.engine.conventions = followed;
    division.engine.flipped_viewport =
        !followed.has(Convention::row_order) &&
        (!draw.port || draw.port->flipped_viewport || draw.port->conventions.has(Convention::row_order));
    if (flip == Flip::none || draw.vulkan_bindings().program->source.ported) return division;

    const bool row_order = keeps_row_order(first_attachment(plan, pass).shape);
    shaders.plain = true;
    shaders.flip = row_order ? Flip::none : flip;
    shaders.options.conventions =
        Conventions::none()
            .with(Convention::point_size)
            .with(Convention::kept_outputs)
            .with(Convention::row_order, row_order)
            .with(Convention::point_coord, row_order || draw.state.point_origin_at_bottom);
    for (const TextureBinding& texture : draw.bindings.textures)
        if (const std::size_t* const target = std::get_if<std::size_t>(&texture.source);
            target != nullptr && !keeps_row_order(plan.targets[*target].shape) &&
            !is_1d(plan.targets[*target].shape.kind))
            shaders.flipped_samplers.insert(texture.name);
    division.engine = {.conventions = Conventions::none().with(Convention::row_order, row_order),
                       .flipped_viewport = shaders.flip == Flip::viewport,
                       .reorders_indices = shaders.last_vertex_provokes && shaders.via == Via::geometry &&
                                           needs_own_order(draw)};
    return division;
}

}  // namespace gsplay::port
