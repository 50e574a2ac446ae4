
#include <algorithm>
#include <glm/geometric.hpp>

#include "common/assets/mesh/mesh_builder.hpp"

namespace gsplay {

std::vector<std::size_t> triangulate(const std::vector<glm::dvec3>& corners) {
    const std::size_t count = corners.size();
    std::vector<std::size_t> next(count);
    glm::dvec3 normal(0);
    for (std::size_t at = 0; at < count; ++at) {
        next[at] = (at + 1) % count;
        normal += glm::cross(corners[at] - corners[0], corners[next[at]] - corners[0]);
    }
    const auto turns_in = [&](std::size_t a, std::size_t b, std::size_t c) {
        return glm::dot(glm::cross(corners[b] - corners[a], corners[c] - corners[a]), normal) >= 0;
    };
    std::vector<std::size_t> dents;
    for (std::size_t at = 0; at < count; ++at)
        if (!turns_in(at, next[at], next[next[at]])) dents.push_back(next[at]);

    // An ear is a corner that can be cut off: it sticks out, and no dent reaches into it.
    const auto is_ear = [&](std::size_t a, std::size_t b, std::size_t c) {
        return turns_in(a, b, c) && std::ranges::none_of(dents, [&](std::size_t dent) {
                   return corners[dent] != corners[a] && corners[dent] != corners[b] &&
                          corners[dent] != corners[c] && turns_in(a, b, dent) && turns_in(b, c, dent) &&
                          turns_in(c, a, dent);
               });
    };
    std::vector<std::size_t> triangles;
    std::size_t start = count == 4 ? 0 : count - 1;
    // A polygon that crosses itself may have no ear. What is left of it then becomes a fan.
    for (std::size_t left = count, misses = 0; left >= 3;) {
        const std::size_t tip = next[start];
        if (misses < left && left > 3 && !is_ear(start, tip, next[tip])) {
            start = tip;
            ++misses;
            continue;
        }
        triangles.insert(triangles.end(), {start, tip, next[tip]});
        next[start] = next[tip];
        if (misses < left) misses = 0;
        --left;
    }
    return triangles;
}

}  // namespace gsplay
