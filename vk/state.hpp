#pragma once

#include "vk/enums.hpp"
#include "vk/route.hpp"

namespace gsplay::vulkan {

/// All that a pipeline is made of, as plain data: no `pNext` is set. The renderer makes a `Pipeline` of it,
/// and `export` writes it out.
struct PipelineDescription {
    std::shared_ptr<const glsl::Compiled> program{};
    std::shared_ptr<const glsl::Lowered> lowered{};
    std::vector<vk::VertexInputBindingDescription> vertex_buffers{};
    std::vector<vk::VertexInputAttributeDescription> attributes{};
    vk::PipelineInputAssemblyStateCreateInfo assembly{.topology = vk::PrimitiveTopology::eTriangleList};
    std::uint32_t patch_vertices = 0;  ///< 0 without tessellation.
    vk::PipelineRasterizationStateCreateInfo rasteriser{.lineWidth = 1};
    vk::SampleCountFlagBits samples = vk::SampleCountFlagBits::e1;
    vk::PipelineDepthStencilStateCreateInfo depth_stencil{};
    std::vector<vk::PipelineColorBlendAttachmentState> blends{};  ///< One for each of `colors`.
    std::vector<vk::Format> colors{};
    vk::Format depth = vk::Format::eUndefined;
    std::uint32_t views = 0;      ///< Of its render pass, with multiview.
    std::uint32_t viewports = 1;  ///< And as many scissors. What they are is left open.
    std::optional<vk::LogicOp> logic_op{};
    std::array<float, 4> blend_constants{};
    bool alpha_to_coverage = false;
    bool alpha_to_one = false;
    vk::SampleMask sample_mask = ~0U;

    // The conventions that are state. The defaults are Vulkan's own, and need no extension.
    bool negative_one_to_one = false;
    vk::ProvokingVertexModeEXT provoking_vertex = vk::ProvokingVertexModeEXT::eFirstVertex;
    vk::LineRasterizationModeEXT line_mode = vk::LineRasterizationModeEXT::eDefault;
    vk::TessellationDomainOrigin domain_origin = vk::TessellationDomainOrigin::eUpperLeft;

    bool operator==(const PipelineDescription&) const = default;
};

PipelineDescription describe_pipeline(const Plan& plan, const Pass& pass, const Draw& draw,
                                      const Route& route, const Features& features);

using SetBindings = std::vector<std::vector<vk::DescriptorSetLayoutBinding>>;
/// What OpenGL's linker finds out for itself: the type of each binding, set by set.
SetBindings describe_bindings(const glsl::Compiled& program);

/// For one colour attachment of this format.
vk::PipelineColorBlendAttachmentState describe_blend(const ColorState& state, Format format);

/// What `vkCmdSetViewport` and `vkCmdSetScissor` get. There are as many of each.
struct Viewports {
    std::vector<vk::Viewport> viewports{};
    std::vector<vk::Rect2D> scissors{};
    bool operator==(const Viewports&) const = default;
};

/// For a draw into a target of this size. Its boxes stay where they are in the picture, in either row order.
Viewports describe_viewports(const Draw& draw, const Route& route, vk::Extent2D target);

/// The words of an attribute's offset that lie within one vertex. They go into the pipeline and the rest into
/// the buffer's binding, so that the last vertex lies whole inside the buffer.
inline int offset_in_vertex(const AttributeBinding& attribute) {
    return attribute.stride > 0 ? attribute.offset % attribute.stride : 0;
}

}  // namespace gsplay::vulkan
