#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "common/image/image.hpp"

namespace gsplay {

/// How far rounding moves a 32-bit float, as a share of the numbers that it was worked out from.
inline constexpr double float_rounding = 1e-4;

/// Two whole numbers that differ are counts or names, and never rounding, up to where floats leave gaps.
bool are_unequal_integers(double a, double b, int significand_bits = 24);

/// `packed` is that of the floats of 10 and 11 bits.
enum class FloatPrecision { packed, half, single };

/// How far apart two pixels may be.
struct Threshold {
    double max_delta = 1;
    /// Where set, floats may differ by this precision's rounding, in place of `max_delta`. A value near zero
    /// carries the rounding of the picture's largest, or of 1 if that is less.
    std::optional<FloatPrecision> rounding{};
    Alpha alpha = Alpha::ignore;
};

/// How two pictures differ. A delta is in 255ths of a channel's range, whatever its type, and at most 255.
/// Floats past 1 are measured against their own size. Two NaNs are equal; a NaN or an infinity against
/// anything else, and two unequal integers of an integer target, are 255 apart.
struct Difference {
    std::size_t differing = 0;
    std::size_t beyond_tolerance = 0;
    double max_delta = 0;
    std::optional<glm::ivec2> worst{};  ///< The first pixel with `max_delta`, from the top left.

    void add(const Difference& other);
};

/// The two must agree in size, channels and type, or it throws `std::invalid_argument`. Equal rows cost one
/// `memcmp`.
Difference difference(const ImageView& a, const ImageView& b, const Threshold& threshold = {});

struct PixelDelta {
    int x = 0;
    double delta = 0;
    bool beyond = false;
};

/// Lists the differing pixels of two such pictures, a row at a time.
class RowDifferences {
public:
    RowDifferences(const ImageView& a, const ImageView& b, const Threshold& threshold = {});

    /// From the left. The list holds until the next call.
    const std::vector<PixelDelta>& row(int y);
    /// Adds the row's to `sum`.
    void count(int y, Difference& sum);

private:
    template <typename Channel>
    void list(int y);

    ImageView a_;
    ImageView b_;
    Threshold threshold_;
    int channels_;
    double scale_ = 0;  ///< For `Threshold::rounding`.
    std::vector<PixelDelta> found_;
};

/// The first differing pixel after `after` in reading order, going round at the end.
std::optional<glm::ivec2> next_difference(const ImageView& a, const ImageView& b,
                                          std::optional<glm::ivec2> after);

/// Whether the pixels beyond the threshold stand alone or in pairs.
bool only_lone_pixels_differ(const ImageView& a, const ImageView& b, const Threshold& threshold);

/// An 8-bit RGBA picture: `a` dimmed to grey, pixels within the threshold in yellow and those beyond it in
/// red. Where they are few, a frame leads the eye to each group.
Image difference_picture(const ImageView& a, const ImageView& b, const Threshold& threshold = {});

}  // namespace gsplay
