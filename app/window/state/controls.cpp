#include "app/window/state/controls.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace gsplay::window {
namespace {

glm::vec3 turned_about(glm::vec3 axis, float angle, glm::vec3 vector) {
    return glm::mat3(glm::rotate(glm::mat4(1), angle, axis)) * vector;
}

}  // namespace

float fitting_scale(glm::vec2 picture, glm::vec2 area) {
    const float filling = std::max(std::min(area.x / picture.x, area.y / picture.y), 1e-4F);
    return std::floor(filling) >= 0.8F * filling ? std::floor(filling) : filling;
}

Placement Zoom::place(glm::vec2 picture, const Rect& area) const {
    const float shown = scale.value_or(fitting_scale(picture, area.size()));
    return {glm::floor(area.centre() - (scale ? centre : picture / 2.0F) * shown), shown};
}

void Zoom::step(int steps, glm::vec2 anchor, glm::vec2 picture, const Rect& area) {
    const Placement before = place(picture, area);
    const float power = steps > 0 ? std::floor(std::log2(before.scale)) : std::ceil(std::log2(before.scale));
    const float after = std::min(std::exp2(power + static_cast<float>(steps)), most);
    scale.reset();
    if (after <= fitting_scale(picture, area.size())) return;
    scale = after;
    centre = glm::clamp(before.to_picture(anchor) + (area.centre() - anchor) / after, glm::vec2(0), picture);
}

void Zoom::pan(glm::vec2 by, glm::vec2 picture) {
    if (scale) centre = glm::clamp(centre - by / *scale, glm::vec2(0), picture);
}

Camera orbited(Camera camera, glm::vec2 drag) {
    constexpr float half_turn = glm::pi<float>();
    const glm::vec3 up = glm::normalize(camera.up);
    glm::vec3 away = camera.eye - camera.target;
    const glm::vec3 sideways = glm::cross(up, away);
    if (glm::length(sideways) > 0) {
        // It stops short of the poles, where the view would have no up.
        const float from_up = std::acos(std::clamp(glm::dot(up, glm::normalize(away)), -1.0F, 1.0F));
        const float wanted = std::clamp(from_up - drag.y * half_turn, 0.02F, half_turn - 0.02F);
        away = turned_about(sideways, wanted - from_up, away);
    }
    camera.eye = camera.target + turned_about(up, drag.x * half_turn * (camera.left_handed ? 1 : -1), away);
    return camera;
}

Camera panned(Camera camera, glm::vec2 drag) {
    const float height = camera.orthographic_height.value_or(2 * glm::distance(camera.eye, camera.target) *
                                                             std::tan(glm::radians(camera.fov) / 2));
    const glm::vec3 by = glm::vec3(-drag.x, drag.y, 0) * glm::mat3(camera.view()) * height;
    camera.eye += by;
    camera.target += by;
    return camera;
}

Camera dollied(Camera camera, float steps) {
    const float factor = std::pow(0.88F, steps);
    if (camera.orthographic_height) {
        *camera.orthographic_height *= factor;
        return camera;
    }
    const glm::vec3 away = camera.eye - camera.target;
    const float distance = glm::length(away) * factor;
    if (distance < 1e-5F * glm::length(camera.target) + 1e-12F || distance > 1e12F) return camera;
    camera.eye = camera.target + away * factor;
    camera.near_plane *= factor;
    camera.far_plane += distance - glm::length(away);
    return camera;
}

int SceneClock::index() const {
    return static_cast<int>(std::min(elapsed * fixed_frame_rate + 1e-6, 1e9));
}

void SceneClock::advance(double seconds, bool has_history) {
    last_step = has_history ? std::min(seconds, 1 / fixed_frame_rate) : seconds;
    elapsed += last_step;
}

void SceneClock::step(int frames) {
    playing = false;
    last_step = 1 / fixed_frame_rate;
    elapsed = std::max(index() + frames, 0) / fixed_frame_rate;
}

FrameInput from_first_frame(FrameInput input) {
    input.time -= input.index * input.time_step;
    return input;
}

bool is_same_frame(const Plan& plan, const FrameInput& a, const FrameInput& b) {
    return a == b ||
           ((!plan.has_history || a.index == b.index) && evaluate(plan, a).words == evaluate(plan, b).words);
}

FrameInput Controls::frame_input(bool has_history) const {
    return {.time = clock.start + (has_history ? clock.index() / fixed_frame_rate : clock.elapsed),
            .time_step = has_history ? 1 / fixed_frame_rate : clock.last_step,
            .index = clock.index(),
            .mouse = mouse,
            .camera = camera,
            .uniforms = uniforms};
}

}  // namespace gsplay::window
