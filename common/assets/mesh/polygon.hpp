#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <vector>

namespace gsplay {

/// Cuts a polygon, which may be concave, into triangles that wind as it does. Returns three indices into
/// `corners` for each. A convex polygon becomes a fan.
std::vector<std::size_t> triangulate(const std::vector<glm::dvec3>& corners);

}  // namespace gsplay
