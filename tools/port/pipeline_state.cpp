#include "tools/port/pipeline_state.hpp"

#include <algorithm>
#include <cctype>

namespace gsplay::inspection {
namespace {

Json stencil_json(const vk::StencilOpState& face) {
    return {{"failOp", constant("VK_STENCIL_OP", face.failOp)},
            {"passOp", constant("VK_STENCIL_OP", face.passOp)},
            {"depthFailOp", constant("VK_STENCIL_OP", face.depthFailOp)},
            {"compareOp", constant("VK_COMPARE_OP", face.compareOp)},
            {"compareMask", face.compareMask},
            {"writeMask", face.writeMask},
            {"reference", face.reference}};
}

Json depth_stencil_json(const vk::PipelineDepthStencilStateCreateInfo& state) {
    Json json{{"depthTestEnable", state.depthTestEnable == VK_TRUE},
              {"depthWriteEnable", state.depthWriteEnable == VK_TRUE},
              {"depthCompareOp", constant("VK_COMPARE_OP", state.depthCompareOp)},
              {"stencilTestEnable", state.stencilTestEnable == VK_TRUE}};
    if (state.stencilTestEnable)
        json.update({{"front", stencil_json(state.front)}, {"back", stencil_json(state.back)}});
    return json;
}

Json blend_json(const vk::PipelineColorBlendAttachmentState& state) {
    using enum vk::ColorComponentFlagBits;
    std::string mask;
    for (const auto channel : {eR, eG, eB, eA})
        if (state.colorWriteMask & channel) mask += vk::to_string(channel);
    Json json{{"colorWriteMask", mask}, {"blendEnable", state.blendEnable == VK_TRUE}};
    if (!state.blendEnable) return json;
    json.update({{"srcColorBlendFactor", constant("VK_BLEND_FACTOR", state.srcColorBlendFactor)},
                 {"dstColorBlendFactor", constant("VK_BLEND_FACTOR", state.dstColorBlendFactor)},
                 {"colorBlendOp", constant("VK_BLEND_OP", state.colorBlendOp)},
                 {"srcAlphaBlendFactor", constant("VK_BLEND_FACTOR", state.srcAlphaBlendFactor)},
                 {"dstAlphaBlendFactor", constant("VK_BLEND_FACTOR", state.dstAlphaBlendFactor)},
                 {"alphaBlendOp", constant("VK_BLEND_OP", state.alphaBlendOp)}});
    return json;
}

/// That of the first attachment, and where the others have another, those of all.
Json blends_json(const std::vector<vk::PipelineColorBlendAttachmentState>& blends) {
    Json json = blend_json(blends.empty() ? vk::PipelineColorBlendAttachmentState{} : blends.front());
    if (std::ranges::adjacent_find(blends, std::not_equal_to()) != blends.end())
        for (const auto& blend : blends) json["attachments"].push_back(blend_json(blend));
    return json;
}

Json rasteriser_json(const vulkan::PipelineDescription& pipeline) {
    using enum vk::CullModeFlagBits;
    const vk::PipelineRasterizationStateCreateInfo& state = pipeline.rasteriser;
    const auto cull = static_cast<vk::CullModeFlagBits>(static_cast<VkCullModeFlags>(state.cullMode));
    Json json{{"depthClampEnable", state.depthClampEnable == VK_TRUE},
              {"rasterizerDiscardEnable", state.rasterizerDiscardEnable == VK_TRUE},
              {"polygonMode", constant("VK_POLYGON_MODE", state.polygonMode)},
              {"cullMode", constant("VK_CULL_MODE", cull) + (cull == eFront || cull == eBack ? "_BIT" : "")},
              {"frontFace", constant("VK_FRONT_FACE", state.frontFace)},
              {"depthBiasEnable", state.depthBiasEnable == VK_TRUE},
              {"depthBiasConstantFactor", state.depthBiasConstantFactor},
              {"depthBiasSlopeFactor", state.depthBiasSlopeFactor},
              {"lineWidth", state.lineWidth}};
    if (pipeline.provoking_vertex != vk::ProvokingVertexModeEXT::eFirstVertex)
        json["provokingVertexMode"] =
            constant("VK_PROVOKING_VERTEX_MODE", pipeline.provoking_vertex) + "_EXT";
    if (pipeline.line_mode != vk::LineRasterizationModeEXT::eDefault)
        json["lineRasterizationMode"] = constant("VK_LINE_RASTERIZATION_MODE", pipeline.line_mode) + "_EXT";
    return json;
}

}  // namespace

std::string constant_name(std::string_view prefix, std::string_view value) {
    std::string name(prefix);
    for (std::size_t at = 0; at < value.size(); ++at) {
        // The channels of a format are one word: R8G8B8A8_UNORM.
        const bool starts_word =
            at == 0 || (std::isupper(value[at]) && (std::islower(value[at - 1]) ||
                                                    (at + 1 < value.size() && std::islower(value[at + 1]))));
        if (starts_word) name += '_';
        name += static_cast<char>(std::toupper(value[at]));
    }
    return name;
}

Json pipeline_json(const vulkan::PipelineDescription& pipeline, const vk::Viewport& viewport) {
    Json json{{"inputAssembly",
               {{"topology", constant("VK_PRIMITIVE_TOPOLOGY", pipeline.assembly.topology)},
                {"primitiveRestartEnable", pipeline.assembly.primitiveRestartEnable == VK_TRUE}}},
              {"viewport",
               {{"x", static_cast<int>(viewport.x)},
                {"y", static_cast<int>(viewport.y)},
                {"width", static_cast<int>(viewport.width)},
                {"height", static_cast<int>(viewport.height)},
                {"minDepth", static_cast<int>(viewport.minDepth)},
                {"maxDepth", static_cast<int>(viewport.maxDepth)},
                {"negativeOneToOne", pipeline.negative_one_to_one}}},
              {"rasterization", rasteriser_json(pipeline)},
              {"multisample", {{"rasterizationSamples", static_cast<int>(pipeline.samples)}}},
              {"depthStencil", depth_stencil_json(pipeline.depth_stencil)},
              {"colorBlend", blends_json(pipeline.blends)}};
    if (pipeline.patch_vertices > 0)
        json["tessellation"] = {
            {"patchControlPoints", pipeline.patch_vertices},
            {"domainOrigin", constant("VK_TESSELLATION_DOMAIN_ORIGIN", pipeline.domain_origin)}};
    return json;
}

Json sampler_json(const vk::SamplerCreateInfo& sampler) {
    Json json{{"magFilter", constant("VK_FILTER", sampler.magFilter)},
              {"minFilter", constant("VK_FILTER", sampler.minFilter)},
              {"mipmapMode", constant("VK_SAMPLER_MIPMAP_MODE", sampler.mipmapMode)},
              {"maxLod", sampler.maxLod},
              {"addressMode", constant("VK_SAMPLER_ADDRESS_MODE", sampler.addressModeU)},
              {"borderColor", constant("VK_BORDER_COLOR", sampler.borderColor)},
              {"compareEnable", sampler.compareEnable == VK_TRUE}};
    if (sampler.compareEnable) json["compareOp"] = constant("VK_COMPARE_OP", sampler.compareOp);
    return json;
}

}  // namespace gsplay::inspection
