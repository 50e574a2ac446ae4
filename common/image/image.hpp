#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <glm/vec2.hpp>
#include <vector>

namespace gsplay {

enum class ChannelType { u8, u16, f32, i32, u32 };

/// Whether a picture's alpha channel counts, or the picture is taken as opaque.
enum class Alpha { ignore, keep };

/// A channel among bytes that need not be aligned.
template <typename Channel>
Channel load_channel(const std::uint8_t* bytes, int index = 0) {
    Channel value{};
    std::memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

template <typename Channel>
void store_channel(Channel value, std::uint8_t* bytes, int index = 0) {
    std::memcpy(bytes + index * sizeof value, &value, sizeof value);
}

struct ImageLayout {
    int width = 0;
    int height = 0;
    int channels = 4;  ///< Grey or depth; grey and alpha; RGB; RGBA.
    ChannelType type = ChannelType::u8;

    [[nodiscard]] bool has_alpha() const { return channels % 2 == 0; }
    [[nodiscard]] int channels_with(Alpha alpha) const {
        return channels - (has_alpha() && alpha == Alpha::ignore ? 1 : 0);
    }
    [[nodiscard]] std::size_t pixel_bytes() const {
        return static_cast<std::size_t>(channels) * (type == ChannelType::u8    ? 1
                                                     : type == ChannelType::u16 ? 2
                                                                                : 4);
    }
    [[nodiscard]] std::size_t row_bytes() const { return pixel_bytes() * static_cast<std::size_t>(width); }
    bool operator==(const ImageLayout&) const = default;
};

/// Pixels that another owns. Row 0 is the top; a negative stride shows OpenGL's row order without a copy.
struct ImageView : ImageLayout {
    const std::uint8_t* top = nullptr;
    std::ptrdiff_t stride = 0;

    [[nodiscard]] const std::uint8_t* row(int y) const { return top + y * stride; }
    [[nodiscard]] ImageView part(glm::ivec2 corner, glm::ivec2 size) const {
        return {{size.x, size.y, channels, type}, row(corner.y) + corner.x * pixel_bytes(), stride};
    }

    static ImageView top_first(const ImageLayout& layout, const void* bytes) {
        return {layout, static_cast<const std::uint8_t*>(bytes),
                static_cast<std::ptrdiff_t>(layout.row_bytes())};
    }
    static ImageView bottom_first(const ImageLayout& layout, const void* bytes) {
        const ImageView stored = top_first(layout, bytes);
        return {layout, stored.row(layout.height - 1), -stored.stride};
    }
};

/// Tightly packed pixels, top row first.
struct Image : ImageLayout {
    std::vector<std::uint8_t> bytes{};

    Image() = default;
    explicit Image(const ImageLayout& layout) : ImageLayout(layout), bytes(row_bytes() * height) {}
    explicit Image(const ImageView& view) : ImageLayout(view) {
        bytes.reserve(row_bytes() * height);
        for (int y = 0; y < height; ++y) bytes.insert(bytes.end(), view.row(y), view.row(y) + row_bytes());
    }

    [[nodiscard]] std::uint8_t* row(int y) { return bytes.data() + y * row_bytes(); }
    [[nodiscard]] ImageView view() const { return ImageView::top_first(*this, bytes.data()); }
    bool operator==(const Image&) const = default;
};

}  // namespace gsplay
