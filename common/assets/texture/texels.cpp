#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>
#include <limits>

#include "common/assets/texture/texture.hpp"

namespace gsplay {
namespace {

double linear_from_srgb(std::uint64_t byte) {
    static const std::array<double, 256> table = [] {
        std::array<double, 256> values{};
        for (int index = 0; index < 256; ++index)
            values.at(index) = glm::convertSRGBToLinear(glm::dvec3(index / 255.0)).x;
        return values;
    }();
    return table[byte];
}

constexpr std::uint64_t all_ones(int bits) {
    return (std::uint64_t{1} << bits) - 1;
}

/// Where a channel's lowest bit stands in its texel.
int first_bit(const FormatInfo& format, int channel) {
    int before = 0;
    for (int earlier = 0; earlier < channel; ++earlier) before += format.bits[earlier];
    return format.packing == Packing::high_first ? format.bytes * 8 - before - format.bits[channel] : before;
}

Encoding encoding_of(const FormatInfo& format, int channel) {
    if (format.encoding == Encoding::srgb && channel == 3) return Encoding::unorm;
    if (format.encoding != Encoding::depth) return format.encoding;
    return channel == 1 ? Encoding::uint : format.bits[0] == 32 ? Encoding::real : Encoding::unorm;
}

/// Floats of 10 and 11 bits are half floats with no sign and fewer digits.
double decoded(std::uint64_t field, Encoding encoding, int bits) {
    const auto as_signed = [&] {
        return static_cast<double>(field) - (field >> (bits - 1) != 0 ? std::ldexp(1.0, bits) : 0);
    };
    switch (encoding) {
        case Encoding::unorm: return static_cast<double>(field) / static_cast<double>(all_ones(bits));
        case Encoding::snorm: return std::max(as_signed() / static_cast<double>(all_ones(bits - 1)), -1.0);
        case Encoding::srgb: return linear_from_srgb(field);
        case Encoding::sint: return as_signed();
        case Encoding::real:
            if (bits == 32) return glm::uintBitsToFloat(static_cast<std::uint32_t>(field));
            return glm::unpackHalf1x16(static_cast<std::uint16_t>(bits == 16 ? field : field << (15 - bits)));
        default: return static_cast<double>(field);
    }
}

std::uint64_t encoded(double value, Encoding encoding, int bits) {
    const auto whole = [&](double number, double lowest, double highest) {
        const auto held =
            static_cast<std::int64_t>(std::fmin(std::fmax(std::round(number), lowest), highest));
        return static_cast<std::uint64_t>(held) & all_ones(bits);
    };
    const auto most = static_cast<double>(all_ones(bits));
    const auto most_signed = static_cast<double>(all_ones(bits - 1));
    switch (encoding) {
        case Encoding::unorm: return whole(value * most, 0, most);
        case Encoding::snorm: return whole(value * most_signed, -most_signed, most_signed);
        case Encoding::srgb: return whole(glm::convertLinearToSRGB(glm::dvec3(value), 2.4).x * most, 0, most);
        case Encoding::sint: return whole(value, -most_signed - 1, most_signed);
        case Encoding::real: break;
        default: return whole(value, 0, most);
    }
    if (bits == 32) return glm::floatBitsToUint(static_cast<float>(value));
    if (bits == 16) return glm::packHalf1x16(static_cast<float>(value));
    const std::uint64_t half = glm::packHalf1x16(static_cast<float>(value > 0 ? std::fmin(value, 64512) : 0));
    return (half + (std::uint64_t{1} << (14 - bits))) >> (15 - bits);
}

constexpr int shared_exponent_bias = 15 + 9;

std::uint32_t with_shared_exponent(const glm::dvec4& value) {
    const glm::dvec3 color = glm::clamp(glm::dvec3(value), 0.0, 65408.0);
    const double largest = std::max({color.x, color.y, color.z});
    int exponent = 0;
    while (std::round(std::ldexp(largest, shared_exponent_bias - exponent)) > 511) ++exponent;
    auto word = static_cast<std::uint32_t>(exponent) << 27;
    for (int channel = 0; channel < 3; ++channel)
        word |= static_cast<std::uint32_t>(
                    encoded(std::ldexp(color[channel], shared_exponent_bias - exponent), Encoding::uint, 9))
                << (9 * channel);
    return word;
}

}  // namespace

glm::dvec4 load_texel(Format format, const std::uint8_t* bytes) {
    const FormatInfo& layout = info(format);
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), bytes, layout.bytes);
    glm::dvec4 value(0, 0, 0, 1);
    for (int channel = 0; channel < layout.channels(); ++channel) {
        const int bit = first_bit(layout, channel);
        const std::uint64_t field = words[bit / 64] >> (bit % 64) & all_ones(layout.bits[channel]);
        value[channel] = format == Format::rgb9_e5
                             ? std::ldexp(static_cast<double>(field),
                                          static_cast<int>(words[0] >> 27) - shared_exponent_bias)
                             : decoded(field, encoding_of(layout, channel), layout.bits[channel]);
    }
    return value;
}

void store_texel(Format format, const glm::dvec4& value, std::uint8_t* bytes) {
    const FormatInfo& layout = info(format);
    std::array<std::uint64_t, 2> words{};
    for (int channel = 0; format != Format::rgb9_e5 && channel < layout.channels(); ++channel) {
        const int bit = first_bit(layout, channel);
        words[bit / 64] |= encoded(value[channel], encoding_of(layout, channel), layout.bits[channel])
                           << (bit % 64);
    }
    if (format == Format::rgb9_e5) words[0] = with_shared_exponent(value);
    // OpenGL takes the whole word for the depth.
    if (format == Format::depth24) words[0] |= words[0] >> 24;
    std::memcpy(bytes, words.data(), layout.bytes);
}

}  // namespace gsplay
