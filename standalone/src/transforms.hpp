// The matrices of a scene, in OpenGL's conventions. They are worked out in doubles, and rounded once, into a
// block.
#pragma once

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>
#include <initializer_list>

namespace scene {

using glm::dmat3, glm::dmat4, glm::dvec2, glm::dvec3, glm::dvec4;

inline dmat4 translation(dvec3 offset) {
    return glm::translate(dmat4(1), offset);
}

inline dmat4 scaling(dvec3 factors) {
    return glm::scale(dmat4(1), factors);
}

inline dmat4 rotation(double degrees, dvec3 axis) {
    return axis == dvec3(0) ? dmat4(1) : glm::rotate(dmat4(1), glm::radians(degrees), axis);
}

/// About x, then y, then z.
inline dmat4 rotation(dvec3 degrees) {
    return rotation(degrees.z, {0, 0, 1}) * rotation(degrees.y, {0, 1, 0}) * rotation(degrees.x, {1, 0, 0});
}

/// The inverse, or the identity where there is none.
template <typename Matrix>
Matrix inverted(const Matrix& matrix) {
    return glm::determinant(matrix) == 0 ? Matrix(1) : glm::inverse(matrix);
}

inline dmat3 normal_matrix(const dmat3& transform) {
    return glm::transpose(inverted(transform));
}

/// Of length 1, unless it is zero.
template <typename Vector>
Vector unit(const Vector& vector) {
    return vector == Vector(0) ? vector : vector / glm::length(vector);
}

/// One of the six matrices that draw a cube map around a position, in the order of its layers.
inline dmat4 cube_face(int face, dvec3 position, double near_plane, double far_plane) {
    const dvec3 forward[]{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const dvec3 up[]{{0, -1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}, {0, -1, 0}};
    return glm::perspectiveRH_NO(glm::radians(90.0), 1.0, near_plane, far_plane) *
           glm::lookAtRH(position, position + forward[face], up[face]);
}

/// A point of view: the scene's, or a light's.
struct Camera {
    glm::vec3 eye{0, 0, 3};
    glm::vec3 target{0, 0, 0};
    glm::vec3 up{0, 1, 0};
    float fov = 45;                 ///< Vertical, in degrees.
    float orthographic_height = 0;  ///< Of the view in world units, in place of `fov`.
    float near_plane = 0.1F;
    float far_plane = 100;
    bool left_handed = false;

    [[nodiscard]] dmat4 view() const { return view(eye, target); }

    [[nodiscard]] dmat4 view(glm::vec3 from, glm::vec3 to) const {
        if (to == from) to.z -= 1;
        // Looking along `up` leaves the roll open.
        const glm::vec3 forward = glm::normalize(to - from);
        glm::vec3 upward = up;
        if (glm::length(glm::cross(forward, up)) <= 1e-6F * glm::length(up))
            upward = glm::abs(forward.z) < 0.9F ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0);
        return left_handed ? glm::lookAtLH(from, to, upward) : glm::lookAtRH(from, to, upward);
    }

    /// To OpenGL's clip space, with z from -w to w.
    [[nodiscard]] dmat4 projection(double aspect) const {
        const float top = orthographic_height / 2;
        const float right = top * float(aspect);
        const glm::mat4 right_handed =
            top > 0 ? glm::orthoRH_NO(-right, right, -top, top, near_plane, far_plane)
                    : glm::perspectiveRH_NO(glm::radians(fov), float(aspect), near_plane, far_plane);
        return left_handed ? dmat4(right_handed) * scaling({1, 1, -1}) : dmat4(right_handed);
    }
};

struct Box {
    glm::vec3 low;
    glm::vec3 high;

    [[nodiscard]] dvec4 corner(int index) const {
        return {(index & 1 ? high : low).x, (index & 2 ? high : low).y, (index & 4 ? high : low).z, 1};
    }
};

/// False if a model's box, grown by a margin in world units, lies wholly beyond one plane of the view.
inline bool in_view(const Box& box, const dmat4& model, const dmat4& view_projection, float margin = 0) {
    Box world{model * box.corner(0), model * box.corner(0)};
    for (int index = 1; index < 8; ++index) {
        const glm::vec3 point = model * box.corner(index);
        world = {glm::min(world.low, point), glm::max(world.high, point)};
    }
    world = {world.low - margin, world.high + margin};
    for (int axis = 0; axis < 3; ++axis)
        for (const double side : {-1, 1}) {
            int beyond = 0;
            for (int index = 0; index < 8; ++index) {
                const dvec4 clip = view_projection * world.corner(index);
                beyond += side * clip[axis] > clip.w;
            }
            if (beyond == 8) return false;
        }
    return true;
}

}  // namespace scene
