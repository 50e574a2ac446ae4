#pragma once

#include <set>
#include <string>

#include "glsl/lower/lower.hpp"
#include "vk/drivers.hpp"

namespace gsplay::vulkan {

/// What all devices can do but those that stand on Metal and the like (VK_KHR_portability_subset).
struct Portability {
    bool triangle_fans = true;
    bool point_polygons = true;
    bool separate_stencil_masks = true;
    bool attributes_beyond_stride = true;
    bool comparison_samplers = true;
    bool interpolation_functions = true;
    bool tessellated_lines_and_points = true;
    bool swizzles = true;
    bool lod_bias = true;
};

/// What a device offers of the optional features that we use, and whose drivers are at work, as plain data.
struct Features {
    VkPhysicalDeviceFeatures core{};
    std::set<std::string> extensions{};  ///< Those that are switched on.
    bool depth_clip_control = false;
    bool provoking_vertex_last = false;
    bool bresenham_lines = false;
    bool rectangular_lines = false;
    bool transform_feedback = false;
    bool transform_feedback_draw = false;
    bool draw_parameters = false;
    bool depth24 = false;  ///< Both formats with 24 bits of depth.
    bool custom_borders = false;
    bool swizzled_borders = false;
    bool cubes_with_seams = false;
    float most_lod_bias = 2;
    float most_anisotropy = 1;
    VkPhysicalDeviceMultiviewFeatures multiview{};
    std::uint32_t most_views = 0;
    std::optional<glsl::MeshLimits> mesh_shaders{};
    Portability portable{};
    Via best_route = Via::geometry;
    std::uint32_t timestamp_bits = 0;  ///< Of the graphics queue's clock. With none it has no clock.

    VkDriverId driver{};
    glsl::Arithmetic arithmetic = glsl::Arithmetic::plain;
    glsl::Workarounds workarounds{};
};

}  // namespace gsplay::vulkan
