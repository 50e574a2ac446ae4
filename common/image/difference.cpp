#include "common/image/difference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <future>
#include <stdexcept>
#include <type_traits>

namespace gsplay {
namespace {

constexpr double widest_delta = 255;

/// Pixels that one `memcmp` may clear in a row that has a difference somewhere.
constexpr int pixels_in_a_run = 32;

/// One core cannot read memory as fast as several, so a large picture is compared in bands, side by side.
constexpr std::size_t bytes_in_a_band = 2'000'000;
constexpr std::size_t most_bands = 4;

double float_delta(float a, float b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    if (!std::isfinite(a) || !std::isfinite(b)) return widest_delta;
    const double scale = std::max({1.0F, std::abs(a), std::abs(b)});
    return std::min(std::abs(static_cast<double>(a) - b) / scale * 255, widest_delta);
}

template <typename Channel>
double pixel_delta(const std::uint8_t* a, const std::uint8_t* b, int channels) {
    std::conditional_t<std::is_same_v<Channel, float>, double, int> largest = 0;
    for (int channel = 0; channel < channels; ++channel) {
        Channel left;
        Channel right;
        std::memcpy(&left, a + channel * sizeof(Channel), sizeof(Channel));
        std::memcpy(&right, b + channel * sizeof(Channel), sizeof(Channel));
        if constexpr (std::is_same_v<Channel, float>)
            largest = std::max(largest, float_delta(left, right));
        else if constexpr (std::is_same_v<Channel, std::uint32_t>)
            largest = left == right ? largest : 255;
        else
            largest = std::max(largest, std::abs(left - right));
    }
    return std::is_same_v<Channel, std::uint16_t> ? largest / 257.0 : largest;
}

/// Calls `use` with a value of the C++ type that holds one channel.
template <typename Use>
auto with_channel_type(ChannelType type, const Use& use) {
    if (type == ChannelType::u8) return use(std::uint8_t{});
    if (type == ChannelType::u16) return use(std::uint16_t{});
    if (type == ChannelType::f32) return use(float{});
    return use(std::uint32_t{});
}

int compared_channels(const ImageView& a, const ImageView& b, Alpha alpha) {
    if (static_cast<const ImageLayout&>(a) != static_cast<const ImageLayout&>(b))
        throw std::invalid_argument("the two pictures differ in size, channels or type");
    const bool has_alpha = a.channels % 2 == 0;
    return has_alpha && alpha == Alpha::ignore ? a.channels - 1 : a.channels;
}

/// Calls `visit(x, delta)` for each differing pixel of a row, from the left.
template <typename Visit>
void visit_differences(const ImageView& a, const ImageView& b, int y, int channels, const Visit& visit) {
    const std::uint8_t* left = a.row(y);
    const std::uint8_t* right = b.row(y);
    if (std::memcmp(left, right, a.row_bytes()) == 0) return;
    const std::size_t size = a.pixel_bytes();
    with_channel_type(a.type, [&](auto channel) {
        for (int first = 0; first < a.width; first += pixels_in_a_run) {
            const int end = std::min(first + pixels_in_a_run, a.width);
            if (std::memcmp(left + first * size, right + first * size, (end - first) * size) == 0) continue;
            for (int x = first; x < end; ++x) {
                const double delta =
                    pixel_delta<decltype(channel)>(left + x * size, right + x * size, channels);
                if (delta > 0) visit(x, delta);
            }
        }
    });
}

/// Screenshots may differ in most pixels, so their rows are counted in whole numbers.
template <int channels>
void count_in_byte_row(const ImageView& a, const ImageView& b, int y, const Tolerance& tolerance,
                       Difference& found) {
    const std::uint8_t* left = a.row(y);
    const std::uint8_t* right = b.row(y);
    if (std::memcmp(left, right, a.row_bytes()) == 0) return;
    const int allowed = static_cast<int>(std::min<double>(tolerance.max_delta, widest_delta));
    const int size = a.channels;
    int differing = 0;
    int beyond = 0;
    int largest = static_cast<int>(found.max_delta);
    for (int x = 0; x < a.width; ++x, left += size, right += size) {
        int delta = std::max(
            {std::abs(left[0] - right[0]), std::abs(left[1] - right[1]), std::abs(left[2] - right[2])});
        if constexpr (channels == 4) delta = std::max(delta, std::abs(left[3] - right[3]));
        differing += delta > 0 ? 1 : 0;
        beyond += delta > allowed ? 1 : 0;
        if (delta <= largest) continue;
        largest = delta;
        found.worst = glm::ivec2(x, y);
    }
    found.differing += differing;
    found.beyond_tolerance += beyond;
    found.max_delta = largest;
}

Difference difference_in_rows(const ImageView& a, const ImageView& b, int from, int to, int channels,
                              const Tolerance& tolerance) {
    Difference found;
    for (int y = from; y < to; ++y) {
        if (a.type == ChannelType::u8 && channels >= 3) {
            (channels == 3 ? count_in_byte_row<3> : count_in_byte_row<4>)(a, b, y, tolerance, found);
            continue;
        }
        visit_differences(a, b, y, channels, [&](int x, double delta) {
            ++found.differing;
            found.beyond_tolerance += delta > tolerance.max_delta ? 1 : 0;
            if (delta <= found.max_delta) return;
            found.max_delta = delta;
            found.worst = glm::ivec2(x, y);
        });
    }
    return found;
}

}  // namespace

Difference difference(const ImageView& a, const ImageView& b, const Tolerance& tolerance, Alpha alpha) {
    const int channels = compared_channels(a, b, alpha);
    const int bands =
        static_cast<int>(std::clamp<std::size_t>(a.row_bytes() * a.height / bytes_in_a_band, 1, most_bands));
    std::vector<std::future<Difference>> parts;
    parts.reserve(bands);
    for (int band = 0; band < bands; ++band)
        parts.push_back(std::async(band == 0 ? std::launch::deferred : std::launch::async, difference_in_rows,
                                   a, b, a.height * band / bands, a.height * (band + 1) / bands, channels,
                                   tolerance));
    Difference found;
    for (std::future<Difference>& coming : parts) {
        const Difference part = coming.get();
        found.differing += part.differing;
        found.beyond_tolerance += part.beyond_tolerance;
        if (part.max_delta <= found.max_delta) continue;
        found.max_delta = part.max_delta;
        found.worst = part.worst;
    }
    return found;
}

void row_differences(const ImageView& a, const ImageView& b, int y, Alpha alpha,
                     std::vector<PixelDelta>& found) {
    found.clear();
    visit_differences(a, b, y, compared_channels(a, b, alpha), [&](int x, double delta) {
        found.push_back({x, delta});
    });
}

double delta_at(const ImageView& a, const ImageView& b, glm::ivec2 pixel, Alpha alpha) {
    const int channels = compared_channels(a, b, alpha);
    const std::size_t offset = pixel.x * a.pixel_bytes();
    return with_channel_type(a.type, [&](auto channel) {
        return pixel_delta<decltype(channel)>(a.row(pixel.y) + offset, b.row(pixel.y) + offset, channels);
    });
}

std::optional<glm::ivec2> next_difference(const ImageView& a, const ImageView& b,
                                          std::optional<glm::ivec2> after, Alpha alpha) {
    if (a.height == 0) return std::nullopt;
    const glm::ivec2 start = after && after->y >= 0 && after->y < a.height ? *after : glm::ivec2(-1, 0);
    std::vector<PixelDelta> row;
    // The starting row comes twice: first for what is right of the start, and last for the rest.
    for (int step = 0; step <= a.height; ++step) {
        const int y = (start.y + step) % a.height;
        row_differences(a, b, y, alpha, row);
        for (const PixelDelta& pixel : row)
            if (step > 0 || pixel.x > start.x) return glm::ivec2(pixel.x, y);
    }
    return std::nullopt;
}

}  // namespace gsplay
