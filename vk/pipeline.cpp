// glLinkProgram joins shaders, and the driver compiles them again whenever the state calls for it. A Vulkan
// pipeline is shaders and state compiled together, once, with a layout that lists every resource that they
// use.

#include "vk/pipeline.hpp"

#include <algorithm>

#include "vk/support.hpp"

namespace gsplay::vulkan {
namespace {

/// The storage buffers of lowered shaders.
std::vector<vk::DescriptorSetLayoutBinding> route_bindings(vk::ShaderStageFlags stages) {
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    for (std::uint32_t binding = 0; binding < glsl::route_buffer_count; ++binding)
        bindings.push_back({.binding = binding,
                            .descriptorType = vk::DescriptorType::eStorageBuffer,
                            .descriptorCount = 1,
                            .stageFlags = stages & ~vk::ShaderStageFlagBits::eFragment});
    return bindings;
}

vk::raii::Pipeline make_pipeline(const Device& device, const PipelineDescription& wanted,
                                 const std::vector<vk::PipelineShaderStageCreateInfo>& shaders,
                                 vk::PipelineLayout layout, vk::RenderPass pass) {
    const auto input = vk::PipelineVertexInputStateCreateInfo()
                           .setVertexBindingDescriptions(wanted.vertex_buffers)
                           .setVertexAttributeDescriptions(wanted.attributes);
    const vk::PipelineTessellationDomainOriginStateCreateInfo origin{.domainOrigin = wanted.domain_origin};
    const vk::PipelineTessellationStateCreateInfo tessellation{.pNext = &origin,
                                                               .patchControlPoints = wanted.patch_vertices};
    vk::PipelineViewportStateCreateInfo viewport{.viewportCount = wanted.viewports,
                                                 .scissorCount = wanted.viewports};
    vk::PipelineRasterizationStateCreateInfo rasteriser = wanted.rasteriser;
    const vk::PipelineMultisampleStateCreateInfo multisample{
        .rasterizationSamples = wanted.samples,
        .pSampleMask = &wanted.sample_mask,
        .alphaToCoverageEnable = wanted.alpha_to_coverage,
        .alphaToOneEnable = wanted.alpha_to_one};
    const auto blend =
        vk::PipelineColorBlendStateCreateInfo{.logicOpEnable = wanted.logic_op.has_value(),
                                              .logicOp = wanted.logic_op.value_or(vk::LogicOp::eCopy)}
            .setAttachments(wanted.blends)
            .setBlendConstants(wanted.blend_constants);
    constexpr std::array left_open{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const auto dynamic = vk::PipelineDynamicStateCreateInfo().setDynamicStates(left_open);

    // An extension adds its state to a chain that starts at the `pNext` of the state that it changes.
    vk::PipelineViewportDepthClipControlCreateInfoEXT depth_range{.negativeOneToOne = VK_TRUE};
    vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{.provokingVertexMode =
                                                                             wanted.provoking_vertex};
    vk::PipelineRasterizationLineStateCreateInfoEXT lines{.lineRasterizationMode = wanted.line_mode};
    const auto chain = [](auto& state, auto& extension) {
        extension.pNext = std::exchange(state.pNext, &extension);
    };
    if (wanted.negative_one_to_one) chain(viewport, depth_range);
    if (wanted.provoking_vertex != vk::ProvokingVertexModeEXT::eFirstVertex) chain(rasteriser, provoking);
    if (wanted.line_mode != vk::LineRasterizationModeEXT::eDefault) chain(rasteriser, lines);

    return device.handle.createGraphicsPipeline(
        nullptr, {.stageCount = u32(shaders.size()),
                  .pStages = shaders.data(),
                  .pVertexInputState = &input,
                  .pInputAssemblyState = &wanted.assembly,
                  .pTessellationState = wanted.patch_vertices > 0 ? &tessellation : nullptr,
                  .pViewportState = &viewport,
                  .pRasterizationState = &rasteriser,
                  .pMultisampleState = &multisample,
                  .pDepthStencilState = &wanted.depth_stencil,
                  .pColorBlendState = &blend,
                  .pDynamicState = &dynamic,
                  .layout = layout,
                  .renderPass = pass});
}

}  // namespace

std::size_t PipelineHash::operator()(const PipelineDescription& description) const {
    const std::hash<float> hash;
    return std::hash<const void*>()(description.program.get()) ^ hash(description.rasteriser.lineWidth) ^
           hash(description.rasteriser.depthBiasConstantFactor) * 3 ^
           hash(description.blend_constants[0]) * 5;
}

Pipeline::Pipeline(const Device& device, const PipelineDescription& description, vk::RenderPass pass) {
    for (std::size_t color = 0; color < description.colors.size(); ++color)
        if (description.blends[color].blendEnable)
            device.require(description.colors[color], vk::FormatFeatureFlagBits::eColorAttachmentBlend,
                           "blend in");

    const glsl::Compiled& program = *description.program;
    std::vector<vk::raii::ShaderModule> modules;
    std::vector<vk::PipelineShaderStageCreateInfo> shaders;
    for (const glsl::Module& module : program.modules) {
        if (module.stage == Stage::fragment && description.rasteriser.rasterizerDiscardEnable) continue;
        modules.push_back(
            device.handle.createShaderModule(vk::ShaderModuleCreateInfo().setCode(module.spirv)));
        shaders.push_back({.stage = to_vulkan(module.stage),
                           .module = *modules.back(),
                           .pName = module.entry_point.c_str()});
        stages |= to_vulkan(module.stage);
    }

    SetBindings sets = describe_bindings(program);
    if (description.lowered) sets.push_back(route_bindings(stages));
    check_bindings(device.limits, sets);
    for (const auto& bindings : sets) {
        owned_set_layouts.push_back(device.handle.createDescriptorSetLayout(
            vk::DescriptorSetLayoutCreateInfo().setBindings(bindings)));
        set_layouts.push_back(*owned_set_layouts.back());
    }
    vk::PushConstantRange pushed{.stageFlags = stages,
                                 .size = description.lowered ? description.lowered->pushed_bytes : 0};
    for (const glsl::BlockLayout& block : program.blocks)
        if (block.push_constant) pushed.size = std::max(pushed.size, u32(block.defaults.size()));
    layout = device.handle.createPipelineLayout({.setLayoutCount = u32(set_layouts.size()),
                                                 .pSetLayouts = set_layouts.data(),
                                                 .pushConstantRangeCount = pushed.size > 0 ? 1U : 0U,
                                                 .pPushConstantRanges = &pushed});
    if (description.lowered) {
        route_set_layout = std::move(owned_set_layouts.back());
        set_layouts.pop_back();
    }
    for (; shaders.front().stage == vk::ShaderStageFlagBits::eCompute; shaders.erase(shaders.begin()))
        kernels.push_back(
            device.handle.createComputePipeline(nullptr, {.stage = shaders.front(), .layout = *layout}));
    handle = make_pipeline(device, description, shaders, *layout, pass);
}

void set_viewports(const vk::raii::CommandBuffer& commands, const Viewports& viewports) {
    commands.setViewport(0, viewports.viewports);
    commands.setScissor(0, viewports.scissors);
}

void set_viewport_and_scissor(const vk::raii::CommandBuffer& commands, vk::Extent2D target) {
    set_viewports(commands, {{{.width = static_cast<float>(target.width),
                               .height = static_cast<float>(target.height),
                               .maxDepth = 1}},
                             {{.extent = target}}});
}

}  // namespace gsplay::vulkan
