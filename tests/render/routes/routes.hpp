#pragma once

#include <algorithm>
#include <vector>

#include "tests/support/drawing.hpp"

namespace gsplay::test {

/// The routes with no geometry stage that the tests' Vulkan device has.
inline std::vector<Via> other_routes() {
    std::vector<Via> routes = session().vk()->device().routes;
    std::erase(routes, Via::geometry);
    return routes;
}

/// How many pixels differ between two 8-bit pictures, in any channel.
inline int pixels_apart(const Image& a, const Image& b) {
    return Pictures{{}, a, b}.differing();
}

}  // namespace gsplay::test
