#pragma once

#include <glm/mat4x4.hpp>
#include <optional>
#include <vector>

#include "tools/inspect/emitted.hpp"

/// Captured primitives as they lie on the picture, in its pixels from the top left.
namespace gsplay::window {

/// The part of a primitive that is between the near and far planes: a point, a line or a polygon.
struct Outline {
    std::array<glm::vec3, 5> corners{};  ///< z is the depth.
    int count = 0;
};

Outline outline_of(const Primitives& primitives, std::size_t primitive, const glm::mat4& to_clip,
                   glm::vec2 picture);

/// Of up to three corners in clip space.
Outline outline_of(std::span<const glm::vec4> corners, glm::vec2 picture);

struct OutlinedDraw {
    inspection::EmittedDraw emitted{};
    bool on_screen = false;  ///< It draws into the picture, or into a target of the picture's size.
    bool depth_test = false;
    glm::mat4 inputs_to_clip{1};
    /// For each of the draw's viewports: from its clip space to one that spans the whole target.
    std::vector<glm::mat4> viewports{glm::mat4(1)};

    [[nodiscard]] const glm::mat4& viewport(double index) const;
    /// Of one of `emitted.outputs`, in the viewport that it goes to.
    [[nodiscard]] Outline output(std::size_t primitive, glm::vec2 picture) const;
};

/// A geometry shader may do the projecting itself, so its inputs may be in any space. Of the candidates, this
/// is the matrix that puts them nearest to what they made.
glm::mat4 best_input_matrix(const inspection::EmittedDraw& draw, const std::vector<glm::mat4>& candidates);

std::vector<OutlinedDraw> outline_draws(std::vector<inspection::EmittedDraw> captured, const Plan& plan,
                                        const FrameInput& input);

struct Pick {
    std::size_t draw = 0;     ///< Index among the outlined draws.
    std::uint64_t input = 0;  ///< The input primitive's number.
    bool operator==(const Pick&) const = default;
};

/// The input primitive that made the shape seen at a point. Points and lines are hit within `reach`.
std::optional<Pick> pick_at(const std::vector<OutlinedDraw>& draws, glm::vec2 point, glm::vec2 picture,
                            float reach);
/// A pixel of what an input primitive made, or else the middle of the picture.
glm::ivec2 pixel_of(const OutlinedDraw& draw, std::uint64_t input, glm::vec2 picture);
/// The output primitives that one input primitive made: the first, and the one past the last.
std::pair<std::size_t, std::size_t> outputs_of(const inspection::EmittedDraw& draw, std::uint64_t input);

}  // namespace gsplay::window
