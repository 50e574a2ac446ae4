#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "common/image/image.hpp"
#include "common/plan/plan.hpp"

namespace gsplay {

/// How two pictures differ. A delta is in 255ths of a channel's range, whatever its type, and at most 255.
/// Floats past 1 are measured against their own size. Two NaNs are equal; a NaN or an infinity against
/// anything else, and two unequal integers of an integer target, are 255 apart.
struct Difference {
    std::size_t differing = 0;
    std::size_t beyond_tolerance = 0;
    double max_delta = 0;
    std::optional<glm::ivec2> worst{};  ///< The first pixel with `max_delta`, from the top left.

    [[nodiscard]] bool within(const Tolerance& tolerance) const {
        return beyond_tolerance <= tolerance.max_pixels;
    }
};

/// The two must agree in size, channels and type, or it throws `std::invalid_argument`. Equal rows cost one
/// `memcmp`.
Difference difference(const ImageView& a, const ImageView& b, const Tolerance& tolerance = {},
                      Alpha alpha = Alpha::ignore);

struct PixelDelta {
    int x = 0;
    double delta = 0;
};

/// Fills `found` with the differing pixels of one row, from the left.
void row_differences(const ImageView& a, const ImageView& b, int y, Alpha alpha,
                     std::vector<PixelDelta>& found);

/// The largest delta among the channels of one pixel.
double delta_at(const ImageView& a, const ImageView& b, glm::ivec2 pixel, Alpha alpha = Alpha::ignore);

/// The first differing pixel after `after` in reading order, going round at the end.
std::optional<glm::ivec2> next_difference(const ImageView& a, const ImageView& b,
                                          std::optional<glm::ivec2> after, Alpha alpha = Alpha::ignore);

/// An 8-bit RGBA picture: `a` dimmed to grey, pixels within the tolerance in yellow and those beyond it in
/// red. Where they are few, a frame leads the eye to each group.
Image difference_picture(const ImageView& a, const ImageView& b, const Tolerance& tolerance = {},
                         Alpha alpha = Alpha::ignore);

}  // namespace gsplay
