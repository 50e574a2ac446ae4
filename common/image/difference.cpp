#include "common/image/difference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <future>
#include <set>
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

template <typename Channel>
double channel_delta(Channel a, Channel b) {
    if (a == b) return 0;
    if constexpr (std::is_same_v<Channel, float>) {
        if (std::isnan(a) && std::isnan(b)) return 0;
        if (!std::isfinite(a) || !std::isfinite(b)) return widest_delta;
        const double size = std::max({1.0F, std::abs(a), std::abs(b)});
        return std::min(std::abs(static_cast<double>(a) - b) / size * 255, widest_delta);
    } else if constexpr (std::is_same_v<Channel, std::uint32_t>) {
        return widest_delta;
    } else {
        return std::abs(a - b) / (sizeof(Channel) == 1 ? 1.0 : 257.0);
    }
}

bool is_float_rounding(double a, double b, FloatPrecision precision, double scale) {
    const int bits = precision == FloatPrecision::packed ? 6 : precision == FloatPrecision::half ? 11 : 24;
    if (!std::isfinite(a) || !std::isfinite(b) || are_unequal_integers(a, b, bits)) return false;
    const double size = std::max(std::abs(a), std::abs(b));
    // Shorter floats are worked out in single precision, and may then be stored one step apart.
    const double step = bits < 24 ? std::ldexp(1.0, std::max(std::ilogb(size), -14) - bits + 1) : 0;
    return std::abs(a - b) <= step + float_rounding * std::max(size, scale);
}

/// The size of the largest finite colour value of a float picture, or 1 if that is less.
double scale_of(const ImageView& picture) {
    float largest = 0;
    for (int y = 0; y < picture.height && largest < 1; ++y)
        for (int index = 0; index < picture.width * picture.channels; ++index)
            if (const auto value = load_channel<float>(picture.row(y), index);
                std::isfinite(value) && (picture.channels < 4 || index % 4 != 3))
                largest = std::max(largest, std::abs(value));
    return std::min(largest, 1.0F);
}

/// Screenshots may differ in most pixels, so their rows are counted in whole numbers.
template <int channels>
void count_in_byte_row(const ImageView& a, const ImageView& b, int y, int allowed, Difference& found) {
    const std::uint8_t* left = a.row(y);
    const std::uint8_t* right = b.row(y);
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

Difference difference_in_rows(RowDifferences rows, int from, int to) {
    Difference found;
    for (int y = from; y < to; ++y) rows.count(y, found);
    return found;
}

}  // namespace

bool are_unequal_integers(double a, double b, int significand_bits) {
    return a != b && a == std::trunc(a) && b == std::trunc(b) &&
           std::max(std::abs(a), std::abs(b)) <= std::ldexp(1.0, significand_bits);
}

void Difference::add(const Difference& other) {
    differing += other.differing;
    beyond_tolerance += other.beyond_tolerance;
    if (other.max_delta <= max_delta) return;
    max_delta = other.max_delta;
    worst = other.worst;
}

RowDifferences::RowDifferences(const ImageView& a, const ImageView& b, const Threshold& threshold)
    : a_(a), b_(b), threshold_(threshold), channels_(a.channels_with(threshold.alpha)) {
    if (static_cast<const ImageLayout&>(a) != static_cast<const ImageLayout&>(b))
        throw std::invalid_argument("the two pictures differ in size, channels or type");
    if (a.type != ChannelType::f32) threshold_.rounding.reset();
    if (threshold_.rounding) scale_ = scale_of(a);
}

template <typename Channel>
void RowDifferences::list(int y) {
    const std::uint8_t* left = a_.row(y);
    const std::uint8_t* right = b_.row(y);
    const std::size_t size = a_.pixel_bytes();
    for (int first = 0; first < a_.width; first += pixels_in_a_run) {
        const int end = std::min(first + pixels_in_a_run, a_.width);
        if (std::memcmp(left + first * size, right + first * size, (end - first) * size) == 0) continue;
        for (int x = first; x < end; ++x) {
            PixelDelta pixel{x};
            for (int channel = 0; channel < channels_; ++channel) {
                const auto a = load_channel<Channel>(left + x * size, channel);
                const auto b = load_channel<Channel>(right + x * size, channel);
                const double delta = channel_delta(a, b);
                if (delta == 0) continue;
                pixel.delta = std::max(pixel.delta, delta);
                pixel.beyond |= threshold_.rounding ? !is_float_rounding(a, b, *threshold_.rounding, scale_)
                                                    : delta > threshold_.max_delta;
            }
            if (pixel.delta > 0) found_.push_back(pixel);
        }
    }
}

const std::vector<PixelDelta>& RowDifferences::row(int y) {
    found_.clear();
    if (a_.type == ChannelType::u8)
        list<std::uint8_t>(y);
    else if (a_.type == ChannelType::u16)
        list<std::uint16_t>(y);
    else if (a_.type == ChannelType::f32)
        list<float>(y);
    else
        list<std::uint32_t>(y);
    return found_;
}

void RowDifferences::count(int y, Difference& sum) {
    if (std::memcmp(a_.row(y), b_.row(y), a_.row_bytes()) == 0) return;
    if (a_.type == ChannelType::u8 && channels_ >= 3)
        return (channels_ == 3
                    ? count_in_byte_row<3>
                    : count_in_byte_row<4>)(a_, b_, y, static_cast<int>(threshold_.max_delta), sum);
    for (const PixelDelta& pixel : row(y))
        sum.add({1, pixel.beyond ? 1U : 0U, pixel.delta, glm::ivec2(pixel.x, y)});
}

Difference difference(const ImageView& a, const ImageView& b, const Threshold& threshold) {
    const RowDifferences rows(a, b, threshold);
    const int bands =
        static_cast<int>(std::clamp<std::size_t>(a.row_bytes() * a.height / bytes_in_a_band, 1, most_bands));
    std::vector<std::future<Difference>> parts;
    parts.reserve(bands);
    for (int band = 0; band < bands; ++band)
        parts.push_back(std::async(band == 0 ? std::launch::deferred : std::launch::async, difference_in_rows,
                                   rows, a.height * band / bands, a.height * (band + 1) / bands));
    Difference found;
    for (std::future<Difference>& part : parts) found.add(part.get());
    return found;
}

std::optional<glm::ivec2> next_difference(const ImageView& a, const ImageView& b,
                                          std::optional<glm::ivec2> after) {
    if (a.height == 0) return std::nullopt;
    const glm::ivec2 start = after && after->y >= 0 && after->y < a.height ? *after : glm::ivec2(-1, 0);
    RowDifferences rows(a, b);
    // The starting row comes twice: first for what is right of the start, and last for the rest.
    for (int step = 0; step <= a.height; ++step) {
        const int y = (start.y + step) % a.height;
        for (const PixelDelta& pixel : rows.row(y))
            if (step > 0 || pixel.x > start.x) return glm::ivec2(pixel.x, y);
    }
    return std::nullopt;
}

bool only_lone_pixels_differ(const ImageView& a, const ImageView& b, const Threshold& threshold) {
    RowDifferences rows(a, b, threshold);
    std::set<std::pair<int, int>> seen;
    std::set<std::pair<int, int>> paired;
    for (int y = 0; y < a.height; ++y)
        for (const auto& [x, delta, beyond] : rows.row(y)) {
            if (!beyond) continue;
            seen.emplace(x, y);
            for (const std::pair<int, int>& before :
                 {std::pair(x - 1, y), {x - 1, y - 1}, {x, y - 1}, {x + 1, y - 1}})
                if (seen.contains(before) && !(paired.insert(before).second && paired.emplace(x, y).second))
                    return false;
        }
    return true;
}

}  // namespace gsplay
