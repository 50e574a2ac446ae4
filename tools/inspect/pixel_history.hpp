#pragma once

#include "tools/inspect/trace.hpp"

/// Follows a pixel back through a plan's steps, and through the copies that leave it where it is.
namespace gsplay::inspection {

/// The draws that may have given a pixel its value.
struct PixelHistory {
    /// Draws that can be made together for that pixel alone: none of them samples what another drew.
    struct Stretch {
        glm::ivec2 pixel{};  ///< From the top left of their own target.
        std::uint32_t layer = 0;
        std::vector<std::size_t> draws{};  ///< Rising.
    };
    std::vector<Stretch> stretches{};  ///< The latest first, back to a clear or to `arrival`.
    std::optional<Arrival> arrival{};
};

/// Of the picture, as the frame leaves it.
PixelHistory history_in_picture(const Plan& plan, glm::ivec2 pixel);

/// Of a draw's target, as far on as the draw is in the latest stretch.
PixelHistory history_over_draw(const Plan& plan, std::size_t draw, glm::ivec2 pixel, std::uint32_t layer);

}  // namespace gsplay::inspection
