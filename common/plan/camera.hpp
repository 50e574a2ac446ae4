#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <optional>

namespace gsplay {

struct Camera {
    glm::vec3 eye{0, 0, 3};
    glm::vec3 target{0, 0, 0};
    glm::vec3 up{0, 1, 0};
    float fov = 45;                 ///< Vertical, in degrees.
    std::optional<float> aspect{};  ///< The target's, unless given.
    float near_plane = 0.1F;
    float far_plane = 100;
    /// The height of the view in world units, which makes the projection orthographic.
    std::optional<float> orthographic_height{};
    bool left_handed = false;

    [[nodiscard]] glm::mat4 view() const;
    /// To OpenGL's clip space, with z from -w to w.
    [[nodiscard]] glm::mat4 projection(float target_aspect) const;
    bool operator==(const Camera&) const = default;
};

}  // namespace gsplay
