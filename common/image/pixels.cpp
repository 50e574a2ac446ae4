#include "common/image/pixels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/base/limits.hpp"

namespace gsplay {
namespace {

double channel_value(const std::uint8_t* pixel, int channel, ChannelType type) {
    switch (type) {
        case ChannelType::u8: return pixel[channel] / 255.0;
        case ChannelType::u16: return load_channel<std::uint16_t>(pixel, channel) / 65535.0;
        case ChannelType::f32: return load_channel<float>(pixel, channel);
        case ChannelType::i32: return load_channel<std::int32_t>(pixel, channel);
        case ChannelType::u32: break;
    }
    return load_channel<std::uint32_t>(pixel, channel);
}

void store_value(double value, std::uint8_t* pixel, int channel, ChannelType type) {
    const double unit = value > 0 ? std::min(value, 1.0) : 0;
    if (type == ChannelType::u8) return store_channel<std::uint8_t>(std::lround(unit * 255), pixel, channel);
    if (type == ChannelType::u16)
        return store_channel<std::uint16_t>(std::lround(unit * 65535), pixel, channel);
    store_channel(static_cast<float>(value), pixel, channel);
}

constexpr int opaque_alpha = -1;

/// For each channel of the result, the channel that it is taken from.
std::array<int, 4> channel_sources(int from, int to) {
    std::array<int, 4> sources = from >= 3 ? std::array{0, 1, 2, 0} : std::array{0, 0, 0, 0};
    if (to % 2 == 0) sources.at(to - 1) = from % 2 == 0 ? from - 1 : opaque_alpha;
    return sources;
}

void copy_colour_row(const std::uint8_t* from, int from_channels, std::uint8_t* to, int to_channels,
                     int width) {
    for (int x = 0; x < width; ++x, from += from_channels, to += to_channels) {
        std::memcpy(to, from, 3);
        if (to_channels == 4) to[3] = from_channels == 4 ? from[3] : 255;
    }
}

}  // namespace

void check_picture_size(std::int64_t width, std::int64_t height, const Location& where) {
    if (std::min(width, height) < 1 || std::max(width, height) > limits::picture_side)
        refuse("past-limit", where,
               fmt::format("the picture is {}x{}, and a side may be from 1 to {}", width, height,
                           limits::picture_side));
}

void refuse_cut_picture(const Location& where) {
    refuse("bad-image", where, "the file ends before its picture does");
}

void refuse_damaged_picture(std::string_view cause, const Location& where) {
    refuse("bad-image", where, fmt::format("the picture is damaged: {}", cause));
}

std::array<double, 4> channels_at(const ImageView& picture, glm::ivec2 pixel) {
    const std::uint8_t* bytes = picture.row(pixel.y) + pixel.x * picture.pixel_bytes();
    std::array<double, 4> values{};
    for (int channel = 0; channel < picture.channels; ++channel)
        values.at(channel) = channel_value(bytes, channel, picture.type);
    return values;
}

std::size_t count_drawn(const ImageView& picture, const std::array<float, 4>& clear, Alpha alpha) {
    std::array<std::uint8_t, 4> stored{};
    for (int channel = 0; channel < 4; ++channel)
        stored[channel] =
            static_cast<std::uint8_t>(std::lround(std::clamp(clear[channel], 0.0F, 1.0F) * 255));
    const std::array<std::uint8_t, 4> counted{255, 255, 255,
                                              static_cast<std::uint8_t>(alpha == Alpha::keep ? 255 : 0)};
    const std::uint32_t clear_word = load_channel<std::uint32_t>(stored.data());
    const std::uint32_t mask = load_channel<std::uint32_t>(counted.data());

    std::size_t drawn = 0;
    for (int y = 0; y < picture.height; ++y) {
        const std::uint8_t* row = picture.row(y);
        for (int x = 0; x < picture.width; ++x)
            drawn += ((load_channel<std::uint32_t>(row + x * 4) ^ clear_word) & mask) != 0 ? 1 : 0;
    }
    return drawn;
}

Image converted(const ImageView& picture, int channels, ChannelType type) {
    if (picture.channels == channels && picture.type == type) return Image(picture);
    Image result(ImageLayout{picture.width, picture.height, channels, type});
    const bool colour_bytes =
        picture.type == ChannelType::u8 && type == ChannelType::u8 && picture.channels >= 3 && channels >= 3;
    const std::array<int, 4> sources = channel_sources(picture.channels, channels);
    for (int y = 0; y < picture.height; ++y) {
        const std::uint8_t* from = picture.row(y);
        std::uint8_t* to = result.row(y);
        if (colour_bytes) {
            copy_colour_row(from, picture.channels, to, channels, picture.width);
            continue;
        }
        for (int x = 0; x < picture.width; ++x, from += picture.pixel_bytes(), to += result.pixel_bytes()) {
            for (int channel = 0; channel < channels; ++channel) {
                const int source = sources[channel];
                const double value = source == opaque_alpha ? 1 : channel_value(from, source, picture.type);
                store_value(value, to, channel, type);
            }
        }
    }
    return result;
}

}  // namespace gsplay
