// OpenGL takes any draw as it is. Vulkan lacks some of its topologies and keeps some of its state in the
// shaders, so each draw is first given a route: the program, compiled for that state, and a draw call that
// Vulkan has.

#include "vk/route.hpp"

#include <algorithm>

#include "common/plan/primitives.hpp"

namespace gsplay::vulkan {
namespace {

/// Vulkan has no line loops and no restart in lists. It also leaves the order of a strip's or a fan's
/// triangles to the driver, which matters where `order_matters`.
bool needs_list(const Draw& draw, bool order_matters) {
    if (draw.topology == Topology::line_loop) return true;
    if (draw.topology == list_topology(draw.topology)) return draw.restart && draw.indices;
    return order_matters && draw.topology != Topology::line_strip &&
           draw.topology != Topology::line_strip_adjacency;
}

/// The draw as it is, or else as a list of indices in OpenGL's order.
DrawCall call_for(const Draw& draw, Conventions conventions, const Rotation& rotation_of) {
    DrawCall call{.topology = draw.topology,
                  .restart = draw.restart && draw.indices,
                  .first = draw.indices ? 0 : draw.first,
                  .count = draw.count,
                  .instances = draw.instances,
                  .indices = draw.indices,
                  .count_from = draw.count_from,
                  .capture = draw.capture};
    const Primitive input = assembled_primitive(draw.topology);
    const bool follows = conventions.has(Convention::provoking_vertex);
    const bool sees_triangles = draw.vulkan_bindings().program->interface.geometry &&
                                (input == Primitive::triangles || input == Primitive::triangles_adjacency);
    const int rotation = follows && sees_triangles && rotation_of ? rotation_of(input) : 0;
    if (rotation == 0 && !needs_list(draw, follows && (sees_triangles || draw.capture))) return call;
    if (draw.count_from)
        refuse(device_lacks, draw.where,
               "the device rotates gl_in, which cannot be undone for captured triangles");
    const Words list = std::make_shared<std::vector<std::uint32_t>>(list_indices(draw, rotation));
    return {.topology = list_topology(draw.topology),
            .count = static_cast<std::uint32_t>(list->size()),
            .instances = draw.instances,
            .indices = list,
            .capture = draw.capture};
}

AttributeBinding attribute_for(const Draw& draw, const glsl::LocationLayout& input) {
    if (input.type.scalar == Scalar::real64)
        refuse("unsupported", draw.where, "the input '" + input.name + "' is a double", "Make it a float.");
    const std::vector<AttributeBinding>& bound = draw.vulkan_bindings().attributes;
    const auto found = std::ranges::find(bound, input.name, &AttributeBinding::name);
    if (found != bound.end()) return *found;
    // OpenGL gives an input that nothing feeds zeros, which both APIs complete to (0, 0, 0, 1).
    ValueType type = input.type;
    type.rows = 1;
    return {input.name, type, std::make_shared<std::vector<std::uint32_t>>(type.words())};
}

}  // namespace

Route Router::route(const Draw& draw, const Pass& pass) {
    const Program& program = *draw.vulkan_bindings().program;
    const Conventions conventions = conventions_of(draw, allowed_);
    Route route{.conventions = conventions, .rasterised = rasterised_primitive(draw, program.interface)};

    const bool points = route.rasterised == Primitive::points;
    route.program = compile(
        program, {.conventions = conventions,
                  .remap_depth = conventions.has(Convention::depth_range) && !features_.depth_clip_control,
                  .draws_points = points,
                  .point_size = points ? draw.state.point_size : 1,
                  .program_point_size = draw.state.program_point_size,
                  .clip_planes = draw.state.clip_planes,
                  .color_count = static_cast<int>(pass.colors.size()),
                  .target_height = first_attachment(plan_, pass).shape.height,
                  .patch_vertices = draw.patch_vertices,
                  .default_levels = draw.default_levels,
                  .arithmetic = features_.arithmetic,
                  .workarounds = features_.workarounds});
    if (route.program->modules.front().stage != Stage::vertex)
        refuse("shader-link", draw.where, "the program has no vertex shader");
    for (const glsl::LocationLayout& input : route.program->inputs)
        route.attributes.push_back(attribute_for(draw, input));
    route.call = call_for(draw, conventions, rotation_);

    // Without `row-order`, our own draws take the textbook way. So does a port that relied on it.
    const bool flips =
        !draw.port || draw.port->flipped_viewport || draw.port->conventions.has(Convention::row_order);
    route.flipped_viewport = flips && !conventions.has(Convention::row_order);
    return route;
}

std::shared_ptr<const glsl::Compiled> Router::compile(const Program& program, const glsl::Options& options) {
    if (last_.program == &program && last_.options == options) return last_.compiled;
    Diagnostics diagnostics;
    last_ = {&program, options, compiler_.compile(program.source, options, diagnostics)};
    if (last_.compiled) return last_.compiled;
    last_ = {};
    const auto error = std::ranges::find(diagnostics.all(), Severity::error, &Diagnostic::severity);
    if (error == diagnostics.all().end())
        throw std::logic_error("the shader compiler failed and gave no reason");
    throw Refusal(*error);
}

}  // namespace gsplay::vulkan
