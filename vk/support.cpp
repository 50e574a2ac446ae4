// OpenGL answers too much with an error. In Vulkan, to use a feature that is missing or to pass a limit is
// undefined behaviour, so the program must check first.

#include "vk/support.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp>

#include "vk/images.hpp"

// Each gives a value together with its name in the spec.
#define GSPLAY_FEATURE(name, purpose) (Need{#name, purpose, features.core.name == VK_TRUE})
#define GSPLAY_DEVICE_LIMIT(name) (Limit{#name, limits.name})

namespace gsplay::vulkan {
namespace {

/// What a SPIR-V capability needs. Nothing for those that every device has.
std::optional<Need> need_of(spv::Capability capability, const Features& features, const Draw& draw) {
    constexpr std::string_view shaders = "its shaders";
    const auto extension = [&](const char* name, std::string_view feature = {}) {
        return Need{feature, shaders, features.extensions.contains(name), name};
    };
    // clang-format off
    switch (capability) {
        case spv::CapabilityMatrix: case spv::CapabilityShader: case spv::CapabilityInputAttachment:
        case spv::CapabilitySampled1D: case spv::CapabilityImage1D: case spv::CapabilitySampledBuffer:
        case spv::CapabilityImageBuffer: case spv::CapabilityImageQuery: case spv::CapabilityDerivativeControl:
            return std::nullopt;
        case spv::CapabilityGeometry: return GSPLAY_FEATURE(geometryShader, shaders);
        case spv::CapabilityTessellation: return GSPLAY_FEATURE(tessellationShader, shaders);
        case spv::CapabilityFloat64: return GSPLAY_FEATURE(shaderFloat64, shaders);
        case spv::CapabilityInt64: return GSPLAY_FEATURE(shaderInt64, shaders);
        case spv::CapabilityInt16: return GSPLAY_FEATURE(shaderInt16, shaders);
        case spv::CapabilityImageGatherExtended: return GSPLAY_FEATURE(shaderImageGatherExtended, shaders);
        case spv::CapabilityClipDistance: return GSPLAY_FEATURE(shaderClipDistance, shaders);
        case spv::CapabilityCullDistance: return GSPLAY_FEATURE(shaderCullDistance, shaders);
        case spv::CapabilitySampledCubeArray: return GSPLAY_FEATURE(imageCubeArray, shaders);
        case spv::CapabilityMultiViewport: return GSPLAY_FEATURE(multiViewport, shaders);
        case spv::CapabilityTessellationPointSize: case spv::CapabilityGeometryPointSize:
            return GSPLAY_FEATURE(shaderTessellationAndGeometryPointSize, shaders);
        case spv::CapabilityUniformBufferArrayDynamicIndexing:
            return GSPLAY_FEATURE(shaderUniformBufferArrayDynamicIndexing, shaders);
        case spv::CapabilitySampledImageArrayDynamicIndexing:
            return GSPLAY_FEATURE(shaderSampledImageArrayDynamicIndexing, shaders);
        case spv::CapabilitySampleRateShading: case spv::CapabilityInterpolationFunction:
            return GSPLAY_FEATURE(sampleRateShading, shaders);
        case spv::CapabilityTransformFeedback: case spv::CapabilityGeometryStreams:
            return Need{"transformFeedback", shaders, features.transform_feedback, "VK_EXT_transform_feedback"};
        case spv::CapabilityMeshShadingEXT: return Need{"meshShader", "the mesh route", features.mesh_shaders.has_value(), "VK_EXT_mesh_shader"};
        case spv::CapabilityMultiView: return Need{"multiview", shaders, features.multiview.multiview == VK_TRUE};
        case spv::CapabilityDrawParameters: return Need{"shaderDrawParameters", shaders, features.draw_parameters};
        case spv::CapabilityShaderViewportIndexLayerEXT: return extension("VK_EXT_shader_viewport_index_layer");
        case spv::CapabilityStencilExportEXT: return extension("VK_EXT_shader_stencil_export");
        case spv::CapabilitySubgroupBallotKHR: return extension("VK_EXT_shader_subgroup_ballot");
        case spv::CapabilitySubgroupVoteKHR: return extension("VK_EXT_shader_subgroup_vote");
        case spv::CapabilitySampleMaskPostDepthCoverage: return extension("VK_EXT_post_depth_coverage");
        case spv::CapabilityShaderClockKHR: return extension("VK_KHR_shader_clock", "shaderSubgroupClock");
        case spv::CapabilityDemoteToHelperInvocationEXT:
            return extension("VK_EXT_shader_demote_to_helper_invocation", "shaderDemoteToHelperInvocation");
        default: break;
    }
    // clang-format on
    refuse("unsupported", draw.where,
           fmt::format("{} uses SPIR-V capability {}, which gsplay does not switch on", draw.name,
                       static_cast<int>(capability)));
}

struct Limit {
    std::string_view name;
    std::uint32_t most;
};

void within(const Location& where, std::string_view what, std::size_t value, Limit limit) {
    if (value > limit.most)
        refuse(device_lacks, where,
               fmt::format("{} is {}, and the device's {} is {}", what, value, limit.name, limit.most));
}

void check_geometry(const vk::PhysicalDeviceLimits& limits, const ProgramInterface& interface,
                    const glsl::Module& module) {
    const GeometryLayout& layout = interface.geometry.value();
    within(layout.output_where, "max_vertices", layout.max_vertices,
           GSPLAY_DEVICE_LIMIT(maxGeometryOutputVertices));
    within(layout.input_where, "invocations", layout.invocations,
           GSPLAY_DEVICE_LIMIT(maxGeometryShaderInvocations));
    int components = 4;
    for (const Varying& output : interface.find(Stage::geometry)->outputs)
        if (output.used) components += output.type.words();
    within(layout.output_where, fmt::format("max_vertices times the {} components of a vertex", components),
           static_cast<std::size_t>(components) * layout.max_vertices,
           GSPLAY_DEVICE_LIMIT(maxGeometryTotalOutputComponents));
    within(layout.output_where, "max_vertices times the components of a vertex, with its built-in outputs,",
           std::size_t{module.output_vertices} * module.output_components,
           GSPLAY_DEVICE_LIMIT(maxGeometryTotalOutputComponents));
}

void check_stage(const vk::PhysicalDeviceLimits& limits, const Draw& draw, const glsl::Module& module) {
    const Program& program = *draw.vulkan_bindings().program;
    const auto shader = std::ranges::find(program.source.shaders, module.stage, &ShaderSource::stage);
    const Location where = shader != program.source.shaders.end() ? Location{shader->file} : draw.where;
    const auto inputs = [&](Limit limit) {
        within(where, "the number of input components", module.input_components, limit);
    };
    const auto outputs = [&](Limit limit) {
        within(where, "the number of output components", module.output_components, limit);
    };
    switch (module.stage) {
        case Stage::vertex: return outputs(GSPLAY_DEVICE_LIMIT(maxVertexOutputComponents));
        case Stage::tess_control:
            inputs(GSPLAY_DEVICE_LIMIT(maxTessellationControlPerVertexInputComponents));
            return outputs(GSPLAY_DEVICE_LIMIT(maxTessellationControlPerVertexOutputComponents));
        case Stage::tess_evaluation:
            inputs(GSPLAY_DEVICE_LIMIT(maxTessellationEvaluationInputComponents));
            return outputs(GSPLAY_DEVICE_LIMIT(maxTessellationEvaluationOutputComponents));
        case Stage::geometry:
            inputs(GSPLAY_DEVICE_LIMIT(maxGeometryInputComponents));
            outputs(GSPLAY_DEVICE_LIMIT(maxGeometryOutputComponents));
            return check_geometry(limits, program.interface, module);
        case Stage::fragment: return inputs(GSPLAY_DEVICE_LIMIT(maxFragmentInputComponents));
        case Stage::mesh:
        case Stage::compute: return;
    }
}

void check_resources(const vk::PhysicalDeviceLimits& limits, const Location& where,
                     const PipelineDescription& pipeline) {
    within(where, "the patch size", pipeline.patch_vertices, GSPLAY_DEVICE_LIMIT(maxTessellationPatchSize));
    for (const vk::VertexInputAttributeDescription& input : pipeline.attributes) {
        within(where, "the number of vertex inputs", input.location + 1,
               GSPLAY_DEVICE_LIMIT(maxVertexInputAttributes));
        within(where, "an input's offset in its vertex", input.offset,
               GSPLAY_DEVICE_LIMIT(maxVertexInputAttributeOffset));
    }
    for (const vk::VertexInputBindingDescription& buffer : pipeline.vertex_buffers) {
        within(where, "the number of vertex buffers", buffer.binding + 1,
               GSPLAY_DEVICE_LIMIT(maxVertexInputBindings));
        within(where, "the size of a vertex", buffer.stride,
               GSPLAY_DEVICE_LIMIT(maxVertexInputBindingStride));
    }
    const auto check_set = [&](std::size_t set) {
        within(where, "the number of descriptor sets", set + 1, GSPLAY_DEVICE_LIMIT(maxBoundDescriptorSets));
    };
    if (pipeline.lowered) {
        check_set(pipeline.lowered->set);
        within(where, "the size of the route's push constants", pipeline.lowered->pushed_bytes,
               GSPLAY_DEVICE_LIMIT(maxPushConstantsSize));
    }
    for (const glsl::SamplerLayout& sampler : pipeline.program->samplers) check_set(sampler.set);
    for (const glsl::StorageLayout& block : pipeline.program->storage) check_set(block.set);
    for (const glsl::BlockLayout& block : pipeline.program->blocks) {
        check_set(block.set);
        within(where, fmt::format("the size of the uniform block '{}'", block.name), block.defaults.size(),
               block.push_constant ? GSPLAY_DEVICE_LIMIT(maxPushConstantsSize)
                                   : GSPLAY_DEVICE_LIMIT(maxUniformBufferRange));
    }
}

void add_texture_needs(const Features& features, const TextureBinding& texture, std::vector<Need>& needs) {
    const Sampling& sampling = texture.sampling;
    const auto* const texels = std::get_if<std::shared_ptr<const Texture>>(&texture.source);
    if (texels != nullptr && is_compressed((*texels)->shape.format))
        needs.push_back(GSPLAY_FEATURE(textureCompressionBC, "its compressed texture"));
    if (sampling.anisotropy > 1) needs.push_back(GSPLAY_FEATURE(samplerAnisotropy, "its anisotropy"));
    if (has_custom_border(sampling) || has_swizzled_border(sampling))
        needs.push_back(
            {"customBorderColors", "its border", features.custom_borders, "VK_EXT_custom_border_color"});
    if (has_swizzled_border(sampling))
        needs.push_back({"borderColorSwizzle", "its swizzled border", features.swizzled_borders,
                         "VK_EXT_border_color_swizzle"});
    if (!sampling.seamless)
        needs.push_back({"nonSeamlessCubeMap", "its cube with seams", features.cubes_with_seams,
                         "VK_EXT_non_seamless_cube_map"});
}

/// These are only missing from a device that says so, and no port need switch them on elsewhere.
void add_portability_needs(const Portability& portable, const Draw& draw, const PipelineDescription& pipeline,
                           std::vector<Need>& needs) {
    const Bindings& bindings = draw.vulkan_bindings();
    if (draw.state.polygon_mode == PolygonMode::point)
        needs.push_back({"pointPolygons", "its polygon mode", portable.point_polygons});
    if (pipeline.depth_stencil.front.reference != pipeline.depth_stencil.back.reference)
        needs.push_back({"separateStencilMaskRef", "its stencil state", portable.separate_stencil_masks});
    if (std::ranges::count(pipeline.vertex_buffers, 0U, &vk::VertexInputBindingDescription::stride) > 0)
        needs.push_back({"vertexAttributeAccessBeyondStride", "an input with one value",
                         portable.attributes_beyond_stride});
    if (std::ranges::any_of(bindings.textures,
                            [](const auto& texture) { return texture.sampling.compare.has_value(); }))
        needs.push_back({"mutableComparisonSamplers", "its shadow sampler", portable.comparison_samplers});
    for (const TextureBinding& texture : bindings.textures) {
        if (texture.sampling.view.swizzle != TextureView().swizzle)
            needs.push_back({"imageViewFormatSwizzle", "its swizzle", portable.swizzles});
        if (texture.sampling.lod_bias != 0)
            needs.push_back({"samplerMipLodBias", "its lod_bias", portable.lod_bias});
    }
    if (std::ranges::count(pipeline.program->capabilities, spv::CapabilityInterpolationFunction) > 0)
        needs.push_back(
            {"shaderSampleRateInterpolationFunctions", "its shaders", portable.interpolation_functions});
    if (bindings.program->interface.tessellated.value_or(Primitive::triangles) != Primitive::triangles)
        needs.push_back({"tessellationIsolines and tessellationPointMode", "its shaders",
                         portable.tessellated_lines_and_points});
}

}  // namespace

std::vector<Need> needs_of(const Features& features, const Draw& draw, const Route& route,
                           const PipelineDescription& pipeline) {
    std::vector<Need> needs;
    for (const std::uint32_t capability : route.program->capabilities)
        if (const auto need = need_of(static_cast<spv::Capability>(capability), features, draw))
            needs.push_back(*need);

    for (const TextureBinding& texture : draw.vulkan_bindings().textures)
        add_texture_needs(features, texture, needs);
    if (route.program->log) {
        constexpr std::string_view tracing = "tracing and run-time checks";
        const Instrumentation& how = draw.vulkan_bindings().program->source.instrumentation.value();
        const bool everywhere = how.use == Instrumentation::Use::faults;
        if (everywhere || how.stage == Stage::fragment)
            needs.push_back(GSPLAY_FEATURE(fragmentStoresAndAtomics, tracing));
        if (!route.lowered && (everywhere || how.stage != Stage::fragment))
            needs.push_back(GSPLAY_FEATURE(vertexPipelineStoresAndAtomics, tracing));
    }
    if (pipeline.views > 0) {
        const ProgramInterface& interface = draw.vulkan_bindings().program->interface;
        const VkPhysicalDeviceMultiviewFeatures& offered = features.multiview;
        needs.push_back({"multiview", "its views", offered.multiview == VK_TRUE});
        if (interface.geometry)
            needs.push_back(
                {"multiviewGeometryShader", "its views", offered.multiviewGeometryShader == VK_TRUE});
        if (interface.tessellated)
            needs.push_back(
                {"multiviewTessellationShader", "its views", offered.multiviewTessellationShader == VK_TRUE});
    }

    const DrawState& state = draw.state;
    if (state.polygon_mode != PolygonMode::fill)
        needs.push_back(GSPLAY_FEATURE(fillModeNonSolid, "its polygon mode"));
    if (state.depth_clamp) needs.push_back(GSPLAY_FEATURE(depthClamp, "its depth clamp"));
    if (pipeline.rasteriser.lineWidth != 1) needs.push_back(GSPLAY_FEATURE(wideLines, "its line width"));
    if (route.rasterised == Primitive::points && (state.point_size != 1 || state.program_point_size))
        needs.push_back(GSPLAY_FEATURE(largePoints, "its point size"));
    if (std::ranges::adjacent_find(pipeline.blends, std::not_equal_to()) != pipeline.blends.end())
        needs.push_back(GSPLAY_FEATURE(independentBlend, "its several colours"));

    if (pipeline.viewports > 1) needs.push_back(GSPLAY_FEATURE(multiViewport, "its viewports"));
    if (pipeline.logic_op) needs.push_back(GSPLAY_FEATURE(logicOp, "its logic op"));
    if (pipeline.alpha_to_one) needs.push_back(GSPLAY_FEATURE(alphaToOne, "its alpha_to_one"));
    if (state.blend && state.blend->reads_second_source())
        needs.push_back(GSPLAY_FEATURE(dualSrcBlend, "its second blend source"));

    if (pipeline.line_mode == vk::LineRasterizationModeEXT::eBresenham)
        needs.push_back(
            {"bresenhamLines", "line-rule", features.bresenham_lines, "VK_EXT_line_rasterization"});
    if (pipeline.line_mode == vk::LineRasterizationModeEXT::eRectangular)
        needs.push_back(
            {"rectangularLines", "line-rule", features.rectangular_lines, "VK_EXT_line_rasterization"});
    // Where it can, the last vertex also provokes while capturing, which keeps the order of a strip's
    // corners.
    if (route.conventions.has(Convention::provoking_vertex) &&
        ((route.program->has_flat_varyings && route.rasterised != Primitive::points) ||
         (draw.capture && !route.lowered && features.provoking_vertex_last)))
        needs.push_back({"provokingVertexLast", "provoking-vertex", features.provoking_vertex_last,
                         "VK_EXT_provoking_vertex"});
    // A port's shaders run as they are, so no remapping can stand in for the extension.
    if (pipeline.negative_one_to_one ||
        (draw.vulkan_bindings().program->source.ported && route.conventions.has(Convention::depth_range)))
        needs.push_back(
            {"depthClipControl", "depth-range", features.depth_clip_control, "VK_EXT_depth_clip_control"});
    return needs;
}

void check_support(const Features& features, const vk::PhysicalDeviceLimits& limits, const Draw& draw,
                   const Route& route, const PipelineDescription& pipeline) {
    std::vector<Need> needs = needs_of(features, draw, route, pipeline);
    add_portability_needs(features.portable, draw, pipeline, needs);
    for (const Need& need : needs)
        if (!need.offered)
            refuse(device_lacks, draw.where,
                   fmt::format("{} needs {} for {}, and the device lacks it", draw.name,
                               need.extension.empty() ? need.feature : need.extension, need.purpose));
    for (const glsl::Module& module : route.program->modules) check_stage(limits, draw, module);
    // lavapipe 22 would take minutes to compile a compute shader with more inputs than its geometry stage
    // has.
    if (route.via == Via::compute && features.core.geometryShader)
        within(draw.where, "the number of input components", route.lowered->input_components,
               GSPLAY_DEVICE_LIMIT(maxGeometryInputComponents));
    check_resources(limits, draw.where, pipeline);
    within(draw.where, "the number of views", pipeline.views, {"maxMultiviewViewCount", features.most_views});
    for (const StorageBinding& block : draw.vulkan_bindings().storage)
        within(draw.where, fmt::format("the size of the storage block '{}'", block.name),
               block.words->size() * sizeof(std::uint32_t), GSPLAY_DEVICE_LIMIT(maxStorageBufferRange));
}

void check_viewports(const vk::PhysicalDeviceLimits& limits, const Draw& draw, const Viewports& all) {
    for (const vk::Viewport& viewport : all.viewports) {
        within(draw.where, "the viewport's width", static_cast<std::size_t>(viewport.width),
               GSPLAY_DEVICE_LIMIT(maxViewportDimensions[0]));
        within(draw.where, "the viewport's height", static_cast<std::size_t>(std::abs(viewport.height)),
               GSPLAY_DEVICE_LIMIT(maxViewportDimensions[1]));
        const auto [low, high] =
            std::minmax({viewport.x, viewport.y, viewport.x + viewport.width, viewport.y + viewport.height});
        if (low < limits.viewportBoundsRange[0] || high > limits.viewportBoundsRange[1])
            refuse(device_lacks, draw.where,
                   fmt::format("the viewport of {} leaves the device's viewportBoundsRange of {} to {}",
                               draw.name, limits.viewportBoundsRange[0], limits.viewportBoundsRange[1]));
    }
}

void check_framebuffer(const vk::PhysicalDeviceLimits& limits, const Pass& pass, const TextureShape& shape) {
    const std::string of_pass = " of pass '" + pass.name + "'";
    within({}, "the number of colours" + of_pass, pass.colors.size(),
           GSPLAY_DEVICE_LIMIT(maxColorAttachments));
    within({}, "the width" + of_pass, shape.width, GSPLAY_DEVICE_LIMIT(maxFramebufferWidth));
    within({}, "the height" + of_pass, shape.height, GSPLAY_DEVICE_LIMIT(maxFramebufferHeight));
    within({}, "the number of layers" + of_pass, shape.layers, GSPLAY_DEVICE_LIMIT(maxFramebufferLayers));
}

void check_bindings(const vk::PhysicalDeviceLimits& limits, const SetBindings& sets) {
    using enum vk::DescriptorType;
    for (const Stage stage : {Stage::vertex, Stage::tess_control, Stage::tess_evaluation, Stage::geometry,
                              Stage::fragment, Stage::mesh, Stage::compute}) {
        std::map<vk::DescriptorType, std::size_t> counts;
        for (const auto& set : sets)
            for (const vk::DescriptorSetLayoutBinding& binding : set)
                if (binding.stageFlags & to_vulkan(stage))
                    counts[binding.descriptorType] += binding.descriptorCount;
        within({}, "the number of one stage's uniform blocks, with one for loose uniforms,",
               counts[eUniformBuffer], GSPLAY_DEVICE_LIMIT(maxPerStageDescriptorUniformBuffers));
        within({}, "the number of one stage's storage buffers", counts[eStorageBuffer],
               GSPLAY_DEVICE_LIMIT(maxPerStageDescriptorStorageBuffers));
        within({}, "the number of one stage's samplers", counts[eCombinedImageSampler] + counts[eSampler],
               GSPLAY_DEVICE_LIMIT(maxPerStageDescriptorSamplers));
        within({}, "the number of one stage's textures",
               counts[eCombinedImageSampler] + counts[eSampledImage] + counts[eUniformTexelBuffer],
               GSPLAY_DEVICE_LIMIT(maxPerStageDescriptorSampledImages));
    }
}

}  // namespace gsplay::vulkan
