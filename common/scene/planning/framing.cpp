#include "common/scene/planning/framing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "common/plan/rules.hpp"

namespace gsplay::planning {
namespace {

struct Sphere {
    glm::vec3 centre{};
    float radius = 1;
};

Sphere bounding_sphere(const Bounds& bounds) {
    const glm::dvec3 low = bounds.low;
    const glm::dvec3 high = bounds.high;
    const auto radius = static_cast<float>(glm::distance(low, high) / 2);
    if (!std::isfinite(radius)) return {};
    return {(low + high) / 2.0, radius > 0 ? radius : 1};
}

/// From the front, a little above and to the right, so that a flat mesh shows whichever way it lies.
glm::vec3 three_quarter_view(const Camera& camera) {
    const glm::vec3 up = glm::normalize(camera.up);
    const glm::vec3 front =
        std::abs(up.z) > 0.9F ? glm::vec3(0, -1, 0) : glm::vec3(0, 0, camera.left_handed ? -1 : 1);
    return glm::normalize(front + 0.5F * up + glm::vec3(0.4F, 0, 0));
}

glm::vec3 side_or(const scene::Viewpoint& viewpoint, glm::vec3 usual) {
    return viewpoint.side ? glm::vec3(glm::normalize(glm::dvec3(*viewpoint.side))) : usual;
}

/// The usual planes serve a scene of the usual size, so that depths are those of a tutorial's camera.
void fit_planes(const scene::Viewpoint& viewpoint, float reach, Camera& camera) {
    const bool placed = viewpoint.eye != nullptr;
    const bool too_large = reach > (placed ? camera.far_plane : camera.far_plane / 2);
    if (!viewpoint.has_far && (too_large || (!placed && reach < 1))) camera.far_plane = 5 * reach;
    if (!viewpoint.has_near && (reach < 1 || (too_large && !placed))) camera.near_plane = reach / 200;
}

}  // namespace

Camera framed(const scene::Viewpoint& viewpoint, Camera camera, const std::optional<Bounds>& bounds,
              float aspect) {
    if (bounds) {
        const Sphere sphere = bounding_sphere(*bounds);
        const float narrowing = std::min(camera.aspect.value_or(aspect), 1.0F);
        if (viewpoint.eye == nullptr && viewpoint.target == nullptr) camera.target = sphere.centre;
        const float radius = sphere.radius + glm::distance(sphere.centre, camera.target);
        const float half_angle = std::atan(std::tan(glm::radians(camera.fov) / 2) * narrowing);
        if (viewpoint.eye == nullptr)
            camera.eye = camera.target + side_or(viewpoint, three_quarter_view(camera)) *
                                             (radius / std::sin(half_angle) /
                                              (camera.orthographic_height ? 1 : viewpoint.zoom));
        if (viewpoint.fits_height) camera.orthographic_height = 2 * radius / narrowing / viewpoint.zoom;
        fit_planes(viewpoint, glm::distance(camera.eye, sphere.centre) + sphere.radius, camera);
    } else if (viewpoint.eye == nullptr) {
        camera.eye =
            camera.target + side_or(viewpoint, {0, 0, camera.left_handed ? -1 : 1}) * (3 / viewpoint.zoom);
    }
    if (camera.far_plane <= camera.near_plane && !viewpoint.has_far)
        camera.far_plane = 1000 * camera.near_plane;
    if (camera.far_plane <= camera.near_plane) camera.near_plane = camera.far_plane / 1000;
    return camera;
}

scene::Viewpoint refitted_to_mesh(scene::Viewpoint viewpoint, const Bounds& bounds, float aspect) {
    const Camera& camera = viewpoint.camera;
    const Sphere sphere = bounding_sphere(bounds);
    const float distance = glm::distance(camera.eye, sphere.centre);
    const bool suits = distance > sphere.radius && distance < 50 * sphere.radius &&
                       !outside_view(bounds, camera.projection(aspect) * camera.view());
    if (suits) return viewpoint;
    if (camera.eye != camera.target) viewpoint.side = camera.eye - camera.target;
    viewpoint.eye = viewpoint.target = nullptr;
    viewpoint.has_near = viewpoint.has_far = false;
    viewpoint.fits_height = camera.orthographic_height.has_value();
    viewpoint.camera.near_plane = Camera().near_plane;
    viewpoint.camera.far_plane = Camera().far_plane;
    return viewpoint;
}

}  // namespace gsplay::planning
