#include <algorithm>
#include <array>
#include <cstring>
#include <glm/common.hpp>

#include "common/image/difference.hpp"
#include "common/image/pixels.hpp"

namespace gsplay {
namespace {

using Paint = std::array<std::uint8_t, 4>;
constexpr Paint beyond_paint{255, 0, 0, 255};
constexpr Paint within_paint{255, 220, 0, 255};
constexpr Paint frame_paint{0, 200, 255, 255};

/// More frames than this would hide the picture, and so many differences need no pointing out.
constexpr std::size_t most_frames = 64;

struct PixelBox {
    glm::ivec2 low;
    glm::ivec2 high;

    [[nodiscard]] bool touches(const PixelBox& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
               other.low.y <= high.y;
    }
};

/// Boxes that do not touch each other, and hold every pixel added with a margin around it.
struct PixelGroups {
    int margin = 0;
    std::vector<PixelBox> boxes{};

    [[nodiscard]] bool too_many() const { return boxes.size() > most_frames; }
    void add(glm::ivec2 first, glm::ivec2 last) {
        if (too_many()) return;
        PixelBox box{first - margin, last + margin};
        const auto touching = [&](const PixelBox& other) { return box.touches(other); };
        for (auto other = std::ranges::find_if(boxes, touching); other != boxes.end();
             other = std::ranges::find_if(boxes, touching)) {
            box = {glm::min(box.low, other->low), glm::max(box.high, other->high)};
            boxes.erase(other);
        }
        boxes.push_back(box);
    }
};

/// It keeps to 16 shades, which leaves flat areas that are quick to write.
void dim_row(const std::uint8_t* from, int channels, int width, std::uint8_t* to) {
    static constexpr auto shades = [] {
        std::array<Paint, 16> paints{};
        for (int shade = 0; shade < 16; ++shade) {
            const auto grey = static_cast<std::uint8_t>(16 + 6 * shade);
            paints[shade] = {grey, grey, grey, 255};
        }
        return paints;
    }();
    for (int x = 0; x < width; ++x, from += channels, to += 4)
        std::memcpy(to, shades[(from[0] + 2 * from[1] + from[2]) >> 6].data(), sizeof(Paint));
}

/// Leaves the marks of differing pixels as they are.
void draw_frame_inside(Image& picture, const PixelBox& box, int thickness) {
    const auto fill = [&](glm::ivec2 low, glm::ivec2 high) {
        for (int y = std::max(low.y, 0); y <= std::min(high.y, picture.height - 1); ++y)
            for (int x = std::max(low.x, 0); x <= std::min(high.x, picture.width - 1); ++x)
                if (std::uint8_t* pixel = picture.row(y) + x * 4; pixel[0] != 255)
                    std::memcpy(pixel, frame_paint.data(), sizeof(Paint));
    };
    fill(box.low, {box.high.x, box.low.y + thickness - 1});
    fill(box.low, {box.low.x + thickness - 1, box.high.y});
    fill({box.low.x, box.high.y - thickness + 1}, box.high);
    fill({box.high.x - thickness + 1, box.low.y}, box.high);
}

/// Marks the pixels of one row that are `beyond` or not, and adds them to the groups a stretch at a time.
void mark_row(Image& picture, int y, const std::vector<PixelDelta>& deltas, bool beyond,
              PixelGroups& groups) {
    int first = -1;
    int last = -1;
    for (const PixelDelta& pixel : deltas) {
        if (pixel.beyond != beyond) continue;
        std::memcpy(picture.row(y) + pixel.x * 4, (beyond ? beyond_paint : within_paint).data(),
                    sizeof(Paint));
        const bool apart = first >= 0 && pixel.x - last > groups.margin;
        if (apart) groups.add({first, y}, {last, y});
        if (apart || first < 0) first = pixel.x;
        last = pixel.x;
    }
    if (first >= 0) groups.add({first, y}, {last, y});
}

}  // namespace

Image difference_picture(const ImageView& a, const ImageView& b, const Threshold& threshold) {
    const bool plain = a.type == ChannelType::u8 && a.channels >= 3;
    const Image shown = plain ? Image() : converted(a, 3, ChannelType::u8);
    const ImageView backdrop = plain ? a : shown.view();

    Image picture(ImageLayout{a.width, a.height, 4, ChannelType::u8});
    const int margin = std::max(6, std::max(a.width, a.height) / 60);
    PixelGroups beyond{margin};
    PixelGroups within{margin};
    RowDifferences rows(a, b, threshold);
    for (int y = 0; y < a.height; ++y) {
        dim_row(backdrop.row(y), backdrop.channels, a.width, picture.row(y));
        const std::vector<PixelDelta>& deltas = rows.row(y);
        mark_row(picture, y, deltas, true, beyond);
        mark_row(picture, y, deltas, false, within);
    }
    const PixelGroups& framed = beyond.boxes.empty() ? within : beyond;
    if (!framed.too_many())
        for (const PixelBox& box : framed.boxes) draw_frame_inside(picture, box, margin / 6);
    return picture;
}

}  // namespace gsplay
