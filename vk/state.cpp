// OpenGL's state is set call by call, and the driver works out what it means at each draw. Vulkan wants all
// of it beforehand, in structures. This fills them from a draw, with no device.

#include "vk/state.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "common/plan/primitives.hpp"
#include "common/plan/viewports.hpp"
#include "vk/images.hpp"

#include "glsl/trace/log_layout.hpp"

namespace gsplay::vulkan {
namespace {

/// `glVertexAttribPointer` and `glVertexAttribDivisor`, but for the buffer, which is bound at each draw.
void describe_vertices(const Route& route, PipelineDescription& pipeline) {
    for (std::uint32_t number = 0; number < route.attributes.size(); ++number) {
        const AttributeBinding& attribute = route.attributes[number];
        const ValueType& type = attribute.type;
        pipeline.vertex_buffers.push_back({.binding = number,
                                           .stride = u32(attribute.stride * sizeof(std::uint32_t)),
                                           .inputRate = attribute.per_instance
                                                            ? vk::VertexInputRate::eInstance
                                                            : vk::VertexInputRate::eVertex});
        for (int column = 0; column < type.columns * type.elements(); ++column)
            pipeline.attributes.push_back(
                {.location = route.program->inputs[number].location + column,
                 .binding = number,
                 .format = attribute_format(type),
                 .offset = u32((offset_in_vertex(attribute) + column * type.rows) * sizeof(std::uint32_t))});
    }
}

vk::PipelineRasterizationStateCreateInfo rasteriser_state(const Draw& draw, const Route& route) {
    const DrawState& state = draw.state;
    // Vulkan may also offset points and lines, which OpenGL does only to those that polygons are drawn as.
    const bool polygons = final_primitive(route.call.topology, draw.vulkan_bindings().program->interface) ==
                          Primitive::triangles;
    // In OpenGL's row order Vulkan sees the picture upside down, and so every triangle wound the other way.
    // `clip_y_down` turns it over once more.
    const bool clockwise =
        state.front_is_clockwise != (route.conventions.has(Convention::row_order) != state.clip_y_down);
    return {.depthClampEnable = state.depth_clamp,
            .rasterizerDiscardEnable = state.discard,
            .polygonMode = to_vulkan(state.polygon_mode),
            .cullMode = to_vulkan(state.cull),
            .frontFace = clockwise ? vk::FrontFace::eClockwise : vk::FrontFace::eCounterClockwise,
            .depthBiasEnable = polygons && (state.offset_factor != 0 || state.offset_units != 0),
            .depthBiasConstantFactor = state.offset_units,
            .depthBiasSlopeFactor = state.offset_factor,
            .lineWidth = route.rasterised == Primitive::lines ? state.line_width : 1};
}

vk::StencilOpState stencil_state(const StencilFace& face) {
    return {.failOp = to_vulkan(face.fail),
            .passOp = to_vulkan(face.pass),
            .depthFailOp = to_vulkan(face.depth_fail),
            .compareOp = to_vulkan(face.test),
            .compareMask = face.read_mask,
            .writeMask = face.write_mask,
            .reference = face.reference};
}

vk::PipelineDepthStencilStateCreateInfo depth_stencil_state(const DrawState& state) {
    const Stencil stencil = state.stencil.value_or(Stencil{});
    return {.depthTestEnable = state.depth_test,
            .depthWriteEnable = state.depth_test && state.depth_write,
            .depthCompareOp = to_vulkan(state.depth_function),
            .stencilTestEnable = state.stencil.has_value(),
            .front = stencil_state(stencil.front),
            .back = stencil_state(stencil.back)};
}

bool writes_color(const glsl::Compiled& program, std::size_t color) {
    return std::ranges::any_of(program.outputs, [&](const glsl::LocationLayout& output) {
        return color >= output.location && color < output.location + output.type.elements();
    });
}

/// In Vulkan an index past the count is undefined, so a shader that chooses has them all.
std::uint32_t viewport_count(const Draw& draw, const Route& route) {
    const bool chooses = route.lowered ? route.lowered->writes_viewport
                                       : draw.vulkan_bindings().program->interface.writes_viewport_index;
    return chooses ? u32(most_viewports) : 1;
}

/// The stages that use a descriptor, so that each stage's limits count only its own.
vk::ShaderStageFlags stages_using(const glsl::Compiled& program, std::uint32_t binding) {
    constexpr std::size_t header_words = 5;
    vk::ShaderStageFlags stages;
    for (const glsl::Module& module : program.modules) {
        const std::vector<std::uint32_t>& words = module.spirv;
        for (std::size_t at = header_words; at + 3 < words.size(); at += words[at] >> spv::WordCountShift)
            if ((words[at] & spv::OpCodeMask) == spv::OpDecorate && words[at + 2] == spv::DecorationBinding &&
                words[at + 3] == binding)
                stages |= to_vulkan(module.stage);
    }
    return stages;
}

}  // namespace

SetBindings describe_bindings(const glsl::Compiled& program) {
    SetBindings sets;
    const auto declare = [&](const auto& resource, std::uint32_t element, vk::DescriptorType type) {
        if (resource.set >= sets.size()) sets.resize(resource.set + 1);
        auto& set = sets[resource.set];
        auto found = std::ranges::find(set, resource.binding, &vk::DescriptorSetLayoutBinding::binding);
        if (found == set.end())
            found = set.insert(found, {.binding = resource.binding,
                                       .descriptorType = type,
                                       .stageFlags = stages_using(program, resource.binding)});
        found->descriptorCount = std::max(found->descriptorCount, element + 1);
    };
    for (const glsl::BlockLayout& block : program.blocks)
        if (!block.push_constant) declare(block, block.element, vk::DescriptorType::eUniformBuffer);
    for (const glsl::SamplerLayout& sampler : program.samplers)
        declare(sampler, sampler.element, to_vulkan(sampler.descriptor));
    for (const glsl::StorageLayout& block : program.storage)
        declare(block, 0, vk::DescriptorType::eStorageBuffer);
    if (program.log) declare(*program.log, 0, vk::DescriptorType::eStorageBuffer);
    return sets;
}

PipelineDescription describe_pipeline(const Plan& plan, const Pass& pass, const Draw& draw,
                                      const Route& route, const Features& features) {
    const int samples = first_attachment(plan, pass).samples;
    PipelineDescription pipeline{
        .program = route.program,
        .lowered = route.lowered,
        .assembly = {.topology = to_vulkan(route.call.topology),
                     .primitiveRestartEnable = route.call.restart},
        .patch_vertices = route.call.topology == Topology::patches ? u32(draw.patch_vertices) : 0,
        .rasteriser = rasteriser_state(draw, route),
        .samples = static_cast<vk::SampleCountFlagBits>(samples),
        .depth_stencil = depth_stencil_state(draw.state)};
    if (route.lowered)
        pipeline.assembly.topology = to_vulkan(
            list_of(final_primitive(route.call.topology, draw.vulkan_bindings().program->interface)));
    else
        describe_vertices(route, pipeline);
    if (draw.port) pipeline.views = draw.port->views;
    if (pass.depth) pipeline.depth = image_format(plan.targets[*pass.depth].shape.format, features);
    for (const std::size_t color : pass.colors) {
        const Format format = plan.targets[color].shape.format;
        // A colour that no output feeds would get undefined values, so none of its channels is written.
        pipeline.blends.push_back(writes_color(*route.program, pipeline.colors.size())
                                      ? describe_blend(draw.state.color(pipeline.colors.size()), format)
                                      : vk::PipelineColorBlendAttachmentState{});
        // The fourth channel that stands beside three stays 1.
        if (with_alpha(format) != format)
            pipeline.blends.back().colorWriteMask &= ~vk::ColorComponentFlagBits::eA;
        pipeline.colors.push_back(to_vulkan(format));
    }

    pipeline.viewports = viewport_count(draw, route);
    pipeline.blend_constants = draw.state.blend_color;
    if (draw.state.logic_op) pipeline.logic_op = to_vulkan(*draw.state.logic_op);
    // OpenGL takes no notice of these with one sample, and Vulkan does.
    if (samples > 1 && draw.state.multisample) {
        pipeline.alpha_to_coverage = draw.state.alpha_to_coverage;
        pipeline.alpha_to_one = draw.state.alpha_to_one;
        pipeline.sample_mask = draw.state.sample_mask;
    }

    const Conventions conventions = route.conventions;
    pipeline.negative_one_to_one = conventions.has(Convention::depth_range) && features.depth_clip_control;
    if (conventions.has(Convention::provoking_vertex) && features.provoking_vertex_last)
        pipeline.provoking_vertex = vk::ProvokingVertexModeEXT::eLastVertex;
    if (conventions.has(Convention::tess_origin))
        pipeline.domain_origin = vk::TessellationDomainOrigin::eLowerLeft;
    if (conventions.has(Convention::line_rule) && route.rasterised == Primitive::lines &&
        !draw.state.discard) {
        // Multisampled, the default mode draws rectangles too, or parallelograms that are close to them.
        if (samples == 1)
            pipeline.line_mode = vk::LineRasterizationModeEXT::eBresenham;
        else if (features.rectangular_lines)
            pipeline.line_mode = vk::LineRasterizationModeEXT::eRectangular;
    }
    return pipeline;
}

vk::PipelineColorBlendAttachmentState describe_blend(const ColorState& state, Format format) {
    using enum vk::ColorComponentFlagBits;
    const auto channel = [](bool on, vk::ColorComponentFlags bit) {
        return on ? bit : vk::ColorComponentFlags();
    };
    const auto [red, green, blue, alpha] = state.mask;
    const Blend blend = state.blend.value_or(Blend{});
    return {.blendEnable = state.blend && !is_integer(format),
            .srcColorBlendFactor = to_vulkan(blend.source),
            .dstColorBlendFactor = to_vulkan(blend.destination),
            .colorBlendOp = to_vulkan(blend.op),
            .srcAlphaBlendFactor = to_vulkan(blend.source_alpha),
            .dstAlphaBlendFactor = to_vulkan(blend.destination_alpha),
            .alphaBlendOp = to_vulkan(blend.op_alpha.value_or(blend.op)),
            .colorWriteMask = channel(red, eR) | channel(green, eG) | channel(blue, eB) | channel(alpha, eA)};
}

Viewports describe_viewports(const Draw& draw, const Route& route, vk::Extent2D target) {
    const Box whole{0, 0, static_cast<int>(target.width), static_cast<int>(target.height)};
    const auto first_row = [&](const Box& box) {
        return route.conventions.has(Convention::row_order) ? box.y : whole.height - box.y - box.height;
    };
    // A negative height is the textbook cure for Vulkan's y.
    const bool flipped = route.flipped_viewport != draw.state.clip_y_down;
    Viewports all;
    const bool in_turn = route.lowered && route.lowered->one_viewport_at_a_time;
    const std::size_t count = in_turn ? distinct_viewports(draw.state) : viewport_count(draw, route);
    for (std::size_t index = 0; index < count; ++index) {
        const Viewport viewport = draw.state.viewport(index);
        Box box = viewport.box.value_or(whole);
        Box scissor = clipped(viewport.scissor.value_or(whole), whole);
        // Vulkan has empty scissors, but no empty viewports.
        if (box.width == 0 || box.height == 0) box = whole, scissor = {};
        const auto [x, y, width, height] = std::array{
            static_cast<float>(box.x), static_cast<float>(first_row(box) + (flipped ? box.height : 0)),
            static_cast<float>(box.width), static_cast<float>(flipped ? -box.height : box.height)};
        const float margin = (route.viewport_scale - 1) / 2;
        all.viewports.push_back({.x = x - margin * width,
                                 .y = y - margin * height,
                                 .width = width * route.viewport_scale,
                                 .height = height * route.viewport_scale,
                                 .minDepth = viewport.depth_range[0],
                                 .maxDepth = viewport.depth_range[1]});
        all.scissors.push_back({.offset = {.x = scissor.x, .y = first_row(scissor)},
                                .extent = {.width = u32(scissor.width), .height = u32(scissor.height)}});
    }
    return all;
}

}  // namespace gsplay::vulkan
