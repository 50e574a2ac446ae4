#include "app/window/state/heat_map.hpp"

#include <algorithm>
#include <cmath>

namespace gsplay::window {

std::uint8_t heat_green(double delta) {
    return static_cast<std::uint8_t>(std::lround(230 * (1 - std::log(std::max(delta, 1.0)) / std::log(255))));
}

Image heat_map(const ImageView& a, const ImageView& b, const Threshold& threshold) {
    Image map = difference_picture(a, b, threshold);
    RowDifferences rows(a, b);
    for (int y = 0; y < a.height; ++y)
        for (const PixelDelta& pixel : rows.row(y)) map.row(y)[4 * pixel.x + 1] = heat_green(pixel.delta);
    return map;
}

}  // namespace gsplay::window
