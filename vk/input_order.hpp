#pragma once

#include "common/plan/renderer.hpp"
#include "glsl/compiler.hpp"

namespace gsplay::vulkan {

/// Vulkan lets a driver start a triangle's `gl_in` at any corner. This draws a few listed triangles, with or
/// without adjacency, on a renderer that corrects nothing, and returns that corner. Throws `Refusal` where it
/// varies, since no order of indices could then be right.
int measure_rotation(gsplay::Renderer& renderer, glsl::Compiler& compiler, Primitive input);

}  // namespace gsplay::vulkan
