
#include <array>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "common/assets/texture/texture.hpp"

namespace gsplay {
namespace {

double linear_from_srgb(std::uint8_t byte) {
    static const std::array<double, 256> table = [] {
        std::array<double, 256> values{};
        for (int index = 0; index < 256; ++index)
            values.at(index) = glm::convertSRGBToLinear(glm::dvec3(index / 255.0)).x;
        return values;
    }();
    return table[byte];
}

template <typename Channel>
glm::dvec4 load_channels(const std::uint8_t* bytes, std::size_t count = 4) {
    std::array<Channel, 4> channels{0, 0, 0, 1};
    std::memcpy(channels.data(), bytes, count * sizeof(Channel));
    return {channels[0], channels[1], channels[2], channels[3]};
}

template <typename Channel>
void store_whole(const glm::dvec4& value, std::uint8_t* bytes) {
    using Range = std::numeric_limits<Channel>;
    for (int index = 0; index < 4; ++index) {
        const auto channel =
            static_cast<Channel>(std::fmin(std::fmax(std::round(value[index]), Range::min()), Range::max()));
        std::memcpy(bytes + index * sizeof(Channel), &channel, sizeof(Channel));
    }
}

struct TexelWeight {
    std::size_t index = 0;
    double weight = 0;
};

/// For each of `to` texels along an axis, those of `from` that it covers. An odd size splits some in two.
std::vector<std::vector<TexelWeight>> texel_weights(int from, int to) {
    std::vector<std::vector<TexelWeight>> weights(to);
    for (int texel = 0; texel < to; ++texel) {
        const int start = texel * from;
        for (int under = start / to; under * to < start + from; ++under) {
            const int overlap = std::min((under + 1) * to, start + from) - std::max(under * to, start);
            weights[texel].push_back({static_cast<std::size_t>(under), static_cast<double>(overlap) / from});
        }
    }
    return weights;
}

std::vector<std::uint8_t> next_level(const std::vector<std::uint8_t>& texels, const TextureShape& from) {
    const TextureShape to = from.level(1);
    const std::size_t size = texel_bytes(from.format);
    const auto mean = [&](const auto& layers, const auto& rows, const auto& columns) {
        glm::dvec4 sum(0);
        for (const TexelWeight& z : layers)
            for (const TexelWeight& y : rows)
                for (const TexelWeight& x : columns) {
                    const std::size_t index = (z.index * from.height + y.index) * from.width + x.index;
                    sum += load_texel(from.format, &texels[index * size]) * (z.weight * y.weight * x.weight);
                }
        return sum;
    };
    const auto all_rows = texel_weights(from.height, to.height);
    const auto all_columns = texel_weights(from.width, to.width);
    std::vector<std::uint8_t> level(size * to.width * to.height * to.layers);
    std::uint8_t* next = level.data();
    for (const auto& layers : texel_weights(from.layers, to.layers))
        for (const auto& rows : all_rows)
            for (const auto& columns : all_columns) {
                store_texel(from.format, mean(layers, rows, columns), next);
                next += size;
            }
    return level;
}

}  // namespace

std::size_t texel_bytes(Format format) {
    if (format == Format::rgba16f || format == Format::depth32f_stencil8) return 8;
    return format == Format::rgba32f || is_integer(format) ? 16 : 4;
}

glm::dvec4 load_texel(Format format, const std::uint8_t* bytes) {
    switch (format) {
        case Format::rgba8: return load_channels<std::uint8_t>(bytes) / 255.0;
        case Format::srgb8_alpha8:
            return {linear_from_srgb(bytes[0]), linear_from_srgb(bytes[1]), linear_from_srgb(bytes[2]),
                    bytes[3] / 255.0};
        case Format::rgba32i: return load_channels<std::int32_t>(bytes);
        case Format::rgba32ui: return load_channels<std::uint32_t>(bytes);
        default: return load_channels<float>(bytes, texel_bytes(format) / 4);
    }
}

void store_texel(Format format, const glm::dvec4& value, std::uint8_t* bytes) {
    switch (format) {
        case Format::rgba8: return store_whole<std::uint8_t>(value * 255.0, bytes);
        case Format::srgb8_alpha8:
            return store_whole<std::uint8_t>(glm::convertLinearToSRGB(value, 2.4) * 255.0, bytes);
        case Format::rgba32i: return store_whole<std::int32_t>(value, bytes);
        case Format::rgba32ui: return store_whole<std::uint32_t>(value, bytes);
        default: const glm::vec4 floats(value); std::memcpy(bytes, &floats, texel_bytes(format));
    }
}

void add_mipmaps(Texture& texture) {
    for (TextureShape shape = texture.shape; shape.level(1) != shape; shape = shape.level(1))
        texture.levels.push_back(next_level(texture.levels.back(), shape));
}

}  // namespace gsplay
