// OpenGL takes any draw as it is. Vulkan lacks some of its topologies and keeps some of its state in the
// shaders, so each draw is first given a route: the program, compiled for that state, and a draw call that
// Vulkan has. A device with no geometry stage, or no transform feedback, gets shaders that stand in for it.

#include "vk/route.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/plan/primitives.hpp"
#include "common/plan/viewports.hpp"
#include "vk/enums.hpp"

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

DrawCall list_call(const Draw& draw, const Words& list) {
    return {.topology = list_topology(draw.topology),
            .count = static_cast<std::uint32_t>(list->size()),
            .instances = draw.instances,
            .indices = list,
            .capture = draw.capture};
}

/// For `Port::reorders_indices`.
DrawCall reordered_call(const Draw& draw) {
    if (draw.count_from) refuse("unsupported", draw.where, "captured vertices have no indices to reorder");
    const auto list = std::make_shared<std::vector<std::uint32_t>>(list_indices(draw));
    const Primitive primitive = assembled_primitive(draw.topology);
    if (!draw.vulkan_bindings().program->interface.geometry &&
        (primitive == Primitive::lines || primitive == Primitive::triangles))
        for (auto at = list->begin(); at != list->end(); at += vertices_of(primitive))
            std::rotate(at, at + vertices_of(primitive) - 1, at + vertices_of(primitive));
    return list_call(draw, list);
}

Via via_for(const Draw& draw, Via wanted, const Features& features) {
    const ProgramInterface& interface = draw.vulkan_bindings().program->interface;
    const bool lowers =
        wanted != Via::geometry && (interface.geometry || (draw.capture && !interface.tessellated));
    if (draw.capture && (lowers || !features.transform_feedback)) return Via::compute;
    if (lowers) return wanted;
    if (!draw.count_from || features.transform_feedback_draw) return Via::geometry;
    return interface.geometry ? Via::compute : Via::vertex;
}

/// Of the stand-ins, only the compute route runs each instrumented invocation to its end. It also numbers
/// primitives for a device that has no `gl_PrimitiveID`, and runs shaders that leave nothing to rasterise.
bool must_compute_log(const Draw& draw, const Route& route, const Features& features) {
    const bool numbers = std::ranges::count(route.program->capabilities, spv::CapabilityGeometry) > 0;
    return route.via != Via::geometry || (!features.core.geometryShader && (numbers || draw.state.discard));
}

/// The draw as it is, or else as a list of indices in OpenGL's order.
DrawCall call_for(const Draw& draw, const Route& route, const Features& features,
                  const Rotation& rotation_of) {
    if (draw.port && draw.port->reorders_indices) return reordered_call(draw);
    DrawCall call{.topology = draw.topology,
                  .restart = draw.restart && draw.indices,
                  .first = draw.indices ? 0 : draw.first,
                  .count = draw.count,
                  .instances = draw.instances,
                  .indices = draw.indices,
                  .count_from = draw.count_from,
                  .capture = draw.capture};
    const Primitive input = assembled_primitive(draw.topology);
    const bool lowered = route.via != Via::geometry;
    const bool follows = route.conventions.has(Convention::provoking_vertex);
    const bool sees_triangles = draw.vulkan_bindings().program->interface.geometry &&
                                (input == Primitive::triangles || input == Primitive::triangles_adjacency);
    const int rotation = follows && sees_triangles && !lowered && rotation_of ? rotation_of(input) : 0;
    const bool lacks_topology =
        lowered ? draw.topology != list_topology(draw.topology)
                : draw.topology == Topology::triangle_fan && !features.portable.triangle_fans;
    if (rotation == 0 && !lacks_topology && !needs_list(draw, follows && (sees_triangles || draw.capture)))
        return call;
    if (draw.count_from)
        refuse(device_lacks, draw.where,
               "the device rotates gl_in, which cannot be undone for captured triangles");
    const Words list = std::make_shared<std::vector<std::uint32_t>>(list_indices(draw, rotation, !follows));
    return list_call(draw, list);
}

/// OpenGL smooths only where it does not multisample.
void refuse_state_that_vulkan_lacks(const Draw& draw, Primitive rasterised, int samples) {
    const DrawState& state = draw.state;
    const auto refuse_key = [&](std::string_view key, std::string_view reason) {
        refuse("unsupported", draw.where, fmt::format("{} has {}, {}", draw.name, key, reason),
               "Leave the key out, or draw with --api gl.");
    };
    if (state.discard) return;
    if (samples > 1 && !state.multisample)
        refuse_key("multisample = false", "and Vulkan rasterises with as many samples as the target has");
    if (samples == 1 && state.line_smooth && rasterised == Primitive::lines)
        refuse_key("line_smooth", "and Vulkan promises no coverage like OpenGL's");
    if (samples == 1 && state.polygon_smooth && rasterised == Primitive::triangles)
        refuse_key("polygon_smooth", "which Vulkan lacks");
}

/// Drawing one viewport after the other changes the order of primitives, which shows where two overlap.
void check_viewports_apart(const Draw& draw, const TextureShape& target, Via via) {
    const Box whole{0, 0, target.width, target.height};
    std::vector<Box> areas;
    bool overlap = false;
    for (const Viewport& viewport : std::span(draw.state.viewports).first(distinct_viewports(draw.state))) {
        if (viewport == Viewport{} && &viewport == &draw.state.viewports[distinct_viewports(draw.state) - 1])
            break;
        const Box area =
            clipped(viewport.scissor.value_or(whole), clipped(viewport.box.value_or(whole), whole));
        for (const Box& other : areas)
            overlap |= clipped(area, other).width * clipped(area, other).height > 0;
        areas.push_back(area);
    }
    if (overlap || via == Via::mesh)
        refuse(
            device_lacks, draw.where,
            fmt::format("{} needs {} for its {}viewports on the {} route, and the device lacks it", draw.name,
                        overlap ? "VK_EXT_shader_viewport_index_layer with multiViewport" : "multiViewport",
                        overlap ? "overlapping " : "", name_of(via)));
}

/// For `Workarounds::wider_viewports`: enough for points and lines to reach as far past each viewport as they
/// can within the target.
float scale_for_wide_primitives(const Draw& draw, Primitive rasterised, const TextureShape& target) {
    constexpr int longest_side = 16384;
    const DrawState& state = draw.state;
    const Program& program = *draw.vulkan_bindings().program;
    if (state.viewports.empty() || state.discard || program.source.ported ||
        program.interface.clip_distances > 0 ||
        final_primitive(draw.topology, program.interface) == Primitive::triangles)
        return 1;
    const Box whole{0, 0, target.width, target.height};
    const float width = rasterised == Primitive::lines ? state.line_width
                        : state.program_point_size     ? static_cast<float>(longest_side)
                                                       : state.point_size;
    const double reach = std::min<double>(width / 2 + 1, std::max(whole.width, whole.height));
    int scale = 1;
    int widest = 1;
    for (const Viewport& viewport : state.viewports) {
        const Box box = viewport.box.value_or(whole);
        widest = std::max({widest, box.width, box.height});
        const int side = std::min(box.width, box.height);
        while (width > 1 && side > 0 && clipped(box, whole) != whole && (scale - 1.0) * side < 2 * reach)
            scale *= 2;
    }
    while (scale > 1 && widest > longest_side / scale) scale /= 2;
    return static_cast<float>(scale);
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

glsl::Options compile_options(const Plan& plan, const Draw& draw, const Pass& pass, Conventions conventions) {
    const bool points =
        rasterised_primitive(draw, draw.vulkan_bindings().program->interface) == Primitive::points;
    return {.conventions = conventions,
            .draws_points = points,
            .point_size = points ? draw.state.point_size : 1,
            .program_point_size = draw.state.program_point_size,
            .clip_planes = draw.state.clip_planes,
            .color_count = static_cast<int>(pass.colors.size()),
            .target_height = first_attachment(plan, pass).shape.height,
            .patch_vertices = draw.patch_vertices,
            .default_levels = draw.default_levels,
            .depth_range = draw.state.viewport().depth_range,
            .point_origin_at_bottom = draw.state.point_origin_at_bottom};
}

Route Router::route(const Draw& draw, const Pass& pass) {
    if (draw.port && draw.port->call) {
        Route own = route(with_port_call(draw), pass);
        own.call.workgroups = draw.port->call->workgroups;
        if (own.lowered && own.call.workgroups)
            refuse(device_lacks, draw.where,
                   fmt::format("the {} route cannot follow a port's own compute shader", name_of(own.via)));
        return own;
    }
    const Program& program = *draw.vulkan_bindings().program;
    const Conventions conventions = conventions_of(draw, allowed_);
    Route route;
    route.conventions = conventions;
    route.rasterised = rasterised_primitive(draw, program.interface);
    refuse_state_that_vulkan_lacks(draw, route.rasterised, first_attachment(plan_, pass).samples);

    glsl::Options options = compile_options(plan_, draw, pass, conventions);
    options.remap_depth = conventions.has(Convention::depth_range) && !features_.depth_clip_control;
    options.arithmetic = features_.arithmetic;
    options.workarounds = features_.workarounds;
    if (features_.workarounds.wider_viewports)
        route.viewport_scale = options.viewport_scale =
            scale_for_wide_primitives(draw, route.rasterised, first_attachment(plan_, pass).shape);
    route.program = compile(program, options);
    if (program.interface.find(Stage::vertex) == nullptr && program.interface.find(Stage::mesh) == nullptr)
        refuse("shader-link", draw.where, "the program has no vertex shader");
    for (const glsl::LocationLayout& input : route.program->inputs)
        route.attributes.push_back(attribute_for(draw, input));
    route.via = via_for(draw, plan_.via.value_or(features_.best_route), features_);
    if (route.program->log && must_compute_log(draw, route, features_)) route.via = Via::compute;
    route.call = call_for(draw, route, features_, rotation_);
    // Such a draw leaves nothing behind, and SwiftShader never finishes one.
    if (draw.state.discard && !draw.capture && !route.program->log) route.call.instances = 0;
    if (route.via != Via::geometry) lower(draw, pass, route);

    // Without `row-order`, our own draws take the textbook way. So does a port that relied on it.
    const bool flips =
        !draw.port || draw.port->flipped_viewport || draw.port->conventions.has(Convention::row_order);
    route.flipped_viewport = flips && !conventions.has(Convention::row_order);
    return route;
}

void Router::lower(const Draw& draw, const Pass& pass, Route& route) {
    if (draw.vulkan_bindings().program->interface.tessellated)
        refuse(
            device_lacks, draw.where,
            fmt::format("{} has tessellation, which the {} route cannot follow", draw.name,
                        name_of(route.via)),
            "It needs a device with geometryShader, and VK_EXT_transform_feedback to capture, and no --via.");
    if (draw.port && draw.port->views > 0)
        refuse(
            device_lacks, draw.where,
            fmt::format("{} has multiview, which the {} route cannot follow", draw.name, name_of(route.via)));
    if (route.via == Via::mesh && route.rasterised == Primitive::lines && features_.mesh_shaders &&
        features_.driver == VK_DRIVER_ID_MESA_LLVMPIPE)
        refuse(
            device_lacks, draw.where,
            fmt::format("{} draws lines, and on lavapipe the mesh route loses those that leave the picture",
                        draw.name),
            "Try --via compute or --via vertex.");
    DrawCall& call = route.call;
    const bool writes_layers =
        route.via == Via::mesh || features_.extensions.contains("VK_EXT_shader_viewport_index_layer");
    glsl::Lowering how{.via = route.via,
                       .input = assembled_primitive(call.topology),
                       .indexed = call.indices != nullptr,
                       .instanced = call.instances > 1,
                       .first_vertex_provokes = !route.conventions.has(Convention::provoking_vertex),
                       .layering = first_attachment(plan_, pass).shape.layers == 1 ? glsl::Layering::none
                                   : writes_layers                                 ? glsl::Layering::written
                                                   : glsl::Layering::one_at_a_time,
                       .mesh_limits = features_.mesh_shaders.value_or(glsl::MeshLimits{})};
    if (draw.state.viewports.size() > 1 && !draw.state.discard &&
        draw.vulkan_bindings().program->interface.writes_viewport_index) {
        const bool can_write = writes_layers && features_.core.multiViewport == VK_TRUE;
        how.viewporting = can_write ? glsl::Layering::written : glsl::Layering::one_at_a_time;
        if (!can_write) how.viewports = u32(distinct_viewports(draw.state));
        if (!can_write) check_viewports_apart(draw, first_attachment(plan_, pass).shape, route.via);
    }
    if (call.count_from) {
        call.count = u32(plan_.buffers[*call.count_from].capacity);
        how.counted_stride = plan_.buffers[*call.count_from].stride;
    }
    for (std::uint32_t array = 0; array < route.attributes.size(); ++array) {
        const AttributeBinding& attribute = route.attributes[array];
        for (int column = 0; column < attribute.type.columns * attribute.type.elements(); ++column)
            how.attributes.push_back({.location = route.program->inputs[array].location + column,
                                      .components = u32(attribute.type.rows),
                                      .integer = attribute.type.scalar != Scalar::real,
                                      .per_instance = attribute.per_instance,
                                      .from_feedback = attribute.feedback.has_value(),
                                      .array = array,
                                      .offset = u32(column * attribute.type.rows),
                                      .stride = u32(attribute.stride)});
    }
    join_arrays(route.attributes);
    try {
        route.lowered = lowered_->get({route.program, how}, [&] {
            return std::make_shared<const glsl::Lowered>(glsl::lower(*route.program, how));
        });
    } catch (Refusal& refusal) {
        refusal.diagnostic.where = draw.where;
        throw;
    }
    route.program = {route.lowered, &route.lowered->program};
}

/// A stage is sure of only a few storage buffers, so all of a draw's arrays go into one.
void Router::join_arrays(std::vector<AttributeBinding>& attributes) {
    std::vector<Words> arrays;
    std::map<Words, int> starts;
    for (int words = 0; const AttributeBinding& attribute : attributes) {
        if (!attribute.words || !starts.emplace(attribute.words, words).second) continue;
        arrays.push_back(attribute.words);
        words += static_cast<int>(attribute.words->size());
    }
    if (arrays.size() < 2) return;
    Words& joined = joined_[arrays];
    if (!joined) {
        const auto words = std::make_shared<std::vector<std::uint32_t>>();
        for (const Words& array : arrays) words->insert(words->end(), array->begin(), array->end());
        joined = words;
    }
    for (AttributeBinding& attribute : attributes)
        if (attribute.words) attribute.offset += starts[std::exchange(attribute.words, joined)];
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
