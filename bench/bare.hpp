#pragma once

#include <algorithm>

#include "common/image/image.hpp"
#include "common/plan/plan.hpp"
#include "glsl/compiler.hpp"

namespace gsplay::vulkan {
class Device;
}

namespace gsplay::bench {

/// The fewest API calls that draw a `HouseScene` of the geometry shader: what a renderer's frame is measured
/// against. Setting up borrows our classes; a frame uses none of them.
class BareLoop {
public:
    virtual ~BareLoop() = default;
    virtual void draw() = 0;
    virtual void finish() = 0;
    virtual Image picture() = 0;
};

/// On the current context.
std::unique_ptr<BareLoop> bare_gl(const Plan& plan);
std::unique_ptr<BareLoop> bare_vk(const Plan& plan, vulkan::Device& device, glsl::Compiler& compiler);

/// Where a uniform of a draw stands.
inline const std::uint32_t* uniform_of(const Plan& plan, const Draw& draw, std::string_view name) {
    return &plan.uniform_words.at(
        std::ranges::find(draw.bindings.uniforms, name, &UniformSlot::name)->offset);
}

}  // namespace gsplay::bench
