#include "vk/support.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp>

namespace gsplay::vulkan {
namespace {

void within(const Location& where, std::string_view what, std::size_t value, std::uint32_t limit,
            std::string_view name) {
    if (value > limit)
        refuse(device_lacks, where,
               fmt::format("{} is {}, and the device's {} is {}", what, value, name, limit));
}

class SupportCheck {
public:
    SupportCheck(const Features& features, const vk::PhysicalDeviceLimits& limits, const Draw& draw,
                 const PipelineKey& key)
        : features_(features),
          limits_(limits),
          draw_(draw),
          key_(key),
          program_(*draw.vulkan_bindings().program) {}

    void capabilities() const {
        struct Need {
            std::uint32_t capability;  ///< Its number in SPIR-V.
            bool offered;
            const char* feature;
        };
        const VkPhysicalDeviceFeatures& core = features_.core;
#define GSPLAY_FEATURE(name) core.name == VK_TRUE, #name
#define GSPLAY_EXTENSION(name) features_.extensions.contains(name), name
        const std::initializer_list<Need> needs{
            {3, GSPLAY_FEATURE(tessellationShader)},
            {10, GSPLAY_FEATURE(shaderFloat64)},
            {11, GSPLAY_FEATURE(shaderInt64)},
            {22, GSPLAY_FEATURE(shaderInt16)},
            {23, GSPLAY_FEATURE(shaderTessellationAndGeometryPointSize)},
            {24, GSPLAY_FEATURE(shaderTessellationAndGeometryPointSize)},
            {25, GSPLAY_FEATURE(shaderImageGatherExtended)},
            {28, GSPLAY_FEATURE(shaderUniformBufferArrayDynamicIndexing)},
            {29, GSPLAY_FEATURE(shaderSampledImageArrayDynamicIndexing)},
            {32, GSPLAY_FEATURE(shaderClipDistance)},
            {33, GSPLAY_FEATURE(shaderCullDistance)},
            {35, GSPLAY_FEATURE(sampleRateShading)},
            {45, GSPLAY_FEATURE(imageCubeArray)},
            {52, GSPLAY_FEATURE(sampleRateShading)},
            {53, features_.transform_feedback, "VK_EXT_transform_feedback"},
            {54, features_.transform_feedback, "VK_EXT_transform_feedback"},
            {57, GSPLAY_FEATURE(multiViewport)},
            {4427, features_.draw_parameters, "shaderDrawParameters"},
            {spv::CapabilityShaderViewportIndexLayerEXT,
             GSPLAY_EXTENSION("VK_EXT_shader_viewport_index_layer")},
            {spv::CapabilityStencilExportEXT, GSPLAY_EXTENSION("VK_EXT_shader_stencil_export")},
            {spv::CapabilitySubgroupBallotKHR, GSPLAY_EXTENSION("VK_EXT_shader_subgroup_ballot")},
            {spv::CapabilitySubgroupVoteKHR, GSPLAY_EXTENSION("VK_EXT_shader_subgroup_vote")},
            {spv::CapabilitySampleMaskPostDepthCoverage, GSPLAY_EXTENSION("VK_EXT_post_depth_coverage")},
            {spv::CapabilityShaderClockKHR, GSPLAY_EXTENSION("VK_KHR_shader_clock")},
            {spv::CapabilityDemoteToHelperInvocationEXT,
             GSPLAY_EXTENSION("VK_EXT_shader_demote_to_helper_invocation")},
        };
        // Those that every device with geometry shaders has.
        constexpr std::array<std::uint32_t, 10> universal{0, 1, 2, 40, 43, 44, 46, 47, 50, 51};
        for (const std::uint32_t capability : key_.program->capabilities) {
            const Need* const need = std::ranges::find(needs, capability, &Need::capability);
            if (need != needs.end())
                feature(need->offered, "its shaders", need->feature);
            else if (std::ranges::find(universal, capability) == universal.end())
                refuse("unsupported", draw_.where,
                       fmt::format("{} uses SPIR-V capability {}, which gsplay does not switch on",
                                   draw_.name, capability));
        }
    }

    void state() const {
        const DrawState& state = key_.state;
        const VkPhysicalDeviceFeatures& core = features_.core;
        const bool lines = key_.rasterised == Primitive::lines && !state.discard;
        if (state.polygon_mode != PolygonMode::fill)
            feature(core.fillModeNonSolid, "its polygon mode", "fillModeNonSolid");
        if (state.depth_clamp) feature(core.depthClamp, "its depth clamp", "depthClamp");
        if (lines && state.line_width != 1) feature(core.wideLines, "its line width", "wideLines");
        if (key_.rasterised == Primitive::points && (state.point_size != 1 || state.program_point_size))
            feature(core.largePoints, "its point size", "largePoints");
        if (key_.colors.size() > 1) feature(core.independentBlend, "its several colours", "independentBlend");
        if (draw_.count_from)
            feature(features_.transform_feedback_draw, "its captured vertices", "transformFeedbackDraw");

        if (lines && key_.samples == 1 && key_.conventions.has(Convention::line_rule))
            feature(features_.bresenham_lines, "line-rule", "VK_EXT_line_rasterization");
        if (key_.program->has_flat_varyings && key_.rasterised != Primitive::points &&
            key_.conventions.has(Convention::provoking_vertex))
            feature(features_.provoking_vertex_last, "provoking-vertex", "VK_EXT_provoking_vertex");
        if (program_.source.ported && key_.conventions.has(Convention::depth_range))
            feature(features_.depth_clip_control, "depth-range", "VK_EXT_depth_clip_control");
    }

#define GSPLAY_DEVICE_LIMIT(name) limits_.name, #name

    void stages() const {
        for (const glsl::Module& module : key_.program->modules) {
            const auto shader =
                std::ranges::find(program_.source.shaders, module.stage, &ShaderSource::stage);
            const Location where =
                shader != program_.source.shaders.end() ? Location{shader->file} : draw_.where;
            const auto inputs = [&](std::uint32_t limit, const char* name) {
                within(where, "the number of input components", module.input_components, limit, name);
            };
            const auto outputs = [&](std::uint32_t limit, const char* name) {
                within(where, "the number of output components", module.output_components, limit, name);
            };
            switch (module.stage) {
                case Stage::vertex:
                    outputs(GSPLAY_DEVICE_LIMIT(maxVertexOutputComponents));
                    break;
                case Stage::tess_control:
                    inputs(GSPLAY_DEVICE_LIMIT(maxTessellationControlPerVertexInputComponents));
                    outputs(GSPLAY_DEVICE_LIMIT(maxTessellationControlPerVertexOutputComponents));
                    break;
                case Stage::tess_evaluation:
                    inputs(GSPLAY_DEVICE_LIMIT(maxTessellationEvaluationInputComponents));
                    outputs(GSPLAY_DEVICE_LIMIT(maxTessellationEvaluationOutputComponents));
                    break;
                case Stage::geometry:
                    inputs(GSPLAY_DEVICE_LIMIT(maxGeometryInputComponents));
                    outputs(GSPLAY_DEVICE_LIMIT(maxGeometryOutputComponents));
                    geometry(program_.interface.geometry.value());
                    within(program_.interface.geometry->output_where,
                           "max_vertices times the components of a vertex, with its built-in outputs,",
                           std::size_t{module.output_vertices} * module.output_components,
                           GSPLAY_DEVICE_LIMIT(maxGeometryTotalOutputComponents));
                    break;
                case Stage::fragment:
                    inputs(GSPLAY_DEVICE_LIMIT(maxFragmentInputComponents));
                    break;
            }
        }
    }

    void resources() const {
        const Location& where = draw_.where;
        within(where, "the patch size", key_.vertices.patch_vertices,
               GSPLAY_DEVICE_LIMIT(maxTessellationPatchSize));
        for (const vk::VertexInputAttributeDescription& input : key_.vertices.attributes) {
            within(where, "the number of vertex inputs", input.location + 1,
                   GSPLAY_DEVICE_LIMIT(maxVertexInputAttributes));
            within(where, "an input's offset in its vertex", input.offset,
                   GSPLAY_DEVICE_LIMIT(maxVertexInputAttributeOffset));
        }
        for (const vk::VertexInputBindingDescription& buffer : key_.vertices.bindings) {
            within(where, "the number of vertex buffers", buffer.binding + 1,
                   GSPLAY_DEVICE_LIMIT(maxVertexInputBindings));
            within(where, "the size of a vertex", buffer.stride,
                   GSPLAY_DEVICE_LIMIT(maxVertexInputBindingStride));
        }
        for (const glsl::SamplerLayout& sampler : key_.program->samplers)
            within(where, "the number of descriptor sets", sampler.set + std::size_t{1},
                   GSPLAY_DEVICE_LIMIT(maxBoundDescriptorSets));
        for (const glsl::BlockLayout& block : key_.program->blocks) {
            const std::string size = fmt::format("the size of the uniform block '{}'", block.name);
            within(where, "the number of descriptor sets", block.set + std::size_t{1},
                   GSPLAY_DEVICE_LIMIT(maxBoundDescriptorSets));
            if (block.push_constant)
                within(where, size, block.defaults.size(), GSPLAY_DEVICE_LIMIT(maxPushConstantsSize));
            else
                within(where, size, block.defaults.size(), GSPLAY_DEVICE_LIMIT(maxUniformBufferRange));
        }
    }

private:
    void geometry(const GeometryLayout& layout) const {
        within(layout.output_where, "max_vertices", layout.max_vertices,
               GSPLAY_DEVICE_LIMIT(maxGeometryOutputVertices));
        within(layout.input_where, "invocations", layout.invocations,
               GSPLAY_DEVICE_LIMIT(maxGeometryShaderInvocations));
        int components = 4;
        for (const Varying& output : program_.interface.find(Stage::geometry)->outputs)
            if (output.used) components += output.type.words();
        within(layout.output_where,
               fmt::format("max_vertices times the {} components of a vertex", components),
               static_cast<std::size_t>(components) * layout.max_vertices,
               GSPLAY_DEVICE_LIMIT(maxGeometryTotalOutputComponents));
    }

    void feature(bool offered, std::string_view purpose, std::string_view name) const {
        if (!offered)
            refuse(device_lacks, draw_.where,
                   fmt::format("{} needs {} for {}, and the device lacks it", draw_.name, name, purpose));
    }

    const Features& features_;
    const vk::PhysicalDeviceLimits& limits_;
    const Draw& draw_;
    const PipelineKey& key_;
    const Program& program_;
};

}  // namespace

void check_support(const Features& features, const vk::PhysicalDeviceLimits& limits, const Draw& draw,
                   const PipelineKey& key) {
    const SupportCheck check(features, limits, draw, key);
    check.capabilities();
    check.state();
    check.stages();
    check.resources();
}

void check_framebuffer(const vk::PhysicalDeviceLimits& limits, const Pass& pass, const TextureShape& shape) {
    const auto of_pass = [&](const char* what, std::size_t value, std::uint32_t limit, const char* name) {
        within({}, fmt::format("the {} of pass '{}'", what, pass.name), value, limit, name);
    };
    of_pass("number of colours", pass.colors.size(), limits.maxColorAttachments, "maxColorAttachments");
    of_pass("width", shape.width, limits.maxFramebufferWidth, "maxFramebufferWidth");
    of_pass("height", shape.height, limits.maxFramebufferHeight, "maxFramebufferHeight");
    of_pass("number of layers", shape.layers, limits.maxFramebufferLayers, "maxFramebufferLayers");
}

void check_bindings(const vk::PhysicalDeviceLimits& limits,
                    const std::vector<std::vector<vk::DescriptorSetLayoutBinding>>& sets) {
    for (std::uint32_t stage = VK_SHADER_STAGE_VERTEX_BIT; stage <= VK_SHADER_STAGE_FRAGMENT_BIT;
         stage *= 2) {
        std::map<vk::DescriptorType, std::size_t> counts;
        for (const auto& set : sets)
            for (const vk::DescriptorSetLayoutBinding& binding : set)
                if (binding.stageFlags & vk::ShaderStageFlags(stage))
                    counts[binding.descriptorType] += binding.descriptorCount;
        within({}, "the number of one stage's uniform blocks, with one for loose uniforms,",
               counts[vk::DescriptorType::eUniformBuffer], limits.maxPerStageDescriptorUniformBuffers,
               "maxPerStageDescriptorUniformBuffers");
        within({}, "the number of one stage's samplers",
               counts[vk::DescriptorType::eCombinedImageSampler] + counts[vk::DescriptorType::eSampler],
               limits.maxPerStageDescriptorSamplers, "maxPerStageDescriptorSamplers");
        within({}, "the number of one stage's textures",
               counts[vk::DescriptorType::eCombinedImageSampler] + counts[vk::DescriptorType::eSampledImage] +
                   counts[vk::DescriptorType::eUniformTexelBuffer],
               limits.maxPerStageDescriptorSampledImages, "maxPerStageDescriptorSampledImages");
    }
}

}  // namespace gsplay::vulkan
