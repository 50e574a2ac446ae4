#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "common/picture/difference.hpp"
#include "common/picture/pixels.hpp"

namespace gsplay {
namespace {

using Paint = std::array<std::uint8_t, 4>;
constexpr Paint beyond_paint{255, 0, 0, 255};
constexpr Paint within_paint{255, 220, 0, 255};
constexpr Paint ring_paint{0, 200, 255, 255};

/// More rings than this would hide the picture, and so many differences need no pointing out.
constexpr std::size_t most_rings = 24;

/// Centres for rings, such that each pixel added is well inside one.
struct Rings {
    int radius = 0;
    std::vector<glm::ivec2> centres{};

    [[nodiscard]] bool too_many() const { return centres.size() > most_rings; }
    void add(glm::ivec2 pixel) {
        if (too_many()) return;
        const auto holds = [&](glm::ivec2 centre) {
            return std::abs(centre.x - pixel.x) + std::abs(centre.y - pixel.y) < radius;
        };
        if (std::none_of(centres.rbegin(), centres.rend(), holds)) centres.push_back(pixel);
    }
};

void dim_row(const std::uint8_t* from, int channels, int width, std::uint8_t* to) {
    for (int x = 0; x < width; ++x, from += channels, to += 4) {
        const auto grey = static_cast<std::uint8_t>(16 + (from[0] + 2 * from[1] + from[2]) / 12);
        const Paint paint{grey, grey, grey, 255};
        std::memcpy(to, paint.data(), paint.size());
    }
}

/// Leaves the marks of differing pixels as they are.
void draw_ring(Image& picture, glm::ivec2 centre, int radius) {
    const int outer = radius + std::max(2, radius / 6);
    for (int y = std::max(centre.y - outer, 0); y <= std::min(centre.y + outer, picture.height - 1); ++y) {
        for (int x = std::max(centre.x - outer, 0); x <= std::min(centre.x + outer, picture.width - 1); ++x) {
            const int squared = (x - centre.x) * (x - centre.x) + (y - centre.y) * (y - centre.y);
            std::uint8_t* pixel = picture.row(y) + x * 4;
            if (squared >= radius * radius && squared < outer * outer && pixel[0] != 255)
                std::memcpy(pixel, ring_paint.data(), ring_paint.size());
        }
    }
}

}  // namespace

Image difference_picture(const ImageView& a, const ImageView& b, const Tolerance& tolerance, Alpha alpha) {
    const bool plain = a.type == ChannelType::u8 && a.channels >= 3;
    const Image shown = plain ? Image() : converted(a, 3, ChannelType::u8);
    const ImageView backdrop = plain ? a : shown.view();

    Image picture(ImageLayout{a.width, a.height, 4, ChannelType::u8});
    const int radius = std::max(6, std::min(std::max(a.width, a.height) / 50, std::min(a.width, a.height)));
    Rings beyond{radius};
    Rings within{radius};
    std::vector<PixelDelta> deltas;
    for (int y = 0; y < a.height; ++y) {
        dim_row(backdrop.row(y), backdrop.channels, a.width, picture.row(y));
        row_differences(a, b, y, alpha, deltas);
        for (const PixelDelta& pixel : deltas) {
            const bool is_beyond = pixel.delta > tolerance.max_delta;
            std::memcpy(picture.row(y) + pixel.x * 4, (is_beyond ? beyond_paint : within_paint).data(), 4);
            (is_beyond ? beyond : within).add({pixel.x, y});
        }
    }
    const Rings& rings = beyond.centres.empty() ? within : beyond;
    if (!rings.too_many())
        for (const glm::ivec2 centre : rings.centres) draw_ring(picture, centre, radius);
    return picture;
}

}  // namespace gsplay
