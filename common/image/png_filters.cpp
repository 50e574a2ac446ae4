#include "common/image/png_filters.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace gsplay {
namespace {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

// Vector types of GCC and Clang. Most filters depend on the pixel to the left, so the lanes are the bytes of
// one pixel.
using SixteenBytes = std::uint8_t __attribute__((vector_size(16)));
using PixelBytes = std::uint8_t __attribute__((vector_size(8)));
using PixelLanes = std::int16_t __attribute__((vector_size(16)));

template <typename Vector>
Vector vector_at(const std::uint8_t* bytes) {
    Vector vector;
    std::memcpy(&vector, bytes, sizeof vector);
    return vector;
}

template <int sign>
void add_rows(const std::uint8_t* row, const std::uint8_t* above, std::size_t size, std::uint8_t* to) {
    std::size_t at = 0;
    for (; at + sizeof(SixteenBytes) <= size; at += sizeof(SixteenBytes)) {
        const auto a = vector_at<SixteenBytes>(row + at);
        const auto b = vector_at<SixteenBytes>(above + at);
        const SixteenBytes sum = sign > 0 ? a + b : a - b;
        std::memcpy(to + at, &sum, sizeof sum);
    }
    for (; at < size; ++at) to[at] = static_cast<std::uint8_t>(row[at] + sign * above[at]);
}

PixelLanes lane_min(PixelLanes a, PixelLanes b) {
    return a < b ? a : b;
}

PixelLanes lane_max(PixelLanes a, PixelLanes b) {
    return a > b ? a : b;
}

/// Whichever of the three is nearest to left + above - corner.
PixelLanes paeth_prediction(PixelLanes left, PixelLanes above, PixelLanes corner) {
    const PixelLanes down = above - corner;
    const PixelLanes across = left - corner;
    const PixelLanes to_left = lane_max(down, -down);
    const PixelLanes to_above = lane_max(across, -across);
    const PixelLanes to_corner = lane_max(down + across, -down - across);
    return to_left > lane_min(to_above, to_corner) ? (to_above > to_corner ? corner : above) : left;
}

/// A row on its way out of its filter. There is a vector to spare after each of the three, and zeros before
/// the pixels.
struct FilteredRow {
    const std::uint8_t* changes;
    const std::uint8_t* above;
    std::uint8_t* pixels;
    std::size_t step;

    template <typename Predict>
    void add_predictions(std::size_t from, std::size_t to, const Predict& predict) const {
        const auto lanes_at = [](const std::uint8_t* bytes) {
            return __builtin_convertvector(vector_at<PixelBytes>(bytes), PixelLanes);
        };
        const FilteredRow row = *this;  // Stores through a byte pointer might otherwise change the members.
        PixelLanes left = lanes_at(row.pixels + from - row.step);
        PixelLanes corner = lanes_at(row.above + from - row.step);
        for (std::size_t at = from; at < to; at += row.step) {
            const PixelLanes up = lanes_at(row.above + at);
            left = (lanes_at(row.changes + at) + predict(left, up, corner)) & 255;
            corner = up;
            const auto pixel = __builtin_convertvector(left, PixelBytes);
            std::memcpy(row.pixels + at, &pixel, sizeof pixel);
        }
    }

    /// Once a pixel equals the one above it, Paeth predicts the same of the next. So a stretch with no
    /// changes, as most of a screenshot is, is a copy.
    void add_paeth_predictions(std::size_t size) const {
        constexpr std::size_t stretch = 96;  // Whole pixels of any size.
        static constexpr std::array<std::uint8_t, stretch> unchanged{};
        for (std::size_t at = 0; at < size; at += stretch) {
            const std::size_t length = std::min(stretch, size - at);
            if (std::memcmp(changes + at, unchanged.data(), length) == 0 &&
                std::memcmp(pixels + at - step, above + at - step, step) == 0)
                std::memcpy(pixels + at, above + at, length);
            else
                add_predictions(at, at + length, [](PixelLanes left, PixelLanes up, PixelLanes corner) {
                    return paeth_prediction(left, up, corner);
                });
        }
    }
};

}  // namespace

void filter_png_row(const std::uint8_t* row, const std::uint8_t* above, std::size_t size, std::uint8_t* to) {
    to[0] = static_cast<std::uint8_t>(PngFilter::up);
    add_rows<-1>(row, above, size, to + 1);
}

bool unfilter_png_rows(const ImageLayout& layout, std::uint8_t* bytes) {
    constexpr std::size_t margin = sizeof(PixelBytes);
    const std::size_t size = layout.row_bytes();
    std::vector<std::uint8_t> changes(size + margin);
    std::vector<std::uint8_t> above(margin + size + margin);
    std::vector<std::uint8_t> pixels(margin + size + margin);
    for (int y = 0; y < layout.height; ++y) {
        const std::uint8_t* stored = bytes + y * (size + 1);
        std::memcpy(changes.data(), stored + 1, size);
        const FilteredRow row{changes.data(), &above[margin], &pixels[margin], layout.pixel_bytes()};
        switch (static_cast<PngFilter>(stored[0])) {
            case PngFilter::none:
                std::memcpy(row.pixels, row.changes, size);
                break;
            case PngFilter::sub:
                row.add_predictions(0, size, [](PixelLanes left, PixelLanes, PixelLanes) { return left; });
                break;
            case PngFilter::up:
                add_rows<1>(row.changes, row.above, size, row.pixels);
                break;
            case PngFilter::average:
                row.add_predictions(
                    0, size, [](PixelLanes left, PixelLanes up, PixelLanes) { return (left + up) >> 1; });
                break;
            case PngFilter::paeth:
                row.add_paeth_predictions(size);
                break;
            default:
                return false;
        }
        std::memcpy(bytes + y * size, row.pixels, size);
        above.swap(pixels);
    }
    return true;
}

}  // namespace gsplay
