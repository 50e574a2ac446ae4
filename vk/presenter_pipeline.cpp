// What OpenGL's presenter does with one program and a few calls of glEnable. The shaders are written for
// Vulkan, with a location or binding on everything, and push constants for the few values that change at each
// draw.

#include "vk/presenter_pipeline.hpp"

#include "vk/render_pass.hpp"
#include "vk/swapchain_choices.hpp"
#include "vk/texture.hpp"

namespace gsplay::vulkan {
namespace {

const std::string canvas_prelude = R"(#version 450
layout(push_constant) uniform Batch { vec4 preTransform; vec2 size; bool bottomFirst, opaque; };
)";

constexpr const char* canvas_vertex_shader = R"(
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 place;
layout(location = 1) out vec4 tint;
void main() {
    place = vec2(uv.x, bottomFirst ? 1.0 - uv.y : uv.y);
    tint = color;
    gl_Position = vec4(mat2(preTransform) * (position / size * 2.0 - 1.0), 0.0, 1.0);
})";

constexpr const char* canvas_fragment_shader = R"(
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 place;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;
void main() {
    vec4 texel = textureLod(picture, place, 0.0);
    color = tint * vec4(texel.rgb, opaque ? 1.0 : texel.a);
#ifdef TAKES_LINEAR
    color.rgb = mix(color.rgb / 12.92, pow((color.rgb + 0.055) / 1.055, vec3(2.4)),
                    greaterThan(color.rgb, vec3(0.04045)));
#endif
})";

PipelineDescription describe_canvas(vk::SurfaceFormatKHR format) {
    const std::string decoding = takes_linear_colors(format) ? "#define TAKES_LINEAR\n" : "";
    const glsl::Compiled program{
        .modules = {{Stage::vertex, glsl::compile_own(Stage::vertex, canvas_prelude + canvas_vertex_shader)},
                    {Stage::fragment,
                     glsl::compile_own(Stage::fragment, canvas_prelude + decoding + canvas_fragment_shader)}},
        .blocks = {{.name = "Batch",
                    .push_constant = true,
                    .defaults = std::vector<std::uint8_t>(sizeof(CanvasConstants))}},
        .samplers = {{.name = "picture"}}};
    using Vertex = Canvas::Vertex;
    const Blend over{.source = BlendFactor::src_alpha,
                     .destination = BlendFactor::one_minus_src_alpha,
                     .source_alpha = BlendFactor::zero,
                     .destination_alpha = BlendFactor::one};
    return {.program = std::make_shared<glsl::Compiled>(program),
            .vertex_buffers = {{.stride = sizeof(Vertex)}},
            .attributes =
                {{.location = 0, .format = vk::Format::eR32G32Sfloat, .offset = offsetof(Vertex, position)},
                 {.location = 1, .format = vk::Format::eR32G32Sfloat, .offset = offsetof(Vertex, uv)},
                 {.location = 2, .format = vk::Format::eR8G8B8A8Unorm, .offset = offsetof(Vertex, color)}},
            .blends = {describe_blend({.blend = over}, Format::rgba8)},
            .colors = {format.format}};
}

}  // namespace

CanvasPipeline::CanvasPipeline(Device& device, vk::SurfaceFormatKHR format)
    : render_pass(make_render_pass(device,
                                   {{.format = format.format,
                                     .loadOp = vk::AttachmentLoadOp::eClear,
                                     .stencilLoadOp = vk::AttachmentLoadOp::eDontCare,
                                     .finalLayout = vk::ImageLayout::ePresentSrcKHR}},
                                   false)),
      nearest(make_sampler(device, {.filter = Filter::nearest, .wrap = all_axes(Wrap::clamp_to_edge)},
                           Format::rgba8)),
      linear(make_sampler(device, {.filter = Filter::linear, .wrap = all_axes(Wrap::clamp_to_edge)},
                          Format::rgba8)),
      pipeline(device, describe_canvas(format), *render_pass) {}

}  // namespace gsplay::vulkan
