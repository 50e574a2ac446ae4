#include "vk/presenter_pipeline.hpp"

#include "common/plan/presenter.hpp"
#include "glsl/compiler.hpp"
#include "vk/swapchain_choices.hpp"

namespace gsplay::vulkan {
namespace {

constexpr const char* canvas_vertex_shader = R"(#version 450
layout(push_constant) uniform Batch { vec4 turn; vec2 size; uint bottomFirst; uint opaque; };
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 place;
layout(location = 1) out vec4 tint;
layout(location = 2) out float leastAlpha;
void main() {
    place = vec2(uv.x, bottomFirst != 0u ? 1.0 - uv.y : uv.y);
    tint = color;
    leastAlpha = float(opaque);
    gl_Position = vec4(mat2(turn) * (position / size * 2.0 - 1.0), 0.0, 1.0);
})";

constexpr const char* canvas_fragment_shader = R"(#version 450
layout(constant_id = 0) const bool takesLinear = false;
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 place;
layout(location = 1) in vec4 tint;
layout(location = 2) in float leastAlpha;
layout(location = 0) out vec4 color;
void main() {
    vec4 texel = textureLod(picture, place, 0.0);
    color = tint * vec4(texel.rgb, max(texel.a, leastAlpha));
    if (takesLinear)
        color.rgb = mix(color.rgb / 12.92, pow((color.rgb + 0.055) / 1.055, vec3(2.4)),
                        greaterThan(color.rgb, vec3(0.04045)));
})";

vk::raii::RenderPass make_canvas_pass(Device& device, vk::Format format) {
    const auto attachment = vk::AttachmentDescription()
                                .setFormat(format)
                                .setLoadOp(vk::AttachmentLoadOp::eClear)
                                .setStencilLoadOp(vk::AttachmentLoadOp::eDontCare)
                                .setStencilStoreOp(vk::AttachmentStoreOp::eDontCare)
                                .setFinalLayout(vk::ImageLayout::ePresentSrcKHR);
    const vk::AttachmentReference color(0, vk::ImageLayout::eColorAttachmentOptimal);
    const auto subpass = vk::SubpassDescription().setColorAttachments(color);
    // The first holds the layout change back until the stage at which the frame waits for its image.
    constexpr auto output = vk::PipelineStageFlagBits::eColorAttachmentOutput;
    constexpr auto write = vk::AccessFlagBits::eColorAttachmentWrite;
    const std::array dependencies{
        vk::SubpassDependency(VK_SUBPASS_EXTERNAL, 0, output, output, {},
                              write | vk::AccessFlagBits::eColorAttachmentRead),
        vk::SubpassDependency(0, VK_SUBPASS_EXTERNAL, output, vk::PipelineStageFlagBits::eAllCommands, write,
                              vk::AccessFlagBits::eMemoryRead)};
    return {device.handle, vk::RenderPassCreateInfo({}, attachment, subpass, dependencies)};
}

vk::raii::Sampler make_canvas_sampler(Device& device, vk::Filter filter) {
    constexpr auto clamp = vk::SamplerAddressMode::eClampToEdge;
    return {device.handle,
            vk::SamplerCreateInfo({}, filter, filter, vk::SamplerMipmapMode::eNearest, clamp, clamp, clamp)};
}

vk::raii::DescriptorSetLayout make_canvas_set_layout(Device& device) {
    const vk::DescriptorSetLayoutBinding binding(0, vk::DescriptorType::eCombinedImageSampler, 1,
                                                 vk::ShaderStageFlagBits::eFragment);
    return {device.handle, vk::DescriptorSetLayoutCreateInfo({}, binding)};
}

vk::raii::PipelineLayout make_canvas_layout(Device& device, vk::DescriptorSetLayout set_layout) {
    const vk::PushConstantRange constants(vk::ShaderStageFlagBits::eVertex, 0, sizeof(CanvasConstants));
    return {device.handle, vk::PipelineLayoutCreateInfo({}, set_layout, constants)};
}

vk::raii::ShaderModule make_canvas_module(Device& device, Stage stage, const char* text) {
    const std::vector<std::uint32_t> spirv = glsl::compile_own(stage, text);
    return {device.handle, vk::ShaderModuleCreateInfo({}, spirv)};
}

vk::raii::Pipeline make_canvas_pipeline(Device& device, vk::PipelineLayout layout, vk::RenderPass pass,
                                        vk::Bool32 takes_linear) {
    const auto vertex = make_canvas_module(device, Stage::vertex, canvas_vertex_shader);
    const auto fragment = make_canvas_module(device, Stage::fragment, canvas_fragment_shader);
    const vk::SpecializationMapEntry entry(0, 0, sizeof takes_linear);
    const vk::SpecializationInfo specialization(1, &entry, sizeof takes_linear, &takes_linear);
    const std::array stages{
        vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits::eVertex, *vertex, "main"),
        vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits::eFragment, *fragment, "main",
                                          &specialization)};

    using Attribute = vk::VertexInputAttributeDescription;
    const vk::VertexInputBindingDescription binding(0, sizeof(Canvas::Vertex));
    const std::array attributes{
        Attribute(0, 0, vk::Format::eR32G32Sfloat, offsetof(Canvas::Vertex, position)),
        Attribute(1, 0, vk::Format::eR32G32Sfloat, offsetof(Canvas::Vertex, uv)),
        Attribute(2, 0, vk::Format::eR8G8B8A8Unorm, offsetof(Canvas::Vertex, color))};
    const vk::PipelineVertexInputStateCreateInfo input({}, binding, attributes);
    const vk::PipelineInputAssemblyStateCreateInfo assembly({}, vk::PrimitiveTopology::eTriangleList);
    const vk::PipelineViewportStateCreateInfo viewport({}, 1, nullptr, 1, nullptr);
    const auto raster = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
    const vk::PipelineMultisampleStateCreateInfo multisample;

    using Factor = vk::BlendFactor;
    using Channel = vk::ColorComponentFlagBits;
    const vk::PipelineColorBlendAttachmentState over(
        VK_TRUE, Factor::eSrcAlpha, Factor::eOneMinusSrcAlpha, vk::BlendOp::eAdd, Factor::eZero, Factor::eOne,
        vk::BlendOp::eAdd, Channel::eR | Channel::eG | Channel::eB | Channel::eA);
    const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(over);
    const std::array changing{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, changing);

    return {device.handle, nullptr,
            vk::GraphicsPipelineCreateInfo({}, stages, &input, &assembly, nullptr, &viewport, &raster,
                                           &multisample, nullptr, &blend, &dynamic, layout, pass)};
}

}  // namespace

CanvasPipeline::CanvasPipeline(Device& device, vk::SurfaceFormatKHR format)
    : render_pass(make_canvas_pass(device, format.format)),
      nearest(make_canvas_sampler(device, vk::Filter::eNearest)),
      linear(make_canvas_sampler(device, vk::Filter::eLinear)),
      set_layout(make_canvas_set_layout(device)),
      layout(make_canvas_layout(device, *set_layout)),
      handle(make_canvas_pipeline(device, *layout, *render_pass, takes_linear_colors(format))) {}

}  // namespace gsplay::vulkan
