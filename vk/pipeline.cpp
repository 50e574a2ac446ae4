#include "vk/pipeline.hpp"

#include "vk/support.hpp"

#include <algorithm>

#include "vk/texture.hpp"

namespace gsplay::vulkan {
namespace {

template <typename Value, std::size_t N, typename Enum>
Value pick(const std::array<Value, N>& values, Enum index) {
    return values.at(static_cast<std::size_t>(index));
}

vk::ShaderStageFlagBits stage_bit(Stage stage) {
    using enum vk::ShaderStageFlagBits;
    return pick(std::array{eVertex, eTessellationControl, eTessellationEvaluation, eGeometry, eFragment},
                stage);
}

vk::PrimitiveTopology topology_of(Topology topology) {
    // A line loop arrives as a list.
    using enum vk::PrimitiveTopology;
    return pick(std::array{ePointList, eLineList, eLineStrip, eLineList, eTriangleList, eTriangleStrip,
                           eTriangleFan, eLineListWithAdjacency, eLineStripWithAdjacency,
                           eTriangleListWithAdjacency, eTriangleStripWithAdjacency, ePatchList},
                topology);
}

/// The stages that use a descriptor, so that each stage's limits count only its own.
vk::ShaderStageFlags stages_using(const glsl::Compiled& program, std::uint32_t binding) {
    constexpr std::uint32_t op_decorate = 4U << 16 | 71;
    constexpr std::uint32_t decoration_binding = 33;
    vk::ShaderStageFlags stages;
    for (const glsl::Module& module : program.modules) {
        const std::vector<std::uint32_t>& words = module.spirv;
        for (std::size_t at = 5; at + 3 < words.size(); at += words[at] >> 16)
            if (words[at] == op_decorate && words[at + 2] == decoration_binding && words[at + 3] == binding)
                stages |= stage_bit(module.stage);
    }
    return stages;
}

std::vector<vk::raii::DescriptorSetLayout> make_set_layouts(const Device& device,
                                                            const glsl::Compiled& program) {
    std::vector<std::vector<vk::DescriptorSetLayoutBinding>> sets;
    const auto declare = [&](std::uint32_t set, std::uint32_t binding, std::uint32_t element,
                             vk::DescriptorType type) {
        if (set >= sets.size()) sets.resize(set + 1);
        const auto found = std::ranges::find(sets[set], binding, &vk::DescriptorSetLayoutBinding::binding);
        if (found != sets[set].end())
            found->descriptorCount = std::max(found->descriptorCount, element + 1);
        else
            sets[set].emplace_back(binding, type, element + 1, stages_using(program, binding));
    };
    for (const glsl::BlockLayout& block : program.blocks)
        if (!block.push_constant)
            declare(block.set, block.binding, block.element, vk::DescriptorType::eUniformBuffer);
    for (const glsl::SamplerLayout& sampler : program.samplers)
        declare(sampler.set, sampler.binding, sampler.element, descriptor_type(sampler));

    check_bindings(device.limits, sets);
    std::vector<vk::raii::DescriptorSetLayout> layouts;
    layouts.reserve(sets.size());
    for (const auto& bindings : sets)
        layouts.push_back(device.handle.createDescriptorSetLayout({{}, bindings}));
    return layouts;
}

vk::PipelineRasterizationStateCreateInfo rasteriser_state(const PipelineKey& key) {
    const DrawState& state = key.state;
    using Face = vk::CullModeFlagBits;
    vk::PipelineRasterizationStateCreateInfo info;
    info.depthClampEnable = state.depth_clamp;
    info.rasterizerDiscardEnable = state.discard;
    info.polygonMode =
        pick(std::array{vk::PolygonMode::eFill, vk::PolygonMode::eLine, vk::PolygonMode::ePoint},
             state.polygon_mode);
    info.cullMode = pick(std::array{Face::eNone, Face::eFront, Face::eBack, Face::eFrontAndBack}, state.cull);
    // In OpenGL's row order Vulkan sees the picture upside down, and so every triangle wound the other way.
    const bool clockwise = state.front_is_clockwise != key.conventions.has(Convention::row_order);
    info.frontFace = clockwise ? vk::FrontFace::eClockwise : vk::FrontFace::eCounterClockwise;
    info.depthBiasEnable = state.offset_factor != 0 || state.offset_units != 0;
    info.depthBiasConstantFactor = state.offset_units;
    info.depthBiasSlopeFactor = state.offset_factor;
    info.lineWidth = key.rasterised == Primitive::lines ? state.line_width : 1;
    return info;
}

vk::StencilOpState stencil_state(const StencilFace& face) {
    using enum vk::StencilOp;
    constexpr std::array ops{eKeep,
                             eZero,
                             eReplace,
                             eIncrementAndClamp,
                             eDecrementAndClamp,
                             eInvert,
                             eIncrementAndWrap,
                             eDecrementAndWrap};
    return {pick(ops, face.fail),  pick(ops, face.pass), pick(ops, face.depth_fail),
            compare_op(face.test), face.read_mask,       face.write_mask,
            face.reference};
}

vk::PipelineDepthStencilStateCreateInfo depth_stencil_state(const DrawState& state) {
    const Stencil stencil = state.stencil.value_or(Stencil{});
    return {{},
            state.depth_test,
            state.depth_test && state.depth_write,
            compare_op(state.depth_function),
            VK_FALSE,
            state.stencil.has_value(),
            stencil_state(stencil.front),
            stencil_state(stencil.back)};
}

vk::PipelineColorBlendAttachmentState blend_state(const PipelineKey& key, std::uint32_t color) {
    const bool written = std::ranges::any_of(key.program->outputs, [&](const glsl::LocationLayout& output) {
        return color >= output.location && color < output.location + output.type.elements();
    });
    if (!written) return {};

    using enum vk::BlendFactor;
    constexpr std::array factors{eZero,     eOne,
                                 eSrcColor, eOneMinusSrcColor,
                                 eDstColor, eOneMinusDstColor,
                                 eSrcAlpha, eOneMinusSrcAlpha,
                                 eDstAlpha, eOneMinusDstAlpha};
    constexpr std::array ops{vk::BlendOp::eAdd, vk::BlendOp::eSubtract, vk::BlendOp::eReverseSubtract,
                             vk::BlendOp::eMin, vk::BlendOp::eMax};
    const Blend blend = key.state.blend.value_or(Blend{});
    std::uint32_t mask = 0;
    for (std::size_t channel = 0; channel < 4; ++channel)
        mask |= key.state.color_mask.at(channel) ? 1U << channel : 0;
    return {key.state.blend && !is_integer(key.colors[color]),
            pick(factors, blend.source),
            pick(factors, blend.destination),
            pick(ops, blend.op),
            pick(factors, blend.source_alpha),
            pick(factors, blend.destination_alpha),
            pick(ops, blend.op),
            vk::ColorComponentFlags(mask)};
}

/// The fixed-function state, with the conventions that are state chained to it.
struct FixedState {
    FixedState(const Features& features, const PipelineKey& key)
        : input({}, key.vertices.bindings, key.vertices.attributes),
          assembly({}, topology_of(key.vertices.topology), key.vertices.restart),
          tessellation({}, key.vertices.patch_vertices),
          rasteriser(rasteriser_state(key)),
          multisample({}, static_cast<vk::SampleCountFlagBits>(key.samples)),
          depth_stencil(depth_stencil_state(key.state)) {
        for (std::uint32_t color = 0; color < key.colors.size(); ++color)
            blends.push_back(blend_state(key, color));
        blend.setAttachments(blends);

        const auto chain = [](auto& state, auto& extension) {
            extension.pNext = std::exchange(state.pNext, &extension);
        };
        const Conventions conventions = key.conventions;
        if (conventions.has(Convention::depth_range) && features.depth_clip_control)
            chain(viewport, depth_range);
        if (conventions.has(Convention::provoking_vertex) && features.provoking_vertex_last)
            chain(rasteriser, provoking);
        if (conventions.has(Convention::tess_origin)) chain(tessellation, origin);
        if (conventions.has(Convention::line_rule) && key.rasterised == Primitive::lines &&
            !key.state.discard && (key.samples == 1 || features.rectangular_lines)) {
            // Multisampled, the default mode draws rectangles too, or parallelograms that are close to them.
            lines.lineRasterizationMode = key.samples > 1 ? vk::LineRasterizationModeEXT::eRectangular
                                                          : vk::LineRasterizationModeEXT::eBresenham;
            chain(rasteriser, lines);
        }
    }

    vk::PipelineVertexInputStateCreateInfo input;
    vk::PipelineInputAssemblyStateCreateInfo assembly;
    vk::PipelineTessellationStateCreateInfo tessellation;
    vk::PipelineViewportStateCreateInfo viewport{{}, 1, nullptr, 1, nullptr};
    vk::PipelineRasterizationStateCreateInfo rasteriser;
    vk::PipelineMultisampleStateCreateInfo multisample;
    vk::PipelineDepthStencilStateCreateInfo depth_stencil;
    std::vector<vk::PipelineColorBlendAttachmentState> blends;
    vk::PipelineColorBlendStateCreateInfo blend;

    vk::PipelineViewportDepthClipControlCreateInfoEXT depth_range{VK_TRUE};
    vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{
        vk::ProvokingVertexModeEXT::eLastVertex};
    vk::PipelineRasterizationLineStateCreateInfoEXT lines;
    vk::PipelineTessellationDomainOriginStateCreateInfo origin{vk::TessellationDomainOrigin::eLowerLeft};
};

}  // namespace

std::size_t PipelineKeyHash::operator()(const PipelineKey& key) const {
    const std::hash<float> hash;
    return std::hash<const void*>()(key.program.get()) ^ hash(key.state.line_width) ^
           hash(key.state.offset_units) * 3;
}

vk::DescriptorType descriptor_type(const glsl::SamplerLayout& sampler) {
    using enum vk::DescriptorType;
    return pick(std::array{eCombinedImageSampler, eSampledImage, eSampler, eUniformTexelBuffer},
                sampler.descriptor);
}

Pipeline::Pipeline(const Device& device, const PipelineKey& key, vk::RenderPass pass)
    : set_layouts(make_set_layouts(device, *key.program)) {
    for (const Format color : key.colors)
        if (key.state.blend && !is_integer(color) &&
            !(device.physical.getFormatProperties(format_of(color)).optimalTilingFeatures &
              vk::FormatFeatureFlagBits::eColorAttachmentBlend))
            refuse(device_lacks, {}, "the Vulkan device cannot blend in " + vk::to_string(format_of(color)));
    std::vector<vk::raii::ShaderModule> modules;
    std::vector<vk::PipelineShaderStageCreateInfo> shaders;
    for (const glsl::Module& module : key.program->modules) {
        if (module.stage == Stage::fragment && key.state.discard) continue;
        modules.push_back(device.handle.createShaderModule({{}, module.spirv}));
        shaders.emplace_back(vk::PipelineShaderStageCreateFlags{}, stage_bit(module.stage), *modules.back(),
                             module.entry_point.c_str());
        stages |= stage_bit(module.stage);
    }

    std::vector<vk::DescriptorSetLayout> sets;
    sets.reserve(set_layouts.size());
    for (const auto& set : set_layouts) sets.push_back(*set);
    std::size_t pushed = 0;
    for (const glsl::BlockLayout& block : key.program->blocks)
        if (block.push_constant) pushed = std::max(pushed, block.defaults.size());
    const vk::PushConstantRange range(stages, 0, static_cast<std::uint32_t>(pushed));
    layout = device.handle.createPipelineLayout(vk::PipelineLayoutCreateInfo({}, sets)
                                                    .setPushConstantRangeCount(pushed > 0 ? 1 : 0)
                                                    .setPPushConstantRanges(&range));

    const FixedState state(device.features, key);
    constexpr std::array changing{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, changing);
    handle = device.handle.createGraphicsPipeline(
        nullptr, {{},
                  shaders,
                  &state.input,
                  &state.assembly,
                  key.vertices.patch_vertices > 0 ? &state.tessellation : nullptr,
                  &state.viewport,
                  &state.rasteriser,
                  &state.multisample,
                  &state.depth_stencil,
                  &state.blend,
                  &dynamic,
                  *layout,
                  pass});
}

}  // namespace gsplay::vulkan
