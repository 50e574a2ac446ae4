#include "tools/port/pipeline_state.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "tools/compare/vertices.hpp"

namespace gsplay::port {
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
    Json json{{"blendEnable", state.blendEnable == VK_TRUE}};
    if (state.blendEnable)
        json.update({{"srcColorBlendFactor", constant("VK_BLEND_FACTOR", state.srcColorBlendFactor)},
                     {"dstColorBlendFactor", constant("VK_BLEND_FACTOR", state.dstColorBlendFactor)},
                     {"colorBlendOp", constant("VK_BLEND_OP", state.colorBlendOp)},
                     {"srcAlphaBlendFactor", constant("VK_BLEND_FACTOR", state.srcAlphaBlendFactor)},
                     {"dstAlphaBlendFactor", constant("VK_BLEND_FACTOR", state.dstAlphaBlendFactor)},
                     {"alphaBlendOp", constant("VK_BLEND_OP", state.alphaBlendOp)}});
    json["colorWriteMask"] = mask;
    return json;
}

/// That of the first attachment, and where the others have another, those of all.
Json blends_json(const vulkan::PipelineDescription& pipeline) {
    const std::vector<vk::PipelineColorBlendAttachmentState>& blends = pipeline.blends;
    Json json = blend_json(blends.empty() ? vk::PipelineColorBlendAttachmentState{} : blends.front());
    if (std::ranges::adjacent_find(blends, std::not_equal_to()) != blends.end())
        for (const auto& blend : blends) json["attachments"].push_back(blend_json(blend));
    if (pipeline.logic_op) json["logicOp"] = constant("VK_LOGIC_OP", *pipeline.logic_op);
    if (pipeline.blend_constants != std::array<float, 4>{})
        for (const float channel : pipeline.blend_constants)
            json["blendConstants"].push_back(number_json(Scalar::real, channel));
    return json;
}

Json multisample_json(const vulkan::PipelineDescription& pipeline) {
    Json json{{"rasterizationSamples", static_cast<int>(pipeline.samples)}};
    if (pipeline.sample_mask != ~0U) json["sampleMask"] = pipeline.sample_mask;
    if (pipeline.alpha_to_coverage) json["alphaToCoverageEnable"] = true;
    if (pipeline.alpha_to_one) json["alphaToOneEnable"] = true;
    return json;
}

Json viewport_json(const vk::Viewport& viewport) {
    return {{"x", static_cast<int>(viewport.x)},
            {"y", static_cast<int>(viewport.y)},
            {"width", static_cast<int>(viewport.width)},
            {"height", static_cast<int>(viewport.height)},
            {"minDepth", number_json(Scalar::real, viewport.minDepth)},
            {"maxDepth", number_json(Scalar::real, viewport.maxDepth)}};
}

Json scissor_json(const vk::Rect2D& scissor) {
    return {{"x", scissor.offset.x},
            {"y", scissor.offset.y},
            {"width", scissor.extent.width},
            {"height", scissor.extent.height}};
}

Json rasteriser_json(const vulkan::PipelineDescription& pipeline) {
    using enum vk::CullModeFlagBits;
    const vk::PipelineRasterizationStateCreateInfo& state = pipeline.rasteriser;
    const auto cull = static_cast<vk::CullModeFlagBits>(static_cast<VkCullModeFlags>(state.cullMode));
    Json json{
        {"depthClampEnable", state.depthClampEnable == VK_TRUE},
        {"rasterizerDiscardEnable", state.rasterizerDiscardEnable == VK_TRUE},
        {"polygonMode", constant("VK_POLYGON_MODE", state.polygonMode)},
        {"cullMode", constant("VK_CULL_MODE", cull) + (cull == eFront || cull == eBack ? "_BIT" : "")},
        {"frontFace", constant("VK_FRONT_FACE", state.frontFace)},
        {"depthBiasEnable", state.depthBiasEnable == VK_TRUE},
        {"depthBiasConstantFactor", number_json(Scalar::real, state.depthBiasConstantFactor)},
        {"depthBiasSlopeFactor", number_json(Scalar::real, state.depthBiasSlopeFactor)},
        {"lineWidth", number_json(Scalar::real, state.lineWidth)},
        {"provokingVertexMode", constant("VK_PROVOKING_VERTEX_MODE", pipeline.provoking_vertex) + "_EXT"}};
    if (pipeline.line_mode != vk::LineRasterizationModeEXT::eDefault)
        json["lineRasterizationMode"] = constant("VK_LINE_RASTERIZATION_MODE", pipeline.line_mode) + "_EXT";
    return json;
}

Json vertex_input_json(const vulkan::PipelineDescription& pipeline) {
    Json json{{"bindings", Json::array()}, {"attributes", Json::array()}};
    for (const vk::VertexInputBindingDescription& buffer : pipeline.vertex_buffers)
        json["bindings"].push_back({{"binding", buffer.binding},
                                    {"stride", buffer.stride},
                                    {"inputRate", constant("VK_VERTEX_INPUT_RATE", buffer.inputRate)}});
    for (const vk::VertexInputAttributeDescription& input : pipeline.attributes)
        json["attributes"].push_back({{"location", input.location},
                                      {"binding", input.binding},
                                      {"format", constant("VK_FORMAT", input.format)},
                                      {"offset", input.offset}});
    return json;
}

}  // namespace

std::string constant_name(std::string_view prefix, std::string_view value) {
    std::string name(prefix);
    for (std::size_t at = 0; at < value.size(); ++at) {
        // The channels of a format are one word, R8G8B8A8_UNORM, and so is 2D.
        const bool starts_word =
            at == 0 || (std::isupper(value[at]) && (std::islower(value[at - 1]) ||
                                                    (at + 1 < value.size() && std::islower(value[at + 1]))));
        if (starts_word) name += '_';
        name += static_cast<char>(std::toupper(value[at]));
    }
    return name;
}

Json number_json(Scalar scalar, double value) {
    return std::isfinite(value) ? Json::parse(number_text(scalar, value)) : Json();
}

Json stage_flags_json(vk::ShaderStageFlags stages) {
    Json bits = Json::array();
    for (VkFlags bit = 1; bit != 0; bit <<= 1)
        if (const auto stage = static_cast<vk::ShaderStageFlagBits>(bit); stages & stage)
            bits.push_back(stage == vk::ShaderStageFlagBits::eMeshEXT
                               ? "VK_SHADER_STAGE_MESH_BIT_EXT"
                               : constant("VK_SHADER_STAGE", stage) + "_BIT");
    return bits;
}

Json pipeline_json(const vulkan::PipelineDescription& pipeline, const vulkan::Viewports& viewports) {
    Json json{{"vertexInput", vertex_input_json(pipeline)},
              {"inputAssembly",
               {{"topology", constant("VK_PRIMITIVE_TOPOLOGY", pipeline.assembly.topology)},
                {"primitiveRestartEnable", pipeline.assembly.primitiveRestartEnable == VK_TRUE}}},
              {"viewport", viewport_json(viewports.viewports.front())},
              {"scissor", scissor_json(viewports.scissors.front())},
              {"rasterization", rasteriser_json(pipeline)},
              {"multisample", multisample_json(pipeline)},
              {"depthStencil", depth_stencil_json(pipeline.depth_stencil)},
              {"colorBlend", blends_json(pipeline)}};
    json["viewport"]["negativeOneToOne"] = pipeline.negative_one_to_one;
    for (std::size_t index = 0; pipeline.viewports > 1 && index < pipeline.viewports; ++index) {
        json["viewports"].push_back(viewport_json(viewports.viewports[index]));
        json["scissors"].push_back(scissor_json(viewports.scissors[index]));
    }
    if (pipeline.patch_vertices > 0)
        json["tessellation"] = {
            {"patchControlPoints", pipeline.patch_vertices},
            {"domainOrigin", constant("VK_TESSELLATION_DOMAIN_ORIGIN", pipeline.domain_origin)}};
    return json;
}

}  // namespace gsplay::port
