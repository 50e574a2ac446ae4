#include "app/window/heat_map.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gsplay::window {

std::uint8_t heat_green(double delta) {
    return static_cast<std::uint8_t>(std::lround(230 * (1 - std::log(std::max(delta, 1.0)) / std::log(255))));
}

Image heat_map(const ImageView& a, const ImageView& b, const Tolerance& tolerance) {
    Image map = difference_picture(a, b, tolerance);
    for (int y = 0; y < a.height; ++y) {
        if (std::memcmp(a.row(y), b.row(y), a.row_bytes()) == 0) continue;
        for (int x = 0; x < a.width; ++x) {
            if (std::memcmp(a.row(y) + 4 * x, b.row(y) + 4 * x, 3) == 0) continue;
            const std::array<std::uint8_t, 3> heat{255, heat_green(delta_at(a, b, {x, y})), 0};
            std::memcpy(map.row(y) + 4 * x, heat.data(), heat.size());
        }
    }
    return map;
}

}  // namespace gsplay::window
