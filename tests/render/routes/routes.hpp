#pragma once

#include <algorithm>
#include <vector>

#include "common/plan/primitives.hpp"
#include "tests/support/drawing.hpp"

namespace gsplay::test {

/// The routes with no geometry stage that the tests' Vulkan device has.
inline std::vector<Via> other_routes() {
    std::vector<Via> routes = session().vk()->device().routes;
    std::erase(routes, Via::geometry);
    return routes;
}

/// Those that can draw a plan: on lavapipe the mesh route refuses lines.
inline std::vector<Via> other_routes(const Plan& plan) {
    std::vector<Via> routes = other_routes();
    const bool lines = std::ranges::any_of(plan.draws, [](const Draw& draw) {
        const ProgramInterface& interface = draw.bindings.program->interface;
        return interface.geometry && rasterised_primitive(draw, interface) == Primitive::lines;
    });
    if (lines && session().vk()->device().software) std::erase(routes, Via::mesh);
    return routes;
}

/// How many pixels differ between two 8-bit pictures, in any channel.
inline int pixels_apart(const Image& a, const Image& b) {
    return Pictures{{}, a, b}.differing();
}

}  // namespace gsplay::test
