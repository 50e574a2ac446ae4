#include "pipeline.hpp"

#include "memory.hpp"

namespace {

Owned<VkShaderModule> load_shader(const Device& device, const char* file) {
    const std::vector<char> code = read_file(file);
    return device.make(vkCreateShaderModule, vkDestroyShaderModule,
                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                        .codeSize = code.size(),
                        .pCode = reinterpret_cast<const uint32_t*>(code.data())});
}

Owned<VkPipeline> make_pipeline(const Device& device, const Pipeline& pipeline, VkPipelineLayout layout,
                                VkRenderPass pass, VkSampleCountFlagBits samples) {
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<uint32_t> values;
    for (const Constant& constant : pipeline.constants) {
        entries.push_back({constant.id, uint32_t(values.size() * sizeof(uint32_t)), sizeof(uint32_t)});
        values.push_back(constant.bits);
    }
    const VkSpecializationInfo constants{.mapEntryCount = uint32_t(entries.size()),
                                         .pMapEntries = entries.data(),
                                         .dataSize = values.size() * sizeof(uint32_t),
                                         .pData = values.data()};
    std::vector<Owned<VkShaderModule>> modules;
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const Shader& shader : pipeline.program->shaders) {
        if ((shader.stage == VK_SHADER_STAGE_COMPUTE_BIT) != (pass == VK_NULL_HANDLE)) continue;
        if (shader.stage == VK_SHADER_STAGE_FRAGMENT_BIT && pipeline.rasterization.rasterizerDiscardEnable)
            continue;
        stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                          .stage = shader.stage,
                          .module = modules.emplace_back(load_shader(device, shader.file)),
                          .pName = shader.entry_point,
                          .pSpecializationInfo = &constants});
    }

    VkPipeline made = VK_NULL_HANDLE;
    if (pass == VK_NULL_HANDLE) {
        const VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.at(0), .layout = layout};
        check(vkCreateComputePipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &made),
              "making a pipeline");
        return {device.handle, made, vkDestroyPipeline};
    }

    const VkPipelineVertexInputStateCreateInfo vertex_input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = uint32_t(pipeline.bindings.size()),
        .pVertexBindingDescriptions = pipeline.bindings.data(),
        .vertexAttributeDescriptionCount = uint32_t(pipeline.attributes.size()),
        .pVertexAttributeDescriptions = pipeline.attributes.data()};
    VkPipelineInputAssemblyStateCreateInfo input_assembly = pipeline.inputAssembly;
    input_assembly.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO;
    const VkPipelineTessellationDomainOriginStateCreateInfo origin{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
        .domainOrigin = pipeline.domainOrigin};
    const VkPipelineTessellationStateCreateInfo tessellation{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .pNext = &origin,
        .patchControlPoints = pipeline.patchControlPoints};
    VkPipelineViewportStateCreateInfo viewport{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                               .viewportCount = pipeline.viewportCount,
                                               .scissorCount = pipeline.viewportCount};
    VkPipelineRasterizationStateCreateInfo rasterization = pipeline.rasterization;
    rasterization.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO;
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = samples,
        .pSampleMask = &pipeline.sampleMask,
        .alphaToCoverageEnable = pipeline.alphaToCoverageEnable,
        .alphaToOneEnable = pipeline.alphaToOneEnable};
    VkPipelineDepthStencilStateCreateInfo depth_stencil = pipeline.depthStencil;
    depth_stencil.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    const auto [red, green, blue, alpha] = pipeline.blendConstants;
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .logicOpEnable = pipeline.logicOp.has_value(),
        .logicOp = pipeline.logicOp.value_or(VK_LOGIC_OP_COPY),
        .attachmentCount = uint32_t(pipeline.colorBlend.size()),
        .pAttachments = pipeline.colorBlend.data(),
        .blendConstants = {red, green, blue, alpha}};
    // These two are set while recording, so that a pipeline outlives a resize.
    const VkDynamicState changing[]{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = changing};

    VkPipelineViewportDepthClipControlCreateInfoEXT depth_range{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
        .negativeOneToOne = VK_TRUE};
    VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        .provokingVertexMode = pipeline.provokingVertexMode};
    VkPipelineRasterizationLineStateCreateInfoEXT lines{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
        .lineRasterizationMode = pipeline.lineRasterizationMode};
    if (pipeline.negativeOneToOne) chain(viewport, depth_range);
    if (pipeline.provokingVertexMode != VK_PROVOKING_VERTEX_MODE_FIRST_VERTEX_EXT)
        chain(rasterization, provoking);
    if (pipeline.lineRasterizationMode != VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT) chain(rasterization, lines);

    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = uint32_t(stages.size()),
        .pStages = stages.data(),
        .pVertexInputState = &vertex_input,
        .pInputAssemblyState = &input_assembly,
        .pTessellationState = pipeline.patchControlPoints > 0 ? &tessellation : nullptr,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth_stencil,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = layout,
        .renderPass = pass};
    check(vkCreateGraphicsPipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &made),
          "making a pipeline");
    return {device.handle, made, vkDestroyPipeline};
}

}  // namespace

Owned<VkRenderPass> make_render_pass(const Device& device, const Pass& pass) {
    std::vector<VkAttachmentDescription> attachments;
    std::vector<VkAttachmentReference> colors;
    VkAttachmentReference depth{.attachment = VK_ATTACHMENT_UNUSED};
    for (const Attachment& attachment : pass.attachments) {
        const auto index = uint32_t(attachments.size());
        attachments.push_back({.format = attachment.image->format,
                               .samples = attachment.image->samples,
                               .loadOp = attachment.loadOp,
                               .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                               .stencilLoadOp = attachment.stencilLoadOp,
                               .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
                               .initialLayout = resting_layout,
                               .finalLayout = resting_layout});
        if (aspects_of(attachment.image->format) == VK_IMAGE_ASPECT_COLOR_BIT)
            colors.push_back({index, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL});
        else
            depth = {index, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    }
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = uint32_t(colors.size()),
                                       .pColorAttachments = colors.data(),
                                       .pDepthStencilAttachment = &depth};

    // As in OpenGL, a pass sees all that was written before it, and all that comes later sees what it writes.
    const VkAccessFlags writes = VK_ACCESS_MEMORY_WRITE_BIT;
    const VkAccessFlags all = writes | VK_ACCESS_MEMORY_READ_BIT;
    const VkSubpassDependency dependencies[]{{VK_SUBPASS_EXTERNAL, 0, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                              VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, writes, all},
                                             {0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, writes, all}};
    const VkRenderPassMultiviewCreateInfo views{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                                .subpassCount = 1,
                                                .pViewMasks = &pass.viewMask};
    return device.make(vkCreateRenderPass, vkDestroyRenderPass,
                       {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                        .pNext = pass.viewMask != 0 ? &views : nullptr,
                        .attachmentCount = uint32_t(attachments.size()),
                        .pAttachments = attachments.data(),
                        .subpassCount = 1,
                        .pSubpasses = &subpass,
                        .dependencyCount = 2,
                        .pDependencies = dependencies});
}

DevicePipeline::DevicePipeline(const Device& device, const Pipeline& pipeline, VkRenderPass pass,
                               VkSampleCountFlagBits samples) {
    const Program& program = *pipeline.program;
    for (const auto& bindings : program.sets)
        set_layouts.push_back(device.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = uint32_t(bindings.size()),
                                           .pBindings = bindings.data()}));
    const std::vector<VkDescriptorSetLayout> sets(set_layouts.begin(), set_layouts.end());
    layout = device.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .setLayoutCount = uint32_t(sets.size()),
                          .pSetLayouts = sets.data(),
                          .pushConstantRangeCount = program.push_constants.size > 0 ? 1U : 0U,
                          .pPushConstantRanges = &program.push_constants});
    handle = make_pipeline(device, pipeline, layout, pass, samples);
}
