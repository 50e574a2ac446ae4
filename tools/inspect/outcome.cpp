#include "tools/inspect/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "common/image/pixels.hpp"

namespace gsplay::inspection {
namespace {

std::vector<double> stored_channels(const Image& image, glm::ivec2 pixel, Alpha alpha) {
    const std::array<double, 4> all = channels_at(image.view(), pixel);
    std::vector<double> channels(all.begin(), all.begin() + image.channels_with(alpha));
    if (image.type == ChannelType::u8)
        for (double& channel : channels) channel = std::round(channel * 255);
    return channels;
}

}  // namespace

FrameOutput output_of(const Subject& subject, const Experiment& experiment, Api api,
                      const ComparedImages& images, std::optional<std::size_t> last_draw) {
    Diagnostics refusals;
    if (!experiment.run(api, refusals, {.last_draw = last_draw}))
        throw Refusal(*std::ranges::find(refusals.all(), Severity::error, &Diagnostic::severity));
    return read_output(subject.session, api, experiment.plan, images);
}

Region worst_region(const ComparedImage& image, const Image& gl, const Image& vk) {
    constexpr int side = 32;
    const int columns = (gl.width + side - 1) / side;
    std::vector<Difference> tiles(columns * ((gl.height + side - 1) / side));
    RowDifferences rows(gl.view(), vk.view(), image.threshold);
    for (int y = 0; y < gl.height; ++y)
        for (const auto& [x, delta, beyond] : rows.row(y))
            if (beyond) tiles[y / side * columns + x / side].add({1, 1, delta, glm::ivec2(x, y)});
    const Difference worst = std::ranges::max(
        tiles, {}, [](const Difference& tile) { return std::pair(tile.differing, tile.max_delta); });
    const glm::ivec2 pixel = worst.worst.value();
    const glm::ivec2 corner = pixel / side * side;
    return {image,
            corner,
            glm::min(glm::ivec2(gl.width, gl.height) - corner, side),
            worst.differing,
            pixel,
            stored_channels(gl, pixel, image.threshold.alpha),
            stored_channels(vk, pixel, image.threshold.alpha)};
}

}  // namespace gsplay::inspection
