#pragma once

#include <glm/mat2x2.hpp>
#include <glm/vec2.hpp>

#include "vk/pipeline.hpp"

namespace gsplay::vulkan {

/// The push constants of one batch of a canvas.
struct CanvasConstants {
    glm::mat2 pre_transform{1};
    glm::vec2 size{};
    std::uint32_t bottom_first = 0;
    std::uint32_t opaque = 0;
};

/// The render pass and pipeline that draw a canvas into a swapchain image and leave it ready to present.
struct CanvasPipeline {
    CanvasPipeline(Device& device, vk::SurfaceFormatKHR format);

    vk::raii::RenderPass render_pass;
    vk::raii::Sampler nearest;
    vk::raii::Sampler linear;
    Pipeline pipeline;
};

}  // namespace gsplay::vulkan
