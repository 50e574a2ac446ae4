#include "common/picture/png_filters.hpp"

#include <cstring>
#include <vector>

namespace gsplay {
namespace {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

// Vector types of GCC and Clang. Most filters depend on the pixel to the left, so the lanes are the bytes of one
// pixel.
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

/// It reads and writes up to a vector past the end of each row.
template <typename Predict>
void add_predictions(const std::uint8_t* row, const std::uint8_t* above, std::size_t size, std::size_t step,
                     std::uint8_t* to, const Predict& predict) {
    PixelLanes left{};
    PixelLanes corner{};
    for (std::size_t at = 0; at < size; at += step) {
        const auto up = __builtin_convertvector(vector_at<PixelBytes>(above + at), PixelLanes);
        const auto change = __builtin_convertvector(vector_at<PixelBytes>(row + at), PixelLanes);
        left = (change + predict(left, up, corner)) & 255;
        corner = up;
        const auto pixel = __builtin_convertvector(left, PixelBytes);
        std::memcpy(to + at, &pixel, sizeof pixel);
    }
}

}  // namespace

void filter_png_row(const std::uint8_t* row, const std::uint8_t* above, std::size_t size, std::uint8_t* to) {
    to[0] = static_cast<std::uint8_t>(PngFilter::up);
    add_rows<-1>(row, above, size, to + 1);
}

bool unfilter_png_rows(const ImageLayout& layout, std::uint8_t* bytes) {
    const std::size_t size = layout.row_bytes();
    const std::size_t step = layout.pixel_bytes();
    std::vector<std::uint8_t> row(size + sizeof(PixelBytes));
    std::vector<std::uint8_t> above(row.size());
    std::vector<std::uint8_t> done(row.size());
    const auto predict_by = [&](const auto& predict) {
        add_predictions(row.data(), above.data(), size, step, done.data(), predict);
    };
    for (int y = 0; y < layout.height; ++y) {
        const std::uint8_t* stored = bytes + y * (size + 1);
        std::memcpy(row.data(), stored + 1, size);
        switch (static_cast<PngFilter>(stored[0])) {
            case PngFilter::none:
                done.swap(row);
                break;
            case PngFilter::sub:
                predict_by([](PixelLanes left, PixelLanes, PixelLanes) { return left; });
                break;
            case PngFilter::up:
                add_rows<1>(row.data(), above.data(), size, done.data());
                break;
            case PngFilter::average:
                predict_by([](PixelLanes left, PixelLanes up, PixelLanes) { return (left + up) >> 1; });
                break;
            case PngFilter::paeth:
                predict_by([](PixelLanes left, PixelLanes up, PixelLanes corner) {
                    return paeth_prediction(left, up, corner);
                });
                break;
            default:
                return false;
        }
        std::memcpy(bytes + y * size, done.data(), size);
        above.swap(done);
    }
    return true;
}

}  // namespace gsplay
