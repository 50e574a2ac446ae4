#include <algorithm>
#include <glm/glm.hpp>

#include "common/assets/texture/texture.hpp"

namespace gsplay {
namespace {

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

void add_mipmaps(Texture& texture) {
    for (TextureShape shape = texture.shape; shape.level(1) != shape; shape = shape.level(1))
        texture.levels.push_back(next_level(texture.levels.back(), shape));
}

}  // namespace gsplay
