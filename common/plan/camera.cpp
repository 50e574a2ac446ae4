#include "common/plan/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace gsplay {

glm::mat4 Camera::view() const {
    const glm::vec3 forward = eye == target ? glm::vec3(0, 0, -1) : glm::normalize(target - eye);
    // Looking along `up` leaves the roll open, and would make every element NaN.
    glm::vec3 upward = up;
    if (glm::length(glm::cross(forward, up)) <= 1e-6F * glm::length(up))
        upward = std::abs(forward.z) < 0.9F ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0);
    const glm::vec3 centre = eye == target ? eye + forward : target;
    return left_handed ? glm::lookAtLH(eye, centre, upward) : glm::lookAtRH(eye, centre, upward);
}

glm::mat4 Camera::projection(float target_aspect) const {
    const float ratio = aspect.value_or(target_aspect);
    if (orthographic_height) {
        const float top = *orthographic_height / 2;
        const float right = top * ratio;
        return left_handed ? glm::orthoLH_NO(-right, right, -top, top, near_plane, far_plane)
                           : glm::orthoRH_NO(-right, right, -top, top, near_plane, far_plane);
    }
    return left_handed ? glm::perspectiveLH_NO(glm::radians(fov), ratio, near_plane, far_plane)
                       : glm::perspectiveRH_NO(glm::radians(fov), ratio, near_plane, far_plane);
}

}  // namespace gsplay
